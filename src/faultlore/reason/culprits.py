"""Finds why a reasoner that gives no proofs calls a graph inconsistent, by leaving axioms out."""

from collections import defaultdict
from collections.abc import Callable

from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL, is_blank
from faultlore.rdf.triples import Triples, from_rows, rows
from faultlore.reason.rules import Triple
from faultlore.reason.vocabulary import ANNOTATION_PROPERTIES

__all__ = ["find_culprits"]

_DECLARED = {OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty}
_DECLARED |= {OWL.NamedIndividual, OWL.Ontology, RDFS.Datatype, SWRL.Variable}


def find_culprits(triples: Triples, is_inconsistent: Callable[[Triples], bool]) -> list[Triple]:
    """The main triple of each axiom in a set that is inconsistent and has none to spare."""
    declarations, axioms = _axioms(triples)
    kept, size = list(axioms), len(axioms)
    while size > 1:
        size, at = (size + 1) // 2, 0
        while at < len(kept):
            others = kept[:at] + kept[at + size :]
            if is_inconsistent(from_rows([*declarations, *(t for a in others for t in axioms[a])])):
                kept = others
            else:
                at += size
    return kept


def _axioms(triples: Triples) -> tuple[list[Triple], dict[Triple, set[Triple]]]:
    """The declarations, and for each axiom's main triple all those that make it up."""
    about = defaultdict(list)
    for triple in sorted(set(rows(triples))):
        about[triple[0]].append(triple)
    nested = set(triples["o"].to_pylist())
    notes = {s for s, p, o in rows(triples) if (p, o) == (RDF.type, OWL.AnnotationProperty)}
    notes |= {*ANNOTATION_PROPERTIES}

    def with_parts(start: list[Triple]) -> set[Triple]:
        found, pending = set(), list(start)
        while pending:
            if (triple := pending.pop()) not in found:
                found.add(triple)
                pending += about.get(triple[2], ()) if is_blank(triple[2]) else ()
        return found

    declarations, axioms = [], {}
    for subject, stated in about.items():
        if not is_blank(subject):
            for triple in stated:
                if triple[1] == RDF.type and triple[2] in _DECLARED:
                    declarations.append(triple)
                elif triple[1] not in notes:
                    axioms[triple] = with_parts([triple])
        elif subject not in nested:
            main = max(stated, key=lambda t: (t[1] == RDFS.subClassOf, t[1] != RDF.type))
            axioms[main] = with_parts(stated)
    return declarations, axioms
