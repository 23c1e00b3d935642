"""Compare, diagnose, the correction loop, the gate and healing: values in, values out."""
