"""Adding, replacing and removing sources, and what the store survives."""

import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from faultlore.workspace import Workspace

ROWS = "SELECT ?source ?row { ?r a fmea:Row ; core:source/rdfs:label ?source ; core:row ?row }"


def add(site, *arguments):
    ran = site.run("add", "fmea", *arguments, "--format", "json")
    assert ran.status == 0, ran.err
    return ran.json["sources"][0]


def test_the_same_file_again_replaces_itself_and_keeps_its_options(site):
    first = add(site, site.sheet("a.csv", {}, {"Item": "Old"}), "--scheme", "semiconductor")
    assert (first["read"], first["new"]) == (2, 2)
    assert first["sheets"][0]["columns"]["cause"] == [[1, "Cause"]]
    again = add(site, site.sheet("a.csv", {"Item": "New"}, {"Item": "Newer"}, {"Severity": 8}))
    assert [again[key] for key in ("read", "new", "changed", "removed")] == [3, 2, 1, 1]
    assert again["options"]["scheme"] == "semiconductor"
    assert len(site.select(ROWS)) == 3


def test_files_with_one_name_in_two_folders_both_stay(site):
    for folder in ("north", "south"):
        Path(folder).mkdir()
        add(site, site.sheet(f"{folder}/fmea.csv", {"Item": folder}))
    assert sorted(site.select(ROWS)) == [("fmea.csv", "2"), ("south/fmea.csv", "2")]
    assert site.run("remove", "north/fmea.csv").status == 0
    assert site.select(ROWS) == [("south/fmea.csv", "2")]
    assert Path("north/fmea.csv").exists()
    assert "south/fmea.csv" in site.run("remove", "west.csv").err


def test_a_workspace_needs_only_what_git_keeps(site, tmp_path_factory):
    site.audit({"RPN": 1})
    before = site.findings()
    moved = tmp_path_factory.mktemp("clone") / "plant"
    shutil.copytree(".", moved, ignore=shutil.ignore_patterns("stages", "cache", "lock"))
    for copy in (Path("etch.csv"), moved / "etch.csv"):
        copy.unlink()
    assert site.run("-w", moved, "check", "--format", "json").json["findings"] == before


def test_status_notices_a_file_that_changed(site):
    add(site, site.sheet("a.csv", {}))
    assert "has changed" not in site.run("status").out
    site.sheet("a.csv", {"Severity": 2})
    assert "has changed" in site.run("status").out


def test_finding_ids_survive_an_inserted_row(fab):
    (before,) = fab.audit({"RPN": 1})["findings"]
    (after,) = fab.audit({"Item": "Clean"}, {"RPN": 1})["findings"]
    assert (after["id"], after["row"]) == (before["id"], before["row"] + 1)


def test_one_bad_file_adds_nothing_and_loses_nothing(site):
    add(site, site.sheet("a.csv", {}))
    Path("a.csv").write_text("just,some\nother,table\n")
    ran = site.run("add", "fmea", site.sheet("b.csv", {}), "a.csv")
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith("error: a.csv")
    assert site.select(ROWS) == [("a.csv", "2")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "fmea", "absent.csv"], "absent.csv: there is no such file"),
        (["add", "fmea", "."], "is a folder"),
        (["add", "poems", "a.csv"], "fmea, "),
        (["add", "fmea", "a.csv", "--scheme", "nope"], "general, semiconductor"),
        (["add", "fmea", "a.csv", "--column", "cause"], "ROLE=HEADER"),
        (["add", "rdf", "a.csv", "--sheet", "x"], "no option --sheet"),
        (["-w", "elsewhere", "check"], "faultlore init"),
        (["audit", "a.csv", "-o", "a.csv"], "is also an input"),
        (["check", "-o", "report.pdf"], ".html"),
        (["check", "-o", "shapes/report.ttl"], "would be read back"),
        (["export", "ontologies/all.ttl"], "would be read back"),
        (["query", "SELECT * { ?s"], "not a valid SPARQL query"),
        (["query", "absent.rq"], "neither a file nor"),
        (["explain", "f123"], "no finding or prediction has the id"),
        (["demo", "."], "is not empty"),
    ],
)
def test_bad_usage_gets_one_message(site, arguments, cause):
    site.sheet("a.csv", {})
    ran = site.run(*arguments)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_a_newer_store_is_refused(site):
    Path(".faultlore/manifest.json").write_text(json.dumps({"format": 99}))
    ran = site.run("status")
    assert ran.status == 2
    assert "upgrade faultlore" in ran.err


def start_adding(site, name):
    site.turtle(name, "\n".join(f":{Path(name).stem}x{n} a core:Item ." for n in range(2000)))
    return subprocess.Popen([sys.executable, "-m", "faultlore", "add", "rdf", name])


def test_writers_at_once_lose_nothing(site):
    writers = [start_adding(site, f"w{n}.ttl") for n in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert site.select("SELECT (COUNT(*) AS ?n) { ?x a core:Item }") == [("6000",)]


def test_a_killed_writer_leaves_whole_sources(site):
    started = time.perf_counter()
    start_adding(site, "first.ttl").wait()
    duration, chance = time.perf_counter() - started, random.Random(0)
    for attempt in range(6):
        writer = start_adding(site, f"k{attempt}.ttl")
        time.sleep(duration * chance.uniform(0.6, 1))
        writer.kill()
        writer.wait()
    names = [source["name"] for source in Workspace().status()["sources"]]
    assert "first.ttl" in names
    assert site.select("SELECT (COUNT(*) AS ?n) { ?x a core:Item }") == [(str(2000 * len(names)),)]
