"""Mined chronicles as an ontology of SWRL rules."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import rdflib

from faultlore.events.assets import decimal
from faultlore.events.durations import worded
from faultlore.events.mining.chronicles import Chronicle, Condition
from faultlore.events.mining.grading import Graded
from faultlore.events.mining.mine import Mined
from faultlore.events.populate import declarations
from faultlore.events.vocabulary import ATTRIBUTE, CHRONICLE, FAILURE, MFPO, SINCE
from faultlore.files import replacing
from faultlore.rdf.identity import digest
from faultlore.rdf.terms import (
    BASE,
    OWL,
    PREFIXES,
    RDF,
    RDFS,
    SWRL,
    SWRLB,
    is_blank,
    literal,
    local_name,
)
from faultlore.rdf.triples import from_rows, to_ntriples
from faultlore.reason import Call, Pattern, Rule, rule_triples

__all__ = ["condition_text", "is_as_mined", "rule_names", "sentence", "span", "write_rules"]

_MODULE = f"<{BASE}rules/chronicles>"
_MARK = "# Mined by faultlore, and unedited while this digest fits the rest: "
_BUILTINS = {">=": SWRLB.greaterThanOrEqual, "<=": SWRLB.lessThanOrEqual, "!=": SWRLB.notEqual}
_MOST_DECLARED = 300  # kinds that no rule uses, for an expert's own

_Statements = Iterator[tuple[str, str, str]]


def is_as_mined(file: Path) -> bool:
    """Whether nobody has edited the file."""
    first, _, rest = file.read_text("utf-8", "replace").partition("\n")
    return first == _MARK + digest(rest)


def rule_names(rules: list[Graded]) -> list[str]:
    """Each rule's name, which is its failure's and a number."""
    failures = [local_name(rule.chronicle.failure).lstrip("_") for rule in rules]
    names = [
        f"{failure}-{failures[: at + 1].count(failure)}" for at, failure in enumerate(failures)
    ]
    return [name if name[0].isalpha() else f"failure-{name}" for name in names]


def sentence(rule: Graded, labels: Mapping[str, str]) -> str:
    """A chronicle in words."""
    chronicle = rule.chronicle
    text = labels[chronicle.kinds[0]]
    for kind, (low, high) in zip(chronicle.kinds[1:], chronicle.gaps, strict=True):
        text += (
            f", then {labels[kind]} {span(low, high)} later" if high else f" with {labels[kind]}"
        )
    if conditions := " and ".join(condition_text(one, labels) for one in chronicle.conditions):
        text += f", where {conditions}"
    return f"{text} → {labels[chronicle.failure]} in {span(rule.earliest, rule.latest)}"


def condition_text(condition: Condition, labels: Mapping[str, str]) -> str:
    """A condition in words."""
    feature, operator, value = condition
    sign = {">=": "≥", "<=": "≤", "!=": "≠"}.get(operator, operator)
    if feature.startswith(f"<{ATTRIBUTE.iri}"):
        return f"{labels[feature]} {sign} {value if isinstance(value, str) else f'{value:g}'}"
    what = (
        "failure " if feature.startswith(f"<{FAILURE.iri}") and labels[feature] != "failure" else ""
    )
    return f"time since {what}{labels[feature]} {sign} {worded(float(value), 5)}"


def write_rules(mined: Mined, labels: Mapping[str, str], file: Path) -> None:
    """Write the file, whole or not at all. Rules nest as they do in the shipped files."""
    triples = [t for t in _statements(mined, labels) if t[2] not in (RDF.List, SWRL.AtomList)]
    # rdflib writes blank nodes in the order of their labels, which it would make up anew.
    labelled = {t: rdflib.BNode(t[2:]) for triple in triples for t in triple if is_blank(t)}
    graph = rdflib.Graph(bind_namespaces="none").parse(
        data=to_ntriples(from_rows(triples)),
        format="nt",
        bnode_context={term[2:]: node for term, node in labelled.items()},
    )
    for prefix, iri in {**PREFIXES, "var": f"{BASE}rules/variables#"}.items():
        graph.bind(prefix, iri)
    text = graph.serialize(format="turtle")
    with replacing(file) as temporary:
        temporary.write_text(f"{_MARK}{digest(text)}\n{text}", "utf-8", newline="\n")


def span(low: int, high: int) -> str:
    """A range of time in words."""
    return " to ".join(dict.fromkeys((worded(low), worded(high))))


def _statements(mined: Mined, labels: Mapping[str, str]) -> _Statements:
    yield _MODULE, RDF.type, OWL.Ontology
    yield _MODULE, OWL.imports, f"<{BASE}mfpo>"
    yield _MODULE, RDFS.label, literal("Mined chronicles", language="en")
    history, chronicles = mined.history, [rule.chronicle for rule in mined.rules]
    features = {condition.feature for chronicle in chronicles for condition in chronicle.conditions}
    attributes = {feature for feature in features if feature.startswith(f"<{ATTRIBUTE.iri}")}
    kinds = {*list(history.usable)[:_MOST_DECLARED], *history.targets, *(features - attributes)}
    kinds |= {kind for one in chronicles for kind in one.kinds}
    yield from declarations(history, sorted(kinds - {MFPO.Replacement}))
    for attribute in attributes:
        yield attribute, RDF.type, OWL.DatatypeProperty
    for kind in (features - attributes) | (kinds & history.replacements):
        yield _since(kind), RDF.type, OWL.DatatypeProperty
        yield _since(kind), RDFS.label, literal(f"seconds since {labels[kind]}")
        yield _since(kind), MFPO.sinceLast, kind
    for state in mined.states:
        yield state.term, MFPO.sensor, literal(state.sensor)
        bounds = {MFPO.atLeast: state.low, MFPO.atMost: state.high}
        yield from (
            (state.term, p, decimal(bound)) for p, bound in bounds.items() if np.isfinite(bound)
        )
    for name, rule in zip(rule_names(mined.rules), mined.rules, strict=True):
        words = " ".join(sentence(rule, labels).split())
        yield from _individual(name, rule, words)
        yield from rule_triples(_rule(name, rule.chronicle, words))


def _individual(name: str, rule: Graded, words: str) -> _Statements:
    term = CHRONICLE[name]
    yield term, RDF.type, OWL.NamedIndividual
    yield term, RDF.type, MFPO.Chronicle
    yield term, RDFS.label, literal(name)
    yield term, RDFS.comment, literal(words)
    yield term, MFPO.predicts, rule.chronicle.failure
    yield term, MFPO.earliest, literal(rule.earliest)
    yield term, MFPO.latest, literal(rule.latest)
    numbers = {
        "support": rule.support,
        "accuracy": rule.accuracy,
        "coverage": rule.coverage,
        "cost": rule.cost,
    }
    numbers |= {f"hasFailureCriticality{level.title()}": p for level, p in rule.criticality.items()}
    yield from ((term, MFPO[p], decimal(round(n, 4))) for p, n in numbers.items() if n is not None)


def _since(kind: str) -> str:
    return SINCE[local_name(kind) + "-failure" * kind.startswith(f"<{FAILURE.iri}")]


def _rule(name: str, chronicle: Chronicle, words: str) -> Rule:
    body: list[Pattern | Call] = []
    now = 1
    for number, (kind, (low, high)) in enumerate(
        zip(chronicle.kinds, ((0, 0), *chronicle.gaps), strict=True), 1
    ):
        event, before, now = f"?e{number}", now, number if high else now
        body += [
            Pattern(event, RDF.type, kind),
            Pattern(event, MFPO.asset, "?asset"),
            Pattern(event, MFPO.time, f"?t{now}"),
        ]
        if high:
            body += [
                Call(SWRLB.subtract, (f"?gap{now}", f"?t{now}", f"?t{before}")),
                Call(SWRLB.greaterThanOrEqual, (f"?gap{now}", literal(low))),
                Call(SWRLB.lessThanOrEqual, (f"?gap{now}", literal(high))),
            ]
    properties = {MFPO.time}
    for number, (feature, operator, value) in enumerate(chronicle.conditions, 1):
        is_attribute = feature.startswith(f"<{ATTRIBUTE.iri}")
        subject, predicate = ("?asset", feature) if is_attribute else (event, _since(feature))
        bound = literal(value) if isinstance(value, str) else decimal(value)
        properties.add(predicate)
        body.append(Pattern(subject, predicate, bound if operator == "=" else f"?v{number}"))
        body += [] if operator == "=" else [Call(_BUILTINS[operator], (f"?v{number}", bound))]
    head = (Pattern(event, MFPO.completes, CHRONICLE[name]),)
    return Rule(name, tuple(body), head, words, data_properties=frozenset(properties))
