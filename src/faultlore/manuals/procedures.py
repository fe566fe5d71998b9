"""Finds a manual's jobs, and the numbered procedures in each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from faultlore.manuals.blocks import Block
from faultlore.manuals.headings import CHAPTER, JOB, TASK, bare, lettered_tasks
from faultlore.manuals.names import setup_lists
from faultlore.manuals.numbers import BULLET, LETTER
from faultlore.manuals.wording import Wording, plain_words
from faultlore.rdf.identity import normal_form

__all__ = ["Job", "Notice", "Passage", "Procedure", "Step", "find_procedures"]


_OPENING = 120  # letters, within which a step says what to do


class Notice(NamedTuple):
    """A warning, a caution or a note."""

    signal: str
    text: str


@dataclass
class Step:
    """One operation; `number` is as printed, and None in prose."""

    text: str
    page: int
    number: int | None = None
    notices: list[Notice] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Job:
    """A heading with procedures under it, and what it lists as needed."""

    title: str
    page: int
    tools: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)


@dataclass
class Procedure:
    """One unit of a job; if it has no heading of its own, it is named as the job is."""

    job: Job
    unit: str
    steps: list[Step]
    model: str | None = None
    """The tagger that found it, if it is told in prose."""
    is_numbered: bool = True

    def to_json(self) -> dict[str, Any]:
        """The line that `extract` prints."""
        steps = [
            vars(step) | {"notices": [n._asdict() for n in step.notices]} for step in self.steps
        ]
        return {
            "job": self.job.title,
            "unit": self.unit,
            "page": self.steps[0].page,
            "steps": steps,
            "tools": self.job.tools,
            "parts": self.job.parts,
            "prose": self.model is not None,
        }


class Passage(NamedTuple):
    """A paragraph that may tell steps, and the procedure that they would be."""

    text: str
    page: int
    job: Job
    unit: str | None
    notices: list[Notice]
    is_task: bool
    """Whether it stands under the heading of a task."""


@dataclass(eq=False)
class _Heading:
    block: Block
    job: Job
    tasks: list[str] = field(default_factory=list)
    """Those that it says it covers, and that have not come yet."""
    has_setup: bool = False


def find_procedures(blocks: Sequence[Block], wording: Wording) -> list[Procedure | Passage]:
    """In the order of the document."""
    finder = _Finder(wording)
    for block in blocks:
        finder.read(block)
    finder.close()
    return [one for one in finder.found if isinstance(one, Passage) or _is_work(one, wording)]


class _Finder:
    def __init__(self, wording: Wording) -> None:
        self.found: list[Procedure | Passage] = []
        self._wording, self._untitled = wording, Job("Untitled", 1)
        self._headings: list[_Heading] = []
        self._open: Procedure | None = None
        self._ended: tuple[Procedure, list[_Heading]] | None = None
        self._notices: list[Notice] = []
        self._caption: Job | None = None
        self._used: set[_Heading] = set()

    def read(self, block: Block) -> None:
        owner = next((h for h in reversed(self._headings) if h.block.rank[0] < TASK), None)
        match block.kind:
            case "heading":
                self._heading(block)
            case "step":
                self._step(block)
            case "notice" if block.is_inside and self._open:
                self._open.steps[-1].notices.append(Notice(block.label, block.text))
            case "notice" if block.text:
                self._notices.append(Notice(block.label, block.text))
            case "covers" if owner:
                listed = [
                    *owner.tasks,
                    *(task for line in block.lines for task in lettered_tasks(line)),
                ]
                owner.tasks = sorted(listed, key=lambda task: (len(task.split()[0]), task))
                owner.has_setup = True
            case "setup" if owner:
                tools, parts = setup_lists(block.lines, self._wording)
                owner.job.tools += tools
                owner.job.parts += parts
                owner.has_setup = True
            case "paragraph" if self._wording.caption.match(block.text):
                self._caption = Job(block.text, block.lines[0].page)
            case "end":
                self.close()
            case "paragraph" if (
                not self._open or block.lines[0].level == 0 or len(block.text) > _OPENING
            ):
                is_task = not self._open and any(
                    h.block.rank[0] == TASK
                    or plain_words(bare(h.block.text)) in self._wording.phase_word
                    for h in self._headings[-1:]
                )
                self.found.append(
                    Passage(
                        block.text, block.lines[0].page, *self._place(), [*self._notices], is_task
                    )
                )

    def close(self) -> None:
        """End the procedure; a notice after its last step belongs to that step."""
        if self._open:
            self._open.steps[-1].notices += self._notices
            self._ended, self._notices = (self._open, [*self._headings]), []
        self._open = None

    def _heading(self, block: Block) -> None:
        block.text = self._wording.continued.sub("", block.text)
        if any(_is_same(block, heading.block) for heading in self._headings):
            return  # repeated at the top of a page
        self.close()
        if block.rank[0] < TASK:
            self._notices = []
        if block.rank[0] == JOB:
            self._ended = None
        self._headings = [h for h in self._headings if h.block.rank < block.rank]
        self._headings.append(_Heading(block, Job(block.text.rstrip(":："), block.lines[0].page)))

    def _step(self, block: Block) -> None:
        step = Step(block.text, block.lines[0].page, block.number)
        # A figure's caption looks like a heading, but the numbers go on after it.
        is_unmarked = all(
            h.block.lines[0].level is None and h.block.rank[0] not in (JOB, TASK)
            for h in self._headings[-1:]
        )
        if (
            not self._open
            and self._ended
            and is_unmarked
            and self._ended[0].steps[-1].number == block.number - 1
        ):
            self._open, self._headings = self._ended
        if self._open and block.number <= (self._open.steps[-1].number or 0):
            self._open = None
        if not self._open:
            job, unit = self._place(takes_task=True)
            self._open = Procedure(
                job, unit or job.title, [], is_numbered=block.label not in (LETTER, BULLET)
            )
            self.found.append(self._open)
        step.notices, self._notices, self._ended = self._notices, [], None
        self._open.steps.append(step)

    def _place(self, *, takes_task: bool = False) -> tuple[Job, str | None]:
        """The job, and the unit if there is a heading for it."""
        named = [h for h in self._headings if h.block.rank[0] != CHAPTER] or self._headings
        if not named:
            return self._untitled, None
        is_phase = plain_words(bare(named[-1].block.text)) in self._wording.phase_word
        if not is_phase:
            general = self._wording.chapter_title
            named = [
                h for h in named[:-1] if plain_words(bare(h.block.text)) not in general
            ] + named[-1:]
        elif len(named) == 1 and self._caption and self._caption.page == named[0].job.page:
            return self._caption, named[0].job.title
        jobs = [h for h in named if h.has_setup or h.block.rank[0] == JOB]
        owner = jobs[-1] if jobs else named[max(0, len(named) - 2)]
        inner = named[-1]
        unit = None if inner is owner else inner.job.title
        if takes_task and owner.tasks:
            # The heading of a task is often a picture, but the job has listed its tasks in order.
            listed = [
                t
                for t in owner.tasks
                if unit and (t[:2] == unit[:2] or plain_words(bare(t)) == plain_words(unit))
            ]
            if inner in self._used or inner.block.rank[0] != TASK:
                unit = owner.tasks.pop(0)
            elif listed:
                owner.tasks = owner.tasks[owner.tasks.index(listed[0]) + 1 :]
            self._used.add(inner)
        return owner.job, unit


def _is_same(one: Block, other: Block) -> bool:
    if one.lines[0].page == other.lines[0].page or one.lines[0].level:
        return False
    first, second = (re.sub(r"\W", "", normal_form(block.text)) for block in (one, other))
    numbers = {block.text.removesuffix(bare(block.text)).strip(" .,") for block in (one, other)}
    return first == second or (
        one.rank == other.rank == (JOB, 0) and len(numbers) == 1 and "" not in numbers
    )


def _is_work(procedure: Procedure, wording: Wording) -> bool:
    """Whether a numbered list tells someone what to do, as contents and definitions do not."""
    count = len(procedure.steps)
    texts = [step.text for step in procedure.steps if "..." not in step.text.replace(" ", "")]
    # "Inspect. To determine …" defines a word.
    worded = [text for text in texts if not re.match(r"[\w/]+\. +(?:To|The|An?|That) ", text)]
    commands = sum(
        bool(wording.command.search(text[:_OPENING])) and not (text.isascii() and text.isalpha())
        for text in worded
    )
    if not procedure.is_numbered:
        return count > 1 and 3 * commands > 2 * count
    if count == 1:
        return commands == 1 == procedure.steps[0].number
    told = sum(
        bool(wording.action.search(text)) and text.endswith(".") and len(text) < 2 * _OPENING
        for text in worded
    )
    return 3 * commands >= count or 3 * told > 2 * count
