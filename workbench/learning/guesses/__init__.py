"""First rules, with nothing typed."""
