"""The endpoint, as a process of its own on loopback."""

import re
import subprocess
import sys

import httpx
import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore

ITEMS = "SELECT ?label { ?item a core:Item ; rdfs:label ?label } ORDER BY ?label"


@pytest.fixture
def client(site):
    site.turtle("a.ttl", ':k1 a core:Asset ; rdfs:label "Kühler" .')
    site.run("add", "rdf", "a.ttl")
    command = [sys.executable, "-m", "faultlore", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as connected:
                yield connected
        finally:
            server.kill()


def labels(response):
    assert response.status_code == 200, response.text
    return [row["label"]["value"] for row in response.json()["results"]["bindings"]]


def test_the_protocol(client):
    direct = {"content-type": "application/sparql-query"}
    assert labels(client.get("/sparql", params={"query": ITEMS})) == ["Kühler"]
    assert labels(client.post("/sparql", data={"query": ITEMS})) == ["Kühler"]
    assert labels(client.post("/sparql", content=ITEMS, headers=direct)) == ["Kühler"]
    asserted = {"query": ITEMS, "default-graph-uri": "https://w3id.org/faultlore/graph/asserted"}
    assert labels(client.get("/sparql", params=asserted)) == []

    def accepting(accept, query=ITEMS):
        return client.get("/sparql", params={"query": query}, headers={"accept": accept})

    assert accepting("text/csv, */*;q=0.1").text.split() == ["label", "Kühler"]
    assert accepting("image/png").status_code == 406
    built = accepting("text/turtle", "CONSTRUCT WHERE { ?item a core:Asset }")
    assert len(rdflib.Graph().parse(data=built.text)) == 1
    store = SPARQLStore(str(client.base_url.join("/sparql")))
    assert [str(row.label) for row in store.query(ITEMS)] == ["Kühler"]


def test_refusals(client):
    own = client.base_url.join("/sparql")
    for fields, cause in [
        ({}, "exactly one"),
        ({"query": "SELECT {"}, "not a valid"),
        ({"query": "CLEAR ALL"}, "updates are not allowed"),
        ({"update": "CLEAR ALL"}, "read-only"),
        ({"query": f"ASK {{ SERVICE <{own}> {{ ?s ?p ?o }} }}"}, "SERVICE is not allowed"),
        ({"query": f"ASK {{ FILTER EXISTS {{ SERVICE <{own}> {{ }} }} }}"}, "SERVICE is not"),
    ]:
        response = client.post("/sparql", data={"format": "json", **fields})
        assert (response.status_code, cause in response.text) == (400, True), fields
    assert client.post("/sparql", json={}).status_code == 415
    assert client.post("/sparql", data={"query": "x" * (2 << 20)}).status_code == 413
    assert client.get("/health", headers={"host": "other.example"}).status_code == 400
    assert client.get("/sparql", params={"query": 'ASK { ?s ?p "service" }'}).status_code == 200


def test_it_follows_edits_and_outlives_a_broken_one(site, client):
    site.turtle("b.ttl", ':k2 a core:Asset ; rdfs:label "Pump" .')
    site.run("add", "rdf", "b.ttl")
    assert labels(client.get("/sparql", params={"query": ITEMS})) == ["Kühler", "Pump"]
    site.turtle("ontologies/more.ttl", ":k3 a core:Item ; rdfs:lab")
    assert labels(client.get("/sparql", params={"query": ITEMS})) == ["Kühler", "Pump"]
    assert "more.ttl" in client.get("/health").json()["problem"]
    site.turtle("ontologies/more.ttl", ':k3 a core:Item ; rdfs:label "Tank" .')
    assert labels(client.get("/sparql", params={"query": ITEMS})) == ["Kühler", "Pump", "Tank"]
    assert client.get("/health").json()["status"] == "ok"
