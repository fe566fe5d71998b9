"""Writes OWL/XML, functional and Manchester syntax, which hold axioms and not triples.

py-horned-owl drops in silence what it takes for no axiom, so each file is read back and compared.
"""

import logging
import tempfile
from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.ontology.declarations import missing_declarations
from faultlore.ontology.document import read
from faultlore.ontology.language import BUILT_IN
from faultlore.ontology.merging import as_one_ontology
from faultlore.ontology.outline import distinct
from faultlore.ontology.rdf_writers import Pieces, write_rdfxml
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, OWL, RDF, RDFS, SWRL, is_blank, is_literal
from faultlore.rdf.triples import Triples, concat, from_rows, rows, where, without

__all__ = ["write_axioms"]

_PAIRWISE = {
    OWL.AllDisjointClasses: OWL.disjointWith,
    OWL.AllDisjointProperties: OWL.propertyDisjointWith,
}
_ANNOTATIONS = [
    *(RDFS[name] for name in ("label", "comment", "seeAlso", "isDefinedBy")),
    *(OWL[name] for name in ("deprecated", "versionInfo", "priorVersion")),
    *(OWL.backwardCompatibleWith, OWL.incompatibleWith),
]
_SYMMETRIC = {
    *_PAIRWISE.values(),
    *(OWL.equivalentClass, OWL.equivalentProperty, OWL.inverseOf, OWL.sameAs, OWL.differentFrom),
}


def write_axioms(syntax: Any, triples: Triples, prefixes: Mapping[str, str]) -> Pieces:
    """One ontology in `owx`, `ofn` or `omn`; a lost value is an error, other losses a warning."""
    stated = _with_pairs(distinct(triples))
    ontology = stated
    if len(Graph(stated).subjects(RDF.type, OWL.Ontology)) != 1:
        ontology = as_one_ontology(stated, f"{BASE}export")
    declared = concat([ontology, missing_declarations(ontology)])
    if syntax == "omn":
        content = _manchester(declared, prefixes)
    else:
        content = _converted(declared, syntax, prefixes)
    lost = _shapes(ontology) - _shapes(_read_back(content, syntax))
    for subject, predicate, value in lost:
        if is_literal(value) and not is_blank(subject):
            raise InputError(
                f"this syntax would lose or change {value[:80]}, the {predicate} of {subject}; "
                "write .ttl instead"
            )
    warn = logging.getLogger(__name__).warning
    if ontology is not stated and (headers := (_shapes(stated) - _shapes(ontology)).total()):
        warn(f"warning: .{syntax} holds one ontology; left out {headers:,} triples of the headers")
    if lost:
        warn(
            f"warning: left out {lost.total():,} triples that .{syntax} cannot hold, such as "
            f"{' '.join(min(lost))[:300]}; .ttl keeps them"
        )
    yield content


def _with_pairs(triples: Triples) -> Triples:
    """Disjoint groups as the pairs that say the same, since py-horned-owl reads no groups."""
    graph, pairs, replaced = Graph(triples), [], []
    for kind, predicate in _PAIRWISE.items():
        for group in filter(is_blank, graph.subjects(RDF.type, kind)):
            head = graph.value(group, OWL.members)
            members = list(graph.items(head))
            is_plain = len(where(triples, "s", group)) == 2
            if is_plain and not any(map(is_blank, members)):
                pairs += [(one, predicate, other) for one, other in combinations(members, 2)]
                replaced.append(group)
                for _ in members:
                    replaced.append(head or "")
                    head = graph.value(replaced[-1], RDF.rest)
    return distinct(concat([without(triples, "s", *replaced), from_rows(pairs)]))


def _converted(ontology: Triples, syntax: Any, prefixes: Mapping[str, str]) -> bytes:
    import pyhornedowl

    try:
        xml = b"".join(write_rdfxml(ontology, prefixes)).decode()
    except InputError as error:
        raise InputError(f"this syntax is made from RDF/XML, and {error.cause}") from None
    try:
        return pyhornedowl.open_ontology_from_string(xml, "rdf").save_to_string(syntax).encode()
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        cause = f"the graph is not one that OWL 2's axioms can say ({str(error)[:200]})"
        raise InputError(f"{cause}; write .ttl instead") from None


def _manchester(ontology: Triples, prefixes: Mapping[str, str]) -> bytes:
    """Only what the OWL API can read, and so Protégé."""
    rules = Graph(ontology).subjects(RDF.type, SWRL.Imp)
    bare_rules = where(where(ontology, "s", *rules), "p", RDF.type, SWRL.body, SWRL.head)
    content = _converted(concat([without(ontology, "s", *rules), bare_rules]), "omn", prefixes)
    # What has no frame comes last, in functional syntax.
    frames = content.partition(b"\n# General axioms")[0]
    # The OWL API knows not even rdfs:label without a declaration.
    used = sorted(set(where(ontology, "p", *_ANNOTATIONS)["p"].to_pylist()))
    return frames + "".join(f"\nAnnotationProperty: {term}\n" for term in used).encode()


def _read_back(content: bytes, syntax: str) -> Triples:
    with tempfile.TemporaryDirectory(prefix="faultlore-") as folder:
        file = Path(folder, f"written.{syntax}")
        file.write_bytes(content)
        try:
            return distinct(read(file).triples)
        except InputError as error:
            raise InputError(
                f"this syntax would not read back ({error.cause}); write .ttl instead"
            ) from None


def _shapes(triples: Triples) -> Counter[tuple[str, str, str]]:
    """The triples, but for blank nodes' ids and the direction of a symmetric axiom."""

    def shape(triple: tuple[str, str, str]) -> tuple[str, str, str]:
        subject, predicate, value = ("_:" if is_blank(term) else term for term in triple)
        if predicate in _SYMMETRIC:
            subject, value = sorted((subject, value))
        return subject, predicate, value

    # Declaring one of OWL's own terms says nothing.
    stated = (t for t in rows(triples) if t[1] != RDF.type or not t[0].startswith(BUILT_IN))
    counts = Counter(map(shape, stated))
    return Counter({each: n if "_:" in each else 1 for each, n in counts.items()})
