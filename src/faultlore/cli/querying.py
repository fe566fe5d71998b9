"""query, serve and export."""

import json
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
    query_or_file: Annotated[str, typer.Argument(help="SPARQL, a file with it, or - for stdin.")],
    format_: Annotated[
        Literal["text", "json", "csv", "tsv", "xml", "turtle", "ntriples"],
        typer.Option("--format", help="json, csv, tsv and xml are the W3C results formats."),
    ] = "text",
) -> None:
    """Run a SPARQL query; prefixes are already declared."""
    import pyoxigraph as ox

    from faultlore.store.answers import table_of
    from faultlore.store.index import media_types, serialize

    text, file = _query_text(query_or_file)
    index = options.open_workspace(context).snapshot().index
    try:
        answer = index.query(text)
    except InputError as error:
        raise InputError(error.cause, file) from error
    if format_ != "text" or isinstance(answer, ox.QueryTriples):
        offered = media_types(answer)
        if format_ not in ("text", *offered):
            raise InputError(f"this query's answer comes as {', '.join(offered)}, not {format_}")
        result = serialize(answer, offered.get(format_) or offered["turtle"])
        sys.stdout.buffer.write(result if result.endswith(b"\n") else result + b"\n")
    elif isinstance(answer, ox.QueryBoolean):
        say(str(bool(answer)).lower())
    else:
        names, rows = table_of(answer)
        print_table(names, ([_short(term, index.prefixes) for term in row] for row in rows))


def _query_text(given: str) -> tuple[str, str | None]:
    is_file = os.path.isfile(given)  # noqa: PTH113 (a query too long for a name is no error here)
    if given != "-" and not is_file:
        if "{" not in given and not given.lstrip().casefold().startswith("describe"):
            raise InputError("is neither a file nor a SPARQL query", given)
        return given, None
    content = Path(given).read_bytes() if is_file else sys.stdin.buffer.read()
    try:
        return content.decode(json.detect_encoding(content)), given if is_file else None
    except UnicodeDecodeError as error:
        raise InputError("is not UTF-8; save the query as that", given) from error


def _short(term: Any, prefixes: dict[str, str]) -> str | None:
    import pyoxigraph as ox

    if not isinstance(term, ox.NamedNode):
        return term.value if isinstance(term, ox.Literal) else term and str(term)
    fitting = [(len(iri), name) for name, iri in prefixes.items() if term.value.startswith(iri)]
    length, name = max(fitting, default=(0, ""))
    return f"{name}:{term.value[length:]}" if length else str(term)


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
) -> None:
    """Serve /sparql and /health on 127.0.0.1."""
    from faultlore.server import run_server

    workspace = options.open_workspace(context)
    run_server(workspace, port, lambda url: note(f"Serving {url}/sparql; Ctrl+C stops it."))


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
