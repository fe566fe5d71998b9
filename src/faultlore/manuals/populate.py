"""A manual's procedures as individuals."""

from collections import Counter
from collections.abc import Iterator, Sequence

from faultlore.manuals.procedures import Procedure, Step
from faultlore.manuals.wording import PROC
from faultlore.rdf.identity import concept_of, individual, normal_form
from faultlore.rdf.terms import CORE, RDF, RDFS, literal
from faultlore.rdf.triples import Triples, from_rows

__all__ = ["populate", "procedure_keys"]

_Statements = Iterator[tuple[str, str, str]]


def procedure_keys(procedures: Sequence[Procedure]) -> list[tuple[str, str, int]]:
    """Each one's job and unit, and how many before it have the same two."""
    seen: Counter[tuple[str, str]] = Counter()
    keys = []
    for procedure in procedures:
        titles = normal_form(procedure.job.title), normal_form(procedure.unit)
        keys.append((*titles, seen[titles]))
        seen[titles] += 1
    return keys


def populate(procedures: Sequence[Procedure], source: str) -> Triples:
    """Jobs, units and operations, with their notices, parts and tools."""
    statements: list[tuple[str, str, str]] = []
    units: Counter[str] = Counter()
    for procedure, key in zip(procedures, procedure_keys(procedures), strict=True):
        job, unit = individual("job", source, key[0]), individual("unit", source, key)
        if job not in units:
            statements += _placed(job, PROC.Job, procedure.job.title, source, procedure.job.page)
        statements += _needs(job, source, procedure.job.parts, procedure.job.tools)
        units[job] += 1
        statements += [(job, PROC.contains, unit), (unit, PROC.position, literal(units[job]))]
        statements += _placed(unit, PROC.Unit, procedure.unit, source, procedure.steps[0].page)
        if procedure.model:
            statements.append((unit, CORE.model, literal(procedure.model)))
        statements += _chain(unit, source, procedure.steps)
    return from_rows(dict.fromkeys(statements))


def _placed(term: str, kind: str, label: str, source: str, page: int) -> _Statements:
    yield term, RDF.type, kind
    yield term, RDFS.label, literal(label)
    yield term, CORE.source, source
    yield term, CORE.page, literal(page)


def _chain(unit: str, source: str, steps: Sequence[Step]) -> _Statements:
    before, number = unit, 0
    seen: Counter[str] = Counter()
    for position, step in enumerate(steps, 1):
        term = individual("operation", unit, step.text, seen[step.text])
        seen[step.text] += 1
        yield before, PROC.firstStep if before == unit else PROC.nextStep, term
        yield from _placed(term, PROC.Operation, step.text, source, step.page)
        yield term, PROC.stepOf, unit
        yield term, PROC.position, literal(position)
        if step.number is not None:
            yield term, PROC.number, literal(step.number)
            if step.number > number + 1:
                yield term, PROC.missingNumber, literal(step.number - 1)
            number = step.number
        for signal, text in step.notices:
            notice = individual("notice", signal, text)
            yield term, PROC.notice, notice
            yield notice, RDF.type, PROC.Notice
            yield notice, RDFS.label, literal(text)
            yield notice, PROC.signalWord, literal(signal)
        yield from _needs(term, source, step.parts, step.tools)
        before = term


def _needs(owner: str, source: str, parts: Sequence[str], tools: Sequence[str]) -> _Statements:
    for link, kind, names in ((PROC.part, PROC.Part, parts), (PROC.tool, PROC.Tool, tools)):
        for name in names:
            term = individual("needed", source, kind, name)
            yield owner, link, term
            yield term, RDF.type, kind
            yield term, RDFS.label, literal(name)
            yield term, CORE.source, source
            yield term, CORE.concept, concept_of(name)
