"""DuckDB on graphs that stay on disk."""

import gc
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from faultlore.compute.duck import DuckDatabase
from faultlore.reason.sql.stored_terms import StoredTerms
from faultlore.shipped import SHIPPED

LIMIT = ("--memory-limit", "1GB")
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def measured(*arguments):
    command = [sys.executable, "-c", PEAK, Path(sys.executable).with_name("faultlore"), *arguments]
    said, peak = subprocess.check_output(command, text=True).splitlines()
    return said, int(peak)


def test_the_closure_is_the_same(closure, merged_cases, contradictions):
    files = merged_cases("positive-entailment", "-sem-|-eq$|-xtr-meta"), contradictions
    expected = closure(*files)
    assert expected[0]["inferred"] > 200
    assert closure(*files, *LIMIT, "--scratch", "it's [a] folder*") == expected
    gc.collect()
    assert not list(Path("it's [a] folder*").iterdir())


def test_terms_that_share_a_hash_are_numbered_again(closure, entailments, monkeypatch):
    expected, verdicts = closure(entailments), []
    hashed = DuckDatabase.dialect.hash.replace("{}", "{0}", 1).replace("{}", "{1}")
    weak = f"CASE WHEN {{1}} = 0 THEN {hashed} % 20 ELSE {hashed} END"
    monkeypatch.setattr(DuckDatabase, "dialect", DuckDatabase.dialect._replace(hash=weak))
    collide = StoredTerms.collide
    monkeypatch.setattr(StoredTerms, "collide", lambda t: verdicts.append(collide(t)) or collide(t))
    assert closure(entailments, *LIMIT) == expected
    assert verdicts == [True, False]


def test_a_workspace_finds_the_same(site):
    site.json("add", "fmea", SHIPPED / "examples/plant/data/compressor-fmea.csv")
    site.turtle(
        "own.ttl", ':a a core:Item, :Pump ; rdfs:label "P" ; :feeds :b ; core:directPartOf :b .'
    )
    site.json("add", "rdf", "own.ttl")
    Path("faultlore.toml").write_text('memory_limit = "1GB"')
    limited = site.findings(), site.json("reason")
    [_] = Path(".faultlore/stages/reason").glob("*/triples-*")
    Path("faultlore.toml").write_text("")
    shutil.rmtree(".faultlore/stages")
    assert (site.findings(), site.json("reason")) == limited
    assert limited[0]


def test_a_closure_that_does_not_fit_spills(tmp_path):
    """30 million triples follow, which alone take 840 MB as numbers."""
    file, classes, members = tmp_path / "deep.ttl", 100, 300_000
    with file.open("w") as out:
        out.write("@prefix : <http://example.org/> .\n")
        out.write("@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n")
        out.writelines(f":C0 rdfs:subClassOf :C{n + 1} .\n" for n in range(classes))
        out.writelines(f":x{n} a :C0 .\n" for n in range(members))
    said, peak = measured("reason", file, *LIMIT)
    assert f"{classes * members:,} inferred" in said
    assert peak < 10**9


@pytest.mark.parametrize(("limit", "cause"), [("lots", "such as 2GB"), ("100MB", "at least 1GB")])
def test_a_wrong_limit_is_named(site, limit, cause):
    assert cause in site.run("reason", "--memory-limit", limit).err
    Path("faultlore.toml").write_text(f'memory_limit = "{limit}"')
    ran = site.run("reason")
    assert (ran.status, cause in ran.err, "faultlore.toml" in ran.err) == (2, True, True)


def test_long_texts_of_several_lines_in_an_import_stay_on_disk(tmp_path):
    with (tmp_path / "texts.ttl").open("w") as out:
        out.write("@prefix : <http://example.org/> .\n")
        text = "The seal leaks. " * 12
        out.writelines(f':x{n} :text """{text}.\n{n} {text}""" .\n' for n in range(1_000_000))
    imports = f"<urn:a> <http://www.w3.org/2002/07/owl#imports> <{tmp_path.as_uri()}/texts.ttl> ."
    (tmp_path / "main.nt").write_text(imports)
    said, peak = measured("reason", tmp_path / "main.nt", *LIMIT)
    assert ("1,000,001 triples asserted" in said, peak < 10**9) == (True, True)


def test_the_same_violations_are_listed(site, closure):
    members = "".join(f":x{n} a :A, :B ." for n in range(150))
    site.turtle("clash.ttl", f":A owl:disjointWith :B . {members}")
    assert closure("clash.ttl", *LIMIT) == closure("clash.ttl")
