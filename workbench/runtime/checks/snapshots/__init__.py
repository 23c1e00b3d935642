"""Judge all the records of a run together, against the runs before it."""
