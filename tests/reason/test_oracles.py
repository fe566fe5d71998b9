"""Random ontologies against owlrl, random rules against Pellet, and time bounds against loops."""

from decimal import Decimal
from itertools import product
from random import Random

import owlrl
import pytest
import rdflib

from faultlore.rdf.terms import OWL, RDF
from faultlore.rdf.triples import rows, to_ntriples
from faultlore.reason import reason
from faultlore.reason.java import reason_with_java

ONE = '"1"^^xsd:nonNegativeInteger'
# No keys: owlrl leaves out the last property of each.
AXIOMS = [
    "{C} rdfs:subClassOf {C}",
    "{C} owl:equivalentClass {C}",
    "{C} owl:disjointWith {C}",
    "{C} owl:intersectionOf ({C} {C})",
    "[ owl:unionOf ({C} {C}) ] rdfs:subClassOf {C}",
    "[ owl:oneOf ({i} {i}) ] rdfs:subClassOf {C}",
    "[ owl:onProperty {p} ; owl:someValuesFrom {C} ] rdfs:subClassOf {C}",
    "[ owl:onProperty {p} ; owl:someValuesFrom owl:Thing ] rdfs:subClassOf {C}",
    "{C} rdfs:subClassOf [ owl:onProperty {p} ; owl:allValuesFrom {C} ]",
    "{C} owl:equivalentClass [ owl:onProperty {p} ; owl:hasValue {i} ]",
    f"{{C}} rdfs:subClassOf [ owl:onProperty {{p}} ; owl:maxCardinality {ONE} ]",
    f"{{C}} rdfs:subClassOf [ owl:onProperty {{p}} ; owl:maxQualifiedCardinality {ONE} ;"
    " owl:onClass {C} ]",
    "{p} rdfs:subPropertyOf {p}",
    "{p} owl:equivalentProperty {p}",
    "{p} owl:inverseOf {p}",
    "{p} owl:propertyDisjointWith {p}",
    "{p} owl:propertyChainAxiom ({p} {p})",
    "{p} owl:propertyChainAxiom ({p} {p} {p})",
    "{p} rdfs:domain {C}",
    "{p} rdfs:range {C}",
    *(
        f"{{p}} a owl:{kind}Property"
        for kind in ("Transitive", "Symmetric", "Asymmetric", "Functional", "InverseFunctional")
    ),
    "{i} owl:sameAs {i}",
    "{i} owl:differentFrom {i}",
]
DECLARATIONS = "".join(
    f":{letter}{n} a owl:{kind} ."
    for letter, kind, count in (
        ("C", "Class", 6),
        ("p", "ObjectProperty", 4),
        ("d", "DatatypeProperty", 2),
        ("i", "NamedIndividual", 8),
    )
    for n in range(count)
)


class Names:
    """Fills each {C}, {p}, {d}, {i} or {n} of a template with another draw."""

    def __init__(self, seed):
        self.random = Random(seed)

    def __getitem__(self, letter):
        number = self.random.randrange({"C": 6, "p": 4, "d": 2, "i": 8, "n": 9}[letter])
        return number if letter == "n" else f":{letter}{number}"

    def statements(self, templates, count):
        return "".join(f"{t.format_map(self)} .\n" for t in self.random.choices(templates, k=count))


def about_individuals(triples, ex):
    def is_ours(term):
        return term.startswith(f"<{ex.iri}")

    return {
        (s, p, o)
        for s, p, o in triples
        if s.startswith(f"<{ex.iri}i")
        and (is_ours(p) or (is_ours(o) and p in (RDF.type, OWL.sameAs) and s != o))
    }


@pytest.mark.parametrize("seed", range(40))
def test_ontologies_agree_with_owlrl(graph, check_proofs, ex, seed):
    names = Names(seed)
    data = names.statements(["{i} a {C}", "{i} {p} {i}"], 14)
    triples = graph(names.statements(AXIOMS, 9) + data)
    theirs = rdflib.Graph().parse(data=to_ntriples(triples), format="nt")
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(theirs)
    closure = reason(triples)
    assert closure.consistent == (not any(p.endswith("#error") for p in theirs.predicates()))
    expected = about_individuals(([term.n3() for term in triple] for triple in theirs), ex)
    assert about_individuals([*rows(triples), *rows(closure.inferred)], ex) == expected
    check_proofs(triples, closure)


def random_rule(names):
    extras = [
        ["{C}(?x)"],
        ["{C}(?y)"],
        ["{p}(?y, ?z)", "{C}(?z)"],
        ["{p}(?y, {i})"],
        ["{d}(?x, ?a)", "swrlb:greaterThan(?a, {n})"],
        ["{d}(?x, ?b)", "{d}(?y, ?c)", "swrlb:subtract(?e, ?b, ?c)", "swrlb:lessThan(?e, 2)"],
        ["{d}(?y, ?f)", "swrlb:mod(?g, ?f, 2)", "swrlb:equal(?g, 0)"],
    ]
    body = ["{p}(?x, ?y)", *(a for atoms in names.random.sample(extras, 2) for a in atoms)]
    head = names.random.choice(["{C}(?x)", "{C}(?y)", "{p}(?y, ?x)", "{p}(?x, ?y)"])
    return [atom.format_map(names) for atom in body], head.format_map(names)


def written(rules):
    return "\n".join(f"r{n}: {' ^ '.join(body)} -> {head}" for n, (body, head) in enumerate(rules))


@pytest.mark.parametrize("seed", range(8))
def test_rules_agree_with_pellet(graph, check_proofs, ex, seed):
    names = Names(seed)
    axioms = names.statements(["{C} rdfs:subClassOf {C}", "{p} rdfs:range {C}"], 2)
    data = names.statements(["{i} a {C}", "{i} {p} {i}", "{i} {d} {n}"], 60)
    turtle, rules = DECLARATIONS + axioms + data, [random_rule(names) for _ in range(10)]
    theirs = reason_with_java(graph(turtle, written(rules)), "pellet")
    expected = about_individuals(rows(theirs.inferred), ex)
    # Pellet needs a value to be computed before it is tested; we take the atoms in any order.
    for body, _ in rules:
        names.random.shuffle(body)
    triples = graph(turtle, written(rules))
    closure = reason(triples)
    assert expected
    assert about_individuals(rows(closure.inferred), ex) == expected
    check_proofs(triples, closure)


@pytest.mark.parametrize("seed", range(12))
def test_time_bounds_agree_with_nested_loops(infer, ex, seed):
    random = Random(seed)
    unit = Decimal(random.choice(["1", "0.1", "3600"]))
    events = [(random.randrange(2), random.randrange(-300, 300) * unit) for _ in range(300)]
    low = random.randrange(-6, 6) * unit
    high = low + random.randrange(5) * unit
    data = "".join(f":e{n} :on :a{asset} ; :at {at} ." for n, (asset, at) in enumerate(events))
    rule = (
        "r: :on(?x, ?a) ^ :on(?y, ?a) ^ :at(?x, ?s) ^ :at(?y, ?t) ^ swrlb:subtract(?d, ?t, ?s)"
        f" ^ swrlb:greaterThanOrEqual(?d, {low}) ^ swrlb:lessThanOrEqual(?d, {high})"
        " -> :then(?x, ?y)"
    )
    assert infer(data, rule) == {
        (ex[f"e{m}"], ex.then, ex[f"e{n}"])
        for (m, (a, s)), (n, (b, t)) in product(enumerate(events), repeat=2)
        if a == b and low <= t - s <= high
    }
