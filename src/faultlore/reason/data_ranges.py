"""Whether a literal lies in a datatype, or in a data range made of datatypes and facets."""

import re
from collections.abc import Iterable
from decimal import Decimal

from faultlore.errors import InputError
from faultlore.limits import MAX_DEPTH
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, RDF, RDFS, XSD, is_literal, local_name, plain
from faultlore.reason.builtins.comparisons import compare
from faultlore.reason.builtins.strings import regex
from faultlore.reason.times import Duration, Moment, digits
from faultlore.reason.values import (
    DATATYPES,
    INTEGER_BOUNDS,
    STRING_PATTERNS,
    Opaque,
    Single,
    Tagged,
    Value,
    identity,
    lexical_form,
    value_of,
)
from faultlore.reason.vocabulary import FACETS

__all__ = ["DataRanges"]

_ORDERS: dict[str, tuple[int, ...]] = {
    "minInclusive": (0, 1),
    "maxInclusive": (-1, 0),
    "minExclusive": (1,),
}
_ORDERS |= {"maxExclusive": (-1,), "length": (0,), "minLength": (0, 1), "maxLength": (-1, 0)}
_ORDERS |= {"totalDigits": (-1, 0), "fractionDigits": (-1, 0)}


class DataRanges:
    """The data ranges that a graph defines."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def contains(self, data_range: str, term: str, open_: tuple[str, ...] = ()) -> bool | None:
        """Whether the term is a literal in the range; None if that depends on an unknown type."""
        graph, value = self._graph, value_of(term)
        if not is_literal(term) or data_range in open_:
            return None
        if data_range == RDFS.Literal:
            return True
        if value is None:
            return False
        if isinstance(value, Opaque) and value.datatype == data_range:
            return True
        if data_range in DATATYPES:
            is_unknown = isinstance(value, Opaque) and value.datatype not in DATATYPES
            return None if is_unknown else _is_of(value, data_range)

        if len(open_) > MAX_DEPTH:
            raise InputError(f"a data range is nested more than {MAX_DEPTH} deep")

        def within(ranges: Iterable[str]) -> list[bool | None]:
            return [self.contains(part, term, (*open_, data_range)) for part in ranges]

        if head := graph.value(data_range, OWL.oneOf):
            return identity(term) in map(identity, graph.items(head))
        if head := graph.value(data_range, OWL.unionOf):
            return _not(_all(map(_not, within(graph.items(head)))))
        if head := graph.value(data_range, OWL.intersectionOf):
            return _all(within(graph.items(head)))
        if others := graph.objects(data_range, OWL.datatypeComplementOf):
            return _not(_all(within(others)))
        if bases := graph.objects(data_range, OWL.onDatatype):
            facets = (
                _meets(value, local_name(facet), bound)
                for node in graph.items(graph.value(data_range, OWL.withRestrictions))
                for facet in FACETS
                for bound in graph.objects(node, facet)
            )
            return _all(within(bases)) and all(facets)
        definitions = within(graph.objects(data_range, OWL.equivalentClass))
        return next((answer for answer in definitions if answer is not None), None)


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _all(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return False if False in found else None if None in found else True


def _is_of(value: Value, datatype: str) -> bool:
    match value:
        case bool():
            return datatype == XSD.boolean
        case int() | Decimal():
            if datatype in INTEGER_BOUNDS:
                low, high = INTEGER_BOUNDS[datatype]
                return value == int(value) and low <= int(value) <= high
            return datatype in (XSD.decimal, OWL.rational, OWL.real)
        case float():
            return datatype == (XSD.float if isinstance(value, Single) else XSD.double)
        case str() if datatype in STRING_PATTERNS:
            return bool(re.fullmatch(STRING_PATTERNS[datatype], value))
        case str():
            return datatype == RDF.PlainLiteral
        case Tagged():
            return datatype in (RDF.PlainLiteral, RDF.langString)
        case Moment() if datatype == XSD.dateTimeStamp:
            return value.kind == "dateTime" and value.zone is not None
        case Moment():
            return datatype == XSD[value.kind]
        case Duration():
            lacks = {XSD.dayTimeDuration: value.months, XSD.yearMonthDuration: value.seconds}
            return datatype == XSD.duration or lacks.get(datatype) == 0
    return (value.datatype, datatype) == (OWL.rational, OWL.real)


def _meets(value: Value, facet: str, bound: str) -> bool:
    text = lexical_form(value)
    if facet == "pattern":
        return bool(regex(plain(bound)).fullmatch(text))
    if facet == "langRange":
        wanted = plain(bound).lower()
        language = value.language if isinstance(value, Tagged) else ""
        return bool(language) and (wanted == "*" or f"{language}-".startswith(f"{wanted}-"))
    if facet.lower().endswith("length"):
        value = len(text)
    elif facet.endswith("Digits") and isinstance(value, int | Decimal):
        whole, _, fraction = digits(abs(Decimal(value))).partition(".")
        value = len(fraction if facet == "fractionDigits" else whole.lstrip("0") + fraction)
    limit = value_of(bound)
    return limit is not None and compare(value, limit) in _ORDERS[facet]
