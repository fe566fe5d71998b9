"""Tells a step's number from any other that starts a line."""

import re
from typing import NamedTuple

from faultlore.manuals.lines import Line
from faultlore.manuals.wording import Wording

__all__ = ["BULLET", "LETTER", "Numbered", "OpenStep", "step_number"]

LETTER, BULLET, _OUTLINE = "a.", "•", "1.1"

_ALIGNED = 8  # points
_COLUMN = 100  # a line further right than this is in the next column, not indented
_SKIPPED = 2  # numbers that may be missing between two steps
_DIGITS = str.maketrans("lLiIİıoO", "11111100", " ")
_LETTERED = re.compile(r"\(?([a-z])[.)] +([^a-z].*)", re.S)
_DECIMAL = re.compile(r"(?:\d\d?\.)+(\d\d?)\.? *([^\W\da-z].*)", re.S)
_BULLET = re.compile(r"[•●▪■◦*–-] +(.+)", re.S)
_SHORT_TITLE = 45  # letters


class Numbered(NamedTuple):
    """How a step's number is written, the number, and the text after it."""

    style: str
    number: int
    text: str


class OpenStep(NamedTuple):
    """The step that is being read, and its first line."""

    style: str
    number: int
    line: Line


def step_number(
    line: Line, step: OpenStep | None, wording: Wording, *, is_mid_sentence: bool
) -> Numbered | None:
    """The step that the line starts, if it starts one and not a sub-step."""
    if line.level:
        titled = wording.number.match(line.text)
        return (
            Numbered("step", _value(titled["after"]), titled["text"])
            if titled and titled["step"]
            else None
        )
    indent = line.left - step.line.left if step else 0
    is_same_page = step is not None and line.page == step.line.page
    readings = _readings(line, step, wording, is_mid_sentence)
    for found in readings if step else ():
        is_next = step and 0 < found.number - step.number <= 1 + _SKIPPED * (not is_mid_sentence)
        is_deeper = is_same_page and 2 * _ALIGNED < indent < _COLUMN
        if step and found.style == step.style and is_next and not is_deeper:
            return found
    for found in readings:
        is_inside = (step and found.style == BULLET) or (
            step
            and step.style not in (LETTER, BULLET)
            and found.style != "step"
            and indent > _ALIGNED
            and (is_same_page or found.style != step.style)
        )
        is_continuation = is_mid_sentence and (found.number > 1 or found.text[:1].islower())
        is_stray = found.style == LETTER and found.number > 1 and line.text[0] in "il"
        if not (is_inside or is_continuation or is_stray):
            return found
    return None


def _readings(
    line: Line, step: OpenStep | None, wording: Wording, is_mid_sentence: bool
) -> list[Numbered]:
    expected, readings = step.number + 1 if step else 1, []
    is_shouted = step is not None and step.line.text.isupper() and not line.is_apart
    # Under a numbered step, these two are its parts.
    if (
        (decimal := _DECIMAL.match(line.text))
        and (not step or step.style == _OUTLINE)
        and line.text.endswith((".", "。"))
        and wording.command.search(decimal[2])
    ):
        readings.append(Numbered(_OUTLINE, int(decimal[1]), decimal[2]))
    if (bullet := _BULLET.match(line.text)) and (not step or step.style == BULLET):
        readings.append(Numbered(BULLET, expected, bullet[1]))
    if lettered := _LETTERED.match(line.text):
        readings.append(Numbered(LETTER, ord(lettered[1]) - ord("a") + 1, lettered[2]))
    if (found := wording.number.match(line.text)) and (
        is_shouted or not _is_title(found["text"], line, wording)
    ):
        digits = found["after"] or found["bare"]
        style = "step" if found["step"] else "()" if found["open"] else "."
        number = _value(digits)
        is_doubtful = not found["text"] or (found["text"][0].islower() and not digits.isdecimal())
        if number == expected or not is_doubtful:
            readings.append(Numbered(style, number, found["text"]))
    # Some manuals print no stop after the number, and a scanner may read a stop as a nought.
    elif (
        (bare := re.match(rf"({expected}|1)[0Oo]? ([A-Z].*)", line.text))
        and not is_mid_sentence
        and wording.command.match(bare[2])
    ):
        readings.append(Numbered(".", int(bare[1]), bare[2]))
    return readings


def _value(digits: str) -> int:
    return int(digits.translate(_DIGITS))


def _is_title(text: str, line: Line, wording: Wording) -> bool:
    if wording.command.match(text) and len(text.split()) > 2:
        return False
    if line.level == 0 or len(text) < 4 or text.endswith((".", "。", ":", "!")):
        return False
    return (text.isupper() and text.isascii()) or (line.is_bold and len(text) < _SHORT_TITLE)
