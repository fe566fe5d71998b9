"""Finds cells that hold several concepts, and proposes how to split them."""

from faultlore.fmea.merged.cues import METHODS, Cues, read_cues
from faultlore.fmea.merged.detection import Merged, find_merged

__all__ = ["METHODS", "Cues", "Merged", "find_merged", "read_cues"]
