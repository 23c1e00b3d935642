"""The schema, the ruleset, its reads, and extraction."""
