"""Tells headings from text, and ranks them."""

import re
from collections.abc import Sequence

from faultlore.manuals.lines import Line
from faultlore.manuals.wording import Wording, plain_words

__all__ = ["CHAPTER", "JOB", "TASK", "Rank", "bare", "heading_rank", "lettered_tasks"]

Rank = tuple[int, float]
"""A heading ends those before it whose rank is as high as its own, or higher."""

CHAPTER, MARKED, JOB, TITLE, TASK = range(5)

_PARAGRAPH = re.compile(r"(?:[A-Z]|[\dl]{1,2}) ?- ?[\dl]{1,3}(?:\.\d)?[.,]? +(?=[A-Z\d])")
_DECIMAL = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.?\s*(?=[^\W\da-z])")
_LETTERED = re.compile(r"(?:([a-z])\1?[.,:)]|([A-Z])\2?\.) +(?=[A-Z\d])")
_ORDINAL = re.compile(r"\d{1,2}\.? +|[一二三四五六七八九十]+、")
_TASK_IN_A_LIST = re.compile(
    r"(?<!\S)(?:([a-zA-Z])\1?[.,:]) +[A-Z\d].*?(?= +[a-z]{1,2}[.,:] +[A-Z\d]|$)"
)
_PAGE_REFERENCE = re.compile(r"\.{4}|(?: \.){4}| \d+-\d+$")
_LONGEST, _LONGEST_TASK = 90, 7  # letters, and words


def bare(heading: str) -> str:
    """A heading without its number or letter."""
    found = next(
        filter(None, (p.match(heading) for p in (_PARAGRAPH, _DECIMAL, _LETTERED, _ORDINAL))), None
    )
    return heading[found.end() :] if found else heading


def lettered_tasks(line: Line) -> list[str]:
    """The titles such as “a. Removal” that make up the line, if any do."""
    tasks = [found[0] for _, text in line.cells for found in _TASK_IN_A_LIST.finditer(text)]
    words = re.findall(r"\b[A-Za-z]{4,}", line.text)
    is_titled = words and 3 * sum(word[0].isupper() for word in words) > 2 * len(words)
    return tasks if is_titled and _LETTERED.match(line.text) and line.text[-1] not in ".," else []


def heading_rank(
    line: Line,
    below: Sequence[Line],
    wording: Wording,
    body_size: float,
    *,
    is_first: bool,
    step: Line | None,
) -> Rank | None:
    """None if the line is no heading; `step` is the first line of a step that it may belong to."""
    text = wording.continued.sub("", line.text)
    if line.level:
        return (CHAPTER, line.level) if wording.chapter.search(text) else (MARKED, line.level)
    words = bare(text)
    if (
        line.level == 0
        or not re.search(r"[^\W\d]{2}", words)
        or _PAGE_REFERENCE.search(text)
        or wording.caption.match(text)
    ):
        return None
    is_sentence = text.endswith((".", "。", ",", "，", ";", "；"))
    is_capitals = words.isupper() and len(re.findall("[A-Z]", words)) > 2
    is_large = line.size > 1.12 * body_size
    if (
        _PARAGRAPH.match(text)
        and (is_capitals or line.is_bold or not is_sentence)
        and len(text) < 1.5 * _LONGEST
    ):
        return JOB, 0
    if lettered_tasks(line):
        return TASK, 0
    if len(text) > _LONGEST or words[0].islower() or len(line.cells) > 2:
        return None
    if (
        wording.chapter.search(text)
        and not is_sentence
        and (is_capitals or line.is_bold or is_large or not text.isascii())
    ):
        return CHAPTER, 0
    if (decimal := _DECIMAL.match(text)) and not is_sentence:
        return MARKED, decimal[0].strip(". ").count(".") + 1
    is_inside = step is not None and line.left > step.left + 8 and not is_first
    is_phase = plain_words(words) in wording.phase_word
    if _LETTERED.match(text):
        is_short = len(words.split()) <= _LONGEST_TASK and not is_sentence
        return (
            (TASK, 0) if is_phase or (is_short and not is_inside and _is_followed(below)) else None
        )
    if is_phase and (line.is_bold or is_capitals or line.is_apart or not is_sentence):
        return TASK, 0
    if is_sentence and not (is_capitals and line.is_bold):
        return None
    first_step = next(
        (found for one in below[:1] if (found := wording.number.match(one.text))), None
    )
    leads_steps = first_step is not None and (first_step["after"] or first_step["bare"]) in (
        "1",
        "l",
    )
    opens_job = any(
        plain_words(one.text.partition(":")[0]) in (*wording.covers_phrase, *wording.setup_heading)
        for one in below[:1]
    )
    if opens_job or (is_first and is_capitals and line.left < 120):
        return JOB, 0
    if is_large and (line.is_bold or is_capitals or line.is_apart):
        return TITLE, -round(line.size)
    if is_inside and not leads_steps:
        return None
    if (is_capitals or line.is_bold) and (line.is_apart or leads_steps):
        return TITLE, -round(body_size) + (not is_capitals)
    is_short = len(text) < _LONGEST / (1.5 if text.isascii() else 4) and not text.endswith(
        (":", "：")
    )
    is_alone = line.is_apart and all(one.is_apart for one in below[:1])
    return (
        (TITLE, 0)
        if is_short and (leads_steps or (is_alone and not step and line.top == 0))
        else None
    )


def _is_followed(below: Sequence[Line]) -> bool:
    """Whether the next line starts afresh, as it does not after a sentence's first half."""
    return not any(line.text[0].islower() and not line.is_apart for line in below[:1])
