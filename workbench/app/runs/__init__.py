"""Run approved rules, ship what passes, and report on it."""
