"""Look at the rest of a page, once the rules have read it."""
