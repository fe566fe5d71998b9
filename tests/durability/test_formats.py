"""Workspaces of earlier releases open whole, and those of later ones are left alone."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from faultlore.files import file_digest

READ = {
    "pump.csv": 2,
    "station.nt": 1,
    "orders.csv": 6,
    "notes.csv": 1,
    "manual.md": 1,
    "alarms.csv": 16,
    "trips.csv": 16,
    "readings.csv": 2,
    "assets.csv": 2,
}
CORRECTED = 'ASK { [] rdfs:label "Thermal ageing" ; ?class fmea:OutOfScheme }'
SITE = 'ASK { [] a owl:Class ; rdfs:label "Duty pump"@en }'
COMMANDS = """
    init .; demo .; add rdf valve.nt; remove pump.csv; status; check; audit fan.csv; orders; mtbf;
    correct form.xlsx; codes; codes --approve; diagnose leak; ask why; mine --horizon 1h; predict;
    reason; explain; rules; query ASK{}; export a.ttl; serve --port 0;
    extract work-orders codes.csv; train codes codes.csv -o model
"""


def assert_whole(faultlore, read):
    checked = faultlore("check", "--format", "json")
    assert checked.status == 1, checked.err
    assert [f["id"] for f in checked.json["findings"] if f["level"] == "error"] == ["f4682658e988"]
    assert [(f["row"], f["accepted"]) for f in checked.json["accepted"]] == [(2, "Old scale")]
    assert "unused-correction" not in checked.out
    sources = faultlore("status", "--format", "json").json["sources"]
    assert {source["name"]: source["read"] for source in sources} == read
    assert [faultlore("query", query).out for query in (CORRECTED, SITE)] == ["true\n"] * 2


def test_a_format_1_workspace_opens_whole_as_it_is_and_after_init(thawed, faultlore, warm):
    # Only to spare the tagger's work: the warm workspace read these same sources.
    shutil.copytree(warm / ".faultlore/cache", thawed("format-1.zip") / ".faultlore/cache")
    for _ in range(2):
        assert_whole(faultlore, READ)
        orders = {row["key"]: row for row in faultlore("orders", "--format", "json").json["rows"]}
        assert (orders["3"]["failure_mode"], orders["1"]["listed_code"]) == ("VIB", "C02")
        predicted = faultlore("predict", "--since", "2025-01-01", "--format", "json").json
        assert [one["failure"] for one in predicted["predictions"]] == ["Impeller worn"] * 16
        refreshed = faultlore("init", ".", "--format", "json").json
        assert refreshed["kept"] == ["ontologies/corrections.ttl", "ontologies/site.ttl"]


def test_the_first_releases_workspace_answers_and_asks_for_init(thawed, faultlore):
    thawed("format-1-release-0.1.0.zip")
    read = {"pump.csv": 2, "station.nt": 1}
    assert_whole(faultlore, read)
    Path("log.csv").write_text("time,asset,event\n2025-01-01,P-1,Flow low\n")
    for kind in ("work-orders", "fault-logs", "events", "failures", "readings", "assets"):
        refused = faultlore("add", kind, "log.csv")
        assert (refused.status, "`faultlore init`" in refused.err) == (2, True), kind
    faultlore("init", ".")
    assert faultlore("add", "events", "log.csv").status == 0
    assert_whole(faultlore, read | {"log.csv": 1})


def test_every_command_refuses_a_newer_format_and_touches_nothing(plant, faultlore):
    def files():
        return {file: file.is_file() and file_digest(file) for file in plant.rglob("*")}

    Path(".faultlore/manifest.json").write_text(json.dumps({"format": 2, "graphs": []}))
    Path("faultlore.toml").write_text("a_later_setting = true")
    Path("rules/core.ttl").unlink()
    Path("plant.toml").touch()  # as the example has
    before = files()
    for command in COMMANDS.split(";"):
        ran = faultlore(*command.split())
        assert (ran.status, ran.out) == (2, ""), command
        assert "format 2, and this faultlore reads up to 1; upgrade faultlore" in ran.err, command
        assert files() == before, command


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_keeps_the_copies_byte_for_byte(plant):
    def git(*arguments):
        return subprocess.check_output(["git", "-c", "core.autocrlf=true", *arguments], cwd=plant)

    (plant / ".gitignore").write_text("*.csv\n*.json\n")
    git("init", "-q")
    git("add", ".faultlore")
    kept = git("ls-files").decode().split()
    assert {Path(name).name for name in kept} >= {*READ, "manifest.json"}
    assert not [name for name in kept if "/stages/" in name or "/cache/" in name]
    [copy] = plant.glob(".faultlore/sources/*/pump.csv")
    assert git("show", f":{copy.relative_to(plant).as_posix()}") == copy.read_bytes()
