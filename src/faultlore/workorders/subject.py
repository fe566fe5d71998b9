"""What an order's text is about: the failed item and its fault."""

from collections.abc import Collection, Mapping

from faultlore.text.annotated import Annotated

__all__ = ["Mentions"]

_AGENT, _PATIENT, _PROPERTY = "hasAgent", "hasPatient", "hasProperty"
_PART, _CONTENT, _KIND = "hasPart", "contains", "isA"
_WORK = ("renewal", "repair", "check", "work")


class Mentions:
    """A tagged text; `parts` says of each type whether it is an item, a fault, a repair, etc."""

    def __init__(self, record: Annotated, parts: Mapping[str, str | None]) -> None:
        self.record = record
        self._parts = [parts[entity.type] for entity in record.entities]

    def of(self, *parts: str | None) -> list[int]:
        """The entities that play one of these parts and lie within no other that does."""
        found = [n for n, part in enumerate(self._parts) if part in parts]
        spans = self.record.entities
        return [n for n in found if not any(m != n and spans[m].covers(spans[n]) for m in found)]

    def phrase(self, entity: int) -> str:
        """The entity's words, in lower case."""
        return self.record.phrase(self.record.entities[entity]).lower()

    def failed_item(self, but: Collection[int] = ()) -> int | None:
        """The object that takes part in a fault; or else that is worked on; or else any.

        Of several, a part goes before its whole, and a specific name before a general one.
        """
        objects = [n for n, part in enumerate(self._parts) if part in ("item", "substance")]
        faults = [n for n, part in enumerate(self._parts) if part == "fault"]
        work = [n for n, part in enumerate(self._parts) if part in _WORK]
        agents = self._tails(faults, _AGENT)
        for named in (
            [*agents, *self._tails(faults, _PATIENT), *self._heads(faults, _PROPERTY)],
            self._tails(work, _PATIENT),
            objects[::-1],
        ):
            if candidates := [n for n in named if n in objects and n not in but]:
                passed_over = {*self._tails(candidates, _CONTENT), *self._tails(candidates, _KIND)}
                passed_over.update(whole for n in candidates for whole in self.wholes(n))
                return min(candidates, key=lambda n: (n in passed_over, self._parts[n] != "item"))
        return None

    def wholes(self, part: int) -> list[int]:
        """What the object is a part of, from the outermost whole inwards."""
        chain = [part]
        while above := [n for n in self._heads(chain[:1], _PART) if n not in chain]:
            chain.insert(0, above[-1])
        return chain[:-1]

    def observation(self, fault: int) -> str:
        """The fault's words, with what completes them, as "replacing" does "needs"."""
        rest = [
            n
            for n in self._tails([fault], _PATIENT)
            if n > fault and self._parts[n] in (*_WORK, None)
        ]
        return " ".join(map(self.phrase, [fault, *rest[:1]]))

    def _tails(self, heads: Collection[int], relation: str) -> list[int]:
        return [e.tail for e in self.record.relations if e.type == relation and e.head in heads]

    def _heads(self, tails: Collection[int], relation: str) -> list[int]:
        return [e.head for e in self.record.relations if e.type == relation and e.tail in tails]
