import os
import shutil
import subprocess
from itertools import combinations

import pytest

from faultlore.errors import InputError
from faultlore.ontology import read
from faultlore.rdf.terms import OWL, PREFIXES, RDF, RDFS, literal
from faultlore.rdf.triples import rows
from faultlore.reason.java import reason_with_java

HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
HEADER += "@prefix : <urn:x:> .\n"
RULE = """
:v a swrl:Variable . :t a swrl:Variable .
[] a swrl:Imp ; rdfs:label "hot" ; swrl:body (
    [ a swrl:DatavaluedPropertyAtom ; swrl:propertyPredicate :heat ;
      swrl:argument1 :v ; swrl:argument2 :t ]
    [ a swrl:BuiltinAtom ; swrl:builtin swrlb:greaterThan ; swrl:arguments (:t 90) ] ) ;
  swrl:head ( [ a swrl:ClassAtom ; swrl:classPredicate :Hot ; swrl:argument1 :v ] ) .
"""

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")
both_engines = pytest.mark.parametrize("engine", ["pellet", "hermit"])


@pytest.fixture
def graph(tmp_path):
    def make(text):
        (tmp_path / "plant.ttl").write_text(HEADER + text)
        return read(tmp_path / "plant.ttl").triples

    return make


@needs_java
@both_engines
def test_inferences_beyond_owl_rl(graph, engine):
    closure = reason_with_java(
        graph(
            RULE
            + """
            :Pump rdfs:subClassOf :Machine . :Kühler rdfs:subClassOf :Machine .
            :Machine rdfs:subClassOf :Item . :Pump owl:disjointWith :Kühler .
            :Both rdfs:subClassOf :Pump, :Kühler .
            :partOf a owl:TransitiveProperty ; owl:inverseOf :hasPart .
            :serial a owl:InverseFunctionalProperty . :heat rdfs:subPropertyOf :reading .
            :u a [ a owl:Class ; owl:unionOf (:Pump :Kühler) ] ; :partOf :line ; :heat 95 .
            :line :partOf :site ; :serial :n1 . :train :serial :n1 .
            """
        ),
        engine,
    )
    inferred = set(rows(closure.inferred))
    assert inferred >= {
        ("<urn:x:u>", RDF.type, "<urn:x:Item>"),
        ("<urn:x:Kühler>", RDFS.subClassOf, "<urn:x:Item>"),
        ("<urn:x:u>", "<urn:x:partOf>", "<urn:x:site>"),
        ("<urn:x:site>", "<urn:x:hasPart>", "<urn:x:u>"),
        ("<urn:x:u>", "<urn:x:reading>", literal(95)),
        ("<urn:x:line>", OWL.sameAs, "<urn:x:train>"),
    }
    assert ("<urn:x:u>", RDF.type, "<urn:x:Pump>") not in inferred
    assert ("<urn:x:Pump>", RDFS.subClassOf, "<urn:x:Machine>") not in inferred
    assert closure.unsatisfiable == ("<urn:x:Both>",)
    if engine == "pellet":
        assert ("<urn:x:u>", RDF.type, "<urn:x:Hot>") in inferred
    else:
        assert closure.warnings == (
            'rule "hot" was left out: HermiT runs no built-ins (greaterThan)',
        )


@needs_java
@both_engines
def test_an_inconsistent_graph(graph, engine):
    assert not reason_with_java(graph(":A owl:disjointWith :B . :x a :A, :B ."), engine).consistent


@needs_java
@both_engines
def test_the_time_limit_ends_the_java_process(graph, engine, monkeypatch):
    started = []

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self.pid)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    # Twenty pigeons and nineteen holes.
    holes = " ".join(f":h{n}" for n in range(19))
    text = f":Pigeon rdfs:subClassOf [ a owl:Class ; owl:oneOf ({holes}) ] ."
    text += "".join(
        f":p{a} a :Pigeon ; owl:differentFrom :p{b} . :p{b} a :Pigeon ."
        for a, b in combinations(range(20), 2)
    )
    with pytest.raises(InputError, match=r"after 1 s and was stopped; raise --time-limit"):
        reason_with_java(graph(text), engine, time_limit=1)
    with pytest.raises(ProcessLookupError):
        os.kill(started[-1], 0)


@both_engines
def test_without_java(graph, engine, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=f"--engine {engine} needs Java.*built-in reasoner"):
        reason_with_java(graph(":x a :A ."), engine)
