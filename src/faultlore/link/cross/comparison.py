"""All the links between a workspace's FMEAs and its other sources."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import chain
from pathlib import Path, PurePath
from typing import Any

from faultlore.faultlogs.vocabulary import CMP
from faultlore.link.cross.coverage import count_failures, group_triples, grouped
from faultlore.link.cross.outlooks import modes_named, outlook_triples
from faultlore.link.cross.rates import Rates, Witness
from faultlore.link.cross.reports import asset_of, logged, ordered
from faultlore.link.cross.scope import Scopes
from faultlore.link.cross.settings import CrossSettings
from faultlore.link.cross.sheets import Sheet
from faultlore.link.cross.words import Words
from faultlore.manuals.wording import PROC
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import item_term
from faultlore.rdf.terms import CORE, CROSS, FMEA, RDF, RDFS, literal
from faultlore.rdf.triples import TripleColumns, Triples, concat, from_rows
from faultlore.text.language import is_latin, languages
from faultlore.workorders.history import read_orders

__all__ = ["Comparison"]

_Statements = Iterator[tuple[str, str, str]]


class Comparison:
    """Of the sources in one linked graph; `logs` is what the logs stage tells."""

    def __init__(
        self,
        data: Triples,
        logs: Mapping[str, Any],
        settings: CrossSettings,
        cache_folder: Path,
    ) -> None:
        self._logs, self._settings, self._cache = logs, settings, cache_folder
        assets = (
            triple
            for asset, label in logs["assets"].items()
            for triple in ((asset, RDF.type, CORE.Asset), (asset, RDFS.label, literal(label)))
        )
        self._data = Graph(concat([data, from_rows(assets)]))
        self._scopes = Scopes(self._data)
        self._orders = read_orders(data)
        faults = list(self._data.subjects(RDF.type, CMP.Fault))
        causes = self._data.subjects(RDF.type, CMP.Cause)
        faults += [cause for cause in causes if not self._data.objects(cause, CMP.leadsTo)]
        self._reports = [*ordered(self._orders, self._data), *logged(self._data, faults)]
        parts = (part for report in self._reports for part in report.parts)
        self._words = Words(settings, parts, cache_folder)

    def links(self) -> Triples:
        """What the rules in rules/cross-source.ttl start from."""
        out = TripleColumns()
        self._scopes.add(out)
        statements = [self._families(), self._wordings(), self._procedures(), self._uncompared()]
        statements.append(outlook_triples(self._logs, self._sheets, self._scopes, self._words))
        return concat([out.build(), from_rows(dict.fromkeys(chain(*statements))), self._field()])

    @cached_property
    def _sheets(self) -> list[Sheet]:
        data, sheets = self._data, []
        for source in data.subjects(RDF.type, FMEA.Worksheet):
            assets = filter(None, self._scopes.declared.get(source, ()))
            names = {t for a in assets for t in (data.label(a), *self._scopes.attributes(a))}
            machine = {term for name in names for term in self._words.name(name)}
            title = self._words.name(PurePath(data.label(source)).stem.replace("_", " "))
            sheets.append(Sheet(source, data, self._words, machine, title))
        return sheets

    @cached_property
    def _languages(self) -> Mapping[str, str]:
        """Only the commonest of each worksheet."""
        found = {}
        for sheet in self._sheets:
            texts = [
                text for mode in sheet.modes for text in (*mode.path, mode.label, *mode.effects)
            ]
            own = languages(texts, self._cache) if texts else ["en"]
            found[sheet.term] = max(sorted(set(own)), key=own.count)
        return found

    def _families(self) -> _Statements:
        words = self._words
        observed = [
            (mode, link, words.observation(text, mode.item_terms))
            for sheet in self._sheets
            for mode in sheet.modes
            for link, texts in (
                (CROSS.failsAs, words.choices(mode.label)),
                (CROSS.leadsTo, mode.effects),
            )
            for text in texts
        ]
        families = words.families(text for _, _, text in observed)
        for mode, link, text in observed:
            if families[text] != words.unstated:
                yield mode.term, link, families[text]
                mode.families.update([families[text]] * (link == CROSS.failsAs))
        for mode in (mode for sheet in self._sheets for mode in sheet.modes if not mode.families):
            yield mode.term, CROSS.failsAs, words.unstated

    def _wordings(self) -> _Statements:
        data = self._data
        named = cache(lambda sheet, text: [found[:2] for found in sheet.naming(text)])
        for mention in chain(*(data.subjects(RDF.type, kind) for kind in (CMP.Fault, CMP.Cause))):
            asset = asset_of(data.value(mention, CORE.statedIn) or mention, data)
            for sheet in self._sheets:
                if self._scopes.allows(sheet.term, asset):
                    yield from (
                        (mention, link, row) for link, row in named(sheet, data.label(mention))
                    )

    def _procedures(self) -> _Statements:
        data, words = self._data, self._words
        for job in data.subjects(RDF.type, PROC.Job):
            manual = data.value(job, CORE.source) or job
            titles = [data.label(job), *map(data.label, data.objects(job, PROC.contains))]
            names = [
                words.subject_of(t) for title in titles for t in (title, *words.choices(title))
            ]
            for sheet in self._sheets:
                if self._scopes.overlap(manual, sheet.term) and self._can_read(
                    sheet, is_latin(titles[0])
                ):
                    yield sheet.term, CROSS.hasManual, manual
                    for name in filter(None, dict.fromkeys(names)):
                        if (found := sheet.locate((name,))) and found.is_exact:
                            yield from ((mode.term, CROSS.procedure, job) for mode in found.modes)

    def _uncompared(self) -> _Statements:
        """Why failures were not compared, so that silence does not pass for agreement."""
        declared = self._scopes.declared
        is_unassigned = any(not report.asset for report in self._reports)
        scripts = {is_latin(report.words) for report in self._reports} or {True}
        for sheet in self._sheets if self._reports or self._logs["failed"] else ():
            if sheet.term not in declared:
                yield sheet.term, CROSS.lacksScope, literal(True)
            elif not any(self._can_read(sheet, latin) for latin in scripts):
                yield sheet.term, CROSS.otherLanguage, literal(self._languages[sheet.term])
            elif not sheet.names_items:
                yield sheet.term, CROSS.lacksItems, literal(True)
            elif is_unassigned and None not in declared[sheet.term]:
                yield sheet.term, CROSS.missesUnassigned, literal(True)
        if all(sheet.term in declared for sheet in self._sheets):
            covered = set().union(*(declared[sheet.term] for sheet in self._sheets))
            for report in self._reports:
                if report.asset and report.asset not in covered:
                    yield report.asset, CROSS.lacksFmea, literal(True)

    def _field(self) -> Triples:
        declared = self._scopes.declared

        @cache
        def covering(asset: str | None, latin: bool) -> tuple[Sheet, ...]:
            own = (sheet for sheet in self._sheets if asset in declared.get(sheet.term, ()))
            return tuple(
                sheet for sheet in own if sheet.names_items and self._can_read(sheet, latin)
            )

        compared = [
            (r, own) for r in self._reports if (own := covering(r.asset, is_latin(r.words)))
        ]
        groups = grouped(compared, self._words, self._settings)
        dated = self._orders.dropna(subset="date")[["asset", "date"]].drop_duplicates()
        order_days = [(a and item_term(a), day.toordinal()) for a, day in dated.to_numpy()]
        rates = {
            sheet: self._rates(sheet, order_days)
            for sheet in self._sheets
            if sheet.term in declared
        }
        judged = {sheet for _, own in compared for sheet in own}
        for sheet, counted in rates.items():
            count_failures(groups, counted, self._words)
            if sheet not in judged:  # its silence in the orders means nothing
                counted.orders = Witness()
        statements = (triple for own in rates.values() for triple in own.triples(self._data))
        return concat([group_triples(groups, rates), from_rows(dict.fromkeys(statements))])

    def _rates(self, sheet: Sheet, order_days: list[tuple[str | None, int]]) -> Rates:
        assets, failed = self._scopes.declared[sheet.term], self._logs["failed"]
        noted = ((r.asset, r.day) for r in self._reports if r.day and not r.code)
        days = order_days, noted, ((asset, day) for own in failed.values() for asset, day, _ in own)
        orders, notes, logs = (Witness.of(own, assets) for own in days)
        rates = Rates(sheet, self._settings.bands, orders, notes, logs)
        for label, own in failed.items():
            modes = modes_named(label, sheet, self._words)
            terms = [term for asset, _, term in own if asset in assets]
            rates.possible.update(dict.fromkeys(modes, len(terms)))
            if len(modes) == 1:
                rates.failure_logs.sure[modes[0]] += terms
        return rates

    def _can_read(self, sheet: Sheet, latin: bool) -> bool:
        """Records are in English or Chinese, and words are compared only within a language."""
        return self._languages[sheet.term] == ("en" if latin else "zh")
