from itertools import count

import pytest

from faultlore.ontology import read
from faultlore.rdf.terms import PREFIXES, Namespace
from faultlore.rdf.triples import concat, rows
from faultlore.reason import Prover, read_rule_file, reason

PREFIXES = {"": "http://example.org/", **PREFIXES}
HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())


@pytest.fixture
def ex():
    return Namespace(PREFIXES[""])


@pytest.fixture(scope="session")
def graph(tmp_path_factory):
    """Reads Turtle, and rules as a .swrl file holds them."""
    folder, numbers = tmp_path_factory.mktemp("graphs"), count()

    def parse(turtle, rules=""):
        path = folder / f"{next(numbers)}.ttl"
        path.write_text(HEADER + turtle, "utf-8")
        path.with_suffix(".swrl").write_text(rules, "utf-8")
        return concat([read(path).triples, read_rule_file(path.with_suffix(".swrl"), PREFIXES)])

    return parse


@pytest.fixture(scope="session")
def facts(graph):
    """The set of triples in some Turtle."""
    return lambda turtle: set(rows(graph(turtle)))


@pytest.fixture(scope="session")
def infer(graph):
    """The set of triples inferred from some Turtle and rules."""
    return lambda turtle, rules="": set(rows(reason(graph(turtle, rules)).inferred))


@pytest.fixture(scope="session")
def check_proofs():
    """Checks that each inferred triple and violation has a proof that ends in asserted triples."""

    def check(triples, closure):
        asserted, inferred = set(rows(triples)), list(rows(closure.inferred))
        prover = Prover(triples, closure.inferred)
        pending = [prover.prove(triple) for triple in inferred]
        assert [proof and proof.triple for proof in pending] == inferred
        for violation in closure.violations:
            pending += prover.prove_violation(violation).premises
        seen = set()
        while pending:
            proof = pending.pop()
            assert (proof.rule is None) == (proof.triple in asserted)
            assert proof.premises or proof.triple not in inferred
            pending += set(proof.premises) - seen
            seen.update(proof.premises)

    return check
