"""The parts and tools that a step or a job names."""

import re
from collections.abc import Sequence
from itertools import takewhile

from faultlore.manuals.lines import Line
from faultlore.manuals.wording import Wording, plain_words

__all__ = ["parts_in", "setup_lists", "tools_in"]

_CALLOUT = re.compile(r"\((?:[\dl]{1,2})\)")
_LONGEST_NAME = 5  # words
_COLUMN = 40  # points


def parts_in(text: str, wording: Wording) -> list[str]:
    """The names that a number in brackets ties to a figure."""
    names = (_name_before(text[: found.start()], wording) for found in _CALLOUT.finditer(text))
    return list(dict.fromkeys(filter(None, names)))


def tools_in(text: str, wording: Wording) -> list[str]:
    """The tools that the step is done with."""
    names = [word for word in wording.tool_word if not word.isascii() and word in text]
    for means in re.finditer(r"\b(?:using|use|with) ([^,.;(]+)", text, re.I):
        for word in re.finditer(r"[a-z]+(?= and\b| to\b| or\b|\s*$)", means[1], re.I):
            if word[0].lower() in wording.tool_word:
                names.append(_name_before(f"with {means[1][: word.end()]}", wording))
    return list(dict.fromkeys(filter(None, names)))


def setup_lists(lines: Sequence[Line], wording: Wording) -> tuple[list[str], list[str]]:
    """The tools and the parts in the block that prepares for a job; it may have two columns."""
    tools: list[str] = []
    parts: list[str] = []
    lists = dict.fromkeys(wording.tools_heading, tools) | dict.fromkeys(
        wording.parts_heading, parts
    )
    columns: dict[float, list[str]] = {}
    for left, text in (cell for line in lines for cell in line.cells):
        label, *rest = re.split("[:：]", text, maxsplit=1)
        column = next((edge for edge in columns if abs(edge - left) < _COLUMN), left)
        if plain_words(label) in (*lists, *wording.setup_heading):
            columns[column] = lists.get(plain_words(label), [])
            columns[column] += filter(
                None, map(str.strip, re.split("[,;，、；]", "".join(rest).rstrip(".。")))
            )
        elif (own := columns.get(column)) is not None:
            is_unclosed = bool(own) and own[-1].count("(") > own[-1].count(")")
            if own and (is_unclosed or text[0].islower() or text.startswith(("(", "P/N"))):
                own[-1] += f" {text}"
            else:
                own.append(re.sub(r"^(?:[•●-]|\d+[.)] ) *", "", text))
    return tools, parts


def _name_before(text: str, wording: Wording) -> str:
    clause = re.split(r"[,;:()]|(?<!\bno)\. ", text)[-1].split()
    if clause and clause[0].lower() in wording.action_verb and len(clause) > 1:
        del clause[0]
    words = list(takewhile(lambda word: word.lower() not in wording.stop_word, reversed(clause)))[
        ::-1
    ]
    follows_and = len(words) > 1 and clause[-len(words) - 1 :][0].lower() in ("and", "then", "to")
    if follows_and and words[0].lower() in wording.action_verb and len(words) > 2:
        del words[0]
    return " ".join(words[-_LONGEST_NAME:])
