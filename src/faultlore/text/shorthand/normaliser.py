"""Rewrites a text in normal words, and maps what is found in them back to the text as given."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from math import log

from faultlore.text.annotated import Annotated, Entity, merged
from faultlore.text.shorthand.lexicon import Lexicon, contexts, pattern, shape
from faultlore.text.shorthand.spelling import Speller

__all__ = ["Normalised", "Normaliser"]

_TOKEN = re.compile(r"\S+")
# A mask such as <id>, a word with its apostrophe, a number, or any other character.
_ATOM = re.compile(r"<[a-z]+>|[^\W\d_]+(?:'[a-z]{1,2}\b)?|\d+(?:\.\d+)?|.")
_PREFIXED = re.compile("[a-z]+-[a-z]+")
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]\.?")
_ID, _NUMBER = "<id>", "<num>"
_LONGEST_TAG = 4  # letters before the digits
_LONGEST_PIECE = 6  # atoms
_LONGEST_PHRASE = 4  # tokens
_SMOOTHING = 1.5

_Span = tuple[int, int]
_Word = tuple[str, int, int]
"""A normal word, and where it came from."""


@dataclass(frozen=True, slots=True)
class Normalised:
    """A text as given and in normal words; each word has its span in both."""

    given: str
    text: str
    spans: Sequence[_Span]
    origins: Sequence[_Span]

    def restore(self, record: Annotated) -> tuple[Annotated, list[int | None]]:
        """What was found in the normal text on the text as given, and each entity's new place."""
        return _moved(record, self.given, self.spans, self.origins)

    def project(self, record: Annotated) -> Annotated:
        """Labels on the text as given, as spans of the normal text."""
        return _moved(record, self.text, self.origins, self.spans)[0]


class Normaliser:
    """A site's own abbreviations come first, then the lexicon, then spelling."""

    def __init__(
        self, lexicon: Lexicon, abbreviations: Mapping[str, str], words: Iterable[str] = ()
    ) -> None:
        self._lexicon = lexicon
        self._own = {word: word for word in words} | {
            short.lower(): long for short, long in abbreviations.items()
        }
        self._speller = Speller(lexicon.words)
        self._phrases = lexicon.phrases | {
            key: form for key, form in self._own.items() if " " in key
        }
        written = {form.lower() for counts in lexicon.forms.values() for form in counts}
        written |= {token for token in lexicon.forms if token.replace("-", "") in lexicon.words}
        self._prefixes = {form.split("-")[0] for form in written if _PREFIXED.fullmatch(form)}
        self._openers = {phrase.split()[0] for phrase in self._phrases}
        self._words = lru_cache(maxsize=200_000)(self._read)

    def __call__(self, text: str) -> Normalised:
        """The text in normal words."""
        matches = list(_TOKEN.finditer(text))
        words, spans, origins, length = [], [], [], 0
        for match, found in zip(matches, self._read_all(text, matches), strict=True):
            for word, start, end in found:
                words.append(word)
                spans.append((length, length + len(word)))
                origins.append((match.start() + start, match.start() + end))
                length += len(word) + 1
        return Normalised(text, " ".join(words), spans, origins)

    def forms(self, tokens: Sequence[str]) -> list[str]:
        """The normal form of each token of one text."""
        text = " ".join(token.replace(" ", "_") or "_" for token in tokens)
        found = self._read_all(text, list(_TOKEN.finditer(text)))
        return [" ".join(word for word, _, _ in words) for words in found]

    def _read_all(self, text: str, matches: Sequence[re.Match[str]]) -> list[Sequence[_Word]]:
        """The words of each token; a phrase's words all go to its first token."""
        tokens = [_folded(match.group()) for match in matches]
        found: list[Sequence[_Word]] = []
        while (position := len(found)) < len(tokens):
            token = tokens[position]
            for end in (
                range(position + _LONGEST_PHRASE, position + 1, -1)
                if token in self._openers
                else ()
            ):
                phrase = " ".join(tokens[position:end]).rstrip(".,")
                if end <= len(tokens) and (form := self._phrases.get(phrase)):
                    given = text[matches[position].start() : matches[end - 1].end()]
                    found += [_aligned(_folded(given), form, 0), *[()] * (end - position - 1)]
                    break
            else:
                is_plain = token.isalpha() and token not in self._lexicon.in_context
                words = self._words(token, () if is_plain else contexts(tokens, position))
                # "Universal" stands for "universal joint", unless "joint" follows.
                is_said = len(words) > 1 and [words[-1][0]] == tokens[position + 1 : position + 2]
                found.append(
                    _aligned(token, " ".join(w[0] for w in words[:-1]), 0) if is_said else words
                )
        return found

    def _read(self, token: str, around: tuple[str, ...]) -> list[_Word]:
        """Reads the token from left to right, in the longest pieces that are known."""
        if _DOTTED.fullmatch(token) and (form := self._known(token.replace(".", ""), around)):
            return _aligned(token, form, 0)
        atoms = [match.span() for match in _ATOM.finditer(token)]
        words: list[_Word] = []
        first = 0
        while first < len(atoms):
            for last in reversed(range(first, min(first + _LONGEST_PIECE, len(atoms)))):
                start, end = atoms[first][0], atoms[last][1]
                before = (f"<{pattern(token[:start])}",) if start else around[:1]
                after = (f">{pattern(token[end:])}",) if token[end:].strip(".,") else around[1:]
                if (form := self._known(token[start:end], before + after)) is not None:
                    if form[:1] == "<" and token[start:end].isalpha() and re.search("[/+&]", token):
                        form = token[start:end]  # the letters of an unknown g/b name no machine
                    break
            else:
                form = (
                    self._speller(token[start:end]) if token[start].isalpha() else token[start:end]
                )
            words += _aligned(token[start:end], form, start)
            first = last + 1
        return words

    def _known(self, piece: str, around: tuple[str, ...]) -> str | None:
        if piece in self._own:
            return self._own[piece]
        lexicon, general = self._lexicon, pattern(piece)
        counts = lexicon.forms.get(piece) or lexicon.forms.get(f"{general} ")
        if not counts:
            if _PREFIXED.fullmatch(piece):
                return piece if self._is_compound(*piece.split("-")) else None
            letters = piece.rstrip("0123456789")
            if len(letters) > 2 and letters in lexicon.forms:
                return None
            if letters != piece and letters.isalpha() and not lexicon.words.get(letters):
                return _ID if len(letters) <= _LONGEST_TAG else None
            return lexicon.shapes.get(
                shape(piece), _NUMBER if re.fullmatch(r"0+(\.0+)?", general) else None
            )
        seen = lexicon.in_context.get(general, {})
        overall = lexicon.forms.get(f"{general} ", counts)
        total = sum(overall.values())

        def likelihood(form: str) -> float:
            prior = overall.get(form, 1) / total
            evidence = (seen[feature].get(form, 0) for feature in around if feature in seen)
            return log(counts.get(form, 0) + prior) + sum(
                log(n / prior + _SMOOTHING) for n in evidence
            )

        # A form that was seen once, and for other digits, is no reading of these.
        usual = {form: count for form, count in overall.items() if 50 * count > total}
        return max(usual | counts, key=likelihood)

    def _is_compound(self, prefix: str, word: str) -> bool:
        """Whether the corpus has this prefix on other words, as in pre-start and auto-lube."""
        return prefix in self._prefixes and self._speller(word) == word


def _folded(token: str) -> str:
    """Lower case with plain apostrophes, and of the same length."""
    lower = token.lower().replace("’", "'")
    return lower if len(lower) == len(token) else "".join(char.lower()[0] for char in token)


def _aligned(piece: str, form: str, offset: int) -> list[_Word]:
    """Shares the piece out among the words of its form; a stop after a word is not part of it."""
    words = list(_TOKEN.finditer(form))
    inner = [n for n, char in enumerate(piece) if char.isalnum() or char in form] or [0]
    low, high = inner[0], inner[-1] + 1
    if len(words) < 2:
        return [(word.group(), offset + low, offset + high) for word in words]
    blocks = SequenceMatcher(None, form.lower(), piece, autojunk=False).get_matching_blocks()
    source = {a + n: b + n for a, b, size in blocks for n in range(size)}
    found = [[source[n] for n in range(*word.span()) if n in source] for word in words]
    aligned = []
    for number, (word, own) in enumerate(zip(words, found, strict=True)):
        start, end = (own[0], own[-1] + 1) if own else (low, high)
        taken = {n for others in found for n in others}
        while own and end < high and piece[end].isalpha() and end not in taken:
            end += 1
        start, end = start if number else low, high if word is words[-1] else end
        aligned.append((word.group(), offset + start, offset + max(end, start + 1)))
    return aligned


def _moved(
    record: Annotated, text: str, sources: Sequence[_Span], targets: Sequence[_Span]
) -> tuple[Annotated, list[int | None]]:
    """Entities that come to share a span become one; those with no span go."""

    def moved(entity: Entity) -> Entity | None:
        covered = [
            _within(entity, source, target)
            for source, target in zip(sources, targets, strict=True)
            if source[0] < entity.end and entity.start < source[1]
        ]
        if not covered:
            return None
        starts, ends = zip(*covered, strict=True)
        return Entity(min(starts), max(ends), entity.type, entity.confidence)

    return merged(text, [moved(entity) for entity in record.entities], record.relations)


def _within(entity: Entity, source: _Span, target: _Span) -> _Span:
    """A word that kept its length maps letter by letter, as in "fan" of "fan-belt"."""
    if source[1] - source[0] != target[1] - target[0]:
        return target
    shift = target[0] - source[0]
    return max(entity.start, source[0]) + shift, min(entity.end, source[1]) + shift
