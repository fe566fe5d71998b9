"""The namespace of the fault-log ontology."""

from faultlore.rdf.terms import BASE, Namespace, local_name

__all__ = [
    "CAUSE",
    "CMP",
    "EQUIPMENT",
    "FAULT",
    "KIND",
    "LEADS_TO",
    "REQUEST",
    "SOLUTION",
    "SOLVED_BY",
]

KIND = "fault-logs"
CMP = Namespace(f"{BASE}compressor#")

EQUIPMENT, FAULT, CAUSE, SOLUTION, REQUEST, LEADS_TO, SOLVED_BY = map(
    local_name,
    (CMP.Equipment, CMP.Fault, CMP.Cause, CMP.Solution, CMP.Request, CMP.leadsTo, CMP.solvedBy),
)
