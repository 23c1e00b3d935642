"""Tables in SQLite and PostgreSQL that hold the records of every day."""
