"""Encoders and the tagger."""
