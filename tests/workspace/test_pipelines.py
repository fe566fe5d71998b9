import shlex
import tomllib
from pathlib import Path

import pytest
import typer

from faultlore import run
from faultlore.cli import app
from faultlore.shipped import SHIPPED

PAPERS = sorted(SHIPPED.glob("pipelines/paper-*.toml"))


def pipeline(*steps):
    Path("plan").mkdir(exist_ok=True)
    Path("plan/my data.csv").write_text("asset,type\nP1,pump\n")
    Path("plan/run.toml").write_text(f'workspace = "out"\nsteps = {list(steps)}')
    return "plan/run.toml"


def test_steps_run_beside_the_file_and_a_variable_is_one_argument(faultlore, monkeypatch):
    monkeypatch.setenv("TABLE", "my data.csv")
    file = pipeline("add assets $TABLE", "faultlore export $WORKSPACE/all.nt", "status")
    steps = faultlore("run", file, "--format", "json").json["steps"]
    assert "my data.csv" in steps[2]["output"]
    assert '"pump"' in Path("plan/out/all.nt").read_text("utf-8")
    assert [step.status for step in run(file, "elsewhere")] == [0, 0, 0]
    assert Path("elsewhere/all.nt").exists()


def test_findings_give_status_one_and_later_steps_still_run(faultlore):
    sheet = SHIPPED / "examples/plant/data/compressor-fmea.csv"
    assert faultlore("run", pipeline(f"audit {sheet}", "report")).status == 1
    assert Path("plan/out/report.html").exists()


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("rm -r out", "does not start with a command"),
        ("run run.toml", "does not start with a command"),
        ("add assets $UNSET_NAME", "UNSET_NAME is not set"),
        ("add assets 'open", "close each quote"),
        ("check --quickly", "--quickly"),
        ("add assets gone.csv", "gone.csv: there is no such file"),
    ],
)
def test_a_bad_step_is_named_and_ends_the_run(faultlore, step, cause):
    ran = faultlore("run", pipeline("status", step, "report"))
    assert (ran.status, "run.toml, step 2" in ran.err, cause in ran.err) == (2, True, True)
    assert not Path("plan/out/report.html").exists()


def test_a_recipe_is_not_a_pipeline(faultlore):
    assert "faultlore train" in faultlore("run", SHIPPED / "pipelines/manual-en.toml").err


def test_each_papers_steps_parse_and_name_files_that_exist(data):
    assert len(PAPERS) == 5
    for file in PAPERS:
        for step in tomllib.loads(file.read_text("utf-8"))["steps"]:
            command, words = typer.main.get_command(app), shlex.split(step)
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            command.make_context(step, list(words))
            for word in words:
                if word.startswith(("..", "$FAULTLORE")) or word.endswith(".toml"):
                    assert (file.parent / word.replace("$FAULTLORE_DATA", str(data))).exists()


def test_a_papers_pipeline_prints_its_tables(faultlore, data):
    ran = faultlore("run", "paper-evidential-chronicles")
    assert ran.status == 0
    assert all(part in ran.out for part in ("coverage", "criticality", "beat an alarm", '"high"'))
