"""Which assets an FMEA or a manual is for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cached_property

from faultlore.events.vocabulary import ATTRIBUTE, term_for
from faultlore.faultlogs.vocabulary import CMP
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import normal_form
from faultlore.rdf.terms import CORE, CROSS, RDF, literal
from faultlore.rdf.triples import TripleColumns

__all__ = ["Scopes"]

_EVERYTHING = ("*", "all")


class Scopes:
    """A log that names no asset may name a model of machine, which then stands for one."""

    def __init__(self, data: Graph) -> None:
        self._data = data
        kinds = CORE.Asset, CMP.CompressorModel
        self.assets = [asset for kind in kinds for asset in data.subjects(RDF.type, kind)]
        self._matched = {
            source: {pattern: self._named(pattern) for pattern in self._patterns(source)}
            for source in data.by_subject(CROSS.scope)
        }
        self.declared: Mapping[str, set[str | None]] = {
            source: set().union(*own.values()) for source, own in self._matched.items()
        }
        """The assets of each source that says which it covers; None is a record without one."""

    def allows(self, source: str, asset: str | None) -> bool:
        """Whether the source covers the asset, or does not say."""
        return source not in self.declared or asset in self.declared[source]

    def overlap(self, one: str, other: str) -> bool:
        """Whether two sources may be about the same assets."""
        scopes = [self.declared[source] for source in (one, other) if source in self.declared]
        return len(scopes) < 2 or not scopes[0].isdisjoint(scopes[1])

    def attributes(self, asset: str) -> list[str]:
        """What the tables of assets say of one, such as its type."""
        return [
            text for attribute in self._attributes for text in self._data.texts(asset, attribute)
        ]

    def add(self, out: TripleColumns) -> None:
        """State the assets of each source, and the patterns that name none."""
        for source, own in self._matched.items():
            assets = sorted(filter(None, self.declared[source]))
            out.add([source] * len(assets), CROSS.appliesTo, assets)
            unused = [literal(pattern) for pattern in own if self.assets and not own[pattern]]
            out.add([source] * len(unused), CROSS.unusedScope, unused)

    @cached_property
    def _attributes(self) -> list[str]:
        terms = self._data.triples["p"].unique().to_pylist()
        return [term for term in terms if term.startswith(f"<{ATTRIBUTE.iri}")]

    @cached_property
    def _by_name(self) -> dict[str, set[str | None]]:
        found: dict[str, set[str | None]] = defaultdict(set)
        for asset in self.assets:
            found[normal_form(self._data.label(asset))].add(asset)
        return dict(found)

    def _patterns(self, source: str) -> Iterator[str]:
        """Commas part a list, unless they are in an asset's name."""
        for given in self._data.texts(source, CROSS.scope):
            is_name = normal_form(given) in self._by_name
            yield from [given] if is_name else filter(None, map(str.strip, given.split(",")))

    def _named(self, pattern: str) -> set[str | None]:
        pattern = normal_form(pattern)
        if pattern in self._by_name:
            return self._by_name[pattern]
        if pattern in _EVERYTHING:
            return {None, *self.assets}
        header, is_attribute, value = map(str.strip, pattern.partition("="))
        if not is_attribute:
            return {
                a for name, own in self._by_name.items() if fnmatchcase(name, pattern) for a in own
            }
        attribute = term_for(ATTRIBUTE, header)
        return {
            asset
            for asset in self.assets
            for text in self._data.texts(asset, attribute)
            if fnmatchcase(text, value) or text == f"{value}.0"
        }
