"""The facts that a shape looks at when it judges a node."""

from collections import defaultdict
from collections.abc import Iterator

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import RDF, SH, is_blank

__all__ = ["Triple", "concluding_rule", "evidence"]

Triple = tuple[str, str, str]

_MOST_OF_A_PROPERTY = 10
_NESTED = (SH["not"], SH.node, SH.property, SH.qualifiedValueShape, SH.condition)
_NESTED_LISTS = (SH["and"], SH["or"], SH.xone)
_REPEATED = (SH.zeroOrMorePath, SH.oneOrMorePath, SH.zeroOrOnePath)


def evidence(data: Graph, shapes: Graph, shape: str, focus: str) -> list[Triple]:
    """The triples on the paths of a shape or a rule, and of the shapes inside it."""
    found: list[Triple] = []
    pending, seen = [(shape, focus)], set()
    while pending:
        shape, node = visit = pending.pop()
        if visit in seen:
            continue
        seen.add(visit)
        path = shapes.value(shape, SH.path)
        values = _follow(data, shapes, path, [node], found) if path else [node]
        for kind in shapes.objects(shape, SH["class"]):
            found += [(v, RDF.type, kind) for v in values if kind in data.objects(v, RDF.type)]
        pending += [(inner, value) for inner in _inner(shapes, shape) for value in values]
    # A few of each property, so that one with many values hides no other.
    by_property = defaultdict(list)
    for triple in dict.fromkeys(found):
        by_property[triple[1]].append(triple)
    return [t for t in dict.fromkeys(found) if t in by_property[t[1]][:_MOST_OF_A_PROPERTY]]


def concluding_rule(shapes: Graph, triple: Triple) -> str | None:
    """The SHACL triple rule that asserts this triple, preferring one that names its object."""
    rules = shapes.subjects(SH.predicate, triple[1])
    return min(rules, key=lambda rule: shapes.value(rule, SH.object) != triple[2], default=None)


def _inner(shapes: Graph, shape: str) -> Iterator[str]:
    for link in _NESTED:
        yield from shapes.objects(shape, link)
    for link in _NESTED_LISTS:
        for head in shapes.objects(shape, link):
            yield from shapes.items(head)


def _follow(
    data: Graph, shapes: Graph, path: str, nodes: list[str], found: list[Triple]
) -> list[str]:
    if not is_blank(path):
        steps = [(node, path, value) for node in nodes for value in data.objects(node, path)]
        found += steps
        return list(dict.fromkeys(value for _, _, value in steps))
    if inverse := shapes.value(path, SH.inversePath):
        steps = [(value, inverse, node) for node in nodes for value in data.subjects(inverse, node)]
        found += steps
        return list(dict.fromkeys(value for value, _, _ in steps))
    if choices := shapes.value(path, SH.alternativePath):
        return [
            v for each in shapes.items(choices) for v in _follow(data, shapes, each, nodes, found)
        ]
    if shapes.value(path, RDF.first):
        for step in shapes.items(path):
            nodes = _follow(data, shapes, step, nodes, found)
        return nodes
    # Of a repeated path, the first step is evidence enough.
    repeated = next(filter(None, (shapes.value(path, link) for link in _REPEATED)), None)
    return _follow(data, shapes, repeated, nodes, found) if repeated else []
