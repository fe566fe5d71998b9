import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import httpx
import pyoxigraph as ox
import pytest

from faultlore import Workspace
from faultlore.ontology.writing import SUFFIXES
from faultlore.shipped import SHIPPED
from faultlore.store.index import ASSERTED, INFERRED

DOCS = Path(__file__).parents[2] / "docs" / "exports.md"
WRITE_ALL = """
import sys
from faultlore import Workspace
plant = Workspace(sys.argv[1])
for name in sys.argv[2:]:
    plant.export(name, **({"rules": True} if name.endswith((".ttl", ".ofn")) else {}))
plant.export("neo", to="neo4j")
plant.reason().write("closure.nt")
"""


def test_the_bytes_depend_on_neither_the_process_nor_the_folder(example, tmp_path):
    names = [
        f"plant{suffix}" for suffix in SUFFIXES if suffix not in (".rdf", ".xml", ".n3", ".owx")
    ]
    names += ["all.xlsx", "findings.parquet", "codes.csv"]
    rebuilt = shutil.copytree(example.root, tmp_path / "elsewhere")
    shutil.rmtree(rebuilt / ".faultlore" / "stages")
    written = []
    for seed, root in enumerate((example.root, rebuilt), 1):
        (out := tmp_path / str(seed)).mkdir()
        command = [sys.executable, "-c", WRITE_ALL, root, *names]
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        ran = subprocess.run(command, cwd=out, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        assert "cannot hold" not in ran.stderr
        written.append({file.name: file.read_bytes() for file in out.rglob("*.*")})
    assert len(written[0]) == len(names) + 4
    assert [name for name in written[0] if written[0][name] != written[1][name]] == []


@pytest.mark.parametrize("name", ["plant.nq", "plant.trig"])
def test_quads_have_the_graphs_of_the_index(example, faultlore, name):
    ran = faultlore("-w", example.root, "export", name, "--format", "json")
    graphs = [quad.graph_name.value for quad in ox.parse(path=name)]
    sizes = example.query("SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g")
    assert {graph: graphs.count(graph) for graph in (ASSERTED, INFERRED)} == dict(sizes.values)
    assert ran.json["triples"] == len(graphs)
    example.export(name, inferred=False)
    assert {quad.graph_name.value for quad in ox.parse(path=name)} == {ASSERTED}


def test_a_store_loaded_as_the_manual_says_gives_the_same_answers(plant, faultlore):
    programs = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    *steps, serve = re.search(r"```sh\n(.*?)```", DOCS.read_text("utf-8"), re.S)[1].splitlines()
    subprocess.run(" && ".join(steps), shell=True, check=True, env=environment)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = shlex.split(serve.replace("127.0.0.1:7878", address))
    with (
        subprocess.Popen(command, env=environment) as server,
        httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=60) as client,
    ):
        try:
            for _ in range(600):
                with suppress(httpx.ConnectError):
                    client.get("/")
                    break
                assert server.poll() is None
                time.sleep(0.05)
            questions = sorted((SHIPPED / "queries").glob("*.rq"))
            assert questions
            for question in questions:
                theirs = client.post(
                    "/query",
                    content=Path("prefixes.txt").read_bytes() + question.read_bytes(),
                    headers={"Content-Type": "application/sparql-query"},
                ).json()
                ours = faultlore("query", question, "--format", "json").json
                assert ours["results"]["bindings"], question.name
                assert sorted(map(repr, theirs["results"]["bindings"])) == sorted(
                    map(repr, ours["results"]["bindings"])
                ), question.name
        finally:
            server.kill()


def test_a_control_character_is_kept_or_refused_and_never_breaks_xml(site):
    site.turtle("odd.ttl", r':a :bell "ding\u0007" ; :lines "a\r\nb" .')
    Workspace().add("rdf", "odd.ttl")
    for query in ("SELECT ?o { ?s <{}bell> ?o }", "CONSTRUCT WHERE { ?s <{}bell> ?o }"):
        query = query.replace("{}", "https://example.org/site#")
        ran = site.run("query", query, "--format", "xml")
        assert (ran.status, ran.out) == (2, "")
        assert "U+0007" in ran.err
        assert r"ding\u0007" in site.run("query", query, "--format", "json").out
    ran = site.run("query", "SELECT ?o { ?s <https://example.org/site#lines> ?o }", "--format=xml")
    assert ElementTree.fromstring(ran.out).findtext(".//{*}literal") == "a\r\nb"
    for name in ("plant.owl", "plant.ofn"):
        ran = site.run("export", name)
        assert (ran.status, Path(name).exists()) == (2, False)
        assert name in ran.err and "U+0007" in ran.err
