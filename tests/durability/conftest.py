import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from faultlore.workspace import Workspace

HERE = Path(__file__).parent
INPUTS = {
    "fan.csv": "Item,Failure mode,Cause,Effect,S,O,D,RPN\nFan,Blade bent,Ice,No air,2,2,2,9\n",
    "valve.nt": '<urn:plant:valve> <urn:plant:size> "80" .\n',
    "codes.csv": "text,code\nleaking,ELU\nnoisy,NOI\n",
}


def thaw(name, folder):
    with ZipFile(HERE / "released" / name) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def thawed(tmp_path):
    """Unpacks a released workspace into the test's folder."""
    return lambda name: thaw(name, tmp_path)


@pytest.fixture(scope="session")
def warm(tmp_path_factory):
    """The format-1 workspace with every stage run, and files to give it; no test changes it."""
    root = thaw("format-1.zip", tmp_path_factory.mktemp("warm"))
    workspace = Workspace.create(root)
    for name, text in INPUTS.items():
        (root / name).write_text(text)
    workspace.check(root / "old.html")
    workspace.orders(root / "form.xlsx")
    book = load_workbook(root / "form.xlsx")
    book.active.cell(3, [cell.value for cell in book.active[2]].index("Correct code") + 1, "STD")
    book.save(root / "form.xlsx")
    assert workspace.query("ASK {}")
    return root


@pytest.fixture
def plant(warm, tmp_path):
    """A copy of the warm workspace, in the folder where `faultlore` runs."""
    return shutil.copytree(warm, tmp_path, dirs_exist_ok=True)


class Forker:
    """Runs commands in other processes; see forker.py for what can befall them."""

    def __init__(self, process):
        self._process = process

    def start(self, folder, command, **mishap):
        job = {"folder": str(folder), "command": command, **mishap}
        print(json.dumps(job), file=self._process.stdin, flush=True)

    def wait(self):
        return SimpleNamespace(**json.loads(self._process.stdout.readline()))

    def __call__(self, folder, command, **mishap):
        self.start(folder, command, **mishap)
        return self.wait()


@contextmanager
def forker(temporary):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    pipes["env"] = os.environ | {"TMPDIR": str(temporary)}  # killed commands leave files there
    with subprocess.Popen([sys.executable, HERE / "forker.py"], **pipes) as process:
        yield Forker(process)


@pytest.fixture(scope="session")
def fork(tmp_path_factory):
    with forker(tmp_path_factory.mktemp("fork")) as run:
        yield run


@pytest.fixture(scope="session")
def other_fork(tmp_path_factory):
    with forker(tmp_path_factory.mktemp("fork")) as run:
        yield run
