"""Maintenance manuals: a file in, its procedures out."""
