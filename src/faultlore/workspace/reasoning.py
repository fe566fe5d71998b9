"""Reasoning with any engine, over files or over a workspace's graph."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeGuard

from faultlore.compute.graphs import StoredGraph, read_batches
from faultlore.compute.settings import Compute
from faultlore.ontology.writing import write_in_pieces
from faultlore.rdf.expressions import describing, worded
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, is_literal, local_name, parse_literal
from faultlore.rdf.triples import Triples, concat, without
from faultlore.reason import Closure, describe_rule, reason
from faultlore.reason.rules import Triple, as_owl
from faultlore.store.index import ASSERTED, INFERRED
from faultlore.workspace.knowledge import load_knowledge

if TYPE_CHECKING:
    import rdflib

    from faultlore.workspace.snapshot import Snapshot

__all__ = [
    "Engine",
    "Reasoned",
    "is_java",
    "outcome_of",
    "reason_files",
    "reason_over",
    "reason_snapshot",
]

Engine = Literal["duckdb", "spark", "pellet", "hermit"]
DEFAULT_TIME_LIMIT = 300.0
_MOST_VIOLATIONS = 100


@dataclass(frozen=True, eq=False)
class Reasoned:
    """What reasoning came to; `outcome` is plain data, with its triples already in words."""

    outcome: dict[str, Any]
    prefixes: Mapping[str, str] = field(repr=False)
    given_parts: Callable[[], Iterable[Triples]] = field(repr=False)
    inferred_parts: Callable[[], Iterable[Triples]] = field(repr=False)

    @property
    def consistent(self) -> bool:
        """Whether no contradiction was found."""
        return bool(self.outcome["consistent"])

    @cached_property
    def given(self) -> Triples:
        """The triples that were asserted."""
        return concat(self.given_parts())

    @cached_property
    def inferred(self) -> Triples:
        """The triples that follow and were not asserted."""
        return concat(self.inferred_parts())

    def graph(self) -> "rdflib.Graph":
        """The asserted and inferred triples."""
        from faultlore.ontology.python_graphs import to_rdflib

        return to_rdflib(concat([self.given, self.inferred]), self.prefixes)

    def write(self, path: Path) -> None:
        """Write the asserted and inferred triples in the syntax of the extension."""
        # The imported triples are all there, so a reader need not look for their files.
        given = (without(part, "p", OWL.imports) for part in self.given_parts())
        write_in_pieces({ASSERTED: given, INFERRED: self.inferred_parts()}, path, self.prefixes)


def reason_files(
    files: Iterable[Path | str] | Path | str,
    *,
    engine: Engine | None = None,
    tautologies: bool = False,
    skip_missing_imports: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
    **compute: str | None,
) -> Reasoned:
    """Reason over ontology files and their imports; also takes master, memory_limit and scratch."""
    files = [files] if isinstance(files, Path | str) else files
    chosen = Compute().choosing(**compute, engine=None if is_java(engine) else engine)
    if is_java(engine) or chosen.holds_graphs:
        loaded = load_knowledge(files, skip_missing_imports=skip_missing_imports)
        graph = loaded.triples
    else:
        from faultlore.workspace.staging import stage_files

        loaded, graph = stage_files(files, chosen, skip_missing_imports=skip_missing_imports)
    reasoned = reason_over(graph, loaded.prefixes, engine, tautologies, time_limit)
    reasoned.outcome["warnings"] += [f"Went on without {each}." for each in loaded.missing]
    return reasoned


def reason_snapshot(
    snapshot: "Snapshot", engine: Engine | None, tautologies: bool, time_limit: float
) -> Reasoned:
    """DuckDB and Spark find the same, so either's stored result serves for both."""
    knowledge = snapshot.knowledge
    if is_java(engine) or tautologies:
        graph = snapshot.asserted if is_java(engine) else snapshot.given(snapshot.reader.cache)
        return reason_over(graph, knowledge.prefixes, engine, tautologies, time_limit)
    return Reasoned(
        snapshot.outcome,
        knowledge.prefixes,
        lambda: chain([knowledge.loaded.triples], read_batches(snapshot.files("link", "logs"))),
        lambda: read_batches(snapshot.files("reason")),
    )


def is_java(engine: Engine | None) -> TypeGuard[Literal["pellet", "hermit"]]:
    """Whether the engine is one of those for all of OWL 2 DL."""
    return engine in ("pellet", "hermit")


def reason_over(
    triples: Triples | StoredGraph,
    prefixes: Mapping[str, str],
    engine: Engine | None,
    tautologies: bool,
    time_limit: float,
) -> Reasoned:
    """Reason over a graph, a stored one where it is; the time limit is for the Java engines."""
    if not is_java(engine):
        closure = reason(triples, tautologies=tautologies)
        outcome = outcome_of(closure, triples)
        if isinstance(triples, StoredGraph):
            return Reasoned(
                outcome,
                prefixes,
                lambda: read_batches(triples.files),
                lambda: read_batches(closure.files),
            )
        return Reasoned(outcome, prefixes, lambda: [triples], lambda: [closure.inferred])
    from faultlore.reason.java import java_culprits, reason_with_java

    found = reason_with_java(triples, engine, time_limit)
    graph = describing(triples, found.unsatisfiable)
    violations, warnings = [], list(found.warnings)
    if not found.consistent:
        # The Java engines do not say why; ours does, where the cause is within OWL 2 RL.
        violations = _violations(reason(triples, skip_unsafe=True), triples)
    if not (found.consistent or violations):
        if culprits := java_culprits(triples, engine, time_limit):
            text = "these axioms cannot all hold"
            violations = [_violation(engine, text, culprits, describing(triples, _terms(culprits)))]
        else:
            warnings.append("The search for the culprits ran out of time; raise --time-limit.")
    outcome = {
        "consistent": found.consistent,
        "asserted": found.asserted,
        "inferred": found.inferred_count,
        "violations": violations,
        "unsatisfiable": [{"term": t, "text": graph.label(t)} for t in found.unsatisfiable],
        "unused_axioms": [],
        "skipped_rules": [],
        "warnings": warnings,
    }
    return Reasoned(outcome, prefixes, lambda: [triples], lambda: [found.inferred])


def outcome_of(closure: Closure, triples: Triples | StoredGraph) -> dict[str, Any]:
    """All that the engine has to say about a graph, but for the inferred triples."""
    unused = [tuple(axiom.triple) for axiom in closure.unused_axioms]
    graph = describing(triples, [*closure.unsatisfiable, *_terms(unused)])
    return {
        "consistent": closure.consistent,
        "asserted": closure.asserted,
        "inferred": closure.inferred_count,
        "violations": _violations(closure, triples),
        "unsatisfiable": [{"term": t, "text": graph.label(t)} for t in closure.unsatisfiable],
        "unused_axioms": [
            {"kind": axiom.kind, "triple": axiom.triple, "text": worded(graph, axiom.triple)}
            for axiom in closure.unused_axioms
        ],
        "skipped_rules": [
            {"name": rule.name, "kind": rule.kind, "reason": rule.reason}
            for rule in closure.skipped_rules
        ],
        "warnings": [],
    }


def _violations(closure: Closure, triples: Triples | StoredGraph) -> list[dict[str, Any]]:
    violations = closure.violations[:_MOST_VIOLATIONS]
    graph = describing(triples, _terms([t for each in violations for t in each.triples]))
    return [
        _violation(
            each.rule,
            describe_rule(each.rule) or f"the rule “{each.rule}” forbids this",
            each.triples,
            graph,
        )
        for each in violations
    ]


def _violation(rule: str, text: str, triples: Sequence[Triple], graph: Graph) -> dict[str, Any]:
    if rule.startswith("dt-"):
        values = (parse_literal(o) for _, _, o in triples if is_literal(o))
        kinds = (f"“{form}” has the datatype {local_name(kind)}" for form, kind, _ in values)
        text += f" ({'; '.join(kinds)})"
    culprits = [worded(graph, as_owl(triple)) for triple in triples]
    return {"rule": rule, "text": text, "triples": triples, "culprits": culprits}


def _terms(triples: Sequence[Sequence[str]]) -> list[str]:
    return [term for triple in triples for term in triple]
