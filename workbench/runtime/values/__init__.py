"""One class for each type of value: find it in text, parse it, compare it, show it and write it out."""
