"""SQLite. All SQL lives here."""
