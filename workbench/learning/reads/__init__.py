"""Enumerate the reads for a field, and rank them."""
