"""Discovers a list of failure codes by clustering failures."""
