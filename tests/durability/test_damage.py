"""Derived files that are damaged or gone, what a killed writer leaves, and a read-only disk."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from faultlore.errors import InputError
from faultlore.files import lack_of_room, replacing, together, write_file
from faultlore.workspace import Workspace
from faultlore.workspace.outputs import writing

COUNT = "SELECT (COUNT(*) AS ?n) (SUM(STRLEN(STR(?o))) AS ?size) { ?s ?p ?o }"


def halved(content):
    return content[: len(content) // 2]


def scrambled(content):
    third = len(content) // 3
    return content[:third] + b"\xff" * third + content[2 * third :]


@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("stages/**/*", halved),
        ("stages/validate/*/notes.json", scrambled),
        ("stages/index/**/*.sst", scrambled),
    ],
)
def test_a_damaged_result_is_rebuilt(plant, faultlore, files, damage):
    def answers():
        ran = faultlore("query", COUNT), faultlore("check")
        return [(each.status, each.out) for each in ran]

    before = answers()
    damaged = [file for file in (plant / ".faultlore").glob(files) if file.is_file()]
    assert damaged
    for file in damaged:
        file.write_bytes(damage(file.read_bytes()))
    assert answers() == before


@pytest.mark.parametrize("format_", ["text", "csv"])
def test_damage_that_shows_in_the_middle_of_an_answer(site, format_):
    site.findings()
    query = ("query", "SELECT ?s ?o { ?s ?p ?o }", "--format", format_)
    before = sorted(site.run(*query).out.splitlines())
    for file in Path(".faultlore/stages/index").rglob("*.sst"):
        if (size := file.stat().st_size) > 100_000:
            with file.open("r+b") as table:
                table.seek(size // 3)
                table.write(bytes(50))
    assert sorted(site.run(*query).out.splitlines()) == before


def test_a_changed_byte_in_a_table_is_noticed(site):
    site.add("rdf", "a.nt", '<urn:a> <urn:b> "Quixotic" .')
    site.json("export", "before.nt", "--no-inferred")
    [file] = Path(".faultlore/stages/link").glob("*/triples.parquet")
    assert b"Quixotic" in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b"Quixotic", b"Quixotix"))
    site.json("export", "after.nt", "--no-inferred")
    assert '"Quixotic"' in Path("after.nt").read_text("utf-8")


@pytest.mark.parametrize("damage", [halved, lambda content: content[::-1]])
def test_a_damaged_cache_of_vectors_is_rebuilt(plant, faultlore, damage):
    file = plant / ".faultlore/cache/vectors.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    assert faultlore("add", "fmea", "fan.csv").status == 0


def test_a_stray_file_among_the_results_does_no_harm(site):
    site.findings()
    Path(".faultlore/stages/reason/.DS_Store").touch()
    site.add("rdf", "a.nt", "<urn:a> <urn:b> <urn:c> .")
    assert site.findings() == []


def test_a_missing_copy_is_named_and_adding_it_again_mends_it(site):
    site.add("rdf", "a.nt", "<urn:a> <urn:b> <urn:c> .")
    for folder in ("sources", "stages"):
        shutil.rmtree(f".faultlore/{folder}")
    assert "the copy of a.nt is missing; restore it" in site.run("check").err
    site.json("add", "rdf", "a.nt")
    assert site.findings() == []


def test_a_lost_manifest_loses_no_copy(site):
    site.add("rdf", "a.nt", "<urn:a> <urn:b> <urn:c> .")
    Path(".faultlore/manifest.json").unlink()
    for name in ("b.nt", "c.nt"):
        site.add("rdf", name, f"<urn:a> <urn:b> <urn:{name}> .")
    assert len(list(Path(".faultlore/sources").glob("*/*"))) == 3


def test_init_outlives_a_damaged_record_and_keeps_edits(site):
    site.edit("ontologies/site.ttl", "This site", "Our plant")
    Path(".faultlore/shipped.json").write_text("<<<<<<< HEAD")
    assert site.json("init", ".")["kept"] == ["ontologies/site.ttl"]


def test_an_output_killed_as_it_lands_does_not_look_edited(site, fork, tmp_path):
    site.json("export", "all.nt", "--no-inferred")
    earlier = {f: f.read_bytes() for f in [Path("all.nt"), *Path(".faultlore/cache").glob("writ*")]}
    site.findings()
    steps = fork(tmp_path, "export all.nt").steps
    for step in range(steps - 5, steps + 1):
        for file, content in earlier.items():
            file.write_bytes(content)
        assert fork(tmp_path, "export all.nt", kill_at=step).status == -signal.SIGKILL
        with writing(Workspace().snapshot(), "all.nt", force=False):  # which would refuse
            pass
    Path("all.nt").write_text("edited")
    assert "--force" in site.run("export", "all.nt").err


def test_a_models_files_are_never_of_two_trainings(tmp_path):
    weights, settings = files = tmp_path / "weights", tmp_path / "settings"
    for file in files:
        write_file(file, b"old")
    with pytest.raises(OSError, match="settings"), together():
        write_file(weights, b"new")
        with replacing(settings):
            raise OSError(errno.ENOSPC, "full")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old", b"old"]
    with together():
        for file in files:
            write_file(file, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"new", b"new"]


def test_an_output_cannot_replace_a_copy(plant):
    [copy] = plant.glob(".faultlore/sources/*/station.nt")
    with pytest.raises(InputError, match="inside the store"):
        Workspace(plant).export(copy)


def test_a_read_only_workspace_answers_and_refuses_changes(plant, fork):
    for command in ("status", "check --fail-on never", "query ASK{}"):
        ran = fork(plant, command, read_only=True)
        assert (ran.status, ran.err) == (0, "")
    ran = fork(plant, "remove pump.csv", read_only=True)
    assert ran.status == 2
    assert ran.err.endswith(": Read-only file system\n")


def test_a_file_and_its_new_folders_are_synced_around_the_rename(tmp_path, monkeypatch):
    file, synced = tmp_path / "new/file", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, file.exists())))
    write_file(file, b"kept")
    expected = [(tmp_path, False), (file, False), (file.parent, True)]
    assert synced == [(path.stat().st_ino, exists) for path, exists in expected]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_results_that_find_no_room(site):
    command = [sys.executable, "-m", "faultlore", "status"]
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    [message] = ran.stderr.splitlines()
    assert (ran.returncode, "No space left on device" in message) == (2, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_duckdbs_own_error_for_a_full_disk_is_known():
    import duckdb

    with pytest.raises(duckdb.Error) as raised:
        duckdb.connect().execute("COPY (SELECT 1) TO '/dev/full' (USE_TMP_FILE false)")
    assert lack_of_room(raised.value)
