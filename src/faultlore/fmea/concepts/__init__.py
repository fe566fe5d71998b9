"""Gives each FMEA cell its concept classes."""

from faultlore.fmea.concepts.classifier import CellClasses, classify
from faultlore.fmea.concepts.scheme import Scheme, read_scheme

__all__ = ["CellClasses", "Scheme", "classify", "read_scheme"]
