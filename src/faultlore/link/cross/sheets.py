"""An FMEA as something to look other sources' components and phrases up in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from faultlore.link.cross.words import Name, Words
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CORE, CROSS, FMEA

__all__ = ["Located", "Mode", "Sheet"]

_CELLS = {
    CROSS.namesCauseOf: (FMEA.cause,),
    CROSS.namesModeOf: (FMEA.failureMode,),
    CROSS.namesEffectOf: (FMEA.effect, FMEA.furtherEffect),
}


@dataclass(eq=False)
class Mode:
    """One failure mode of one item."""

    term: str
    label: str
    rows: list[str]
    path: tuple[str, ...]
    """The labels of its item and of that item's wholes, the widest first."""
    item_terms: frozenset[str]
    terms: frozenset[str]
    """Those of the item and of its own words."""
    part: Name
    """The part that its own words name, as “plate cracked” does."""
    effects: list[str]
    families: set[str] = field(default_factory=set)


class Located(NamedTuple):
    """The modes that a component can fail in, and whether it can only be that one item."""

    modes: tuple[Mode, ...]
    is_exact: bool


@dataclass(eq=False)
class _Place:
    """An item, or a part that a mode names, under one of its names."""

    name: Name
    path: tuple[str, ...]
    terms: frozenset[str]
    modes: list[Mode] = field(default_factory=list)


class _Cell(NamedTuple):
    link: str
    row: str
    mode: Mode
    terms: frozenset[str]


class Sheet:
    """`machine` has the terms by which people may call the covered assets as a whole."""

    def __init__(self, term: str, data: Graph, words: Words, machine: Collection[str]) -> None:
        self.term, self._words = term, words
        self.modes = list(_modes(term, data, words))
        self._places: dict[str, list[_Place]] = defaultdict(list)
        for place in _places(self.modes, words):
            self._places[place.name[-1]].append(place)
        self._uses = Counter(place.name for own in self._places.values() for place in own)
        self._cells: dict[str, list[_Cell]] = defaultdict(list)
        for mode in self.modes:
            for cell in _cells(mode, data, words):
                for own in cell.terms:
                    self._cells[own].append(cell)
        self._item_terms = set[str]().union(*(mode.terms for mode in self.modes))
        self._path_terms = set[str]().union(*(mode.item_terms for mode in self.modes))
        self._known = self._item_terms | self._cells.keys()
        self._machine = set(machine) - self._item_terms

    def locate(self, parts: tuple[Name, ...]) -> Located | None:
        """The item that a component is, or else the nearest that it is a part of."""
        # The row for grease lines covers them wherever they run.
        runs = parts[1:] and parts[-1][1:] and parts[-1][-1] in self._words.conduits
        return self._nearest(parts) or (self._nearest(parts[-1:]) if runs else None)

    def _nearest(self, parts: tuple[Name, ...]) -> Located | None:
        for size in range(len(parts), 0, -1):
            name = tuple(t for part in parts[:size] for t in part if t not in self._machine)
            if not name:
                return Located(tuple(self.modes), False) if size == len(parts) else None
            if places := self._named(name, {part[-1] for part in parts[: size - 1]}):
                modes = [mode for place in places for mode in place.modes]
                own = [mode for mode in modes if any(mode.path == p.path for p in places)]
                if size < len(parts):
                    # Its other parts' modes say nothing of this part.
                    modes = [mode for mode in own if mode.item_terms.issuperset(mode.part)]
                is_exact = len({mode.path for mode in modes}) == 1 and modes == own
                return Located(tuple(dict.fromkeys(modes)), is_exact) if modes else None
        return None

    def naming(self, text: str) -> Iterator[tuple[str, str, Mode]]:
        """The rows with a cell that says what a phrase does, each with the link to it."""
        said = frozenset(self._words.name(text)) - self._machine
        how = said - self._words.things - self._path_terms
        for cell in min((self._cells.get(term, []) for term in how), key=len, default=[]):
            if (
                said <= cell.terms | cell.mode.item_terms
                and cell.terms - said <= self._words.things
                # “Cracked” alone could be said of any item.
                and (said != how or (said == cell.terms and len(said) > 1))
            ):
                yield cell.link, cell.row, cell.mode

    def effects_on(self, name: Name) -> Iterator[tuple[Mode, str]]:
        """The effects that name a component, as “engine overheats” does in a radiator's row."""
        cells = self._cells.get(name[-1], []) if name else []
        for mode in dict.fromkeys(cell.mode for cell in cells):
            for effect in mode.effects:
                if set(name) <= set(self._words.name(effect)):
                    yield mode, effect

    def _named(self, name: Name, wholes: set[str]) -> list[_Place]:
        said, found = set(name), defaultdict(list)
        for place in self._places.get(name[-1], ()):
            extra = said - place.terms
            if extra and not (
                said.issuperset(place.name)
                and self._uses[place.name] == 1
                and self._known.issuperset(extra & (wholes | self._words.things))
            ):
                continue
            found[len(extra), not said.issuperset(place.name)].append(place)
        return found[min(found)] if found else []


def _modes(source: str, data: Graph, words: Words) -> Iterator[Mode]:
    rows = defaultdict(list)
    for row in data.subjects(CORE.source, source):
        for mode in data.objects(row, FMEA.describes):
            rows[mode].append(row)
    for term, own in rows.items():
        path: list[str] = []
        item = data.value(term, CORE.item)
        while item and item not in path:
            path.insert(0, item)
            item = data.value(item, CORE.directPartOf)
        labels, label = tuple(map(data.label, path)), data.label(term)
        of_item = frozenset(each for name in labels for each in words.name(name))
        cells = (
            c for row in own for p in _CELLS[CROSS.namesEffectOf] for c in data.objects(row, p)
        )
        effects = [
            part for cell in dict.fromkeys(cells) for part in words.choices(data.label(cell))
        ]
        terms = of_item.union(words.name(label))
        yield Mode(term, label, own, labels, of_item, terms, words.things_in(label), effects)


def _places(modes: list[Mode], words: Words) -> list[_Place]:
    places: dict[tuple[Name, tuple[str, ...]], _Place] = {}
    for mode in modes:
        named = [
            (words.name(choice), mode.path[:size])
            for size, label in enumerate(mode.path, 1)
            for choice in dict.fromkeys([*words.choices(label), label])
        ]
        if not mode.item_terms.issuperset(mode.part):
            named += [(mode.part[:size], mode.path) for size in range(1, len(mode.part) + 1)]
        for name, path in dict.fromkeys(named):
            if name:
                terms = frozenset(name).union(*map(words.name, path))
                place = places.setdefault((name, path), _Place(name, path, terms))
                place.modes.append(mode)
                if path == mode.path:
                    place.terms |= mode.terms
    return list(places.values())


def _cells(mode: Mode, data: Graph, words: Words) -> Iterator[_Cell]:
    for row in mode.rows:
        for link, columns in _CELLS.items():
            for label in (data.label(c) for column in columns for c in data.objects(row, column)):
                for text in dict.fromkeys([label, *words.choices(label)]):
                    yield _Cell(link, row, mode, frozenset(words.name(text)))
