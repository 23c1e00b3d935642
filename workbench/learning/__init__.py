"""Find anchors, enumerate reads, rank them, and suggest first rules."""
