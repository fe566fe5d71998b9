"""How often an FMEA's modes occur in the field, and how often their ratings say they do."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from scipy.special import gammaincinv

from faultlore.link.cross.scope import Scopes
from faultlore.link.cross.settings import Band
from faultlore.link.cross.sheets import Mode, Sheet
from faultlore.link.cross.words import Words
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CROSS, FMEA, XSD, literal

if TYPE_CHECKING:
    from faultlore.link.cross.coverage import Group

__all__ = ["Exposure", "rate_triples"]

_DOUBT = 0.01
"""The chance that a true rate lies beyond one of its bounds."""
_FEWEST_DAYS, _FEWEST_FAILURES = 30, 3


class Exposure:
    """For how many asset-years there are records, of each source's assets."""

    def __init__(
        self, days: Iterable[tuple[str | None, int]], scopes: Scopes, bands: Sequence[Band]
    ) -> None:
        self.bands = bands
        seen = defaultdict(set)
        for asset, day in days:
            seen[asset].add(day)
        self.years: dict[str, tuple[float, float]] = {}
        """At least, from each asset's first record to its last; at most, over all the records."""
        for source, assets in scopes.declared.items():
            spans = [(min(seen[a]), max(seen[a])) for a in assets & seen.keys()]
            whole = max(b for _, b in spans) - min(a for a, _ in spans) if spans else 0
            if whole >= _FEWEST_DAYS:
                machines = max(len(spans), len(assets - {None}))
                self.years[source] = (
                    sum(b - a for a, b in spans) / 365.25,
                    whole * machines / 365.25,
                )

    def rating(self, failures: int, source: str) -> str:
        """The rating that so many failures on the source's assets call for, if it can be told."""
        if source not in self.years:
            return ""
        rate = failures / self.years[source][1]
        return next((f"{band.rating:g}" for band in self.bands if rate <= band.most), "")


def rate_triples(
    sheet: Sheet, groups: Iterable["Group"], exposure: Exposure, data: Graph, words: Words
) -> Iterator[tuple[str, str, str]]:
    """Each bound leans towards the FMEA, so that only a clear contradiction shows."""
    if sheet.term not in exposure.years:
        return
    fewest, most = exposure.years[sheet.term]
    sure, possible, examples = Counter[Mode](), Counter[Mode](), defaultdict(list)
    own = set(sheet.modes)
    for group in groups:
        modes = [mode for one in group.located for mode in one.modes if mode in own]
        possible.update(dict.fromkeys([*modes, *group.worded], len(group.reports)))
        if modes and any(one.is_exact and one.modes[0] in own for one in group.located):
            for report in group.reports:
                if mode := _only(
                    modes, group.key.family, {*group.key.name, *words.name(report.words)}, words
                ):
                    sure[mode] += 1
                    examples[mode].append(report.record)
    by_rating = {band.rating: band for band in exposure.bands}
    for mode in sheet.modes:
        bands = list(_bands(mode, data, by_rating))
        if len(bands) < len(mode.rows):
            continue
        count = sure[mode]
        numbers = {
            CROSS.ratedAtLeast: sum(band.least for band in bands),
            CROSS.ratedAtMost: sum(band.most for band in bands),
            CROSS.seenAtLeast: gammaincinv(count, _DOUBT) / most
            if count >= _FEWEST_FAILURES
            else 0,
            CROSS.seenAtMost: gammaincinv(possible[mode] + 1, 1 - _DOUBT) / (fewest or math.nan),
            CROSS.assetYears: most,
        }
        for predicate, number in numbers.items():
            if math.isfinite(number):
                yield (
                    mode.term,
                    predicate,
                    literal(f"{float(f'{number:.3g}'):f}".rstrip("0").rstrip("."), XSD.decimal),
                )
        yield mode.term, CROSS.failures, literal(count)
        yield mode.term, CROSS.possibleFailures, literal(possible[mode])
        yield (
            mode.term,
            CROSS.fittingRating,
            literal(exposure.rating(count, sheet.term) or "the highest"),
        )
        yield from ((mode.term, CROSS.ratedBy, band.term) for band in dict.fromkeys(bands))
        yield from ((mode.term, CROSS.countedFrom, record) for record in examples[mode])


def _only(modes: list[Mode], family: str | None, said: set[str], words: Words) -> Mode | None:
    """The one mode that a failure of this item must be."""
    if family == words.unstated:
        return modes[0] if len(modes) == 1 else None
    fits = {
        mode: (len(said & mode.terms), family in mode.families)
        for mode in modes
        if not mode.families
        or any(family in (own, *words.like_families.get(own, ())) for own in mode.families)
        or not said.isdisjoint(mode.terms - mode.item_terms)
    }
    best = [mode for mode in fits if fits[mode] == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _bands(mode: Mode, data: Graph, by_rating: Mapping[float, Band]) -> Iterator[Band]:
    for row in mode.rows:
        written = data.text(row, FMEA.occurrence) or ""
        if written.isdecimal() and float(written) in by_rating:
            yield by_rating[float(written)]
