"""Commands. Each opens the store, calls one thing in sources, and says what happened."""
