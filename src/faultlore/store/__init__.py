"""Snapshots on disk and the SPARQL index."""
