import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from faultlore.rdf.terms import PREFIXES

# Workers that each start a thread a core slow one another down many times over.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The public corpora; tests that ask for them skip without FAULTLORE_DATA."""
    if "FAULTLORE_DATA" not in os.environ:
        pytest.skip("FAULTLORE_DATA is not set")
    return Path(os.environ["FAULTLORE_DATA"]).resolve()


@pytest.fixture(scope="session")
def faultlore_process():
    """Runs the installed command in a process of its own."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("faultlore"), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def faultlore(capfd, monkeypatch, tmp_path):
    """Runs the command line in this process, in an empty folder."""
    from faultlore.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Ran(ended.value.code or 0, *capfd.readouterr())

    return run


class Site:
    """A workspace in the current folder, driven through the command line."""

    def __init__(self, run):
        self.run = run
        run("init", ".")

    def json(self, *arguments):
        ran = self.run(*arguments, "--format", "json")
        assert ran.status == 0, ran.err
        return ran.json

    def add(self, kind, name, text, *options):
        Path(name).write_text(text, "utf-8")
        return self.json("add", kind, name, *options)["sources"][0]

    def turtle(self, name, text):
        prefixes = {"": "https://example.org/site#", **PREFIXES}
        declared = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
        Path(name).write_text(declared + text, "utf-8")

    def edit(self, name, old, new):
        text = Path(name).read_text("utf-8")
        assert old in text
        Path(name).write_text(text.replace(old, new), "utf-8")

    def findings(self, check=None):
        ran = self.run("check", "--format", "json")
        assert ran.status < 2, ran.err
        return [finding for finding in ran.json["findings"] if check in (None, finding["check"])]

    def select(self, query):
        ran = self.run("query", query, "--format", "json")
        assert ran.status == 0, ran.err
        names = ran.json["head"]["vars"]
        rows = ran.json["results"]["bindings"]
        return [tuple(row[name]["value"] for name in names) for row in rows]


@pytest.fixture
def site(faultlore):
    return Site(faultlore)
