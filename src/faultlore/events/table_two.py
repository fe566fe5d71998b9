"""The paper's table 2: the accuracy and coverage of chronicles, by their least support."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from faultlore.errors import InputError
from faultlore.events.history import merge_logs
from faultlore.events.mining.chronicles import Context, Window, any_between, outcomes
from faultlore.events.mining.closed import TooMany
from faultlore.events.mining.frequent import frequent_chronicles
from faultlore.events.mining.grading import grade
from faultlore.events.sequences import is_sequence_file, read_sequences

__all__ = ["Row", "table_two"]

_SUPPORTS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_MOST_RULES = 5000


class Row(NamedTuple):
    """The means over all rules; None where no chronicle is that frequent."""

    support: float
    rules: int | str
    accuracy: float | None
    coverage: float | None


def table_two(file: Path) -> list[Row]:
    """Mined on half of the sequences and scored on the others.

    A rule's class is taken to be a failure within the rule's own window.
    """
    if not is_sequence_file(file):
        raise InputError("this is not one of SPMF's sequence files", file)
    log = read_sequences(file)
    is_odd = log["row"] % 2 == 1
    taught, held = (Context(merge_logs({"": log[half]}, 0, ())) for half in (is_odd, ~is_odd))
    whole = Window(1, int(log["time"].max() - log["time"].min()))
    table = []
    for support in _SUPPORTS:
        try:
            chronicles = frequent_chronicles(taught.history, whole, support, _MOST_RULES)
        except TooMany:
            table.append(Row(support, "too many", None, None))
            continue
        scores = []
        for rule in grade(chronicles, taught, whole)[0]:
            warnings, failures = (
                rule.chronicle.completions(held),
                held.history.targets[rule.chronicle.failure],
            )
            is_right = outcomes(warnings, failures, Window(rule.earliest, rule.latest)) >= 0
            is_warned = any_between(warnings, failures - rule.latest, failures - rule.earliest)
            scores.append((is_right.sum() / max(1, len(warnings)), is_warned.mean()))
        accuracy, coverage = np.mean(scores, axis=0).tolist() if scores else (None, None)
        table.append(Row(support, len(scores), accuracy, coverage))
    return table
