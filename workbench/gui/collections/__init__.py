"""A collection in the window: its records, its changes, its questions and its choices."""
