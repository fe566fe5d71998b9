"""All that held when reasoning ended: what was stored, and what is left out as obvious."""

from collections.abc import Iterator

from faultlore.rdf.terms import OWL, is_blank, is_literal
from faultlore.rdf.triples import Triples, from_rows
from faultlore.reason.axioms import Axioms
from faultlore.reason.owl_rl import AXIOMATIC, list_cells
from faultlore.reason.proofs.index import Index
from faultlore.reason.rules import INTERNAL, Pattern, Triple, is_variable
from faultlore.reason.values import identity
from faultlore.reason.vocabulary import is_tautology

__all__ = ["Known"]

_UNKNOWN_COUNT = 1 << 40


class Known:
    """Matches patterns, asserted triples first; literals match by value."""

    def __init__(self, asserted: Triples, inferred: Triples, axioms: Axioms) -> None:
        self.asserted = Index(asserted)
        self._indexes = [
            self.asserted,
            Index(from_rows([*AXIOMATIC, *list_cells(axioms)])),
            Index(inferred),
        ]
        # A property with no name is not RDF, so its triples are read from those of its inverse.
        self._inverses = {
            s: o
            for s, _, o in axioms.with_predicate(OWL.inverseOf)
            if is_blank(s) and not is_blank(o)
        }

    def is_asserted(self, triple: Triple) -> bool:
        """Whether the triple was input."""
        return triple[2] in self.asserted.others(triple[1], "s", triple[0])

    def count(self, pattern: Pattern) -> int:
        """At most about how many triples match."""
        s, p, o = pattern
        if is_variable(p) or (p == INTERNAL.empty and is_variable(s)):
            return _UNKNOWN_COUNT
        if p in self._inverses:
            return self.count(Pattern(o, self._inverses[p], s))
        if not is_variable(s) and not is_variable(o):
            return 0
        if is_variable(s) and not is_variable(o):
            found = sum(index.count(p, "o", o) for index in self._indexes)
            if found or not (is_literal(o) or o == OWL.Thing):
                return found
        place = None if is_variable(s) else "s"
        return sum(index.count(p, place, s) for index in self._indexes)

    def match(self, pattern: Pattern) -> Iterator[Triple]:
        """The triples that have the pattern's constants."""
        s, p, o = pattern
        if is_variable(p):
            for name in {name for index in self._indexes for name in index.predicates}:
                yield from self.match(Pattern(s, name, o))
            return
        if p == INTERNAL.empty:
            # Emptiness is not stored. Any class may be tried, since only a proof makes it count.
            yield from [] if is_variable(s) else [(s, p, s)]
            return
        if p in self._inverses:
            inverse = self.match(Pattern(o, self._inverses[p], s))
            yield from ((x, p, y) for y, _, x in inverse if not is_literal(x))
            return
        for index in self._indexes:
            if not is_variable(s):
                objects = index.others(p, "s", s)
                if is_variable(o) or is_literal(o):
                    yield from ((s, p, y) for y in objects if is_variable(o) or _same(y, o))
                elif o in objects:
                    yield s, p, o
                    return
            elif not is_variable(o):
                yield from ((x, p, o) for x in index.others(p, "o", o))
        if is_variable(s) and (is_variable(o) or is_literal(o) or o == OWL.Thing):
            pairs = (pair for index in self._indexes for pair in index.pairs(p))
            if o == OWL.Thing:
                yield from filter(is_tautology, ((x, p, o) for x, _ in pairs))
            else:
                yield from (
                    (x, p, y) for x, y in pairs if is_variable(o) or (y != o and _same(y, o))
                )
        else:
            guesses = (
                [(s, p, s), (s, p, OWL.Thing)]
                if is_variable(o)
                else [(o if is_variable(s) else s, p, o)]
            )
            yield from filter(is_tautology, guesses)


def _same(a: str, b: str) -> bool:
    return a == b or (is_literal(a) and identity(a) == identity(b))
