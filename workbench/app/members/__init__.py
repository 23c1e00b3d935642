"""A source's members: which pages are whose, which day they are of, and how each member stands."""
