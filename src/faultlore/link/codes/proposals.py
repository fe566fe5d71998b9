"""Turns clusters into entries for a list of codes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from faultlore.link.codes.clustering import GOOD_SIZE, MOST_SHARED, is_good
from faultlore.link.codes.embeddings import Case

__all__ = ["Proposal", "commonest", "propose"]

_CASES_A_CODE = 100  # in a short history, a cluster is large enough at one case in this many
_NAMED_SHARE = 0.08


class Proposal(NamedTuple):
    """A code for some classes of object, or for any, that fail in one family of ways."""

    classes: tuple[str, ...]
    family: str
    label: str
    examples: tuple[str, ...]


def propose(
    cases: Sequence[Case], labels: NDArray[Any], name: Callable[[str], str]
) -> list[Proposal]:
    """A code for each common family in each good cluster, then one for the rest of each family."""
    size = max(1, min(GOOD_SIZE, len(cases) // _CASES_A_CODE))
    clusters = defaultdict(list)
    covers: dict[tuple[tuple[str, ...], str], list[Case]] = defaultdict(list)
    for case, label in zip(cases, labels.tolist(), strict=True):
        clusters[label].append(case)
    for members in clusters.values():
        if is_good([case.function for case in members], size):
            for family, count in Counter(case.family for case in members).items():
                alike = [case for case in members if case.family == family]
                if count > size and (classes := _classes(alike)):
                    covers[classes, family] += alike
    proposals = [
        Proposal(classes, family, _label(own, classes, name), commonest((c.text for c in own), 3))
        for (classes, family), own in sorted(covers.items(), key=lambda item: -len(item[1]))
    ]
    taken = Counter(proposal.label for proposal in proposals)
    proposals = [
        p._replace(label=f"{p.label} ({name(p.classes[0])})") if taken[p.label] > 1 else p
        for p in proposals
    ]
    return proposals + [
        Proposal((), family, f"Other items: {name(family)}", ())
        for family in commonest(case.family for case in cases)
    ]


def commonest(values: Iterable[str], most: int | None = None) -> tuple[str, ...]:
    """The distinct values that are not empty, the most frequent first."""
    return tuple(value for value, _ in Counter(filter(None, values)).most_common(most))


def _classes(members: Sequence[Case]) -> tuple[str, ...]:
    """The one class that most members have, or else the fewest functions that cover most."""
    enough = MOST_SHARED * len(members)
    item_class, count = Counter(case.item_class for case in members).most_common(1)[0]
    if count >= enough:
        return (item_class,) if item_class else ()
    functions: dict[str, int] = {}
    for function, count in Counter(case.function for case in members).most_common():
        if sum(functions.values()) < enough:
            functions[function] = count
    return tuple(sorted(filter(None, functions)))


def _label(members: Sequence[Case], classes: Sequence[str], name: Callable[[str], str]) -> str:
    covered = [case for case in members if case.function in classes or case.item_class in classes]
    nouns = Counter(case.item.split()[-1] for case in covered if case.item).most_common(3)
    items = ", ".join(noun for noun, count in nouns if count >= _NAMED_SHARE * len(covered))
    items = items or name(classes[0])
    return f"{items[0].upper()}{items[1:]}: {name(members[0].family)}"
