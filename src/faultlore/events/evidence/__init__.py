"""Belief functions, evidential c-means, and the criticality that they give a chronicle."""

__all__ = ["LEVELS"]

LEVELS = ("low", "medium", "high")
