"""The SPARQL 1.1 query protocol, and its service description."""

from collections.abc import Iterable
from urllib.parse import parse_qs, quote

import pyoxigraph as ox
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from faultlore.errors import InputError
from faultlore.server.live import Live, Served
from faultlore.store.index import ASSERTED, GRAPH_TYPES, INFERRED, TABLE_TYPES
from faultlore.store.locking import Outdated
from faultlore.store.workers import Job, Unacceptable, Workers

__all__ = ["router"]

router = APIRouter(tags=["SPARQL"])

_FORM, _DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"
_VARY = {"Vary": "Accept"}
_DESCRIPTION = f"""
@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
@prefix formats: <http://www.w3.org/ns/formats/> .
[] a sd:Service ;
    sd:endpoint <> ;
    sd:supportedLanguage sd:SPARQL11Query ;
    sd:feature sd:UnionDefaultGraph ;
    sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML,
        formats:SPARQL_Results_CSV, formats:SPARQL_Results_TSV,
        formats:Turtle, formats:N-Triples, formats:RDF_XML, formats:JSON-LD ;
    sd:defaultDataset [
        a sd:Dataset ;
        sd:defaultGraph [ a sd:Graph ] ;
        sd:namedGraph [ a sd:NamedGraph ; sd:name <{ASSERTED}> ],
            [ a sd:NamedGraph ; sd:name <{INFERRED}> ]
    ] .
"""


@router.head("/sparql", include_in_schema=False)
@router.get("/sparql", operation_id="sparql_get", response_class=Response)
@router.post("/sparql", operation_id="sparql_post", response_class=Response)
async def sparql(request: Request, live: Served) -> Response:
    """Answer a query; a GET with no parameters gives the service description."""
    accept = request.headers.get("accept") or "*/*"
    if request.method != "POST" and not request.scope["query_string"]:
        return _description(request, accept)
    fields = await _fields(request)
    if "update" in fields:
        raise InputError("the endpoint is read-only")
    if len(fields.get("query", ())) != 1:
        raise InputError("give exactly one `query` parameter")
    job = Job(
        fields["query"][0],
        fields.get("default-graph-uri", []),
        fields.get("named-graph-uri", []),
        _ranked(accept, [*TABLE_TYPES.values(), *GRAPH_TYPES.values()]),
    )
    media_type, content = await run_in_threadpool(_answer, request.app.state.workers, live, job)
    return Response(content, media_type=media_type, headers=_VARY)


def _answer(workers: Workers, live: Live, job: Job) -> tuple[str, bytes]:
    try:
        return workers.answer(live.current().index, job)
    except Outdated:
        live.forget()
        return workers.answer(live.current().index, job)


async def _fields(request: Request) -> dict[str, list[str]]:
    try:
        fields = parse_qs(request.scope["query_string"].decode(), errors="strict")
        if request.method != "POST":
            return fields
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if kind not in (_FORM, _DIRECT):
            raise HTTPException(415, f"post {_DIRECT} or {_FORM}; there are no updates")
        body = (await request.body()).decode("utf-8-sig")
        return fields | (parse_qs(body, errors="strict") if kind == _FORM else {"query": [body]})
    except UnicodeDecodeError as error:
        raise InputError("the request is not UTF-8") from error


def _description(request: Request, accept: str) -> Response:
    if not (ranked := _ranked(accept, GRAPH_TYPES.values())):
        raise Unacceptable(f"the description comes as {', '.join(GRAPH_TYPES.values())}")
    own = quote(str(request.url), safe=":/[]")
    triples = ox.parse(_DESCRIPTION, ox.RdfFormat.TURTLE, base_iri=own)
    content = ox.serialize(triples, format=ox.RdfFormat.from_media_type(ranked[0]))
    return Response(content, media_type=ranked[0], headers=_VARY)


def _ranked(accept: str, offered: Iterable[str]) -> list[str]:
    """The offered types that the Accept header allows, best first; equals keep their order."""
    rated = {}
    for entry in accept.lower().replace(" ", "").split(","):
        name, *parameters = entry.split(";")
        try:
            rated[name] = next((float(p[2:]) for p in parameters if p.startswith("q=")), 1.0)
        except ValueError:
            continue

    def quality(media_type: str) -> float:
        group, _, subtype = media_type.partition("/")
        patterns = (media_type, f"{group}/{subtype.rpartition('+')[2]}", f"{group}/*", "*/*")
        return next((rated[pattern] for pattern in patterns if pattern in rated), 0.0)

    return sorted((each for each in offered if quality(each) > 0), key=quality, reverse=True)
