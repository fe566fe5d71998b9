"""SHACL validation, and its results as findings."""
