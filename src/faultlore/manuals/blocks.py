"""Joins lines into headings, steps, notices and paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from faultlore.manuals.headings import JOB, TASK, Rank, heading_rank, lettered_tasks
from faultlore.manuals.lines import Line
from faultlore.manuals.numbers import LETTER, OpenStep, step_number
from faultlore.manuals.wording import Wording, plain_words

__all__ = ["Block", "read_blocks"]

_Kind = Literal["heading", "step", "notice", "paragraph", "covers", "setup", "end"]

_ALIGNED = 8  # points
_TITLE = 80  # letters
_SUBSTEP = re.compile(r"(?:\(?[a-z][.)]|\(?\d\d?[.)]|\d+\.\d+\.?|[•●▪■◦*–-])\s")
_SENTENCE_END = re.compile(r"[.:!?;。：！？；]\W*$")


@dataclass(slots=True)
class Block:
    """Lines that belong together."""

    kind: _Kind
    text: str
    lines: list[Line] = field(repr=False)
    label: str = ""
    """A notice's signal word, or the way in which a step's number is written."""
    number: int = 0
    rank: Rank = (0, 0)
    is_inside: bool = False
    """Whether a notice is set within the step before it."""

    def take(self, line: Line) -> None:
        """Go on with this line."""
        if (
            self.kind == "step"
            and len(self.lines) == 1
            and not line.is_bold
            and (self.lines[0].level or self.lines[0].is_bold)
            and line.text[0].isupper()
        ):
            self.text += "" if _SENTENCE_END.search(self.text) else "."  # the step's title
        is_tight = self.text.endswith("-") and self.text[-2:-1].isalnum()
        is_spaceless = self.text[-1:] >= "\u3000" and line.text[0] >= "\u3000"
        self.text += " " * bool(self.text and not is_tight and not is_spaceless) + line.text
        self.lines.append(line)


def read_blocks(lines: Sequence[Line], wording: Wording) -> list[Block]:
    """The document's blocks, in order."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    reader = _Reader(wording, max(sizes, key=sizes.__getitem__, default=10))
    for at, line in enumerate(lines):
        reader.read(line, lines[at - 1] if at else None, lines[at + 1 : at + 3])
    return reader.blocks


class _Reader:
    def __init__(self, wording: Wording, body_size: float) -> None:
        self.blocks: list[Block] = []
        self._wording, self._body_size = wording, body_size
        self._step: Block | None = None
        self._setup = {*wording.tools_heading, *wording.parts_heading, *wording.setup_heading}

    def read(self, line: Line, above: Line | None, below: Sequence[Line]) -> None:
        wording, text = self._wording, line.text
        last = self.blocks[-1] if self.blocks else None
        label = plain_words(re.split("[:：]", line.cells[0][1])[0])
        is_first = above is None or above.page != line.page
        rank = heading_rank(
            line,
            below,
            wording,
            self._body_size,
            is_first=is_first,
            step=self._step.lines[0] if self._step else None,
        )
        tasks = lettered_tasks(line) if rank else []
        if (notice := wording.notice.match(text)) and not text[0].islower():
            is_inside = (
                self._step is not None and line.level == 0 and line.left > self._step.lines[0].left
            )
            self.blocks.append(
                Block("notice", notice[2], [line], notice[1].lower(), is_inside=is_inside)
            )
        elif label in wording.closing_phrase:
            self._start(Block("end", text, [line]))
        elif label in wording.covers_phrase:
            self._start(Block("covers", "", [line]))
        elif (
            label in self._setup
            and not text[0].islower()
            and not (self._step and not line.is_apart)
        ):
            if last and last.kind == "setup":
                last.take(line)
            else:
                self._start(Block("setup", text, [line]))
        elif last and self._is_listed_under(last, line):
            last.take(line)
        elif tasks and (len(tasks) > 1 or any(map(lettered_tasks, below[:1]))):
            self._start(Block("covers", "", [line]))
        elif not (rank and rank[0] == TASK) and (step := self._as_step(line, last)):
            self._mend_before(step)
            self._start(step)
        elif (
            last
            and not (
                is_first or tasks or (rank and rank[0] <= JOB and (line.is_bold or line.level))
            )
            and self._runs_on(last, line)
        ):
            last.take(line)
        elif rank:
            self.blocks.append(Block("heading", text, [line], rank=rank))
            if rank[0] == TASK or line.level or not (is_first or wording.continued.search(text)):
                self._step = None
        elif self._step and self._belongs_to(self._step, line, is_first):
            self._step.take(line)
        elif last and last.kind == "notice" and self._widens(last, line):
            last.take(line)
        else:
            self.blocks.append(Block("paragraph", text, [line]))

    def _start(self, block: Block) -> None:
        self.blocks.append(block)
        self._step = block if block.kind == "step" else None

    def _mend_before(self, step: Block) -> None:
        """A first step can show what the block before it was."""
        if not (last := next((b for b in self.blocks[:-4:-1] if b.kind != "notice"), None)):
            return
        if (
            step.number == 1
            and step.label != LETTER
            and (last.kind, last.label) == ("step", LETTER)
        ):
            last.kind, last.rank = "heading", (TASK, 0)
            last.text = f"{last.lines[0].text.split()[0]} {re.split('[.:]', last.text)[0][:_TITLE]}"
        elif (
            step.number == 2
            and not self._step
            and last.kind == "paragraph"
            and self._wording.command.match(last.text)
        ):
            last.kind, last.number = "step", 1  # the scanner lost its number

    def _is_listed_under(self, last: Block, line: Line) -> bool:
        if line.page != last.lines[-1].page or line.level:
            return False
        if last.kind == "covers":
            return not line.is_apart or (len(last.lines) == 1 and not lettered_tasks(last.lines[0]))
        if found := self._wording.number.match(line.text):
            is_list = plain_words(last.lines[0].text) in self._setup and all(
                self._wording.number.match(one.text) for one in last.lines[1:]
            )
            return (
                last.kind == "setup"
                and is_list
                and len(found["text"].split()) < 4
                and not _SENTENCE_END.search(line.text)
            )
        is_item = not line.is_apart or line.text.startswith(("•", "●", "-"))
        return last.kind == "setup" and is_item

    def _as_step(self, line: Line, last: Block | None) -> Block | None:
        # "(12) to the cover" is the rest of a sentence, and the 12 is a part in a figure.
        is_mid_sentence = (
            last is not None
            and last.kind in ("step", "paragraph", "notice")
            and not (line.is_apart or _SENTENCE_END.search(last.text))
        )
        step = self._step
        open_step = OpenStep(step.label, step.number, step.lines[0]) if step else None
        found = step_number(line, open_step, self._wording, is_mid_sentence=is_mid_sentence)
        return found and Block("step", found.text, [line], found.style, found.number)

    def _runs_on(self, last: Block, line: Line) -> bool:
        first = last.lines[0]
        if last.kind == "notice" and not last.text:
            return not line.level
        if line.is_apart or last.kind in ("covers", "setup"):
            return False
        if last.kind == "heading":
            is_alike = (
                first.text.isupper() == self._wording.continued.sub("", line.text).isupper()
                and first.is_bold == line.is_bold
            )
            return (
                is_alike
                and (first.is_bold or first.text.isupper())
                and len(first.text) > 40
                and line.level is None
                and not re.match(r"\d|\w\. ", line.text)
                and plain_words(line.text) not in self._wording.phase_word
            )
        is_heading = (line.is_bold and not first.is_bold) or (
            line.left <= first.left and len(line.text) < 40 and not _SENTENCE_END.search(line.text)
        )
        return not (
            is_heading
            and _SENTENCE_END.search(last.text)
            and not line.text[0].islower()
            and len(line.text) < 60
        )

    def _belongs_to(self, step: Block, line: Line, is_first: bool) -> bool:
        """Whether text after a gap, or on the next page, is more of the step."""
        last = next(b for b in reversed(self.blocks) if b.kind != "heading")
        if step.lines[0].level:
            return True  # a step that is a heading has all the text under it
        if self._wording.caption.match(line.text):
            return False
        if (
            line.page != step.lines[-1].page
            and last is step
            and not _SENTENCE_END.search(step.text)
        ):
            return line.text[0].islower() or line.text[0] in "(" or line.text[0] >= "\u3000"
        if (
            last is step
            and line.text[0].islower()
            and line.page == step.lines[-1].page
            and line.top - step.lines[-1].top < 3 * line.size
        ):
            return True
        is_indented = _ALIGNED < line.left - step.lines[0].left < 110
        is_worded = len(line.text.split()) > 3 and not line.text.isupper()
        return is_indented and bool(_SUBSTEP.match(line.text) or (is_worded and last is step))

    def _widens(self, notice: Block, line: Line) -> bool:
        """Whether text after a gap is a notice's next paragraph, which is set in like the first."""
        before = notice.lines[-1]
        return (
            line.level is None
            and line.page == before.page
            and before.left > 90
            and line.left > before.left - 2 * _ALIGNED
            and line.top - before.top < 3 * line.size
        )
