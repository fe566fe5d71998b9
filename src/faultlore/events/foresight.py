"""Keeps a rule from predicting with events that come after the one that completes it."""

from collections.abc import Iterator

from faultlore.errors import InputError
from faultlore.events.vocabulary import MFPO
from faultlore.rdf.terms import SWRLB, is_literal, plain
from faultlore.reason import Rule

__all__ = ["refuse_foresight"]

_AT_MOST = {SWRLB.lessThan, SWRLB.lessThanOrEqual, SWRLB.equal}
_AT_LEAST = {SWRLB.greaterThan, SWRLB.greaterThanOrEqual, SWRLB.equal}


def refuse_foresight(rule: Rule) -> None:
    """Raise unless the rule's own bounds put each of its times at or before the issue time."""
    timed = (MFPO.time, MFPO.timeInEpisode)
    times = [(p.s, p.o) for p in rule.patterns if p.p in timed]
    order = set(_no_later(rule))
    for event, predicate, _ in rule.conclusions if rule.enabled else ():
        earlier = {time for subject, time in times if subject == event}
        while more := {one for one, other in order if other in earlier} - earlier:
            earlier |= more
        if predicate == MFPO.completes and (
            late := [s for s, time in times if time not in earlier]
        ):
            raise InputError(
                f"the rule “{rule.name}” may use the future: nothing keeps {late[0]} from coming "
                f"after {event}. Let the last event complete the chronicle, and keep each gap ≥ 0"
            )


def _no_later(rule: Rule) -> Iterator[tuple[str, str]]:
    """Pairs of terms of which the first is at most the second."""
    pairs = [call.terms[:2] for call in rule.calls if call.builtin in _AT_MOST]
    pairs += [call.terms[1::-1] for call in rule.calls if call.builtin in _AT_LEAST]
    yield from ((one, other) for one, other in pairs)

    def has_sign(term: str, sign: int) -> bool:
        bounds = [term, *(pair[::sign][0] for pair in pairs if pair[::sign][1] == term)]
        numbers = (plain(bound) for bound in bounds if is_literal(bound))
        return any(
            not number.strip("-0.") or number.startswith("-") == (sign < 0) for number in numbers
        )

    for builtin, terms in rule.calls:
        if builtin in (SWRLB.add, SWRLB.subtract) and len(terms) == 3:
            total, *parts = terms if builtin == SWRLB.add else (terms[1], terms[0], terms[2])
            for part, rest in (parts, parts[::-1]):
                yield from [(part, total)] * has_sign(rest, 1) + [(total, part)] * has_sign(
                    rest, -1
                )
