"""What `mine` is asked for in a person's terms, and what it found."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from faultlore.errors import InputError
from faultlore.events.durations import read_duration, read_time
from faultlore.events.mining.chronicles import Window
from faultlore.events.mining.mine import Mined, Mining
from faultlore.events.rule_file import rule_names, sentence

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Chronicles", "mining_for"]

_COLUMNS = "name failure text accuracy coverage support failures earliest latest delay cost"


class Chronicles(NamedTuple):
    """The mined rules with their back-test, and the labels of their terms."""

    mined: Mined
    labels: Mapping[str, str]

    def records(self) -> list[dict[str, Any]]:
        """Each rule as plain data, with its name and in words; times are in seconds."""
        rules, labels = self.mined.rules, self.labels
        return [
            {"name": name, "text": sentence(rule, labels), **vars(rule)}
            | {
                "chronicle": {
                    "events": [labels[kind] for kind in rule.chronicle.kinds],
                    "gaps": rule.chronicle.gaps,
                },
                "failure": labels[rule.chronicle.failure],
            }
            for name, rule in zip(rule_names(rules), rules, strict=True)
        ]

    def to_frame(self) -> "pd.DataFrame":
        """A row a rule."""
        from faultlore.events.evidence import LEVELS
        from faultlore.workspace.frames import to_frame

        masses = {f"criticality.{level}": f"criticality_{level}" for level in LEVELS}
        frame = to_frame(self.records()).reindex(columns=[*_COLUMNS.split(), *masses])
        return frame.rename(columns=masses)


def mining_for(
    horizon: str | timedelta,
    *,
    lead: str | timedelta | None = None,
    until: str | date | None = None,
    method: Literal["telling", "closed"] = "telling",
    support: float | None = None,
    max_rules: int = Mining.most_rules,
    max_events: int = Mining.most_events,
) -> Mining:
    """The options of `faultlore mine`; the lead is by default a 24th of the horizon."""
    if method not in ("telling", "closed"):
        raise InputError(f"there is no method {method!r}; use telling or closed")
    if not 0 <= (support or 0) <= 1 or min(max_rules, max_events) < 1:
        raise InputError("support is between 0 and 1, and max_rules and max_events at least 1")
    ahead = _seconds(horizon)
    window = Window(_seconds(lead) if lead else max(1, ahead // 24), ahead)
    start = read_time(str(until)) if until else None
    return Mining(window, method, support, max_rules, max_events, start)


def _seconds(length: str | timedelta) -> int:
    if isinstance(length, timedelta):
        length = f"{length.total_seconds():f}s"
    return read_duration(str(length))
