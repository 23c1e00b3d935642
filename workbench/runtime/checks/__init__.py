"""The problems of a value, of a row and of a page."""
