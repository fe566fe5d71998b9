from itertools import product
from pathlib import Path

import numpy as np
import pytest

from faultlore.link.codes.clustering import SilhouetteClusterer, is_good

FAULTS = [
    "hydraulic hose leaking",
    "boom cracked",
    "<b>light</b> not working",
    "bolt loose",
    "pump noisy",
]


def export(faults):
    rows = (f"M{n},2024-01-0{n + 1},{fault}" for fault, n in product(faults, range(6)))
    return "Asset,Date,Text\n" + "\n".join(rows)


@pytest.fixture
def plant(site):
    site.add("work-orders", "wo.csv", export(FAULTS))
    return site


def used(site, *options):
    return {c["code"]: c["name"] for c in site.json("codes", *options)["codes"] if c["failures"]}


def test_each_failure_gets_a_code_with_a_readable_name(plant):
    codes = used(plant)
    assert {"Hose: leakage", "Boom: damage", "Bolt: minor problem"} < set(codes.values())
    given = {row["text"]: row["listed_name"] for row in plant.json("orders")["rows"]}
    assert len(set(given.values())) == 5
    assert given["boom cracked"] == "Boom: damage"
    page = Path("codes.html").read_text("utf-8")
    assert all(title in page for title in ("Dendrogram", "Function by code"))
    assert "<b>light" not in page
    assert plant.findings() == []
    assert {"ELU", "STD", "NOI"} < used(plant, "--iso").keys()


def test_ids_stay_and_an_approved_or_edited_list_is_kept(plant):
    first = used(plant)
    plant.add("work-orders", "more.csv", export(["filter blocked"]))
    second = used(plant)
    assert first.items() < second.items()
    plant.edit("ontologies/codes.ttl", "Boom: damage", "Structure")
    assert "Structure" in used(plant).values()
    plant.json("codes", "--approve")
    plant.add("work-orders", "most.csv", export(["engine overheating"]))
    kept = used(plant)
    assert kept.keys() - {""} == second.keys()
    forced = used(plant, "--force")
    assert {"Structure", "Engine: heat"} < set(forced.values())
    assert second.keys() < forced.keys()


@pytest.mark.parametrize(
    ("embedding", "clusterer"), [("word2vec", "kmeans"), ("word2vec-bilstm", "average")]
)
def test_the_papers_embeddings_separate_these_faults(plant, embedding, clusterer):
    found = plant.json("codes", "--embedding", embedding, "--clusterer", clusterer)
    assert found["quality"]["function_nmi"] > 0.85


@pytest.mark.parametrize("method", ["kmeans", "average", "ward"])
def test_the_silhouette_finds_the_number_of_clusters(method):
    chance = np.random.default_rng(0)
    points = np.repeat(20 * np.eye(7), 15, axis=0) + chance.normal(size=(105, 7))
    assert SilhouetteClusterer(method).fit(points).k_ == 7


def test_a_good_cluster_is_large_and_has_few_functions():
    assert is_good([*"abc" * 8, *"defghi"])
    assert not is_good([*"abc" * 8, *"defghij"])
    assert not is_good(["a"] * 20)
