"""Splits a cell at its cue words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from faultlore.fmea.merged.cues import Cue, Cues, Kind, Words

__all__ = ["Split", "Splitter"]

_LONGEST = 2000  # characters; anything longer is a paragraph, which no split would mend
_LETTER = r"[^\W\u3000-\u9fff]"  # Chinese has no spaces, so its characters end a word
_ITEM_NUMBER = r"(?:^|(?<=[\s;；。]))(?:\(?\d{1,2}[.)、](?!\d)|[①-⑳])"
_NEW_ITEM = rf"\n\s*(?:[-*](?!>))?|^[-*]\s|{_ITEM_NUMBER}"
# A number with its separator, or a remark in brackets.
_UNBROKEN = r"(?<=\d)[,/](?=\d)|\+/-|\((?!\d{1,2}\))[^()]*\)|（[^（）]*）"
_PUNCTUATION = " \t\r\n,;:.、，；：。"
_BY_LAYOUT = Cue(Words("", ""), "list", backward=False, weak=False)
_ORDER: tuple[Kind, ...] = ("chain", "interaction", "list")


class Split(NamedTuple):
    """A cell's parts, those of a chain in causal order."""

    kind: Kind
    parts: tuple[str, ...]


class Splitter:
    """The cues of one language, compiled."""

    def __init__(self, cues: Cues, language: str) -> None:
        def spoken(words: Words) -> bool:
            return words.language in ("", "en", language)

        weak_first = sorted(cues.cues, key=lambda cue: not cue.weak)
        self._cues = [cue for cue in weak_first if spoken(cue.words)]
        self._by_text = {cue.words.text: cue for cue in self._cues}
        fixed = _any_of(filter(spoken, cues.fixed_phrases))
        joints = _any_of(cue.words for cue in self._cues)
        self._joints = re.compile(
            rf"(?P<fixed>{fixed}|{_UNBROKEN})|{_NEW_ITEM}|(?P<cue>{joints})", re.IGNORECASE
        )
        filler = _any_of(filter(spoken, cues.fillers))
        self._fillers = re.compile(rf"^(?:(?:{filler})\s*)+|(?:\s*(?:{filler})){{1,4}}$", re.I)

    def split(self, text: str, weak_too: bool) -> Split | None:
        """The split at the strongest kind of cue that leaves two parts or more."""
        if len(text) > _LONGEST:
            return None
        found = [
            (match, self._by_text.get((match["cue"] or "").lower(), _BY_LAYOUT))
            for match in self._joints.finditer(text)
            if not match["fixed"]
        ]
        strong = [(match, cue) for match, cue in found if not cue.weak]
        attempts = [(kind, strong) for kind in _ORDER]
        if weak_too:
            attempts += [(kind, found) for kind in ("list", "chain", "interaction")]
        for kind, joints in attempts:
            parts = self._parts(text, [(match, cue) for match, cue in joints if cue.kind == kind])
            if len(parts) > 1:
                return Split(kind, parts)
        return None

    def _parts(self, text: str, joints: list[tuple[re.Match[str], Cue]]) -> tuple[str, ...]:
        parts: list[str] = []
        starts = [0, *(match.end() for match, _ in joints)]
        ends = [*(match.start() for match, _ in joints), len(text)]
        backwards = [False, *(cue.backward for _, cue in joints)]
        for start, end, backward in zip(starts, ends, backwards, strict=True):
            words = " ".join(text[start:end].split()).strip(_PUNCTUATION)
            part = self._fillers.sub("", words).strip(_PUNCTUATION)
            if sum(map(str.isalpha, part)) > 1:
                parts.insert(0 if backward else len(parts), part)
        return tuple(parts)


def _any_of(choices: Iterable[Words]) -> str:
    """A pattern for the longest of the choices, as whole words."""
    texts = sorted({words.text for words in choices}, key=lambda text: (-len(text), text))
    words = [text for text in texts if re.match(_LETTER, text)]
    signs = [text for text in texts if text not in words]
    ends = rf"(?:(?<!{_LETTER})|(?!{_LETTER}|-{_LETTER}))"
    whole = rf"(?<!{_LETTER})(?<!{_LETTER}-)(?:{'|'.join(map(re.escape, words)) or '(?!)'}){ends}"
    return "|".join([whole, *map(re.escape, signs)])
