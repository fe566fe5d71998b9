"""What orders amount to: failures, suspensions or routine work, and which report one failure."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

__all__ = ["Report", "grouped", "kind_of"]


def kind_of(tells: str | None, order_type: str | None, *, says_planned: bool) -> str:
    """From what the text tells, and whether the type is corrective, planned, project or unknown."""
    if order_type == "project" or tells == "void":
        return "routine"
    if tells == "fault":
        return "failure"
    if says_planned or order_type == "planned":
        return "suspension" if tells == "renewal" else "routine"
    if tells in ("renewal", "repair"):
        return "failure"
    is_mute = tells in ("nothing", None)
    return "failure" if is_mute and order_type == "corrective" else "routine"


@dataclass(frozen=True, slots=True)
class Report:
    """An order that reports a failure."""

    order: str
    asset: str | None
    day: int | None
    words: tuple[str, ...]
    """The component's name, from whole to part; without a component, the whole text as one."""
    position: frozenset[str]
    family: str | None
    """The family of its code; None if it states no mode."""


def grouped(reports: Iterable[Report], days: int, positions: Sequence[str]) -> list[list[Report]]:
    """The reports, which come oldest first, by failure.

    An order repeats a failure of the same asset if it comes within `days` of the first order and
    contradicts none of its orders. Each of `positions` is words that rule each other out.
    """
    axes = {word: words for words in positions for word in words.split()}
    failures: list[list[Report]] = []
    recent: dict[tuple[str, str], list[list[Report]]] = defaultdict(list)
    for report in reports:
        if report.asset is None or report.day is None or not report.words:
            failures.append([report])
            continue
        rivals = recent[report.asset, report.words[-1]]
        rivals[:] = [each for each in rivals if report.day - (each[0].day or 0) <= days]
        for failure in reversed(rivals):
            unlike = {(o.words, o.position, o.family): o for o in failure}.values()
            if all(_agree(report, other, axes) for other in unlike):
                failure.append(report)
                break
        else:
            failures.append([report])
            rivals.append(failures[-1])
    return failures


def _agree(one: Report, other: Report, axes: dict[str, str]) -> bool:
    if one.family and other.family and one.family != other.family:
        return False
    if not (set(one.words) <= set(other.words) or set(other.words) <= set(one.words)):
        return False
    # Numbers are an axis of their own.
    only_one = {axes.get(word) for word in one.position - other.position}
    return only_one.isdisjoint(axes.get(word) for word in other.position - one.position)
