import json
import re
from pathlib import Path

import pytest

from faultlore.ontology import load
from faultlore.rdf.triples import to_ntriples


@pytest.fixture(scope="session")
def merged_cases(data, tmp_path_factory):
    """Makes one file of many RDF-based conformance cases, each under names of its own."""
    folder = data / "owl/owl2-rl-rdfbased"
    cases = json.loads((folder / "manifest.json").read_text())["cases"]

    def merge(kind, names):
        file = tmp_path_factory.mktemp("cases") / "merged.nt"
        chosen = [case for case in cases if case["kind"] == kind and re.search(names, case["id"])]
        assert chosen
        for case in chosen:
            text = to_ntriples(load([folder / case["dir"] / "premise.rdf"]).triples)
            with file.open("ab") as out:
                out.write(text.replace(b"www.example.org", f"example.org/{case['id']}".encode()))
        return file

    return merge


@pytest.fixture(scope="session")
def entailments(merged_cases):
    """Equality, keys, chains, restrictions, lists, and literals that share a value."""
    names = "bool-|chain|char-|enum|eqdis-sameas|inv-|key-|rdfs-|restrict-.*inst|crossdtype-eq"
    return merged_cases("positive-entailment", names)


@pytest.fixture(scope="session")
def contradictions(merged_cases):
    return merged_cases("inconsistent", "asymmetric-inst|disclass-inst|different-sameas|int-ill")


@pytest.fixture
def closure(faultlore, tmp_path):
    """What `reason` prints and writes."""

    def reason(*arguments):
        ran = faultlore("reason", *arguments, "-o", "out.nt", "--format", "json")
        assert ran.status < 2, ran.err
        outcome = ran.json
        # Which of two equal names a violation gives first depends on how terms are numbered.
        violations = {(v["rule"], frozenset(map(str, v["triples"]))) for v in outcome["violations"]}
        return outcome | {"violations": violations}, set(Path("out.nt").read_text().splitlines())

    return reason
