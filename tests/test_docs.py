"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from faultlore import demo
from faultlore.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def commands(page, language):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    text = "".join(block for marked, block in blocks if marked == language)
    lines = re.findall(r"^(?:\.venv/bin/)?faultlore (.*?)(?: &&.*)?$", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return demo(tmp_path_factory.mktemp("example")).root


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if commands(page, "bash")])
def test_bash_blocks_run_in_the_example_plant(name, example, faultlore, monkeypatch):
    # The manifest knows each source by its path, so the copy goes back to where it was made.
    shutil.copytree(example, "untouched")
    untouched = Path("untouched").resolve()
    try:
        with monkeypatch.context() as patch:
            patch.chdir(example)
            for arguments in commands(PAGES[name], "bash"):
                ran = faultlore(*arguments)
                assert (ran.status, bool(ran.out)) == (0, True), (arguments, ran.err)
    finally:
        shutil.rmtree(example)
        untouched.rename(example)


def test_other_commands_parse():
    found = [
        each for page in PAGES.values() for kind in ("", "sh") for each in commands(page, kind)
    ]
    assert len(found) > 15
    for words in found:
        command, words = typer.main.get_command(app), words[2 * (words[0] == "-w") :]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("faultlore", words)


def test_links_lead_to_files_and_headings():
    for page in PAGES.values():
        for target, anchor in re.findall(r"\]\(([^)#?]*)#?([\w-]*)\)", page.read_text("utf-8")):
            file = page.parent / (target or page.name)
            assert file.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M) if anchor else [""]
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, (page.name, anchor)
    assert all(f"docs/{name}" in PAGES["README.md"].read_text("utf-8") for name in [*PAGES][1:])
