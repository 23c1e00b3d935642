"""Which addresses a page leads to, and one record of a row and its linked page. Nothing here fetches."""
