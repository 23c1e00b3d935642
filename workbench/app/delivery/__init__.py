"""Files and database tables that are kept up to date with the records."""
