"""The values, rules, attempts and history of the open source."""
