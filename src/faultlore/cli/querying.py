"""query, serve and export."""

import io
import shlex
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
    from faultlore.workspace.library import find_query, query_text

    if given == "-":
        return query_text(sys.stdin.buffer.read(), given), None
    return find_query(given, root)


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
    from faultlore import server

    server.serve(
        options.open_workspace(context),
        port,
        host=host,
        timeout=timeout,
        max_result=max_result,
        announce=lambda url: note(f"Serving {url} and {url}/sparql; Ctrl+C stops it."),
    )


def export(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TABLE] FILE",
            help="The graph: .ttl .nt .owl .rdf .jsonld .n3 .owx .ofn .omn, or with its named "
            "graphs .nq .trig. A table: .csv .xlsx .parquet.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="The same as FILE.")] = None,
    what: Annotated[
        Literal["findings", "codes", "predictions", "orders"] | None,
        typer.Option(help="The table; by default the one in the file's name."),
    ] = None,
    to: Annotated[
        Literal["neo4j"] | None, typer.Option(help="Write Neo4j's import files into a folder.")
    ] = None,
    inferred: Annotated[
        bool, typer.Option(help="Include what was inferred, the verdicts and the findings.")
    ] = True,
    rules: Annotated[
        bool, typer.Option(help="Include the SWRL rules, which HermiT refuses.")
    ] = False,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="All predictions issued since then, not the open ones."),
    ] = None,
    iso: Annotated[
        bool, typer.Option("--iso", help="The ISO 14224 codes, even if there is a list.")
    ] = False,
    force: options.Force = False,
    format_: Annotated[
        Literal["text", "json", "neo4j"],
        typer.Option("--format", help="How to print results; neo4j is --to neo4j."),
    ] = "text",
) -> None:
    """Write the graph for Protégé, a SPARQL store or Neo4j, or a table of results."""
    from faultlore.workspace.exporting import TABLES, Export

    words, table = [*(names or ()), *([str(output)] if output else ())], what and str(what)
    if len(words) == 2 and words[0] == "neo4j":
        to, words = "neo4j", words[1:]
    elif len(words) == 2 and words[0] in ([what] if what else TABLES):
        table, *words = words
    if len(words) != 1:
        raise InputError(
            "name one file to write, such as `faultlore export plant.ttl`; "
            f"before it may stand one of {', '.join(TABLES)}"
        )
    path, to = Path(words[0]), "neo4j" if format_ == "neo4j" else to
    wanted = Export(path, table, to, inferred, rules, since, iso, force)
    done = wanted.write(options.open_workspace(context).snapshot())
    command = done.command and f"cd {shlex.quote(str(path))} && {done.command}"
    if format_ == "json":
        print_json({"file": str(path), **done.counts, **({"command": command} if command else {})})
        return
    say(f"Wrote {', '.join(counted(n, noun) for noun, n in done.counts.items())} to {path}.")
    if command:
        say("To import them into a new, stopped database:")
        say(f"  {command}")
