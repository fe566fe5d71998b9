import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlore.link.fusion.merging import fuse
from faultlore.link.fusion.terms import Terms
from faultlore.shipped import SHIPPED
from faultlore.workspace.knowledge import Knowledge

TERMS = Terms.of(Knowledge(SHIPPED).graph, SHIPPED)
SAME = [
    ("Hyd hoses leaking", "hydraulic hose leak"),
    ("bearing of the motor", "motor bearing"),
    ("replace filter", "Filter replacement"),
    ("second stage valve", "stage 2 valve"),
    ("pressure guage", "pressure gauge"),
    ("tiny crack", "small crack"),
    ("电机振动大", "电动机震动过大"),
]
APART = [
    ("pressure high", "pressure low"),
    ("left track", "right track"),
    ("stage 1 valve", "stage 2 valve"),
    ("remove cover", "install cover"),
    ("pump A", "pump B"),
    ("pump A", "pump"),
    ("oil pump", "pump oil"),
    ("oil filter", "air filter"),
    ("valve closing", "valve not closing"),
    ("flow stable", "flow unstable"),
    ("K-101", "K-102"),
    ("speed sensor +5V", "speed sensor -5V"),
    ("hose from pump to tank", "hose from tank to pump"),
    ("一级压力高", "二级压力高"),
    ("排气压力高", "排气压力低"),
]


@pytest.mark.parametrize("names", SAME)
def test_names_that_mean_the_same_merge(names):
    assert fuse(names, TERMS) == [0, 0]


@pytest.mark.parametrize("names", APART)
def test_opposites_and_siblings_never_merge(names):
    assert fuse(names, TERMS) == [0, 1]


@given(st.permutations([name for pair in SAME[:5] for name in pair]), st.sets(st.integers(0, 9)))
def test_no_two_separated_names_share_a_group(names, apart):
    firsts = fuse(names, TERMS, merges=[{0, 1, 2}], separations=[apart])
    assert len({firsts[number] for number in apart}) == len(apart)


def test_a_person_forces_and_forbids_merges_across_sources(site):
    site.add("work-orders", "wo.txt", "radiator cracked\nalternator noisy\n")
    site.add("fmea", "fmea.csv", "Item,Failure mode,Cause\nRadiators,Leak,Rust\nGenny,Stops,Wear\n")
    fused = (
        "SELECT ?a ?b { [ rdfs:label ?a ; names:fusedInto [ rdfs:label ?b ; skos:altLabel ?a ] ] }"
    )
    assert site.select(fused) == [("radiators", "radiator")]
    site.turtle(
        "ontologies/own.ttl",
        """:one a names:Merge ; core:forText "Genny", "alternator" .
        :two a names:Separation ; core:forText "radiator", "Radiators" .
        :three a names:Merge ; core:forText "radiator", "nowhere" .""",
    )
    assert site.select(fused) == [("alternator", "genny")]
    assert ["nowhere" in f["message"] for f in site.findings("unused-correction")] == [True]
