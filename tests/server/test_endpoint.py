"""The endpoint, as a process of its own on loopback."""

import base64
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, JSON, POST, POSTDIRECTLY, XML, SPARQLWrapper

ITEMS = "SELECT ?label { ?item a core:Item ; rdfs:label ?label } ORDER BY ?label"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
ASSERTED = "https://w3id.org/faultlore/graph/asserted"
SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")


@pytest.fixture
def client(site, serve):
    site.turtle("a.ttl", ':k1 a core:Asset ; rdfs:label "Kühler" .')
    site.run("add", "rdf", "a.ttl")
    return serve("--timeout", "3", "--max-result", "1")


def labels(response):
    assert response.status_code == 200, response.text
    return [row["label"]["value"] for row in response.json()["results"]["bindings"]]


def test_the_protocol(client):
    for path in ("/sparql", "/sparql?query=ASK{}", "/health"):
        head, get = client.head(path), client.get(path)
        assert (head.status_code, head.content) == (200, b"")
        assert head.headers["content-type"] == get.headers["content-type"]
    direct = {"content-type": "application/sparql-query"}
    assert labels(client.get("/sparql", params={"query": ITEMS})) == ["Kühler"]
    assert labels(client.post("/sparql", data={"query": ITEMS})) == ["Kühler"]
    assert labels(client.post("/sparql", content=ITEMS, headers=direct)) == ["Kühler"]
    asserted = {"query": ITEMS, "default-graph-uri": ASSERTED}
    assert labels(client.get("/sparql", params=asserted)) == []

    def accepting(accept, query=ITEMS):
        return client.get("/sparql", params={"query": query}, headers={"accept": accept})

    assert accepting("text/csv, */*;q=0.1").text.split() == ["label", "Kühler"]
    assert accepting("image/png").status_code == 406
    for kind in (
        "text/turtle",
        "application/n-triples",
        "application/rdf+xml",
        "application/ld+json",
    ):
        built = accepting(kind, "CONSTRUCT WHERE { ?item a core:Asset }")
        assert built.headers["content-type"].startswith(kind)
        assert len(rdflib.Graph().parse(data=built.text, format=kind)) == 1
    described = rdflib.Graph().parse(data=client.get("/sparql").text)
    assert [*map(str, described.objects(None, SD.endpoint))] == [client.base_url.join("/sparql")]
    assert len([*described.objects(None, SD.name)]) == 2
    own = f"PREFIX g: <{ASSERTED[:-8]}> " + ITEMS.replace("{", "FROM g:asserted FROM g:inferred {")
    assert labels(accepting("application/json", own)) == ["Kühler"]


def test_real_clients(client):
    url = str(client.base_url.join("/sparql"))
    assert [str(row.label) for row in SPARQLStore(url).query(ITEMS)] == ["Kühler"]
    wrapper = SPARQLWrapper(url, returnFormat=JSON)
    wrapper.setQuery(ITEMS)
    assert wrapper.queryAndConvert()["results"]["bindings"][0]["label"]["value"] == "Kühler"
    wrapper.setMethod(POST)
    wrapper.setReturnFormat(XML)
    assert "Kühler" in wrapper.queryAndConvert().toxml()
    wrapper.setRequestMethod(POSTDIRECTLY)
    wrapper.setReturnFormat(CSV)
    assert wrapper.queryAndConvert().decode().split() == ["label", "Kühler"]
    if shutil.which("curl"):
        curl = ["curl", "-s", url, "-H", "Accept: text/tab-separated-values", "--data-urlencode"]
        assert subprocess.check_output([*curl, f"query={ITEMS}"]).decode() == '?label\n"Kühler"\n'


def test_a_query_past_a_limit_is_ended_while_others_go_on(client):
    with ThreadPoolExecutor() as pool:
        runaway, answered = pool.submit(client.get, "/sparql", params={"query": RUNAWAY}), 0
        while not runaway.done():
            answered += labels(client.get("/sparql", params={"query": ITEMS})) == ["Kühler"]
    assert (runaway.result().status_code, answered > 3) == (503, True)
    assert "time limit of 3 s" in runaway.result().text
    large = client.get("/sparql", params={"query": "SELECT * { ?s ?p ?o }"})
    assert (large.status_code, "limit of 1 MiB" in large.text) == (503, True)
    assert labels(client.get("/sparql", params={"query": ITEMS})) == ["Kühler"]


def test_other_hosts_need_a_token(site, serve, monkeypatch):
    monkeypatch.delenv("FAULTLORE_TOKEN", raising=False)
    assert "FAULTLORE_TOKEN first" in site.run("serve", "--host", "127.0.0.2").err
    monkeypatch.setenv("FAULTLORE_TOKEN", "short")
    assert "at least 16" in site.run("serve").err
    client = serve(FAULTLORE_TOKEN=(token := "a-secret-of-this-test"))
    basic = base64.b64encode(f"anyone:{token}".encode()).decode()
    for given, status in [
        ("", 401),
        ("Bearer x", 401),
        (f"Bearer {token}", 200),
        (f"Basic {basic}", 200),
    ]:
        for path in ("/sparql", "/health", "/api/findings", "/"):
            assert client.get(path, headers={"authorization": given}).status_code == status


def test_no_request_fails_while_sources_come(site, client):
    def add():
        for number in range(3):
            site.turtle(f"{number}.ttl", f':p{number} a core:Asset ; rdfs:label "Pump" .')
            assert site.run("add", "rdf", f"{number}.ttl").status == 0

    def ask():
        with httpx.Client(base_url=client.base_url, trust_env=False, timeout=60) as own:
            while len(labels(own.get("/sparql", params={"query": ITEMS}))) < 4:
                assert client.process.poll() is None

    with ThreadPoolExecutor() as pool:
        asking = [pool.submit(ask) for _ in range(2)]
        try:
            add()
            assert [each.result(120) for each in asking] == [None, None]
        finally:
            client.process.kill()


def test_refusals(client):
    own = client.base_url.join("/sparql")
    for fields, cause in [
        ({}, "exactly one"),
        ({"query": "SELECT {"}, "not a valid"),
        ({"query": "CLEAR ALL"}, "updates are not allowed"),
        ({"update": "CLEAR ALL"}, "read-only"),
        ({"query": f"ASK {{ SERVICE <{own}> {{ ?s ?p ?o }} }}"}, "SERVICE is not allowed"),
        ({"query": f"ASK {{ FILTER EXISTS {{ SERVICE <{own}> {{ }} }} }}"}, "SERVICE is not"),
        ({"query": f"ASK{{sErViCe<{own}>{{}}}}"}, "SERVICE is not allowed"),
        ({"query": f"ASK {{ \\u0053ERVICE <{own}> {{ }} }}"}, "SERVICE is not allowed"),
        ({"query": f"ASK FROM <{own}> {{ }}"}, "none is fetched"),
        ({"query": f"ASK FROM NAMED <{own}> {{ }}"}, "none is fetched"),
        ({"query": "ASK FROM absent:graph { }"}, "absent: is not declared"),
        ({"query": "ASK { }", "default-graph-uri": str(own)}, "none is fetched"),
    ]:
        response = client.post("/sparql", data={"format": "json", **fields})
        assert (response.status_code, cause in response.text) == (400, True), fields
    assert client.post("/sparql", json={}).status_code == 415
    assert client.post("/sparql", data={"query": "x" * (2 << 20)}).status_code == 413
    assert client.get("/health", headers={"host": "other.example"}).status_code == 400
    allowed = client.get("/sparql", params={"query": 'ASK { ?s ?p "service" }'})
    assert (allowed.status_code, "access-control-allow-origin" in allowed.headers) == (200, False)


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
