"""The namespaces of the work-order ontologies."""

from faultlore.rdf.terms import BASE, Namespace

__all__ = ["KIND", "MODES", "WO"]

KIND = "work-orders"
MODES = Namespace(f"{BASE}failure-modes#")
WO = Namespace(f"{BASE}work-orders#")
