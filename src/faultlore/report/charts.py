"""Pages with charts, drawn as SVG by the templates in assets/."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from faultlore.files import replacing

__all__ = ["write_charts"]

_TICKS = 5


@dataclass(frozen=True)
class _Scale:
    """Maps numbers to positions from `start` to `end`; its range ends at round numbers."""

    ticks: list[float]
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def write_charts(template: str, path: Path, **values: Any) -> None:
    """Write a self-contained page, whole or not at all. It has no script."""
    loader = PackageLoader(__package__, "assets")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    page = templates.get_template(template).render(scale=_scale, zip=zip, **values)
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _scale(values: Iterable[float], start: float, end: float) -> _Scale:
    low, *_, high = sorted([*values] * 2)
    rough = (high - low or abs(high) or 1) / _TICKS
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    first = floor(low / step)
    return _Scale(
        [round(n * step, 9) for n in range(first, max(ceil(high / step), first + 1) + 1)],
        start,
        end,
    )
