"""Each writing command, killed at a random step and short of room.

FAULTLORE_KILLS=20 makes a longer campaign of it.
"""

import json
import os
import shutil
import signal
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest

from faultlore.files import file_digest

KILLS = int(os.environ.get("FAULTLORE_KILLS", 1))
# What the server's routes call.
POSTS = [
    "plant.inbox.upload('rdf', 'up.nt', b'<urn:a> <urn:b> <urn:c> .')",
    "plant.inbox.append('events', ['time', 'asset', 'event'], [['2025-05-01', 'P-1', 'Flow low']])",
    "plant.decide(Corrections([], [('f4682658e988', 'Known')]))",
]
COMMANDS = [
    "init .",
    "init new",
    "add fmea fan.csv",
    "add rdf valve.nt station.nt",
    "remove assets.csv readings.csv",
    "correct form.xlsx",
    "codes --approve --iso",
    "mine --horizon 12h",
    "train codes codes.csv -o model",
    "query ASK{}",
    "check -o old.html --fail-on never",
    "check -o new.xlsx --fail-on never",
    "export plant.ttl",
    "report",
]
SLOW = ["demo new", "codes -k 3 --force", "reason -o all.nt", "orders -o new.xlsx"]
COMMANDS += SLOW if KILLS > 1 else []


def prepare(warm, root, command):
    """A fresh copy of the workspace, in which the command has work to do."""
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(warm, root)
    if command == "init .":
        for name in ("rules/core.ttl", "ontologies/names.ttl"):
            (root / name).unlink()
    if command.startswith("mine"):
        (root / "rules/chronicles.ttl").unlink()
    if "station.nt" in command:
        manifest = root / ".faultlore/manifest.json"
        manifest.write_text(manifest.read_text().replace("/plant/exports/st", f"{root}/st"))
        (root / "station.nt").write_text('<urn:plant:station> <urn:plant:built> "2001" .\n')
    if command.startswith(("query", "reason")):
        for stage in ("reason", "index"):
            shutil.rmtree(root / ".faultlore/stages" / stage)


def content(file):
    if file.name == "manifest.json":
        sources = json.loads(file.read_bytes())["sources"]
        return [source | {"added": file_digest(file.parent / source["copy"])} for source in sources]
    if file.suffix == ".xlsx":  # these have the time in them
        with ZipFile(file) as archive:
            return archive.testzip(), archive.comment
    if file.suffix == ".html":
        return file.read_bytes().rstrip().endswith(b"</html>")
    return file_digest(file)


def state(root, *, leftovers=True):
    """What cannot be rebuilt, file by file."""
    derived, left = {"cache", "stages", "lock"}, ("sources", ".faultlore-")
    return {
        name.as_posix(): content(file)
        for file in root.rglob("*")
        if file.is_file()
        and derived.isdisjoint((name := file.relative_to(root)).parts)
        and (leftovers or not any(part.startswith(left) for part in name.parts))
    }


class Trial:
    """A command, and what it does when nothing befalls it."""

    def __init__(self, warm, root, fork, command):
        self.warm, self.root, self.fork, self.command = warm, root, fork, command
        prepare(warm, root, command)
        self.before = state(root)
        ran = fork(root, command)
        assert ran.status == 0, ran.err
        self.steps, self.after = ran.steps, state(root)

    def suffer(self, **mishap):
        prepare(self.warm, self.root, self.command)
        ran = self.fork(self.root, self.command, **mishap)
        now = state(self.root, leftovers=False)
        for name in {*now, *self.before}:
            if "/sources/" not in name:  # the manifest's entry covers the copies
                assert now.get(name) in (self.before.get(name), self.after.get(name)), name
        return ran

    def recover(self):
        """The workspace opens, the command can be finished, and nothing is left over."""
        root, manifest = self.root, ".faultlore/manifest.json"
        is_committed = self.before[manifest] != state(root)[manifest]
        if is_committed or self.command != "init .":  # that one starts with files missing
            for command in ("status", "check --fail-on never"):
                ran = self.fork(root, command)
                assert ran.status == 0, ran.err
        if is_committed:  # any edit tidies up, even one that is refused
            assert self.fork(root, "remove nothing").status == 2
        else:
            ran = self.fork(root, self.command)
            assert ran.status == 0, ran.err
        assert state(root) == self.after


@pytest.fixture(scope="module")
def trial(request, warm, fork, tmp_path_factory):
    return Trial(warm, tmp_path_factory.mktemp("trial") / "plant", fork, request.param)


@pytest.mark.parametrize("trial", COMMANDS + POSTS, indirect=True)
def test_kills_and_a_full_disk_lose_nothing(trial):
    if trial.command not in POSTS:
        ran = trial.suffer(room=100)
        [message] = ran.err.splitlines()
        assert ran.status == 2
        assert Path(message.split(": ")[1]).name, message
        assert "room" in message
        assert ".faultlore-" not in message
        assert not list(trial.root.rglob(".faultlore-*"))
        if KILLS > 1:
            trial.recover()
    steps = range(1, trial.steps + 1)
    for step in Random(trial.command).sample(steps, min(KILLS, len(steps))):
        print("killed at step", step)
        assert trial.suffer(kill_at=step).status == -signal.SIGKILL
        trial.recover()
