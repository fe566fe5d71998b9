"""Groups the field's failures by component and mode, and links each group to FMEA modes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from faultlore.link.cross.rates import Rates
from faultlore.link.cross.reports import Report
from faultlore.link.cross.settings import CrossSettings
from faultlore.link.cross.sheets import Located, Mode, Sheet
from faultlore.link.cross.words import Name, Words
from faultlore.rdf.identity import individual
from faultlore.rdf.terms import CORE, CROSS, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import Triples, from_rows
from faultlore.workorders.populate import component_name

__all__ = ["Group", "count_failures", "group_triples", "grouped"]

_SHOWN = 3
_MOSTLY = 0.8


class _Key(NamedTuple):
    sheets: tuple[Sheet, ...]
    name: Name
    family: str | None
    """None if no sheet has the component, which then is one gap however it fails."""


@dataclass
class Group:
    """Failures of one component in one family of modes, on assets with the same FMEAs."""

    key: _Key
    located: list[Located]
    reports: list[Report] = field(default_factory=list)
    worded: dict[Mode, None] = field(default_factory=dict)
    """Modes whose cells name the failure, or its cause."""


def grouped(
    reports: Iterable[tuple[Report, tuple[Sheet, ...]]], words: Words, settings: CrossSettings
) -> list[Group]:
    """Reports that say neither what failed nor how belong to none."""
    parted = [(report, sheets, words.path(report.parts)) for report, sheets in reports]
    usual = _usual_wholes(Counter(parts for _, _, parts in parted))
    by_code = {mode.term: mode.family for mode in settings.terms.settings.modes}
    observed = {r: words.observation(r.words, _flat(parts)) for r, _, parts in parted if not r.code}
    families = words.families(observed.values())

    @cache
    def locate(sheets: tuple[Sheet, ...], parts: tuple[Name, ...]) -> list[Located]:
        return [found for sheet in sheets if parts and (found := sheet.locate(parts))]

    @cache
    def naming(sheets: tuple[Sheet, ...], text: str) -> list[Mode]:
        return [mode for sheet in sheets for _, _, mode in sheet.naming(text)]

    groups: dict[_Key, Group] = {}
    for report, sheets, parts in parted:
        if not (located := locate(sheets, parts)):
            located = locate(sheets, parts := usual.get(parts, parts))
        name = _flat(parts)
        if not located and (not name or name[-1] not in words.things):
            if report.code:
                continue
            name = words.name(report.words)
        family = by_code[report.code] if report.code else families[observed[report]]
        if report.code and words.is_general(report.words):
            family = words.unstated
        key = _Key(sheets, name, family if located else None)
        group = groups.setdefault(key, Group(key, located))
        group.reports.append(report)
        said = " ".join((*report.parts, report.words)) if report.code else report.words
        for text in (said, *report.causes[: not located]):
            group.worded |= dict.fromkeys(naming(sheets, text))
    _add_effects(groups.values(), words)
    for group in groups.values():
        group.reports = _once(group.reports, settings.repeat_days)
    return list(groups.values())


def count_failures(groups: Iterable[Group], rates: Rates, words: Words) -> None:
    """Add to an FMEA's rates the failures that must be, and those that may be, each mode."""
    own = set(rates.sheet.modes)
    for group in groups:
        found = [one for one in group.located if one.modes[0] in own]
        modes = [mode for one in found for mode in one.modes]
        rates.possible.update(dict.fromkeys([*modes, *group.worded], len(group.reports)))
        for report in (
            group.reports if any(one.is_exact and not one.is_part for one in found) else ()
        ):
            said = {*group.key.name, *words.name(report.words)}
            if mode := _only(modes, group.key.family, said, words):
                (rates.orders if report.code else rates.notes).sure[mode].append(report.record)


def group_triples(groups: Sequence[Group], rates: Mapping[Sheet, Rates]) -> Triples:
    """Each group as a cross:FieldMode."""
    count = sum(len(group.reports) for group in groups)
    cost = sum(max(0, report.cost) for group in groups for report in group.reports)

    def statements(group: Group) -> Iterator[tuple[str, str]]:
        reports, key = group.reports, group.key
        own_cost = sum(report.cost for report in reports)
        weight = (
            (len(reports) / count + max(0, own_cost) / cost) / 2 if cost else len(reports) / count
        )
        item = _commonest(component_name(" ".join(report.parts)) for report in reports)[:1]
        ways = _commonest(report.words for report in reports)
        yield RDF.type, CROSS.FieldMode
        yield RDFS.label, literal(item[0] if item else ways[0])
        yield CORE.statedIn, max(reports, key=lambda report: report.cost).record
        yield CROSS.failures, literal(len(reports))
        yield CROSS.weight, literal(f"{weight:.6f}", XSD.decimal)
        yield CROSS.summary, literal(_summary(len(reports), own_cost, ways))
        yield CROSS.proposedRow, literal(_proposed(group, item, ways, rates[key.sheets[0]]))
        if own_cost:
            yield CROSS.cost, literal(f"{own_cost:.2f}", XSD.decimal)
        if key.family:
            yield CROSS.showsAs, key.family
        yield from ((CROSS.includes, report.term) for report in reports)
        yield from ((CROSS.seenOn, a) for a in sorted({r.asset for r in reports if r.asset}))
        yield from ((CROSS.comparedWith, sheet.term) for sheet in key.sheets)
        yield from ((CROSS.sharesItemWith, m.term) for one in group.located for m in one.modes)
        yield from ((CROSS.isWordedIn, mode.term) for mode in group.worded)
        if any(one.is_exact for one in group.located):
            yield from ((CROSS.mendedBy, fix) for fix in _commonest(r.fix for r in reports))

    # A group is known by its first failure, which neither more records nor another FMEA changes.
    return from_rows(
        (term, *statement)
        for group in groups
        for first in [min(group.reports, key=lambda report: (report.day or 0, report.term))]
        for term in [individual("field-mode", first.term)]
        for statement in statements(group)
    )


def _only(modes: list[Mode], family: str | None, said: set[str], words: Words) -> Mode | None:
    """The one mode that a failure of this item must be."""
    if family == words.unstated:
        return modes[0] if len(modes) == 1 else None
    fits = {
        mode: (len(said & mode.terms), family in mode.families)
        for mode in modes
        if words.is_general(words.observation(mode.label, mode.item_terms))
        or any(family in (own, *words.like_families.get(own, ())) for own in mode.families)
        or not said.isdisjoint(mode.terms - mode.item_terms)
    }
    best = [mode for mode in fits if fits[mode] == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _flat(parts: tuple[Name, ...]) -> Name:
    return tuple(dict.fromkeys(term for part in parts for term in part))


def _usual_wholes(counts: Counter[tuple[Name, ...]]) -> dict[tuple[Name, ...], tuple[Name, ...]]:
    """A “tooth” is the bucket's, if teeth with a whole are nearly all the bucket's."""
    longer: dict[Name, Counter[tuple[Name, ...]]] = defaultdict(Counter)
    as_whole = Counter[Name]()
    for parts, count in counts.items():
        if len(name := _flat(parts)) > 1:
            as_whole[name[:1]] += count
        if len(name) == 2:
            longer[name[1:]][name[:1], name[1:]] += count
    return {
        (name,): parts
        for name, own in longer.items()
        for parts, count in own.most_common(1)
        if count >= _MOSTLY * own.total() and as_whole[name] / 2 < counts[name,] <= 2 * count
    }


def _add_effects(groups: Iterable[Group], words: Words) -> None:
    found = [
        (group, mode, words.observation(effect, group.key.name))
        for group in groups
        if group.located
        for sheet in group.key.sheets
        for mode, effect in sheet.effects_on(group.key.name)
    ]
    families = words.families(observation for _, _, observation in found)
    for group, mode, observation in found:
        if families[observation] == group.key.family:
            group.worded[mode] = None


def _once(reports: list[Report], days: int) -> list[Report]:
    """A log's entry about a failure that has an order is not another failure."""
    ordered = {(report.asset, report.day) for report in reports if report.code}
    return [
        report
        for report in reports
        if report.code
        or report.day is None
        or ordered.isdisjoint((report.asset, report.day + n) for n in range(-days, days + 1))
    ]


def _commonest(texts: Iterable[str | None]) -> list[str]:
    return [text for text, _ in Counter(filter(None, texts)).most_common(_SHOWN)]


def _summary(count: int, cost: float, ways: list[str]) -> str:
    times = "once" if count == 1 else f"{count:,} times"
    return times + f" ({', '.join(ways)})" * bool(ways) + f", costing {cost:,.0f}" * bool(cost)


def _proposed(group: Group, item: list[str], ways: list[str], rates: Rates) -> str:
    exact = [one.modes[0].path for one in group.located if one.is_exact and not one.is_part]
    cells = {
        "Item": " > ".join(exact[0] if exact else item),
        "Failure mode": "; ".join(ways) or "not stated in the records",
        "Cause": "; ".join(_commonest(cause for r in group.reports for cause in r.causes)),
        "Occurrence": rates.rating(len(group.reports)),
    }
    return " | ".join(f"{header}: {cell}" for header, cell in cells.items() if cell)
