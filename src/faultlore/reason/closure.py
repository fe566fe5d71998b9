"""All that follows from a graph by OWL 2 RL and its SWRL rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count
from pathlib import Path

import numpy as np

from faultlore.compute.database import among
from faultlore.compute.graphs import StoredGraph, read_batches
from faultlore.compute.settings import Compute
from faultlore.rdf.terms import OWL, RDF, RDFS
from faultlore.rdf.triples import Triples, concat
from faultlore.reason.axioms import Axioms
from faultlore.reason.calls import Solver
from faultlore.reason.owl_rl import AXIOMATIC, OwlRule, list_cells, owl_rules
from faultlore.reason.profile import UnusedAxiom, unused_axioms
from faultlore.reason.rules import INTERNAL, Rule, Triple
from faultlore.reason.sql.equality import Equality
from faultlore.reason.sql.evaluation import Evaluation
from faultlore.reason.sql.facts import ANYTHING, CLASS, Facts
from faultlore.reason.sql.fixpoint import saturate
from faultlore.reason.sql.held_terms import HeldTerms
from faultlore.reason.sql.literals import Literals
from faultlore.reason.sql.stored_terms import StoredTerms
from faultlore.reason.sql.terms import Terms
from faultlore.reason.swrl import SkippedRule, read_rules, vetted
from faultlore.reason.vocabulary import AXIOM_CLASSES, AXIOM_PREDICATES, REFLEXIVE, UP_TO_THING

__all__ = ["Closure", "Violation", "reason"]

MOST_VIOLATIONS = 1000
_STAGES = ("schema", "signature", "copies", "paths", "classes", "identity")


@dataclass(frozen=True)
class Violation:
    """Triples that cannot all be true, and the rule that says so."""

    rule: str
    triples: tuple[Triple, ...]


@dataclass(frozen=True, eq=False)
class Closure:
    """The result of reasoning; `asserted` and `inferred_count` count distinct triples."""

    asserted: int
    inferred_count: int
    violations: tuple[Violation, ...]
    unsatisfiable: tuple[str, ...]
    skipped_rules: tuple[SkippedRule, ...]
    _axioms: Axioms = field(repr=False)
    _terms: Terms = field(repr=False)
    _query: str = field(repr=False)

    @property
    def consistent(self) -> bool:
        """Whether no rule found a contradiction."""
        return not self.violations

    @cached_property
    def unused_axioms(self) -> tuple[UnusedAxiom, ...]:
        """The axioms that lie outside OWL 2 RL."""
        return unused_axioms(self._axioms)

    @cached_property
    def inferred(self) -> Triples:
        """What follows and was not asserted, as far as it is valid RDF."""
        if isinstance(self._terms, HeldTerms):
            return self._terms.triples(f"{self._query} ORDER BY s, p, o")
        return concat(read_batches(self.files))

    @cached_property
    def files(self) -> list[Path]:
        """For a stored graph, the same as Parquet files that last as long as its database."""
        assert isinstance(self._terms, StoredTerms)
        return self._terms.write(self._query)


def reason(
    graph: Triples | StoredGraph, *, tautologies: bool = False, skip_unsafe: bool = False
) -> Closure:
    """Reason over a graph. A rule that cannot run is an InputError, unless `skip_unsafe`."""
    close = partial(_close, Axioms(graph), tautologies, skip_unsafe)
    if not isinstance(graph, StoredGraph):
        return close(partial(HeldTerms, Compute().database(), graph))
    closures = (close(partial(StoredTerms, graph, seed)) for seed in count())
    return next(closure for closure in closures if not closure._terms.collide())


def _close(
    axioms: Axioms, tautologies: bool, skip_unsafe: bool, number: Callable[[list[str]], Terms]
) -> Closure:
    own, skipped = vetted(read_rules(axioms), skip_unsafe=skip_unsafe)
    table = owl_rules(axioms)
    constants = list(dict.fromkeys(term for rule in (*table, *own) for term in rule.constants))
    given = [*AXIOMATIC, *list_cells(axioms)]
    # Axioms get the lowest numbers, so that scans for them can skip the data.
    first = [*AXIOM_PREDICATES, *AXIOM_CLASSES, RDF.type, *constants]
    terms = number([*first, *(term for triple in given for term in triple)])
    facts = Facts(terms)
    ids = terms.encode(term for triple in given for term in triple).reshape(-1, 3)
    rows = facts.database.table(dict(zip("spo", ids.T, strict=True)))
    facts.add(f"SELECT * FROM {rows} AS r", "axiomatic", {ANYTHING}, len(given))

    def stage(name: str) -> list[Rule]:
        return [rule for rule in table if rule.stage == name]

    literals = Literals(facts, Solver(axioms))
    equality = Equality(facts, terms.encode(constants).tolist())
    asked = _asked(table, own, axioms, tautologies)
    concluding = [rule for rule in own if rule.conclusions]
    saturate([*map(stage, _STAGES), asked, concluding], facts, literals, equality)
    equality.expand()
    violations = tuple(_violations([*stage("checks"), *own], facts, literals))
    saturate([stage("emptiness")], facts, literals, None)
    violations = violations or tuple(_violations(stage("members"), facts, literals))
    empty = f"SELECT s FROM {facts.select([terms[INTERNAL.empty]])} AS f"
    unsatisfiable = sorted(
        term
        for term in terms.decode(facts.database.fetch(empty)["s"])
        if term.startswith("<") and term != OWL.Nothing
    )
    query = _inferred(facts, equality, tautologies)
    [(inferred,)] = facts.database.run(f"SELECT count(*) FROM ({query}) AS r")
    return Closure(
        facts.asserted, inferred, violations, tuple(unsatisfiable), skipped, axioms, terms, query
    )


def _asked(table: list[OwlRule], own: list[Rule], axioms: Axioms, tautologies: bool) -> list[Rule]:
    read = {pattern.p for rule in own for pattern in rule.patterns}
    read |= {s for s, _, _ in axioms.with_predicate(RDFS.subPropertyOf, RDFS.domain, RDFS.range)}
    read |= {OWL.sameAs} if tautologies else set()
    return [rule for rule in table if rule.stage == "asked" and rule.conclusions[0].p in read]


def _violations(rules: list[Rule], facts: Facts, literals: Literals) -> Iterator[Violation]:
    seen = set()
    for rule in rules:
        if rule.head:
            continue
        evaluation = Evaluation(rule, facts, literals)
        patterns = [p for p in evaluation.rule.patterns if p.p != INTERNAL.cell]
        # By their terms, since engines number them differently.
        for match in sorted(evaluation.matches(MOST_VIOLATIONS), key=lambda m: sorted(m.items())):
            culprits = tuple(
                (match.get(s, s), match.get(p, p), match.get(o, o)) for s, p, o in patterns
            )
            if frozenset(culprits) not in seen:
                seen.add(frozenset(culprits))
                yield Violation(rule.name, culprits)


def _inferred(facts: Facts, equality: Equality, tautologies: bool) -> str:
    terms = facts.terms

    def one_of(column: str, *names: str) -> str:
        return among(column, terms.encode(names).tolist())

    keys = [key for key in facts.changed_since(0) if 0 < key < CLASS // 2]
    names = terms.decode(np.array(keys, np.int64))
    hidden = [
        name for name in names if not name.startswith("<") or name.startswith(f"<{INTERNAL.iri}")
    ]
    barred = [one_of("p", *hidden)]
    if not tautologies:
        barred += [
            among("stamp", facts.stamps_of(["axiomatic"])),
            f"s = o AND {one_of('p', *REFLEXIVE)}",
            f"o = {terms[OWL.Thing]} AND {one_of('p', *UP_TO_THING)}",
            f"s = {terms[OWL.Nothing]} AND p = {terms[RDFS.subClassOf]}",
        ]
    query = f"SELECT s, p, o FROM facts WHERE stamp > 0 AND NOT ({' OR '.join(barred)})"
    if equality.merged:
        return f"SELECT s, p, o FROM ({query}) AS f ANTI JOIN {equality.input} AS a USING (s, p, o)"
    return query
