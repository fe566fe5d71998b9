"""The shipped models, through `audit`."""

import csv
from pathlib import Path

import numpy as np
import pytest

from faultlore.text.encoder import Encoder


@pytest.fixture
def audit(faultlore):
    def run(*rows, scheme="general"):
        with Path("fmea.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("Cause", "Failure mode", "Effect"), *rows])
        ran = faultlore("audit", "fmea.csv", "--scheme", scheme, "--format", "json")
        assert ran.status < 2, ran.err
        return ran.json

    return run


def reversed_rows(audited):
    return {each["row"] for each in audited["findings"] if each["check"] == "reversed-relation"}


@pytest.mark.parametrize(
    "rows",
    [
        [
            ("Fitter skips the torque check", "Flange bolts loose", "Operator scalded by steam"),
            ("Wrong grease specified", "Bearing seized", "Production stops for a shift"),
        ],
        [
            ("Monteur vergisst die Dichtung", "Gehäuse ist undicht", "Kunde reklamiert die Ware"),
            ("Falsches Fett verwendet", "Lager ist verschlissen", "Produktion steht still"),
        ],
        [
            ("L'opérateur oublie le joint", "Carter fissuré", "Réclamation du client"),
            ("Mauvaise graisse utilisée", "Roulement grippé", "Arrêt de la production"),
        ],
        [
            ("El operario olvida la junta", "Carcasa agrietada", "Reclamación del cliente"),
            ("Se usa una grasa incorrecta", "Rodamiento desgastado", "Parada de la producción"),
        ],
        [
            ("操作员漏装密封圈", "壳体开裂", "客户投诉"),
            ("润滑脂选型错误", "轴承磨损", "生产线停产"),
        ],
    ],
    ids=["en", "de", "fr", "es", "zh"],
)
def test_only_the_swapped_row_is_reversed(audit, rows):
    assert reversed_rows(audit(*rows)) == set()
    assert reversed_rows(audit(rows[0], rows[1][::-1])) == {3}


def test_fab_cells_get_the_papers_classes(audit):
    rows = audit(
        ("Operator loads the wrong recipe", "Chamber pressure too high", "Etch rate too low"),
        ("see meeting minutes", "Gate oxide too thin", "Breakdown voltage too low"),
        scheme="semiconductor",
    )["rows"]
    assert [
        row[part]["classes"] for row in rows for part in ("cause", "failure_mode", "effect")
    ] == [
        [name]
        for name in ("FiveM", "Parametric", "UnitProcess", "OutOfScheme", "Physical", "Functional")
    ]


def test_an_abbreviation_reads_as_its_words(audit):
    short, long = (
        audit(("Poor design", "Overheating", text))["rows"][0]["effect"]
        for text in ("Oil temp high", "Oil temperature high")
    )
    assert (short["classes"], short["confidence"]) == (long["classes"], long["confidence"])


def test_a_sites_phrase_decides_at_once(audit, faultlore):
    faultlore("init", ".")
    row = ("Wrong flour delivered", "Dough goes slack", "Customer complaint")
    assert audit(row)["rows"][0]["failure_mode"]["classes"] != ["Control"]
    with Path("ontologies/site.ttl").open("a", encoding="utf-8") as site:
        site.write('fmea:Control core:examplePhrase "dough goes slack" .')
    faultlore("add", "fmea", "fmea.csv")
    query = 'ASK { ?cell rdfs:label "Dough goes slack" ; fmea:hasClass fmea:Control }'
    assert faultlore("query", query, "--format", "json").json["boolean"]


def test_numpy_gives_the_vectors_that_transformers_gives():
    import torch

    encoder, texts = Encoder(), ["Seal leaks", "The coupling shears under shock load"]
    with torch.no_grad():
        model = encoder.torch_model()
        states = [model(torch.tensor([row]))[0][0].mean(dim=0) for row in encoder.pieces(texts)]
    expected = torch.nn.functional.normalize(torch.stack(states)).numpy()
    np.testing.assert_allclose(encoder.encode(texts), expected, atol=1e-4)
