"""SWRL's kinds of atom, rules that cannot run, and graphs that could blow up."""

import pytest

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, PREFIXES
from faultlore.reason import format_rule, read_rules, reason

PLANT = """
:pump a :Pump ; :feeds :tank ; :hours 900 ; owl:differentFrom :fan .
:fan a :Fan ; :hours 90 ; owl:sameAs :blower .
:tank a :Tank .
"""
ATOMS = [
    ("(:feeds some :Tank)(?x) -> :Hit(?x)", ":pump"),
    ("(:Tank or :Pump)(?x) -> :Hit(?x)", ":pump :tank"),
    ("(:Pump and (:feeds value :tank))(?x) -> :Hit(?x)", ":pump"),
    (":hours(?x, ?h) ^ xsd:integer[> 100](?h) -> :Hit(?x)", ":pump"),
    (":hours(?x, 900.0) -> :Hit(?x)", ":pump"),
    ("sameAs(?x, ?y) ^ :Fan(?y) -> :Hit(?x)", ":fan :blower"),
    ("differentFrom(?x, :blower) -> :Hit(?x)", ":pump"),
    ("differentFrom(?x, :pump) -> :Hit(?x)", ":fan :blower"),
    ("swrlb:lessThan(9, ?d) ^ swrlb:divide(?d, ?h, 10) ^ :hours(?x, ?h) -> :Hit(?x)", ":pump"),
    (":Pump(?x) -> (:feeds only :Hit)(?x)", ":tank"),
]


@pytest.mark.parametrize(("rule", "hits"), ATOMS)
def test_atoms(infer, ex, rule, hits):
    found = {s for s, _, o in infer(PLANT, f"r: {rule}") if o == ex.Hit and s.startswith("<")}
    assert found == {ex[name[1:]] for name in hits.split()}


@pytest.mark.parametrize("rule", [rule for rule, _ in ATOMS])
def test_a_rule_as_shown_means_the_same(graph, infer, ex, rule):
    [read] = read_rules(Graph(graph(PLANT, f"r: {rule}")))
    shown = format_rule(read, {"": ex.iri, **PREFIXES})

    def hits(text):
        return {s for s, _, o in infer(PLANT, f"r: {text}") if o == ex.Hit and s.startswith("<")}

    assert hits(shown) == hits(rule) != set()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (":Pump(?x) -> :feeds(?x, ?y)", r"odd.*\?y"),
        (":hours(?x, ?h) ^ swrlb:lessThen(?h, 1) -> :Hit(?x)", "odd.*lessThen"),
        (":hours(?x, ?h) ^ swrlb:lessThan(?h, ?k) -> :Hit(?x)", r"odd.*\?k"),
        (":hours(?x, ?h) ^ swrlb:add(?k, ?h, 1) -> :hours(?x, ?k)", "odd.*keeps making"),
    ],
)
def test_a_rule_that_cannot_run_is_named(infer, rule, message):
    with pytest.raises(InputError, match=message):
        infer(PLANT, f"odd: {rule}")


def test_a_query_is_reported_as_skipped(graph):
    rules = (
        "@prefix sqwrl: <http://sqwrl.stanford.edu/ontologies/built-ins/3.4/sqwrl.owl#> .\n"
        "pumps: :Pump(?x) -> sqwrl:select(?x)"
    )
    [skipped] = reason(graph(PLANT, rules)).skipped_rules
    assert skipped.name == "pumps"
    assert "SQWRL" in skipped.reason


def test_a_key_needs_all_its_values_to_agree(infer, facts):
    pumps = "".join(
        f":{name} a :Pump ; :site :north ; :number {number} ."
        for name, number in (("a", "1"), ("b", "1.0"), ("c", "2"))
    )
    found = infer(f":Pump owl:hasKey (:site :number) . {pumps}")
    same = {triple for triple in found if triple[1] == OWL.sameAs}
    assert same == facts(":a owl:sameAs :b . :b owl:sameAs :a .")


def test_a_deep_chain_is_closed(graph):
    links = "".join(f":n{n} :in :n{n + 1} ." for n in range(600))
    closure = reason(graph(f":in a owl:TransitiveProperty . {links}"))
    assert closure.inferred_count == 600 * 599 // 2


def test_a_large_group_of_equals_shares_its_facts(infer, ex):
    links = "".join(f":n{n} owl:sameAs :n{n + 1} ." for n in range(299))
    found = infer(f":n0 a :Pump . :Pump rdfs:subClassOf :Asset . {links}")
    assert sum(o == ex.Asset for _, _, o in found) == 300
    assert sum(p == OWL.sameAs for _, p, _ in found) == 300 * 299 - 299


def test_an_inconsistency_names_its_culprits(graph, facts, check_proofs):
    triples = graph(f"{PLANT} :Pump owl:disjointWith :Fan . :feeds rdfs:domain :Fan .")
    closure = reason(triples)
    [violation] = closure.violations
    assert set(violation.triples) == facts(":Pump owl:disjointWith :Fan . :pump a :Pump, :Fan .")
    check_proofs(triples, closure)


def test_an_unsatisfiable_class_is_reported_without_a_member(graph, ex):
    closure = reason(graph(":Odd rdfs:subClassOf :Pump, :Fan . :Pump owl:disjointWith :Fan ."))
    assert closure.consistent
    assert closure.unsatisfiable == (ex.Odd,)
