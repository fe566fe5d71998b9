"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from faultlore.errors import InputError

if TYPE_CHECKING:
    from faultlore.workspace import Workspace
    from faultlore.workspace.knowledge import Knowledge

Format = Annotated[Literal["text", "json"], typer.Option("--format", help="How to print results.")]
FrameFormat = Annotated[
    Literal["text", "json", "csv"], typer.Option("--format", help="How to print the rows.")
]
Embedding = Literal["default", "word2vec", "sbert", "word2vec-bilstm", "sbert-nn"]
Tagger = Annotated[Path | None, typer.Option(help="Use this tagger's folder, not the one in use.")]
FailOn = Annotated[
    Literal["error", "warning", "info", "never"],
    typer.Option(help="Exit with 1 if a finding has this level or a worse one."),
]
Report = Annotated[
    Path | None,
    typer.Option("-o", "--output", help="Also write .html, .xlsx, or a SHACL report as .ttl."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace an output file that was edited.")]
ShowAll = Annotated[bool, typer.Option("--all", help="Print every finding, not the worst of each.")]
SkipImports = Annotated[
    bool, typer.Option("--skip-missing-imports", help="Go on without imports that are not found.")
]
Scheme = Annotated[
    str | None,
    typer.Option(help="The FMEA concept scheme: general (default), semiconductor or your own."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="ROLE=HEADER", help="Read a role from this column."),
]
Where = Annotated[
    list[str] | None,
    typer.Option(metavar="HEADER=VALUE", help="Keep only such rows; != leaves them out."),
]
AppliesTo = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ASSETS",
        help="The assets that an FMEA or a manual covers: names, K-*, type=pump, or all.",
    ),
]
Sheet = Annotated[str | None, typer.Option(help="Read only this sheet.")]
Encoding = Annotated[str | None, typer.Option(help="The text encoding, if it is misjudged.")]
Dates = Annotated[
    Literal["dmy", "mdy", "ymd"] | None,
    typer.Option(help="The order of day, month and year, where the file leaves it open."),
]
Decimal = Annotated[
    Literal["point", "comma"] | None,
    typer.Option(help="The decimal mark of amounts, where the file leaves it open."),
]
FillBlanks = Annotated[
    bool | None,
    typer.Option(
        "--fill-blanks/--no-fill-blanks", help="Read every blank cell as “the same as above”."
    ),
]
Engine = Annotated[
    Literal["duckdb", "spark"] | None,
    typer.Option(help="duckdb (default) works in this process, spark on --master."),
]
Master = Annotated[
    str | None, typer.Option(metavar="URL", help="Such as spark://HOST:7077; by default local[*].")
]
MemoryLimit = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="Such as 2GB: spill to disk past it. For Spark, a worker's."),
]
Scratch = Annotated[
    str | None, typer.Option(metavar="DIR", help="For temporary tables; all workers must see it.")
]


def workspace_root(context: typer.Context) -> Path:
    """The folder that -w names, or the current one."""
    return Path(context.obj or ".")


def open_workspace(
    context: typer.Context, skip_missing_imports: bool = False, **compute: str | None
) -> "Workspace":
    """The workspace that the command is for."""
    from faultlore.workspace import Workspace

    return Workspace(workspace_root(context), skip_missing_imports=skip_missing_imports, **compute)


def knowledge(context: typer.Context) -> "Knowledge":
    """The workspace's ontologies, or outside one the shipped ones."""
    from faultlore.shipped import SHIPPED
    from faultlore.workspace import Workspace
    from faultlore.workspace.knowledge import Knowledge

    root = workspace_root(context)
    if context.obj or Workspace.exists(root):
        return Workspace(root).snapshot().knowledge
    return Knowledge(SHIPPED)


def source_options(columns: Sequence[str] | None, **others: Any) -> dict[str, Any]:
    """The options that were given."""
    from faultlore.workspace import sources

    return sources.source_options(columns, **others)


def headers(columns: Sequence[str] | None) -> dict[str, str]:
    """The header that each --column gives a role."""
    return dict(source_options(columns).get("columns", ()))


def refuse_overwriting(output: Path | None, inputs: Sequence[Path]) -> None:
    """Keep -o from destroying a file that the command reads."""
    if output and output.exists() and any(i.exists() and output.samefile(i) for i in inputs):
        raise InputError("is also an input; write to another file", output)
