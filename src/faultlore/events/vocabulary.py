"""The namespaces of event logs, and readable names for what logs call things."""

import re

from faultlore.rdf.identity import digest, normal_form
from faultlore.rdf.terms import BASE, Namespace

__all__ = ["ATTRIBUTE", "CHRONICLE", "EVENT", "FAILURE", "KINDS", "MFPO", "SINCE", "term_for"]

KINDS = ("events", "failures", "readings")
MFPO = Namespace(f"{BASE}mfpo#")
ATTRIBUTE, CHRONICLE, EVENT, FAILURE, SINCE = (
    Namespace(f"{BASE}data/{name}#")
    for name in ("attribute", "chronicle", "event", "failure", "since")
)


def term_for(namespace: Namespace, name: str) -> str:
    """The name itself where it suits a rule; otherwise a digest keeps like names apart."""
    normal = normal_form(name)
    if re.fullmatch(r"[a-z][a-z0-9_]*", normal):
        return namespace[normal]
    if normal.isascii() and normal.isdecimal():
        return namespace[f"_{normal}"]
    words = "_".join(re.findall("[a-z0-9]+", normal))[:40]
    return namespace[f"{'' if words[:1].isalpha() else '_'}{words}-{digest(normal)[:6]}"]
