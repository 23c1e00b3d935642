"""The saved page in an inert web view, and picking on it."""
