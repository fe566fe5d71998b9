"""The ontology's words for the parts of a manual."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, Namespace

__all__ = ["KIND", "PROC", "Wording", "plain_words", "read_wording"]

KIND = "manual"
PROC = Namespace(f"{BASE}procedures#")

# Chinese has no spaces between words, so only Latin letters can run on.
_START, _END = r"(?<![a-z])", r"(?![a-z])"


@dataclass(frozen=True)
class Wording:
    """A field for each property of the ontology, in lower case."""

    signal: tuple[str, ...]
    action_verb: tuple[str, ...]
    sequence_word: tuple[str, ...]
    phase_word: tuple[str, ...]
    chapter_word: tuple[str, ...]
    chapter_title: tuple[str, ...]
    caption_word: tuple[str, ...]
    step_word: tuple[str, ...]
    continued_word: tuple[str, ...]
    closing_phrase: tuple[str, ...]
    covers_phrase: tuple[str, ...]
    tools_heading: tuple[str, ...]
    parts_heading: tuple[str, ...]
    setup_heading: tuple[str, ...]
    tool_word: tuple[str, ...]
    stop_word: tuple[str, ...]

    @cached_property
    def notice(self) -> re.Pattern[str]:
        """A signal word, alone or before a colon or a dash, and what follows it."""
        return re.compile(
            rf"\W*({_any(self.signal)})s?(?:\W*$|\s*[:：!\]]\W*|\s+[-–—]\s*)(.*)", re.I | re.S
        )

    @cached_property
    def command(self) -> re.Pattern[str]:
        """An action verb that starts a sentence or a clause; in Chinese, one anywhere."""
        latin = _any(verb for verb in self.action_verb if verb.isascii())
        others = _any(verb for verb in self.action_verb if not verb.isascii())
        lead = rf"(?:^|[.,;:!] )(?:(?:\w+ly|{_any(self.sequence_word)}),? )?(?:re-?)?"
        return re.compile(rf"{lead}(?:{latin}){_END}|{others}", re.I)

    @cached_property
    def action(self) -> re.Pattern[str]:
        """An action verb in any form."""
        stems = _any(verb.removesuffix("e") for verb in self.action_verb)
        return re.compile(rf"{_START}(?:{stems})(?:e|e?s|\w?ed|\w?ing)?{_END}", re.I)

    @cached_property
    def sequence(self) -> re.Pattern[str]:
        """A word that orders steps."""
        return re.compile(rf"{_START}(?:{_any(self.sequence_word)}){_END}", re.I)

    @cached_property
    def chapter(self) -> re.Pattern[str]:
        """A heading that starts or ends with a chapter word."""
        words = _any(self.chapter_word)
        return re.compile(
            rf"^(?:{words})(?: [\dIVXA-H]+\b|$)|(?:{words})$|^第.{{1,3}}(?:{words})", re.I
        )

    @cached_property
    def caption(self) -> re.Pattern[str]:
        """The start of a figure's or a table's caption."""
        return re.compile(rf"(?:{_any(self.caption_word)}) ?(?:[A-Z]-)?\d", re.I)

    @cached_property
    def continued(self) -> re.Pattern[str]:
        """The end of a heading that says that it is repeated."""
        words = _any(self.continued_word).replace("'", "\\W?")
        return re.compile(rf"[\s(（\-–—]+(?:{words})\W*$", re.I)

    @cached_property
    def number(self) -> re.Pattern[str]:
        """A step's number, with the slips of a scanner, and the text after it."""
        digits = r"[\dlI](?: ?[\dlO])?\d?"
        return re.compile(
            rf"(?:(?P<step>(?:{_any(self.step_word)}) ?)(?P<after>{digits})\s*[.,:：)、\-–]?"
            rf"|(?P<open>[(（])?(?P<bare>{digits}) ?(?(open)[)）]|[.,)、．](?!\d)))\s*(?P<text>.*)",
            re.I | re.S,
        )


def read_wording(graph: Graph) -> Wording:
    """The shipped words and the site's together."""
    names = (re.sub("_(.)", lambda m: m[1].upper(), field.name) for field in fields(Wording))
    wording = Wording(*(tuple(map(str.lower, graph.all_texts(PROC[name]))) for name in names))
    if not wording.action_verb:
        raise InputError("the ontologies have no words for manuals; `faultlore init` restores them")
    return wording


def plain_words(text: str) -> str:
    """A heading as the ontology would list it."""
    return re.sub(r"\s*/\s*", "/", text).strip(" :：.!*").lower()


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
