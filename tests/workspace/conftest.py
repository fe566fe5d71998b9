import csv
from functools import partial
from pathlib import Path

import pytest

# Pinned by corrections, so that these tests judge the rules and shapes and not the model.
CLASSES = {
    "FiveM": ["Wrong recipe loaded", "Worn generator"],
    "Parametric": ["RF power drift", "Chamber pressure high"],
    "UnitProcess": ["Over-etch", "Under-etch"],
    "Physical": ["Trench too deep"],
    "Functional": ["Leakage current high"],
    "Control": ["Check the recipe daily"],
    "OutOfScheme": ["See minutes"],
}
SOUND_ROW = {
    "Item": "Etch",
    "Cause": "Wrong recipe loaded",
    "Failure mode": "RF power drift",
    "Effect": "Over-etch",
    "Severity": 7,
    "Occurrence": 3,
    "Detection": 4,
    "RPN": 84,
    "Current controls": "SPC",
}


def pin_classes(site):
    pairs = [(text, f"fmea:{name}") for name, texts in CLASSES.items() for text in texts]
    site.turtle(
        "ontologies/pinned.ttl",
        "\n".join(
            f':c{at} a owl:NamedIndividual ; core:forText "{text}" ; fmea:correctClass {kind} .'
            for at, (text, kind) in enumerate(pairs)
        ),
    )


def sheet(site, name, *rows):
    """Writes rows that differ from a sound one as given; a None in the first drops a column."""
    rows = [SOUND_ROW | {key.replace("_", " "): v for key, v in row.items()} for row in rows]
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        headers = [header for header, value in rows[0].items() if value is not None]
        writer = csv.DictWriter(file, headers, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return name


def audit(site, *rows, name="etch.csv"):
    ran = site.run(
        "audit", site.sheet(name, *rows), "--scheme", "semiconductor", "--format", "json"
    )
    assert ran.status < 2, ran.err
    return ran.json


@pytest.fixture
def site(site):
    """The workspace, with helpers for FMEA sheets."""
    for helper in (pin_classes, sheet, audit):
        setattr(site, helper.__name__, partial(helper, site))
    return site


@pytest.fixture
def fab(site):
    site.pin_classes()
    return site
