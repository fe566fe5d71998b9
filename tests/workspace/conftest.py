import csv
from pathlib import Path

import pytest

PREFIXES = """
@prefix : <https://example.org/site#> .
@prefix core: <https://w3id.org/faultlore/core#> .
@prefix fmea: <https://w3id.org/faultlore/fmea#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix swrl: <http://www.w3.org/2003/11/swrl#> .
@prefix swrlb: <http://www.w3.org/2003/11/swrlb#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""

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


class Site:
    """A workspace in the current folder, driven through the command line."""

    def __init__(self, run):
        self.run = run
        run("init", ".")

    def turtle(self, name, text):
        Path(name).write_text(PREFIXES + text, "utf-8")

    def edit(self, name, old, new):
        text = Path(name).read_text("utf-8")
        assert old in text
        Path(name).write_text(text.replace(old, new), "utf-8")

    def pin_classes(self):
        pairs = [(text, f"fmea:{name}") for name, texts in CLASSES.items() for text in texts]
        self.turtle(
            "ontologies/pinned.ttl",
            "\n".join(
                f':c{at} a owl:NamedIndividual ; core:forText "{text}" ; fmea:correctClass {kind} .'
                for at, (text, kind) in enumerate(pairs)
            ),
        )

    def sheet(self, name, *rows):
        """Writes rows that differ from a sound one as given; a None in the first drops a column."""
        rows = [SOUND_ROW | {key.replace("_", " "): v for key, v in row.items()} for row in rows]
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            headers = [header for header, value in rows[0].items() if value is not None]
            writer = csv.DictWriter(file, headers, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return name

    def audit(self, *rows, name="etch.csv"):
        ran = self.run(
            "audit", self.sheet(name, *rows), "--scheme", "semiconductor", "--format", "json"
        )
        assert ran.status < 2, ran.err
        return ran.json

    def findings(self, check=None):
        ran = self.run("check", "--format", "json")
        assert ran.status < 2, ran.err
        return [finding for finding in ran.json["findings"] if check in (None, finding["check"])]

    def select(self, query):
        ran = self.run("query", query, "--format", "json")
        assert ran.status == 0, ran.err
        names = ran.json["head"]["vars"]
        rows = ran.json["results"]["bindings"]
        return [tuple(row[name]["value"] for name in names) for row in rows]


@pytest.fixture
def site(faultlore):
    return Site(faultlore)


@pytest.fixture
def fab(site):
    site.pin_classes()
    return site
