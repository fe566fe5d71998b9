"""How often an FMEA's modes occur in the field, and how often their ratings say they do."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from scipy.special import gammaincinv

from faultlore.link.cross.settings import Band
from faultlore.link.cross.sheets import Mode, Sheet
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CROSS, FMEA, XSD, literal

__all__ = ["Rates", "Witness"]

_DOUBT = 0.01
"""The chance that a true rate lies beyond one of its bounds."""
_FEWEST_DAYS, _FEWEST_FAILURES = 30, 3
_YEAR, _QUARTER = 365.25, 91


@dataclass
class Witness:
    """One kind of source, on one FMEA's assets. Kinds overlap, so each has its own time."""

    most_years: float = 0
    """All the assets, from the first record to the last."""
    fewest_years: float = 0
    """Each asset, in the quarters in which it has records."""
    sure: dict[Mode, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The records of failures that can only be this mode."""

    @classmethod
    def of(
        cls, days: Iterable[tuple[str | None, int]], assets: Collection[str | None]
    ) -> "Witness":
        """Records without assets could be of any number of them, and so give no time."""
        seen = defaultdict(set)
        for asset, day in days:
            if asset in assets:
                seen[asset].add(day)
        span = max(map(max, seen.values()), default=0) - min(map(min, seen.values()), default=0)
        if span < _FEWEST_DAYS or None in seen:
            return cls()
        fewest = sum(
            min(max(own) - min(own), _QUARTER * len({day // _QUARTER for day in own}))
            for own in seen.values()
        )
        return cls(span * len(set(assets) - {None}) / _YEAR, fewest / _YEAR)

    def at_least(self, mode: Mode) -> float:
        """A lower bound on the failures of one asset in a year."""
        count = len(self.sure[mode])
        is_enough = self.most_years and count >= _FEWEST_FAILURES
        return gammaincinv(count, _DOUBT) / self.most_years if is_enough else 0


@dataclass
class Rates:
    """One FMEA's modes in the field. Each bound leans towards the FMEA."""

    sheet: Sheet
    bands: Sequence[Band]
    orders: Witness
    """Only they are taken to record every failure."""
    notes: Witness
    failure_logs: Witness
    possible: Counter[Mode] = field(default_factory=Counter)

    def rating(self, failures: int, years: float | None = None) -> str:
        """The rating that so many failures call for, if it can be told."""
        if not (years := years or self.orders.most_years or self.notes.most_years):
            return ""
        fitting = (band for band in self.bands if failures / years <= band.most)
        return next((f"{band.rating:g}" for band in fitting), "")

    def triples(self, data: Graph) -> Iterator[tuple[str, str, str]]:
        """For each mode whose rows are all rated, what the rules compare."""
        witnesses = [w for w in (self.orders, self.notes, self.failure_logs) if w.most_years]
        by_rating = {f"{band.rating:g}": band for band in self.bands}
        for mode in self.sheet.modes if witnesses else ():
            written = [data.text(row, FMEA.occurrence) for row in mode.rows]
            for rating in filter(None, set(written) - by_rating.keys()):
                yield self.sheet.term, CROSS.ratingWithoutBand, literal(rating)
            if len(bands := [by_rating[r] for r in written if r in by_rating]) == len(written):
                best = max(witnesses, key=lambda witness: witness.at_least(mode))
                yield from ((mode.term, *pair) for pair in self._of(mode, bands, best))

    def _of(self, mode: Mode, bands: list[Band], best: Witness) -> Iterator[tuple[str, str]]:
        count, possible, years = len(best.sure[mode]), self.possible[mode], self.orders.fewest_years
        numbers = {
            CROSS.ratedAtLeast: sum(band.least for band in bands),
            CROSS.ratedAtMost: sum(band.most for band in bands),
            CROSS.seenAtLeast: best.at_least(mode),
            CROSS.seenAtMost: gammaincinv(possible + 1, 1 - _DOUBT) / years if years else math.inf,
            CROSS.assetYears: best.most_years,
            CROSS.orderedYears: years,
        }
        for predicate, number in numbers.items():
            if math.isfinite(number):
                digits = f"{float(f'{number:.3g}'):f}".rstrip("0").rstrip(".")
                yield predicate, literal(digits, XSD.decimal)
        yield CROSS.failures, literal(count)
        yield CROSS.possibleFailures, literal(possible)
        if rating := self.rating(count, best.most_years):
            yield CROSS.fittingRating, literal(rating)
        if years and (rating := self.rating(possible, years)):
            yield CROSS.highestFittingRating, literal(rating)
        yield from ((CROSS.ratedBy, band.term) for band in bands)
        yield from ((CROSS.countedFrom, record) for record in best.sure[mode])
