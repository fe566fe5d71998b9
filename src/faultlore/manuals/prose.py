"""Turns what the tagger found in a paragraph into procedures."""

from collections.abc import Iterator

from faultlore.manuals.procedures import Job, Passage, Procedure, Step
from faultlore.manuals.wording import PROC, Wording
from faultlore.rdf.terms import local_name
from faultlore.text.annotated import Annotated

__all__ = ["may_tell_steps", "told_procedures"]

_OPERATION, _CONTAINS, _FIRST, _NEXT = map(
    local_name, (PROC.Operation, PROC.contains, PROC.firstStep, PROC.nextStep)
)
_SHORTEST = 12  # letters


def may_tell_steps(text: str, wording: Wording) -> bool:
    """A cheap test that spares the tagger tables, captions and most description."""
    small = sum(letter.isalpha() and not letter.isupper() for letter in text)
    if small < max(_SHORTEST, len(text) / 2):
        return False
    return bool(
        wording.command.search(text)
        or (wording.sequence.search(text) and wording.action.search(text))
    )


def told_procedures(
    passage: Passage, record: Annotated, model: str, wording: Wording
) -> Iterator[Procedure]:
    """A procedure for each unit that the paragraph names, or one under the paragraph's heading."""

    def phrase(entity: int) -> str:
        own = record.entities[entity]
        words = record.phrase(own)
        return words + ")" * (
            words.count("(") > words.count(")") and record.text.startswith(")", own.end)
        )

    units = {edge.tail: edge.head for edge in record.relations if edge.type == _FIRST}
    jobs = {edge.tail: phrase(edge.head) for edge in record.relations if edge.type == _CONTAINS}
    named = {title: Job(title, passage.page) for title in jobs.values()}
    groups: list[tuple[int | None, list[int]]] = []
    for chain in _chains(record):
        unit = next((units[step] for step in chain if step in units), None)
        if groups and unit in (None, groups[-1][0]):
            groups[-1][1].extend(chain)
        else:
            groups.append((unit, chain))
    for number, (unit, chain) in enumerate(groups):
        # One action in running text is advice; under the heading of a task, it is that task.
        opening = phrase(min(chain))
        is_work = wording.action.search(opening) and not (opening.isascii() and opening.isalpha())
        if is_work and (len(chain) > 1 or passage.is_task):
            steps = [Step(phrase(step), passage.page) for step in chain]
            steps[0].notices = [] if number else passage.notices
            title = next(
                (
                    job
                    for one, job in jobs.items()
                    if unit is not None and phrase(one).casefold() == phrase(unit).casefold()
                ),
                None,
            )
            job = named[title] if title else passage.job
            name = (
                passage.unit or job.title
                if unit is None or (passage.is_task and len(groups) == 1)
                else phrase(unit)
            )
            yield Procedure(job, name, steps, model)


def _chains(record: Annotated) -> list[list[int]]:
    """The operations in runs that follow the nextStep relations, but never fork or loop."""
    chains = {n: [n] for n, entity in enumerate(record.entities) if entity.type == _OPERATION}
    edges = [edge for edge in record.relations if edge.type == _NEXT]
    for edge in sorted(edges, key=lambda edge: abs(edge.tail - edge.head)):
        before = next((chain for chain in chains.values() if chain[-1] == edge.head), None)
        if before and edge.tail in chains and chains[edge.tail] is not before:
            before += chains.pop(edge.tail)
    return sorted(chains.values(), key=min)
