"""The overview, the review queue and the runs."""
