"""Merges names that mean the same."""
