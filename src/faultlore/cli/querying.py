"""query, serve and export."""

import io
import os.path
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from faultlore.cli import options
from faultlore.cli.output import counted, note, print_json, print_table, say
from faultlore.errors import InputError

__all__ = ["export", "query", "serve"]


def query(
    context: typer.Context,
    query_or_file: Annotated[
        str | None,
        typer.Argument(
            metavar="[QUERY]", help="SPARQL, a file with it, a question's name, or - for stdin."
        ),
    ] = None,
    values: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=TEXT", help="Bind a selected variable."),
    ] = None,
    format_: Annotated[
        Literal["text", "json", "csv", "tsv", "xml", "turtle", "ntriples"],
        typer.Option("--format", help="json, csv, tsv and xml are the W3C results formats."),
    ] = "text",
) -> None:
    """Run a SPARQL query, or list the named ones; prefixes are already declared."""
    import pyoxigraph as ox

    from faultlore.store.answers import table_of
    from faultlore.store.index import media_types, write_answer
    from faultlore.workspace.library import named_queries

    if query_or_file is None:
        named = named_queries(options.workspace_root(context))
        if format_ == "json":
            print_json({"queries": named})
        else:
            print_table(("name", "answers"), [(each.name, each.question) for each in named])
        return
    text, file = _query_text(query_or_file, options.workspace_root(context))
    pairs = [value.partition("=") for value in values or ()]
    if not all(name.isidentifier() and sign for name, sign, _ in pairs):
        raise InputError("--set takes NAME=TEXT, such as asset=K-101")
    index = options.open_workspace(context).snapshot().index
    try:
        answer = index.query(text, values={name: value for name, _, value in pairs})
    except InputError as error:
        raise InputError(error.cause, file) from error
    if format_ != "text" or isinstance(answer, ox.QueryTriples):
        offered = media_types(answer)
        if format_ not in ("text", *offered):
            raise InputError(f"this query's answer comes as {', '.join(offered)}, not {format_}")
        write_answer(answer, offered.get(format_) or offered["turtle"], output := io.BytesIO())
        result = output.getvalue()
        sys.stdout.buffer.write(result if result.endswith(b"\n") else result + b"\n")
    elif isinstance(answer, ox.QueryBoolean):
        say(str(bool(answer)).lower())
    else:
        names, rows = table_of(answer)
        print_table(names, ([_short(term, index.prefixes) for term in row] for row in rows))


def _query_text(given: str, root: Path) -> tuple[str, str | None]:
    from faultlore.workspace.library import query_files, query_text

    if given == "-":
        return query_text(sys.stdin.buffer.read(), given), None
    if os.path.isfile(given):  # noqa: PTH113 (a query too long for a name is no error here)
        return query_text(Path(given).read_bytes(), given), given
    if file := query_files(root).get(given):
        return query_text(file.read_bytes(), str(file)), str(file)
    if "{" not in given and not given.lstrip().casefold().startswith("describe"):
        raise InputError(
            "is neither a file nor a SPARQL query, nor listed by `faultlore query`", given
        )
    return given, None


def _short(term: Any, prefixes: dict[str, str]) -> str | None:
    import pyoxigraph as ox

    from faultlore.rdf.terms import prefixed

    if not isinstance(term, ox.NamedNode):
        return term.value if isinstance(term, ox.Literal) else term and str(term)
    return prefixed(str(term), prefixes)


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    host: Annotated[
        str, typer.Option(help="Another needs a secret in FAULTLORE_TOKEN.")
    ] = "127.0.0.1",
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86_400, help="The seconds that a query may take.")
    ] = 30,
    max_result: Annotated[int, typer.Option(min=1, help="The largest answer, in MiB.")] = 100,
) -> None:
    """Serve the page, the API and /sparql."""
    from faultlore.server import run_server
    from faultlore.store.workers import Limits

    run_server(
        options.open_workspace(context),
        (host, port),
        Limits(timeout, max_result),
        os.environ.get("FAULTLORE_TOKEN"),
        lambda url: note(f"Serving {url} and {url}/sparql; Ctrl+C stops it."),
    )


def export(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help=".ttl .owl .rdf .nt .jsonld")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="The same as FILE.")] = None,
    inferred: Annotated[
        bool, typer.Option(help="Include what was inferred, the verdicts and the findings.")
    ] = True,
    rules: Annotated[
        bool, typer.Option(help="Include the SWRL rules, which HermiT refuses.")
    ] = False,
    force: options.Force = False,
    format_: options.Format = "text",
) -> None:
    """Write one file that opens in Protégé with its individuals."""
    path = file or output
    if path is None or (file and output):
        raise InputError("name one file to write, such as `faultlore export plant.ttl`")
    count = options.open_workspace(context).export(
        path, inferred=inferred, rules=rules, force=force
    )
    if format_ == "json":
        print_json({"file": str(path), "triples": count})
    else:
        say(f"Wrote {counted(count, 'triples')} to {path}.")
