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

    @property
    def is_of_the_whole(self) -> bool:
        """Whether it is a mode of its item, and not of some part of that."""
        return self.item_terms.issuperset(self.part)


class Located(NamedTuple):
    """The modes that a component can fail in, and whether it can only be that one item."""

    modes: tuple[Mode, ...]
    is_exact: bool
    is_part: bool = False
    """Whether it is only an unlisted part of that item."""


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
    """`machine` has the terms by which people may call the covered assets as a whole.

    So may those of its `title` that its cells use.
    """

    def __init__(
        self, term: str, data: Graph, words: Words, machine: Collection[str], title: Name
    ) -> None:
        self.term, self._words = term, words
        self.modes = list(_modes(term, data, words))
        self._places: dict[str, list[_Place]] = defaultdict(list)
        for place in _places(self.modes, words):
            self._places[place.name[-1]].append(place)
        self._starting: dict[str, list[_Place]] = defaultdict(list)
        for place in (place for own in self._places.values() for place in own):
            for each in words.things.intersection(place.name[:-1]):
                self._starting[each].append(place)
        self._uses = Counter(place.name for own in self._places.values() for place in own)
        self._cells: dict[str, list[_Cell]] = defaultdict(list)
        for mode in self.modes:
            for cell in _cells(mode, data, words):
                for own in cell.terms:
                    self._cells[own].append(cell)
        self._path_terms = set[str]().union(*(mode.item_terms for mode in self.modes))
        self._known = self._path_terms | self._cells.keys()
        self._machine = {*machine, *self._cells.keys() & set(title)} - self._places.keys()
        self._known |= set(title)
        self._roots = {mode.path[:1] for mode in self.modes}
        self.names_items = sum(bool(m.path or m.part) for m in self.modes) >= 0.9 * len(self.modes)

    def locate(self, parts: tuple[Name, ...]) -> Located | None:
        """The item that a component is, or else the nearest that it is a part of."""
        # The row for grease lines covers them wherever they run.
        runs = parts[1:] and parts[-1][1:] and parts[-1][-1] in self._words.conduits
        return self._nearest(parts) or (self._nearest(parts[-1:]) if runs else None)

    def _nearest(self, parts: tuple[Name, ...]) -> Located | None:
        wholes = {part[-1] for part in parts[:-1]}
        name = tuple(term for part in parts for term in part)
        if self._machine.issuperset(name):
            return Located(tuple(self.modes), False)
        for size in range(len(name), 0, -1):
            last = name[size - 1]
            if size < len(name) and last not in wholes and last not in self._words.things:
                continue
            places, is_sure = self._named(name[:size], wholes)
            modes = [mode for place in places for mode in place.modes]
            own = [mode for mode in modes if any(mode.path == p.path for p in places)]
            if size < len(name):
                # Its other parts' modes say nothing of this part.
                modes = [mode for mode in own if mode.is_of_the_whole]
            elif not places:
                # A heater is known by the rows for its heater element.
                inside = (p for p in self._starting.get(last, ()) if p.terms.issuperset(name))
                modes, is_sure = [mode for place in inside for mode in place.modes], False
            if places or modes:
                is_exact = is_sure and len({m.path for m in modes}) == 1 and set(modes) <= set(own)
                return (
                    Located(tuple(dict.fromkeys(modes)), is_exact, size < len(name))
                    if modes
                    else None
                )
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

    def _named(self, name: Name, wholes: set[str]) -> tuple[list[_Place], bool]:
        """The places that fit best, and whether they are sure enough to count failures by."""
        said, found = set(name), defaultdict(list)
        for place in self._places.get(name[-1], ()):
            extra, lacking = said - place.terms - self._machine, set(place.name) - said
            things = extra & (wholes | self._words.things)
            items = things & self._places.keys()
            # In a long path, a name that is only like a part's is more often another part's.
            is_deep = len(place.path) > 2
            if extra and not (
                self._uses[place.name] == 1
                and self._known.issuperset(things)
                and not (is_deep and lacking)
                # A suction valve is no discharge valve, and a slew motor no starter motor.
                and not (extra - things and lacking - self._words.things)
                and not (things and lacking & self._words.things)
                and (
                    (len(place.name) > 1 and not lacking)
                    or all(self._is_near(place, t) for t in items)
                )
            ):
                continue
            is_unsure = items or (extra and lacking) or (is_deep and (extra or lacking))
            found[len(extra), bool(lacking), bool(is_unsure)].append(place)
        best = min(found, default=(0, False, True))
        return found[best], not best[2]

    def _is_near(self, place: _Place, whole: str) -> bool:
        """The engine's turbo may be listed beside the engine; the capper's gearbox is its own."""
        depth = 1 + (len(self._roots) == 1)
        return len(place.path) > depth and any(
            other.path[:depth] == place.path[:depth] for other in self._places[whole]
        )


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
        if not mode.is_of_the_whole:
            named += [(mode.part[:size], mode.path) for size in range(1, len(mode.part) + 1)]
        for name, path in dict.fromkeys(named):
            if name:
                terms = frozenset(name).union(*map(words.name, path))
                place = places.setdefault((name, path), _Place(name, path, terms))
                place.modes.append(mode)
                if path == mode.path:
                    place.terms |= mode.terms
    general: dict[tuple[str, ...], list[Mode]] = defaultdict(list)
    for mode in modes:
        general[mode.path] += [mode] * (mode.is_of_the_whole and bool(mode.path))
    for place in places.values():  # What befalls the motor may befall its winding.
        place.modes = list(dict.fromkeys([*place.modes, *general[place.path]]))
    return list(places.values())


def _cells(mode: Mode, data: Graph, words: Words) -> Iterator[_Cell]:
    for row in mode.rows:
        for link, columns in _CELLS.items():
            for label in (data.label(c) for column in columns for c in data.objects(row, column)):
                for text in dict.fromkeys([label, *words.choices(label)]):
                    yield _Cell(link, row, mode, frozenset(words.name(text)))
