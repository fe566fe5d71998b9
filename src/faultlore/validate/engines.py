"""The two SHACL processors, behind one call."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

from faultlore.errors import InputError
from faultlore.rdf.terms import SH
from faultlore.rdf.triples import Triples, to_ntriples

__all__ = ["DEFAULT_VALIDATOR", "VALIDATORS", "Result", "run_shacl"]

DEFAULT_VALIDATOR = "shacl" if find_spec("shacl") else "pyshacl"


class Result(NamedTuple):
    """One validation result, in terms."""

    focus: str
    value: str | None
    shape: str
    component: str
    severity: str
    message: str | None
    """The processor's own text; only a SPARQL constraint's is used."""


def run_shacl(data: Triples, shapes: Triples, validator: str) -> list[Result]:
    """Apply the shapes' rules once, then validate."""
    if validator not in VALIDATORS:
        raise InputError(f"no validator is named {validator!r}; use {' or '.join(VALIDATORS)}")
    return VALIDATORS[validator](to_ntriples(data).decode(), to_ntriples(shapes).decode())


def _with_shacl(data: str, shapes: str) -> list[Result]:
    import shacl

    try:
        compiled = shacl.Shapes.from_text(shapes, "ntriples")
        report = compiled.validate_text(data, "ntriples", inference="rules")
    except ValueError as error:
        raise InputError(f"SHACL validation cannot run: {error}") from error
    return [
        Result(
            found.focus_node,
            found.value,
            found.source_shape or "",
            f"<{found.component_iri}>",
            f"<{found.severity_iri}>",
            found.message,
        )
        for found in report.results
    ]


def _with_pyshacl(data: str, shapes: str) -> list[Result]:
    import pyshacl
    import rdflib
    from pyshacl.errors import ReportableRuntimeError

    from faultlore.rdf.terms import literal

    def parse(text: str) -> rdflib.Graph:
        return rdflib.Graph().parse(data=text, format="nt")

    try:
        _, report, _ = pyshacl.validate(parse(data), shacl_graph=parse(shapes), advanced=True)
    except ReportableRuntimeError as error:
        raise InputError(f"SHACL validation cannot run: {error}") from error
    if not isinstance(report, rdflib.Graph):
        raise InputError(f"SHACL validation cannot run: {report}")
    sh = rdflib.Namespace(SH.iri)

    def term(result: rdflib.term.Node, name: str) -> str:
        node = report.value(result, sh[name])
        if isinstance(node, rdflib.Literal):
            return literal(str(node), node.datatype and f"<{node.datatype}>", node.language)
        return "" if node is None else node.n3()

    return [
        Result(
            term(result, "focusNode"),
            term(result, "value") or None,
            term(result, "sourceShape"),
            term(result, "sourceConstraintComponent"),
            term(result, "resultSeverity"),
            str(report.value(result, sh.resultMessage) or "") or None,
        )
        for result in report.objects(None, sh.result)
    ]


VALIDATORS: dict[str, Callable[[str, str], list[Result]]] = {
    "shacl": _with_shacl,
    "pyshacl": _with_pyshacl,
}
