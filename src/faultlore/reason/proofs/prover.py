"""Searches for a proof among the rule applications that conclude a fact."""

import heapq
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

from faultlore.errors import InputError
from faultlore.rdf.terms import OWL, RDF, RDFS
from faultlore.rdf.triples import Triples
from faultlore.reason.axioms import Axioms
from faultlore.reason.calls import Solver
from faultlore.reason.closure import Violation
from faultlore.reason.owl_rl import AXIOMATIC, TAUTOLOGY, OwlRule, owl_rules
from faultlore.reason.proofs.known import Known
from faultlore.reason.proofs.matching import Matcher, unify
from faultlore.reason.rules import INTERNAL, Pattern, Rule, Triple, is_transitive
from faultlore.reason.swrl import read_rules, vetted
from faultlore.reason.vocabulary import is_axiom_pattern, is_tautology

__all__ = ["Proof", "Prover"]

_CONTRADICTION = (OWL.Thing, RDFS.subClassOf, OWL.Nothing)
_BATCH = 20


@dataclass(frozen=True, eq=False)
class Proof:
    """A triple, the rule that concludes it (None if it is asserted), and the premises' proofs."""

    triple: Triple
    rule: str | None
    premises: tuple["Proof", ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class _Step:
    goal: Triple
    rule: str
    premises: tuple[Triple, ...]


class Prover:
    """Proves the facts of a closure from its triples alone."""

    def __init__(self, asserted: Triples, inferred: Triples) -> None:
        self._axioms = axioms = Axioms(asserted)
        self._known = Known(asserted, inferred, axioms)
        self._matcher = Matcher(self._known, Solver(axioms))
        table = [rule for rule in owl_rules(axioms) if rule.name != "eq-ref"]
        own, _ = vetted(read_rules(axioms), skip_unsafe=True)
        self._rules: list[Rule] = [*own, *table]
        self._transitive = list(filter(is_transitive, self._rules))
        self._proofs: dict[Triple, Proof] = {}
        self._paths: dict[Triple, Sequence[str]] = {}

    def prove(self, triple: Triple) -> Proof | None:
        """A proof in which nothing rests on itself, or None if the triple does not hold."""
        goal = next(self._known.match(Pattern(*triple)), None)
        if goal and not self._is_proved(goal):
            self._search(goal)
        return self._proofs.get(goal) if goal else None

    def prove_violation(self, violation: Violation) -> Proof:
        """A proof of `Thing subClassOf Nothing`, whose premises are the culprits."""
        premises = []
        for s, p, o in violation.triples:
            if (proof := self.prove((s, p, o))) is None:
                raise InputError(f"{s} {p} {o} does not follow from this graph")
            premises.append(proof)
        return Proof(_CONTRADICTION, violation.rule, tuple(premises))

    def prove_empty(self, class_: str) -> Proof | None:
        """A proof that a class can have no members."""
        return self.prove((class_, INTERNAL.empty, class_))

    def _is_proved(self, triple: Triple) -> bool:
        if triple not in self._proofs:
            if self._known.is_asserted(triple):
                self._proofs[triple] = Proof(triple, None)
            elif triple in AXIOMATIC or is_tautology(triple) or triple[1] == INTERNAL.cell:
                self._proofs[triple] = Proof(triple, AXIOMATIC.get(triple, TAUTOLOGY))
        return triple in self._proofs

    def _search(self, target: Triple) -> None:
        """Follows the most promising step first, and others by how far they stray from it.

        A step counts only once all its premises are proved, so cycles prove nothing.
        """
        order = count(0, -1)
        agenda = [(0, next(order), target)]
        steps: dict[Triple, Iterator[list[_Step]]] = {}
        queued = {target: 0}
        waiting: dict[Triple, list[_Step]] = defaultdict(list)
        while agenda and target not in self._proofs:
            strayed, _, goal = heapq.heappop(agenda)
            is_wanted = goal == target or any(s.goal not in self._proofs for s in waiting[goal])
            if queued.get(goal) != strayed or goal in self._proofs:
                continue
            del queued[goal]
            batch = next(steps.setdefault(goal, self._steps(goal)), None) if is_wanted else None
            if batch is None:
                continue
            pending = [(strayed + 2, goal)]
            batch.sort(key=lambda step: self._cost(step, steps))
            for rank, step in enumerate(batch):
                missing = [premise for premise in step.premises if not self._is_proved(premise)]
                if not missing:
                    self._conclude(step, waiting)
                    break
                for premise in missing:
                    waiting[premise].append(step)
                    if premise not in steps or premise not in queued:
                        pending.append((strayed + rank.bit_length(), premise))
            for priority, triple in pending:
                if priority < queued.get(triple, priority + 1):
                    queued[triple] = priority
                    heapq.heappush(agenda, (priority, next(order), triple))

    def _cost(self, step: _Step, tried: dict[Triple, Iterator[list[_Step]]]) -> int:
        return sum(
            20 if premise in tried else 2 if is_axiom_pattern(Pattern(*premise)) else 3
            for premise in step.premises
            if not self._is_proved(premise)
        )

    def _conclude(self, step: _Step, waiting: dict[Triple, list[_Step]]) -> None:
        ready = deque([step])
        while ready:
            step = ready.popleft()
            if step.goal not in self._proofs and all(p in self._proofs for p in step.premises):
                shown = (p for p in step.premises if p[1] not in (INTERNAL.cell, RDF.rest))
                self._proofs[step.goal] = Proof(
                    step.goal, step.rule, tuple(map(self._proofs.__getitem__, shown))
                )
                ready += waiting[step.goal]

    def _steps(self, goal: Triple) -> Iterator[list[_Step]]:
        """The steps that conclude the goal, a few of each rule at a time."""
        if step := self._halving(goal):
            yield [step]
        sources = [(rule, self._matcher.premises(rule, goal)) for rule in self._rules]
        while sources:
            batch, left = [], []
            for rule, source in sources:
                size, taken = _BATCH if isinstance(rule, OwlRule) else 1, 0
                for premises in islice(source, size):
                    taken += 1
                    if goal not in premises:
                        batch.append(_Step(goal, rule.name, premises))
                        if all(map(self._is_proved, premises)):
                            yield batch[-1:]
                left += [(rule, source)] * (taken == size)
            sources = left
            yield batch

    def _halving(self, goal: Triple) -> _Step | None:
        """For a transitive property, the step that cuts a shortest asserted path in two."""
        s, p, o = goal
        for rule in self._transitive:
            binding = unify(rule.conclusions[0], goal)
            guards = [
                Pattern(*map(binding.get, atom, atom))
                for atom in rule.patterns[:3]
                if binding and atom.p != rule.conclusions[0].p
            ]
            if binding is None or not all(any(self._known.match(guard)) for guard in guards):
                continue
            path = self._paths.get(goal) or self._shortest_path(s, p, o)
            if len(path) > 2:
                half = len(path) // 2
                first, second = (s, p, path[half]), (path[half], p, o)
                self._paths |= {first: path[: half + 1], second: path[half:]}
                return _Step(goal, rule.name, (*((g.s, g.p, g.o) for g in guards), first, second))
        return None

    def _shortest_path(self, start: str, p: str, end: str) -> list[str]:
        axioms = self._axioms
        forwards = [p, *axioms.subjects(RDFS.subPropertyOf, p)]
        forwards += [OWL.equivalentClass] * (p == RDFS.subClassOf)
        backwards = [*axioms.objects(p, OWL.inverseOf), *axioms.subjects(OWL.inverseOf, p)]
        backwards += [p] * (p == OWL.sameAs or OWL.SymmetricProperty in axioms.objects(p, RDF.type))
        links = [*((name, "s") for name in forwards), *((name, "o") for name in backwards)]
        came_from: dict[str, str] = {}
        frontier = deque([start])
        while frontier and end not in came_from:
            term = frontier.popleft()
            for name, place in links:
                for other in self._known.asserted.others(name, place, term):
                    if other not in came_from:
                        came_from[other] = term
                        frontier.append(other)
        path = [end] if end in came_from else []
        while path and (len(path) == 1 or path[-1] != start):
            path.append(came_from[path[-1]])
        return path[::-1]
