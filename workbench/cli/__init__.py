"""Commands. Each opens the store, calls one thing in app, and says what happened."""
