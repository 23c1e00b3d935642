"""All that applying a ruleset needs. Exports carry this package unchanged, so it imports nothing above itself."""
