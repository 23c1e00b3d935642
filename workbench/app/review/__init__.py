"""Give answers, correct the rules, and approve them."""
