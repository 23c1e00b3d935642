"""Learn which parts of a page are its records."""
