"""A page: loading from a file, its tree and its text."""
