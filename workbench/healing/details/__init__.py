"""Repair a detail source on the pages that were read before and are still live."""
