"""Why a fact holds, a finding was reported or a graph is inconsistent, in labels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from faultlore.errors import InputError
from faultlore.rdf.expressions import describing, worded
from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import locate
from faultlore.rdf.terms import CORE
from faultlore.rdf.triples import Triples, concat
from faultlore.reason import Proof, Prover, Violation, describe_rule
from faultlore.reason.rules import Triple, as_owl
from faultlore.workspace.naming import resolve_triple

__all__ = ["Explainer", "Step"]

_MOST_VIOLATIONS = 5


@dataclass(frozen=True)
class Step:
    """A statement, why it holds, and the statements that it rests on."""

    statement: str
    reason: str
    premises: tuple["Step", ...] = ()
    triple: Triple | None = None


@dataclass(frozen=True)
class Explainer:
    """Finds proofs in a closure and words them."""

    asserted: Triples
    inferred: Triples
    prefixes: Mapping[str, str]
    file_of: Callable[[str, str, str], str | None]
    """The file that asserts a triple, if one is known."""

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.asserted, self.inferred)

    def named(self, names: Sequence[str], also: Sequence[Triples] = ()) -> list[Triple]:
        """The triples that a subject, property and object, as a person writes them, can mean."""
        return resolve_triple(concat([self.asserted, self.inferred, *also]), names, self.prefixes)

    def facts(self, triples: Sequence[Triple]) -> list[Step]:
        """The proofs of those triples that hold."""
        return self._worded([proof for t in triples if (proof := self._prover.prove(t))])

    def problems(self, outcome: Mapping[str, Any]) -> list[Step]:
        """Why the graph is inconsistent, or else why classes are unsatisfiable."""
        empty = [each["term"] for each in outcome["unsatisfiable"][:_MOST_VIOLATIONS]]
        if steps := self.inconsistency(outcome["violations"]) or self.emptiness(empty):
            return steps
        raise InputError(
            "the graph is consistent by OWL 2 RL and its rules (`reason --engine hermit` looks "
            "further); give a finding's id, or a subject, property and object"
        )

    def emptiness(self, classes: Sequence[str]) -> list[Step]:
        """The proofs that these classes can have no members."""
        return self._worded([proof for c in classes if (proof := self._prover.prove_empty(c))])

    def inconsistency(self, violations: Sequence[Mapping[str, Any]]) -> list[Step]:
        """The proofs of the first few contradictions."""
        steps = []
        for each in violations[:_MOST_VIOLATIONS]:
            violation = Violation(each["rule"], tuple(map(tuple, each["triples"])))
            premises = self._worded(self._prover.prove_violation(violation).premises)
            steps.append(Step(f"Contradiction: {each['text']}", each["rule"], tuple(premises)))
        return steps

    def _worded(self, proofs: Sequence[Proof]) -> list[Step]:
        order = list(_premises_first(proofs))
        graph = describing(self.asserted, {term for proof in order for term in proof.triple})
        steps: dict[Triple, Step] = {}
        for proof in order:
            if proof.rule:
                meaning = describe_rule(proof.rule)
                reason = f"by {proof.rule}" + (f": {meaning}" if meaning else "")
            else:
                reason = self._origin(graph, proof.triple)
            premises = tuple(steps[premise.triple] for premise in proof.premises)
            triple = as_owl(proof.triple)
            steps[proof.triple] = Step(worded(graph, triple), reason, premises, triple)
        return [steps[proof.triple] for proof in proofs]

    def _origin(self, graph: Graph, triple: Triple) -> str:
        subject, predicate, _ = triple
        if file := self.file_of(*triple):
            return f"stated in {file}"
        if graph.objects(predicate, CORE.isLinked):
            return "found by comparing the sources"
        place = str(locate(graph, subject))
        if not graph.objects(predicate, CORE.isModelOutput):
            return f"stated in {place}" if place else "stated"
        model = graph.text(subject, CORE.model)
        return f"judged by the model {model}, from {place}" if model else "by a person's correction"


def _premises_first(proofs: Sequence[Proof]) -> Iterator[Proof]:
    """Each fact once; without recursion, since a chain of any length can be a proof."""
    done: set[Triple] = set()
    pending = [(proof, False) for proof in proofs]
    while pending:
        proof, is_ready = pending.pop()
        if proof.triple in done:
            continue
        if is_ready:
            done.add(proof.triple)
            yield proof
        else:
            pending += [(proof, True), *((premise, False) for premise in proof.premises)]
