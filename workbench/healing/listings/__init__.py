"""Repair a listing on the records that survive from the last good day."""
