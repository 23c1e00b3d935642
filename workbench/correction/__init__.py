"""Compare with the answer key, diagnose, learn and compare again: values in, values out."""
