"""What a source's runs shipped: a run's records, what changed between two runs, and one record over time."""
