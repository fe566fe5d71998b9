import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlore.shipped import MODELS
from faultlore.text.annotated import Annotated, Entity
from faultlore.text.corpora import read_corpus
from faultlore.text.encoder import ENGLISH
from faultlore.text.scores import tagging_scores
from faultlore.text.shorthand.lexicon import Lexicon
from faultlore.text.shorthand.normaliser import Normaliser
from faultlore.text.tagger.labels import read_labels

NORMALISER = Normaliser(Lexicon.load(MODELS / "shorthand"), {})
OURS = {
    "text": "pump worn",
    "entities": [
        {"start": 0, "end": 4, "type": "GeneratingObject"},
        {"start": 5, "end": 9, "type": "DegradedState"},
    ],
    "relations": [{"head": 1, "tail": 0, "type": "hasPatient"}],
}


@pytest.mark.parametrize(
    ("given_text", "normal"),
    [
        ("L/H BUCKET CYL LEAKING", "left hand bucket cylinder leaking"),
        ("repl a/c compresor", "replace air conditioner compressor"),
        ("R.H.S. universal joint u/s", "right hand side universal joint unserviceable"),
    ],
)
def test_shorthand_is_spelled_out(given_text, normal):
    assert NORMALISER(given_text).text == normal


@given(st.text(st.sampled_from("lhr/&.- 12cylİß\n'<>中"), max_size=30) | st.text(max_size=30))
def test_every_normal_word_points_into_the_text(text):
    normal = NORMALISER(text)
    assert all(0 <= start < end <= len(text) for start, end in normal.origins)
    assert [normal.text[slice(*span)] for span in normal.spans] == normal.text.split()


def test_the_four_corpus_formats_read_alike(tmp_path):
    doccano = {
        "text": "pump worn",
        "entities": [
            {"id": 7, "label": "GeneratingObject", "start_offset": 0, "end_offset": 4},
            {"id": 9, "label": "DegradedState", "start_offset": 5, "end_offset": 9},
        ],
        "relations": [{"from_id": 9, "to_id": 7, "type": "hasPatient"}],
    }
    maintie = {
        "tokens": ["pump", "worn"],
        "entities": [
            {"start": 0, "end": 1, "type": "PhysicalObject/GeneratingObject"},
            {"start": 1, "end": 2, "type": "State/UndesirableState/DegradedState"},
        ],
        "relations": [{"head": 1, "tail": 0, "type": "hasParticipant/hasPatient"}],
    }
    brat = "T1\tGeneratingObject 0 4\tpump\nT2\tDegradedState 5 9\tworn\n"
    brat += "R1\thasPatient Arg1:T2 Arg2:T1"
    files = {
        "a.jsonl": json.dumps(OURS),
        "b.jsonl": json.dumps(doccano),
        "c.json": json.dumps([maintie]),
        "d.ann": brat,
    }
    (tmp_path / "d.txt").write_text("pump worn")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        records = read_corpus(tmp_path / name, read_labels(MODELS / "work-orders-en"))
        assert records == [Annotated.from_json(OURS)]


def test_a_bad_corpus_is_refused_by_line(faultlore):
    Path("own.jsonl").write_text(json.dumps(OURS) + "\n" + json.dumps(OURS).replace("9", "99"))
    ran = faultlore("evaluate", "work-orders", "own.jsonl")
    assert ran.status == 2
    assert "own.jsonl, line 2: the span 5 to 99" in ran.err


def test_scores_tell_exact_spans_from_overlapping_ones():
    truth = Annotated("oil pump leaks", (Entity(0, 8, "A"), Entity(9, 14, "B")))
    found = Annotated("oil pump leaks", (Entity(4, 8, "A"), Entity(9, 14, "B")))
    scores = tagging_scores([truth], [found], {"A": "A", "B": "B"})
    assert scores["entity F1, 2 types"].value == 0.5
    assert scores["entity F1, spans overlapping by half"].value == 1


def labelled(kind, names):
    lines = [
        {"text": f"{name} {state}", "entities": [{"start": 0, "end": len(name), "type": kind}]}
        for name in names
        for state in ("seen today", "noted again", "reported", "is as before")
    ]
    Path("own.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_a_site_fine_tunes_a_class_of_its_own_and_uses_it(site):
    site.turtle("ontologies/own.ttl", ":Widget a owl:Class ; rdfs:subClassOf cmp:Equipment .")
    labelled("Widget", ["rotor", "valve", "cooler", "piston"] * 4)
    site.json("train", "fault-logs", "own.jsonl", "-o", "tagger", "--epochs", "6")
    site.turtle(
        "ontologies/choice.ttl",
        ':own a ext:TaggerChoice ; ext:sourceKind "fault-logs" ; ext:folder "tagger" .',
    )
    site.add("fault-logs", "log.txt", "valve reported\n")
    query = "SELECT ?name { ?x a <https://example.org/site#Widget> ; rdfs:label ?name }"
    assert site.select(query) == [("valve",)]


@pytest.mark.parametrize("ablation", ["bilstm = false", "fusion = false\nspan_words = 0"])
def test_a_recipe_trains_the_papers_ablations(faultlore, ablation):
    labelled("Equipment", ["rotor", "oil cooler", "piston ring"])
    Path("recipe.toml").write_text(
        f'dev = "own.jsonl"\n[[corpus]]\nfile = "own.jsonl"\nrepeat = 4\n'
        f'[architecture]\nencoder = "{ENGLISH}"\ndepth = 1\n{ablation}\n'
        '[schedule]\nepochs = 5\nbatch = 4\nfocal = 1.0\nl2 = 1e-5\ndecay = "plateau"\n'
    )
    assert faultlore("train", "fault-logs", "recipe.toml", "-o", "model").status == 0
    ran = faultlore("evaluate", "fault-logs", "own.jsonl", "--model", "model", "--format", "json")
    assert ran.json["scores"]["F1 of Equipment"]["value"] == 1


def test_a_faulty_recipe_names_its_setting(faultlore):
    Path("recipe.toml").write_text("corpus = []\n[schedule]\nepoch = 5\n")
    assert "schedule.epoch" in faultlore("train", "manual", "recipe.toml", "-o", "model").err
