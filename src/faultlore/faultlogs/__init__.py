"""Service logs: a file in, its faults, causes and solutions out."""
