"""A PDF file as a sheet: its words, their lines, and the tables that their places make."""
