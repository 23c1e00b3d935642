"""The schema, the ruleset format, typed values, and extraction with its problems."""
