"""The one form that OWL 2 RL and SWRL rules share: triple patterns and built-in calls."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from faultlore.rdf.terms import BASE, OWL, RDF, RDFS, Namespace

__all__ = [
    "INTERNAL",
    "Atom",
    "Call",
    "Pattern",
    "Rule",
    "Triple",
    "as_owl",
    "is_transitive",
    "is_variable",
    "substitute",
    "variables",
]

Triple: TypeAlias = tuple[str, str, str]

# Predicates and built-ins of the engine's own, which no result holds.
INTERNAL = Namespace(f"{BASE}reasoner#")


class Pattern(NamedTuple):
    """A triple whose terms may be variables, written `?name`."""

    s: str
    p: str
    o: str

    @property
    def terms(self) -> tuple[str, ...]:
        """Subject, predicate and object."""
        return tuple(self)


class Call(NamedTuple):
    """A built-in and its arguments."""

    builtin: str
    terms: tuple[str, ...]


Atom: TypeAlias = Pattern | Call


@dataclass(frozen=True)
class Rule:
    """Where all of the body holds, so does the head; an empty head says that it must not hold."""

    name: str
    body: tuple[Atom, ...]
    head: tuple[Atom, ...]
    comment: str = ""
    enabled: bool = True
    data_properties: frozenset[str] = field(default=frozenset(), compare=False)
    """Which of its properties take literals, since SWRL writes their atoms differently."""
    definitions: tuple[Triple, ...] = field(default=(), compare=False)
    """The triples of its class expressions and data ranges."""

    @property
    def patterns(self) -> list[Pattern]:
        """The body's patterns, in an order that does not depend on how they were written."""
        return sorted({atom for atom in self.body if isinstance(atom, Pattern)})

    @property
    def calls(self) -> list[Call]:
        """The body's built-ins, in an order that does not depend on how they were written."""
        return sorted({atom for atom in self.body if isinstance(atom, Call)})

    @property
    def conclusions(self) -> list[Pattern]:
        """The head's patterns."""
        return [atom for atom in self.head if isinstance(atom, Pattern)]

    @property
    def constants(self) -> list[str]:
        """The terms that it names."""
        terms = (term for atom in (*self.body, *self.head) for term in atom.terms)
        return [term for term in terms if not is_variable(term)]


def as_owl(triple: Triple) -> Triple:
    """The triple, or what OWL would say where it is the engine's own mark of an empty class."""
    return (triple[0], RDFS.subClassOf, OWL.Nothing) if triple[1] == INTERNAL.empty else triple


def is_variable(term: str) -> bool:
    """Whether the term is a variable."""
    return term.startswith("?")


def variables(atoms: Iterable[Atom]) -> set[str]:
    """The variables of the atoms."""
    return {term for atom in atoms for term in atom.terms if is_variable(term)}


def substitute(atom: Atom, binding: Mapping[str, str]) -> Atom:
    """The atom with each term that the binding has replaced."""
    terms = tuple(binding.get(term, term) for term in atom.terms)
    return Pattern(*terms) if isinstance(atom, Pattern) else Call(atom.builtin, terms)


def is_transitive(rule: Rule) -> bool:
    """Whether all that the rule says is that a property, or each of some kind, is transitive."""
    if len(rule.conclusions) != 1 or rule.calls:
        return False
    x, p, z = rule.conclusions[0]
    links = {pattern for pattern in rule.patterns if variables([pattern]) != {p}}
    middle = variables(links) - {x, p, z}
    is_path = len(middle) == 1 and links == {(x, p, *middle), (*middle, p, z)}
    return is_path and len(variables(links) - {p}) == 3 and p != RDF.type
