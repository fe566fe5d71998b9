"""Which terms are declared, and as what; and what a graph uses its terms as."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal

from faultlore.ontology import language
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, RDF, RDFS, SH, SWRL, SWRLB, is_blank, local_name
from faultlore.rdf.triples import Triples, rows, where

__all__ = ["Role", "Vocabulary"]

Role = Literal["class", "property", "term"]
"""A datatype counts as a class; "term" is any other use."""

_KINDS: dict[str, Role] = {
    **dict.fromkeys((OWL.Class, RDFS.Class, RDFS.Datatype), "class"),
    **dict.fromkeys(
        (RDF.Property, *language.PROPERTY_KINDS, *language.CHARACTERISTICS), "property"
    ),
}
_SUBJECTS: dict[str, Role] = {
    **dict.fromkeys(language.BETWEEN_CLASSES, "class"),
    **dict.fromkeys((*language.BETWEEN_PROPERTIES, *language.FROM_PROPERTIES), "property"),
}
_PATHS = ("path", "inversePath", "zeroOrMorePath", "oneOrMorePath", "zeroOrOnePath")
_PAIRS = ("equals", "disjoint", "lessThan", "lessThanOrEquals", "predicate")
_OBJECTS: dict[str, Role] = {
    **dict.fromkeys((*language.BETWEEN_CLASSES, *language.TO_CLASSES), "class"),
    **dict.fromkeys((*language.TO_CLASS_OR_DATATYPE, SH["class"], SH.datatype), "class"),
    **dict.fromkeys((OWL.unionOf, OWL.intersectionOf, OWL.disjointUnionOf), "class"),
    **dict.fromkeys((*language.BETWEEN_PROPERTIES, *language.TO_PROPERTIES), "property"),
    **dict.fromkeys((OWL.propertyChainAxiom, OWL.hasKey, SH.alternativePath), "property"),
    **dict.fromkeys((SH[name] for name in (*_PATHS, *_PAIRS)), "property"),
}
# Their objects name files, built-ins, or targets that the check on shapes reports.
_NOT_USES = {OWL.imports, OWL.versionIRI, OWL.priorVersion, SWRL.builtin, SH.namespace}
_NOT_USES |= {SH.targetClass, SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf}
# Thousands of undeclared terms mean a missing import, and hints for all would take minutes.
_MOST_COMPARISONS = 300_000
_SWRL_NAMES = (
    "Imp Variable Builtin Atom AtomList BuiltinAtom ClassAtom DataRangeAtom DatavaluedPropertyAtom "
    "DifferentIndividualsAtom IndividualPropertyAtom SameIndividualAtom argument1 argument2 "
    "arguments body builtin classPredicate dataRange head propertyPredicate"
)


class Vocabulary:
    """The terms that these triples declare, with those of the standard vocabularies."""

    def __init__(self, triples: Triples) -> None:
        self._comparisons_left = _MOST_COMPARISONS
        self._roles: dict[str, set[Role]] = defaultdict(set)
        for term, _, kind in rows(where(triples, "p", RDF.type)):
            if not is_blank(term):
                self._roles[term] |= {"term", _KINDS.get(kind, "term")}
        # A shape need not say that it is one.
        for term, predicate, _ in rows(triples):
            if predicate.startswith(f"<{SH.iri}") and not is_blank(term):
                self._roles[term].add("term")
        # Where classes or properties are declared, every name can be expected to be.
        defined = [term for term, roles in self._roles.items() if roles != {"term"}]
        self._roles.update({term: {"class", "property", "term"} for term in _standard_terms()})
        self._closed = set(map(_namespace, (*defined, *_standard_terms())))
        ontologies = where(triples, "o", OWL.Ontology)["s"].to_pylist()
        self._closed |= {f"{name[:-1].rstrip('#')}#" for name in ontologies}

    def declares(self, term: str) -> bool:
        """Whether the term is declared as anything."""
        return term in self._roles

    def allows(self, term: str, role: Role) -> bool:
        """Whether this use is sound; a mere mention of another vocabulary's term is."""
        if not term.startswith("<") or role in self._roles.get(term, ()):
            return True
        if term.startswith((f"<{RDF.iri}_", f"<{SWRLB.iri}")):
            return True
        namespace = _namespace(term)
        return role == "term" and (namespace not in self._closed or term == f"{namespace}>")

    def nearest(self, term: str, role: Role) -> str | None:
        """The term fit for the role whose name is most like this one's, if any is close."""
        by_name, name = self._by_name[role], local_name(term).casefold()
        names = [name]
        # Numbered names, as in OBO, are all alike.
        if name not in by_name and not re.search(r"\d{4}", name) and self._comparisons_left > 0:
            self._comparisons_left -= len(by_name)
            names = difflib.get_close_matches(name, by_name, cutoff=0.75)
        found = [other for each in names for other in by_name.get(each, ())]
        return min(found, key=lambda other: _namespace(other) != _namespace(term), default=None)

    @cached_property
    def _by_name(self) -> dict[Role, dict[str, list[str]]]:
        index: dict[Role, dict[str, list[str]]] = defaultdict(dict)
        for term, roles in sorted(self._roles.items()):
            for role in roles:
                index[role].setdefault(local_name(term).casefold(), []).append(term)
        return index

    def uses(self, triples: Triples) -> Iterator[tuple[str, Role]]:
        """Each term with the role that its place gives it."""
        graph = Graph(triples)
        for subject, predicate, object_ in rows(triples):
            yield subject, _SUBJECTS.get(predicate, "term")
            yield predicate, "property"
            if object_.endswith(">") and object_.startswith('"'):
                yield object_[object_.rindex("<") :], "class"
            elif predicate not in _NOT_USES:
                role = _OBJECTS.get(predicate, "term")
                yield object_, role
                if role != "term" and is_blank(object_):
                    yield from ((item, role) for item in graph.items(object_))


def _namespace(term: str) -> str:
    return term[: max(term.rfind("#"), term.rfind("/")) + 1]


@cache
def _standard_terms() -> frozenset[str]:
    from rdflib import namespace as known

    vocabularies = (known.RDF, known.RDFS, known.OWL, known.XSD, known.SH, known.SKOS)
    terms = {f"<{iri}>" for each in (*vocabularies, known.DC, known.DCTERMS) for iri in dir(each)}
    terms |= {SH[name] for name in ("and", "class", "in", "not", "or")}  # Python's keywords
    terms |= {SWRL[name] for name in _SWRL_NAMES.split()}
    return frozenset(terms | {OWL.DataRange, OWL.real, OWL.rational, RDF.langRange})
