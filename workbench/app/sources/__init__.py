"""Make, change, import and export sources."""
