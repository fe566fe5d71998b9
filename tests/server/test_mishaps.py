"""The server beside the command line, on a full disk, and when its derived files go."""

import resource
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from faultlore.workspace import Workspace


def post(client, minute):
    row = {"asset": "P-1", "event": "Flow low", "time": f"2025-01-01T00:{minute:02}:00Z"}
    return client.post("/api/events", json=[row])


def read(client):
    return [source["read"] for source in client.get("/api/sources").json()["sources"]]


def test_the_command_line_reads_and_writes_while_rows_are_posted(site, serve):
    client = serve()
    with ThreadPoolExecutor(1) as pool:
        posts = [pool.submit(post, client, minute) for minute in range(6)]
        site.add("rdf", "a.nt", "<urn:a> <urn:b> <urn:c> .")
        assert site.select("SELECT ?o { <urn:a> <urn:b> ?o }") == [("urn:c",)]
    assert [each.result().status_code for each in posts] == [200] * 6
    client.process.kill()
    assert sorted(source["read"] for source in Workspace().status()["sources"]) == [1, 6]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_is_named_and_the_server_goes_on_once_there_is_room(site, serve):
    def limit(room):
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))

    client = serve()
    assert post(client, 0).status_code == 200
    limit(20)
    cell = {"text": "Ice", "scheme": "general", "classes": ["OutOfScheme"]}
    refused = {
        "posted-events": post(client, 1),
        "a.nt": client.post("/api/sources/rdf?name=a.nt", content="<urn:a> <urn:b> <urn:c> ."),
        "corrections.ttl": client.post("/api/corrections/cells", json=cell),
    }
    for name, response in refused.items():
        assert (response.status_code, name in response.text) == (507, True), response.text
    assert "File too large" in client.get("/health").json()["problem"]
    limit(resource.RLIM_INFINITY)
    assert post(client, 2).status_code == 200
    assert read(client) == [2]


def test_derived_files_may_be_deleted_under_the_server(site, serve):
    site.add("rdf", "a.nt", "<urn:a> <urn:b> <urn:c> .")
    client = serve()
    shutil.rmtree(".faultlore/stages")
    assert client.get("/sparql", params={"query": "ASK { <urn:a> ?p ?o }"}).json()["boolean"]
    assert client.get("/api/findings").status_code == 200
    assert read(client) == [1]
