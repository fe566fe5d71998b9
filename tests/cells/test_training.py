"""`train fmea` and `evaluate fmea` on a small corpus."""

from itertools import product
from pathlib import Path

import pytest

from faultlore.fmea.concepts.corpus import read_corpus
from faultlore.fmea.concepts.evaluation import folds_of
from faultlore.fmea.concepts.scheme import read_scheme
from faultlore.shipped import SHIPPED
from faultlore.workspace.knowledge import Knowledge

HEADER = "document|cause|cause_classes|failure_mode|failure_mode_classes|effect|effect_classes"
PARTS = ["pump", "valve", "hose", "belt", "shaft", "filter", "motor", "gear"]


@pytest.fixture
def corpus(tmp_path):
    """Labels that no shipped model would give, so that only learning scores well."""
    rows = [
        f"{part}|{side} {part} cracked|Consequence|{side} {part} is ignored|Mechanism"
        f"|complaint about the {side} {part}|Defect"
        for part, side in product(PARTS, ["left", "right", "upper", "lower", "spare", "main"])
    ]
    (tmp_path / "rows.psv").write_text("\n".join([HEADER, *rows]), "utf-8")
    return tmp_path / "rows.psv"


def f1_of(ran):
    assert ran.status == 0, ran.err
    scores = {each["label"]: each["f1"] for each in ran.json["scores"]}
    return [scores[name] for name in ("Consequence", "Mechanism", "Defect")]


@pytest.mark.parametrize("architecture", ["encoder", "lstm", "gru", "bilstm", "bigru"])
def test_each_architecture_learns_a_sites_labels(faultlore, corpus, architecture):
    options = ["--architecture", architecture, "--epochs", 6 if architecture == "encoder" else 20]
    assert faultlore("train", "fmea", corpus, "-o", "own", *options).status == 0
    scored = faultlore("evaluate", "fmea", corpus, "--model", "own", "--format", "json")
    assert min(f1_of(scored)) > 0.9


def test_a_scheme_uses_the_model_that_it_names(faultlore, corpus):
    faultlore("init", ".")
    assert max(f1_of(faultlore("evaluate", "fmea", corpus, "--format", "json"))) < 0.5
    faultlore("train", "fmea", corpus, "-o", "own", "--architecture", "gru", "--epochs", 20)
    with Path("ontologies/site.ttl").open("a", encoding="utf-8") as site:
        site.write('fmea:General fmea:cellModel "own" .')
    assert min(f1_of(faultlore("evaluate", "fmea", corpus, "--format", "json"))) > 0.9


@pytest.mark.parametrize("split", ["cells", "documents"])
def test_cross_validation_never_tests_on_what_it_taught(faultlore, corpus, split):
    documents = read_corpus([corpus], [read_scheme(Knowledge(SHIPPED).graph, "general")])
    tested_once = []
    for fold in folds_of(documents, split, 4, 0):
        taught, tested = ({cell.text for each in part for cell in each.cells} for part in fold)
        assert taught.isdisjoint(tested)
        tested_once += tested
    assert len(tested_once) == len(set(tested_once)) == 8 * 6 * 3

    options = ["--split", split, "--folds", 2, "--architecture", "gru", "--epochs", 20]
    assert min(f1_of(faultlore("evaluate", "fmea", corpus, *options, "--format", "json"))) > 0.8


def test_an_unknown_class_is_named_with_its_row(faultlore, corpus):
    corpus.write_text(corpus.read_text().replace("Mechanism", "Mechanics", 1))
    ran = faultlore("train", "fmea", corpus, "-o", "own")
    assert ran.status == 2
    assert all(part in ran.err for part in ("rows.psv", "row 2", "Mechanics"))
