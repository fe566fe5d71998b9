"""Finds the chronicles that end in a failure."""
