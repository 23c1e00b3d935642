"""Rules applied to files and URLs with no store. `workbench extract` runs this, and exported scrapers carry it."""
