"""Evaluates rules set at a time, as SQL over numbered terms."""
