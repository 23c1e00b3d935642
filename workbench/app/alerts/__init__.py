"""Tell people, through apprise, when a source needs them or is well again."""
