"""Pages from URLs."""
