"""Where a value stands on a page."""
