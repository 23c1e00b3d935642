"""Rulesets and records in other tools' formats."""
