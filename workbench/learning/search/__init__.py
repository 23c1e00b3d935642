"""The one search: which rows and which columns of a page best fit the evidence."""
