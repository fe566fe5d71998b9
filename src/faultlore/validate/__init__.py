"""SHACL validation and findings."""
