"""What a command, or an exported scraper, tells the program that started it."""

DONE = 0
HELD_BACK = 1
BAD_INPUT = 2
INTERRUPTED = 130
