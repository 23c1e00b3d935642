"""From what was read on pages to the records that ship, as far as that needs no history."""
