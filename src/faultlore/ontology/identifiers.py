"""Names for IRIs that Cypher and Python take without quoting."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from faultlore.rdf.identity import digest
from faultlore.rdf.terms import local_name, prefixed

__all__ = ["identifiers"]


def identifiers(terms: Iterable[str], prefixes: Mapping[str, str]) -> dict[str, str]:
    """Such as `wo_asset`; a digest sets apart those that have no prefix or would be alike."""
    usable = {name or "site": iri for name, iri in prefixes.items()}
    short = {term: prefixed(term, usable) for term in terms}
    names = {term: _identifier(name) for term, name in short.items() if name != term}
    uses = Counter(names.values())
    return {
        term: names[term]
        if uses[names.get(term, "")] == 1
        else f"{names.get(term) or _identifier(local_name(term))}_{digest(term)[:8]}"
        for term in short
    }


def _identifier(name: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", name)
