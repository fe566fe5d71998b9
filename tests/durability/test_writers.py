"""Several commands at once."""

import json
import threading
from pathlib import Path

import pytest

from faultlore.errors import InputError
from faultlore.store.locking import Outdated, retried
from faultlore.store.manifest import Manifest
from faultlore.workspace import Workspace


def accepting(finding):
    return f"plant.decide(Corrections([], [('{finding}', 'Known')]))"


@pytest.mark.parametrize(
    ("first", "second", "changed", "marks"),
    [
        ("add rdf valve.nt", "remove station.nt", {"valve.nt", "station.nt"}, {}),
        ("add rdf valve.nt", "init .", {"valve.nt"}, {}),
        ("correct form.xlsx", accepting("f1"), set(), {"corrections": ['"STD"', '"f1"', '"VIB"']}),
        ("mine --horizon 12h", "add fmea fan.csv", {"fan.csv"}, {"chronicles": ["Flow low"]}),
        ("export plant.ttl", "remove readings.csv", {"readings.csv"}, {}),
    ],
)
def test_both_changes_stay(plant, fork, other_fork, first, second, changed, marks):
    def names():
        return {source.name for source in Manifest(plant / ".faultlore").sources()}

    before = names()
    (plant / "rules/chronicles.ttl").unlink()
    fork.start(plant, first)
    other_fork.start(plant, second)
    for ran in [fork.wait(), other_fork.wait()]:
        assert ran.status == 0, ran.err
    assert names() ^ before == changed
    for stem, texts in marks.items():
        [file] = plant.glob(f"*/{stem}.ttl")
        assert [text for text in texts if text not in file.read_text()] == []


def test_a_writer_says_that_it_waits(site, monkeypatch, caplog):
    monkeypatch.setattr("faultlore.store.locking._SILENT_WAIT", 0)
    Path("a.nt").write_text("<urn:a> <urn:b> <urn:c> .")
    waiting = threading.Event()
    caplog.handler.addFilter(lambda _: waiting.set() or True)
    writer = threading.Thread(target=Workspace().add, args=("rdf", "a.nt"))
    with Manifest(Path(".faultlore")).lock:
        writer.start()
        assert waiting.wait(120)
        assert Workspace().status()["sources"] == []
    writer.join()
    assert "Waiting for another faultlore command" in caplog.text
    assert len(Workspace().status()["sources"]) == 1


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_reader_that_writers_overtake_starts_again(site, has_begun):
    site.add("rdf", "a.nt", "<urn:a> <urn:b> <urn:c> .")
    site.findings()
    overtaken = Workspace().snapshot()
    if has_begun:
        assert overtaken.outcome["consistent"]
    for size in "12":
        site.add("rdf", "a.nt", f'<urn:a> <urn:size> "{size}" .')
        site.findings()
    with pytest.raises(Outdated, match="try again"):
        overtaken.data  # noqa: B018
    snapshots = iter([overtaken, Workspace().snapshot()])
    assert '"2"' in retried(lambda: next(snapshots).data)["o"].to_pylist()


def test_a_running_writer_notices_a_migration(site):
    lock = Manifest(Path(".faultlore")).lock
    Path(".faultlore/manifest.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="upgrade faultlore"), lock:
        pass
