"""The HTTP routes: the SPARQL 1.1 query protocol, and a health check."""

import socket
from collections.abc import Callable, Iterable
from urllib.parse import parse_qs

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import PlainTextResponse

from faultlore.errors import InputError
from faultlore.server.live import LiveIndex
from faultlore.store.index import media_types, serialize
from faultlore.workspace import Workspace

__all__ = ["create_app", "run_server"]

_HOST = "127.0.0.1"
_LARGEST_BODY = 1 << 20
_FORM, _DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"


def create_app(workspace: Workspace) -> FastAPI:
    """A read-only application over the workspace."""
    live = LiveIndex(workspace)
    # The generated documentation pages would load scripts from other hosts.
    app = FastAPI(title="faultlore", docs_url=None, redoc_url=None)
    # Another site's page cannot read answers by pointing its own name at this machine.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[_HOST, "localhost"])

    def answer(fields: dict[str, list[str]], accept: str) -> Response:
        if "update" in fields:
            return PlainTextResponse("the endpoint is read-only", 400)
        if len(fields.get("query", ())) != 1:
            return PlainTextResponse("give exactly one `query` parameter", 400)
        dataset = fields.get("default-graph-uri", ()), fields.get("named-graph-uri", ())
        try:
            result = live.current().query(fields["query"][0], *dataset)
            offered = list(media_types(result).values())
            if not (chosen := _negotiate(accept, offered)):
                return PlainTextResponse(f"the answer comes as {', '.join(offered)}", 406)
            return Response(
                serialize(result, chosen), media_type=chosen, headers={"Vary": "Accept"}
            )
        except InputError as error:
            return PlainTextResponse(str(error), 400)

    @app.get("/sparql")
    @app.post("/sparql")
    async def sparql(request: Request) -> Response:
        """Answer a SPARQL query."""
        fields = parse_qs(request.url.query)
        if request.method == "POST":
            kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
            if kind not in (_FORM, _DIRECT):
                return PlainTextResponse(f"post {_DIRECT} or {_FORM}; there are no updates", 415)
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > _LARGEST_BODY:
                    return PlainTextResponse(f"a request has at most {_LARGEST_BODY} bytes", 413)
            try:
                fields |= parse_qs(body.decode()) if kind == _FORM else {"query": [body.decode()]}
            except UnicodeDecodeError:
                return PlainTextResponse("the request is not UTF-8", 400)
        return await run_in_threadpool(answer, fields, request.headers.get("accept") or "*/*")

    @app.get("/health")
    def health() -> dict[str, str | None]:
        """Whether answers are current; if not, the edit that keeps them from being so."""
        live.current()
        return {"status": "stale" if live.problem else "ok", "problem": live.problem}

    return app


def run_server(workspace: Workspace, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted; `announce` gets the address once it takes connections."""
    app = create_app(workspace)
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}; choose another with --port") from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        announce(f"http://{_HOST}:{listener.getsockname()[1]}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _negotiate(accept: str, offered: Iterable[str]) -> str | None:
    """The offered type that the Accept header rates highest; the first of equals."""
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

    best = max(offered, key=quality)
    return best if quality(best) > 0 else None
