"""Diagnoses symptoms, and answers questions."""
