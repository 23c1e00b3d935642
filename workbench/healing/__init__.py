"""Repairs after a redesign, and their proof."""
