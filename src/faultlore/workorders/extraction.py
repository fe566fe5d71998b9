"""Reads orders' texts: entities, relations, the failed item and how it failed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from faultlore.text.annotated import Annotated, Entity, merged
from faultlore.text.shorthand.normaliser import Normalised
from faultlore.text.tagger.tagging import Tagging
from faultlore.workorders.coder import Coded
from faultlore.workorders.coding import Coding
from faultlore.workorders.modes import NO_MODE
from faultlore.workorders.settings import Settings
from faultlore.workorders.subject import Mentions

__all__ = ["Extracted", "Extractor"]

_AT_ONCE = 2000
# How sure the coder must be of a fault's words, of those beside a vague word or that the tagger
# left over, and of such leftovers in a text that already says what was done.
_SURE, _SURER, _SUREST = 0.25, 0.5, 0.8
_LONGEST_REST = 6  # words
_NO_CODE = Coded(NO_MODE, 1.0)


@dataclass(frozen=True, slots=True)
class Extracted:
    """What one text says. Offsets point into the text as given."""

    record: Annotated
    normal: str
    item: int | None
    """The failed item's position among the entities."""
    function: str | None
    component: tuple[str, ...]
    position: str
    tells: str
    """The most telling thing in it: void, fault, check, renewal, repair, work or nothing."""
    is_planned: bool
    observation: str | None
    code: str
    confidence: float

    def to_json(self) -> dict[str, Any]:
        """The line that `extract` prints."""
        return self.record.to_json() | {
            "function": self.function,
            "failure_mode": self.code,
            "failure_mode_confidence": self.confidence,
            "failed_item": self.item,
            "component": list(self.component),
            "normalised": self.normal,
        }


class Extractor:
    """Spells out shorthand, tags the result, and reads the tags. Models load on first use."""

    def __init__(self, settings: Settings, cache: Path | None = None) -> None:
        self._settings = settings
        self.tagging = Tagging(
            settings.tagger, settings.schema, lambda name: settings.normaliser(name).text, cache
        )
        self._coding = Coding(settings, cache)
        self._vague = {
            name for mode in settings.modes if mode.code == NO_MODE for name in mode.names
        }
        self._examples = {text for mode in settings.modes for text in mode.examples}
        self._positions = {word for words in settings.words.positions for word in words.split()}
        self._idle = {*self._positions, *settings.words.fillers, *settings.words.numbering}
        numbering = "|".join(map(re.escape, settings.words.numbering))
        self._numbered = re.compile(rf"\b(?:{numbering}) (<\w+>|\d+)")

    def __call__(self, texts: Sequence[str]) -> Iterator[Extracted]:
        """One result for each text, in order; a long run shows its progress."""
        with tqdm(
            total=len(texts), desc="Reading", unit=" texts", delay=2, leave=False, disable=None
        ) as bar:
            for start in range(0, len(texts), _AT_ONCE):
                some = texts[start : start + _AT_ONCE]
                yield from self._read(some)
                bar.update(len(some))

    def _read(self, texts: Sequence[str]) -> Iterator[Extracted]:
        normal = [self._settings.normaliser(text) for text in texts]
        records = self.tagging([each.text for each in normal])
        tagged = [Mentions(self._trimmed(record), self._settings.parts) for record in records]
        observations = [self._observations(mentions) for mentions in tagged]
        codes = self._coding([one for some in observations for one in some])
        for text, mentions, observed in zip(normal, tagged, observations, strict=True):
            yield self._extracted(
                text,
                mentions,
                {
                    one: codes[one]
                    for one, least in observed.items()
                    if codes[one].confidence >= least
                },
            )

    def _trimmed(self, record: Annotated) -> Annotated:
        """The tagger may take an observation that is new to it for an item, or for its end."""

        def trimmed(entity: Entity) -> Entity | None:
            name, _, last = record.phrase(entity).rpartition(" ")
            is_guess = self._settings.parts[entity.type] == "item" and entity.confidence < _SUREST
            if not (is_guess and last.lower() in self._examples):
                return entity
            return replace(entity, end=entity.start + len(name)) if name else None

        entities = tuple(map(trimmed, record.entities))
        if entities == record.entities:
            return record
        return merged(record.text, entities, record.relations)[0]

    def _observations(self, mentions: Mentions) -> dict[str, float]:
        """The words of each fault, or else those left over; and how sure their code must be."""
        if faults := mentions.of("fault"):
            return dict(self._plainer(mentions.observation(fault)) for fault in faults)
        record = mentions.record
        rest = [
            word[0].lower()
            for word in re.finditer(r"(?<!\S)[^\W\d_][\w'-]+", record.text)
            if word[0].lower() not in self._idle
            and not any(entity.start <= word.start() < entity.end for entity in record.entities)
        ]
        least = _SUREST if mentions.of("renewal", "repair", "check", "work") else _SURER
        return {" ".join(rest): least} if 0 < len(rest) <= _LONGEST_REST else {}

    def _plainer(self, observation: str) -> tuple[str, float]:
        """“Lube fault” says no more than “lube” does, but “earth fault” is a known example."""
        *before, last = observation.split()
        if before and last in self._vague and observation not in self._examples:
            return " ".join(before), _SURER
        return observation, _SURE

    def _extracted(
        self, text: Normalised, mentions: Mentions, codes: dict[str, Coded]
    ) -> Extracted:
        words, lower = self._settings.words, text.text.lower()
        stated = [o for o, (code, _) in codes.items() if code != NO_MODE]
        observation = stated[0] if stated else None
        tells = self._tells(mentions, lower, is_stated=bool(stated))
        code, sure = codes[observation] if observation and tells == "fault" else _NO_CODE
        item = mentions.failed_item()
        record, places = text.restore(mentions.record)
        return Extracted(
            record,
            text.text,
            None if item is None else places[item],
            None
            if item is None
            else self._settings.function_of(mentions.record.entities[item].type),
            self._component(mentions, item),
            self._position(text),
            tells,
            _holds(lower, words.planned),
            observation if tells == "fault" else None,
            self._coding.narrowed(code, lower),
            sure,
        )

    def _tells(self, mentions: Mentions, text: str, *, is_stated: bool) -> str:
        words = self._settings.words
        if _holds(text, words.void):
            return "void"
        # "Inspect for cracks" and "crack test" seek a fault; "inspect cracked boom" reports one.
        entities = mentions.record.entities
        faults = mentions.of("fault")
        check_starts = {entities[n].start for n in mentions.of("check")}
        sought = [
            n
            for n in faults
            if entities[n].end + 1 in check_starts
            or not set(text[: entities[n].start].split()[-2:]).isdisjoint(words.seeking)
        ]
        if mentions.of("check") and sought and sought[0] == faults[0]:
            return "check"
        if faults or is_stated:
            return "fault"
        item = mentions.failed_item()
        if mentions.of("renewal"):
            is_consumed = (
                item is not None and _last_word(mentions.phrase(item)) in words.consumables
            )
            return "work" if is_consumed else "renewal"
        return next((part for part in ("repair", "check", "work") if mentions.of(part)), "nothing")

    def _component(self, mentions: Mentions, item: int | None) -> tuple[str, ...]:
        """The item's name under its wholes; for a fluid, the name of what it escapes from."""
        fluids = [
            n
            for n in range(len(mentions.record.entities))
            if _last_word(mentions.phrase(n)) in self._settings.words.fluids
        ]
        if item in fluids and (holder := mentions.failed_item(but=fluids)) is not None:
            item = holder
        if item is None:
            return ()
        names = (
            " ".join(word for word in mentions.phrase(n).split() if word not in self._idle)
            for n in (*mentions.wholes(item), item)
        )
        return tuple(_singular(name) for name in names if name and not name.startswith("<"))

    def _position(self, text: Normalised) -> str:
        lower = text.text.lower()
        numbers = [
            "".join(filter(str.isdecimal, text.given[slice(*origin)]))
            for found in self._numbered.finditer(lower)
            for span, origin in zip(text.spans, text.origins, strict=True)
            if span == found.span(1)
        ]
        return " ".join(sorted({*self._positions.intersection(lower.split()), *numbers} - {""}))


def _holds(text: str, phrases: Sequence[str]) -> bool:
    return any(f" {phrase} " in f" {text} " for phrase in phrases)


def _last_word(name: str) -> str:
    return _singular(name).rpartition(" ")[2]


def _singular(name: str) -> str:
    for plural, singular in (("ies", "y"), ("(ss|x|sh|ch)es", r"\1"), ("eeth", "ooth")):
        if (changed := re.sub(f"{plural}$", singular, name)) != name:
            return changed
    return re.sub(r"(?<=\w\w[^sui])s$", "", name)
