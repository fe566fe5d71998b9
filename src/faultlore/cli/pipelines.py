"""run: the commands of a pipeline file, in one process."""

import io
import os
import shlex
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Annotated, Any

import typer

from faultlore.cli import options
from faultlore.cli.output import note, print_json
from faultlore.errors import InputError
from faultlore.shipped import SHIPPED

__all__ = ["Ran", "run", "run_pipeline"]

_NEVER_END = ("run", "demo", "serve")


@dataclass(frozen=True)
class Ran:
    """A step, its exit status, and what it printed if that was kept."""

    command: str
    status: int
    output: str


def run(
    context: typer.Context,
    pipeline: Annotated[Path, typer.Argument(help="A .toml file, or a shipped one's name.")],
    format_: options.Format = "text",
) -> None:
    """Run a pipeline's steps in turn; bad input ends it."""
    steps = run_pipeline(pipeline, context.obj, capture=format_ == "json")
    if format_ == "json":
        print_json({"steps": steps})
    raise typer.Exit(max(step.status for step in steps))


def run_pipeline(
    pipeline: Path | str, workspace: Path | str | None = None, *, capture: bool = True
) -> list[Ran]:
    """In the workspace that is given, or that the file names, or else in a temporary one."""
    from faultlore.cli.app import app
    from faultlore.workspace import Workspace

    file, command = _find(Path(pipeline)), typer.main.get_command(app)
    settings = _read(file)
    if not workspace and "workspace" in settings:
        workspace = file.parent / settings["workspace"]
    with nullcontext(workspace) if workspace else tempfile.TemporaryDirectory() as folder:
        root, names = Path(folder).resolve(), set(getattr(command, "commands", ()))
        steps = []
        for number, step in enumerate(settings["steps"], 1):
            with _placed(file, number):
                steps.append(_arguments(step, root, names))
        if not Workspace.exists(root):
            Workspace.create(root)
        ran = []
        for number, (step, arguments) in enumerate(zip(settings["steps"], steps, strict=True), 1):
            note(f"$ faultlore {step}")
            output = io.TextIOWrapper(kept := io.BytesIO(), "utf-8", write_through=True)
            printing = redirect_stdout(output) if capture else nullcontext()
            with _placed(file, number), chdir(file.parent), printing:
                status = command.main(
                    ["-w", str(root), *arguments], "faultlore", standalone_mode=False
                )
            ran.append(Ran(step, status or 0, kept.getvalue().decode()))
        return ran


def _find(given: Path) -> Path:
    shipped = {file.stem: file for file in sorted(SHIPPED.glob("pipelines/paper-*.toml"))}
    if given.is_file():
        return given.resolve()
    if str(given) not in shipped:
        raise InputError(f"there is no such file; the shipped ones are {', '.join(shipped)}", given)
    return shipped[str(given)]


def _read(file: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(str(error), file) from error
    steps = settings.get("steps")
    if not (isinstance(steps, list) and steps and all(isinstance(step, str) for step in steps)):
        cause = 'needs a list such as steps = ["check"]; a model\'s recipe is for `faultlore train`'
        raise InputError(cause, file)
    if settings.keys() - {"steps", "workspace"} or not isinstance(
        settings.get("workspace", ""), str
    ):
        raise InputError('besides its steps, a pipeline has only workspace = "DIR"', file)
    return settings


def _arguments(step: str, root: Path, commands: set[str]) -> list[str]:
    """No shell takes part, and a variable's value stays one argument."""
    values = {**os.environ, "WORKSPACE": str(root)}
    try:
        words = [Template(word).substitute(values) for word in shlex.split(step)]
    except KeyError as error:
        raise InputError(f"the variable {error.args[0]} is not set") from None
    except ValueError as error:
        raise InputError(f"{error}; close each quote, and write a dollar sign as $$") from None
    words = words[words[:1] == ["faultlore"] :]
    if not words or words[0] not in commands - set(_NEVER_END):
        raise InputError(f"{step!r} does not start with a command that a pipeline can run")
    return words


@contextmanager
def _placed(file: Path, number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error), file, f"step {number}") from error
    except typer.TyperException as error:
        raise InputError(error.format_message(), file, f"step {number}") from error
