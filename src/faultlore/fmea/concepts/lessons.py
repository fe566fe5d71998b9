"""What a network is shown: the corpus's cells, the ontology's phrases, and variations of both."""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from faultlore.fmea.concepts.corpus import Document, LabelledCell
from faultlore.fmea.concepts.scheme import Scheme
from faultlore.fmea.concepts.wording import spelled_out
from faultlore.fmea.merged.cues import Cue, Cues
from faultlore.rdf.terms import FMEA

__all__ = ["NO_COLUMN", "Lesson", "composed", "from_documents", "from_phrases", "misspelt"]

NO_COLUMN = -1


class Lesson(NamedTuple):
    """A spelled-out text with its labels, or with a teacher's probability for each output."""

    text: str
    scheme: str
    classes: frozenset[str]
    several: bool
    column: int
    answer: tuple[float, ...] = ()


def from_documents(documents: Sequence[Document], scheme: Scheme) -> list[Lesson]:
    """Every cell, once for each document and column that it stands in."""
    lessons = []
    for document in documents:
        placed = dict.fromkeys(
            (column, cell) for row in document.rows for column, cell in enumerate(row) if cell
        )
        if document.scheme == scheme.term:
            texts = [cell.text for _, cell in placed]
            spelled = spelled_out(texts, scheme.abbreviations, document.language)
            lessons += [
                Lesson(text, scheme.term, cell.classes, bool(cell.merged), column)
                for text, (column, cell) in zip(spelled, placed, strict=True)
            ]
    return lessons


def from_phrases(scheme: Scheme) -> list[Lesson]:
    """The ontology's examples."""
    texts = spelled_out([phrase.text for phrase in scheme.phrases], scheme.abbreviations, "en")
    return [
        Lesson(text, scheme.term, frozenset([phrase.concept_class]), False, NO_COLUMN)
        for text, phrase in zip(texts, scheme.phrases, strict=True)
    ]


def composed(
    documents: Sequence[Document], scheme: Scheme, cues: Cues, share: float, random: Random
) -> list[Lesson]:
    """Merged cells made of a document's plain ones: lists down a column, chains along a row."""
    made = []
    for document in (each for each in documents if each.scheme == scheme.term):
        joints: dict[str, list[Cue]] = defaultdict(list)
        for cue in cues.cues:
            if cue.words.language in ("", document.language) and (
                cue.kind == "list" or not cue.weak
            ):
                # Commas join most real lists.
                joints[cue.kind] += [cue] * (8 if cue.words.text == "," else 1)
        placed = [
            _chain(document, joints["chain"], random)
            if random.random() < 0.3
            else _list(document, joints["interaction" if random.random() < 0.1 else "list"], random)
            for _ in range(round(share * 3 * len(document.rows)))
        ]
        found = [each for each in placed if each]
        texts = spelled_out([text for text, _, _ in found], scheme.abbreviations, document.language)
        made += [
            Lesson(text, scheme.term, frozenset().union(*(c.classes for c in cells)), True, column)
            for text, (_, cells, column) in zip(texts, found, strict=True)
        ]
    return made


def misspelt(text: str, random: Random) -> str:
    """The text with one letter of a long word dropped, doubled or exchanged with the next."""
    places = [n for word in re.finditer("[a-z]{6,}", text) for n in range(*word.span())[2:-1]]
    if not places:
        return text
    n = random.choice(places)
    slip = random.choice([text[n + 1], text[n] + text[n : n + 2], text[n + 1] + text[n]])
    return text[:n] + slip + text[n + 2 :]


_Composed = tuple[str, Sequence[LabelledCell], int] | None


def _chain(document: Document, cues: list[Cue], random: Random) -> _Composed:
    first = random.randrange(2)
    cells = [cell for cell in random.choice(document.rows)[first : first + 2] if cell]
    return _joined(cells, cues, 2 * first, random)


def _list(document: Document, cues: list[Cue], random: Random) -> _Composed:
    column = random.choice([0, 0, 1, 2, 2])
    distinct = list(dict.fromkeys(filter(None, (row[column] for row in document.rows))))
    cells = random.sample(distinct, min(len(distinct), random.choice([2, 2, 2, 3, 4])))
    return _joined(cells, cues, column, random)


def _joined(
    cells: Sequence[LabelledCell], cues: list[Cue], column: int, random: Random
) -> _Composed:
    unfit = any(cell.merged or cell.classes & {FMEA.Control, FMEA.OutOfScheme} for cell in cells)
    if unfit or not cues or len(cells) < 2:
        return None
    cue = random.choice(cues)
    texts = [cell.text.rstrip(".。") for cell in (cells[::-1] if cue.backward else cells)]
    words = cue.words.text.strip()
    joint = words if cue.words.language == "zh" else f"{words} " if words in ",;." else f" {words} "
    return f"{', '.join(texts[:-1])}{joint}{texts[-1]}", cells, column
