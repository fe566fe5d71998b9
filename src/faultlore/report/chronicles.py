"""Mined chronicles as a page, and their back-test in words."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from faultlore.events.durations import iso, worded
from faultlore.events.evidence.criticality import Scale
from faultlore.events.mining.mine import BackTest, Mined
from faultlore.events.rule_file import condition_text, rule_names, span
from faultlore.report.charts import write_charts

__all__ = ["backtest_rows", "verdict", "write_chronicles"]

_MOST_DOTS = 600


def backtest_rows(backtest: BackTest) -> list[list[str]]:
    """A header, then the rules and the baseline."""
    header = [
        "",
        "warnings",
        "failures",
        "precision",
        "recall",
        "F1",
        "median lead",
        "false per asset-week",
    ]
    return [header] + [
        [
            name,
            f"{own.warnings:,}",
            f"{own.failures:,}",
            *(f"{share:.3f}" for share in (own.precision, own.recall, own.f1)),
            "" if own.median_lead is None else worded(own.median_lead),
            f"{own.false_per_asset_week:.3f}",
        ]
        for name, own in (
            ("chronicles", backtest.chronicles),
            ("alarm on any event", backtest.any_event),
        )
    ]


def verdict(backtest: BackTest | None) -> str:
    """Whether the rules are worth having, in plain words."""
    if backtest is None:
        return "No failure is left to back-test on, so nothing shows that these rules work."
    tested = f"Mined before {iso(backtest.start)} and tested after it, the rules"
    if backtest.beats_baseline:
        return f"{tested} beat an alarm on any event."
    return f"{tested} do not beat an alarm on any event. Do not rely on them."


def write_chronicles(mined: Mined, labels: Mapping[str, str], path: Path) -> None:
    """The back-test, each chronicle, and the credal partitions."""
    conditions = [
        [condition_text(c, labels) for c in rule.chronicle.conditions] for rule in mined.rules
    ]
    write_charts(
        "chronicles.html",
        path,
        rules=list(zip(rule_names(mined.rules), mined.rules, conditions, strict=True)),
        labels=labels,
        span=span,
        verdict=verdict(mined.backtest),
        backtest=mined.backtest and backtest_rows(mined.backtest),
        partitions=[
            _partition(name, scale) for name, scale in mined.scales.items() if len(scale.points)
        ],
    )


def _partition(name: str, scale: Scale) -> dict[str, Any]:
    cases = np.sort(scale.points)[:: len(scale.points) // _MOST_DOTS + 1]
    ends = min(cases[0], scale.centres.min()), max(cases[-1], scale.centres.max())
    grid = (np.geomspace if scale.is_logarithmic else np.linspace)(*ends, 300)
    unit, size = ("hours to the failure", 3600) if ends[1] > 7200 else ("seconds to the failure", 1)
    shown = np.log10 if scale.is_logarithmic else lambda values: values / size
    return {
        "name": name,
        "unit": "cost, as a power of ten" if scale.is_logarithmic else unit,
        "grid": shown(grid).tolist(),
        "masses": scale.masses(grid).T.tolist(),
        "cases": list(
            zip(shown(cases).tolist(), scale.masses(cases).argmax(axis=1).tolist(), strict=True)
        ),
    }
