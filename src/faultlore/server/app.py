"""Puts the routes and the page together, and serves them."""

import os
import socket
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from faultlore.errors import InputError, described
from faultlore.files import lack_of_room
from faultlore.server import api, sparql
from faultlore.server.guard import LOOPBACK, Guard
from faultlore.server.live import Live, Served
from faultlore.store.locking import Outdated
from faultlore.store.workers import Limits, OverLimit, Unacceptable, Workers
from faultlore.workspace import Workspace
from faultlore.workspace.inbox import NameTaken

__all__ = ["create_app", "serve"]

_SHORTEST_TOKEN = 16
_STATUSES = {
    NameTaken: 409,
    Outdated: 503,
    InputError: 400,
    Unacceptable: 406,
    OverLimit: 503,
    OSError: 507,
}


@dataclass(frozen=True)
class Health:
    """Whether answers are current; if not, the edit that keeps them from being so."""

    status: Literal["ok", "stale"]
    problem: str | None


def create_app(workspace: Workspace, limits: Limits, token: str | None = None) -> FastAPI:
    """The application over a workspace."""
    # The generated documentation pages would load scripts from other hosts.
    app = FastAPI(title="faultlore", version=version("faultlore"), docs_url=None, redoc_url=None)
    app.state.workers = Workers(limits)
    app.state.live = Live(workspace)
    app.add_middleware(Guard, token=token)
    for kind in (*_STATUSES, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    app.include_router(sparql.router)
    app.include_router(api.router)

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    def health(live: Served, index: bool = True) -> Health:
        """Bring the graph, and by default its index, up to date; say whether that worked."""
        with live.lock:
            live.current("index" if index else "inferred")
            return Health("stale" if live.problem else "ok", live.problem)

    @app.get("/api/version")
    def files_version(live: Served) -> str:
        """A name that changes whenever a source or an ontology does; cheap enough to poll."""
        return live.version()

    app.mount("/shared", StaticFiles(packages=[("faultlore.report", "assets")]))
    app.mount("/", StaticFiles(packages=[("faultlore.server", "page")], html=True))
    return app


def serve(
    workspace: Workspace,
    port: int = 8000,
    *,
    host: str = "127.0.0.1",
    timeout: float = 30,
    max_result: int = 100,
    token: str | None = None,
    announce: Callable[[str], None] = print,
) -> None:
    """Serve until interrupted; `announce` gets the address once it takes connections."""
    token = token or os.environ.get("FAULTLORE_TOKEN")
    if not token and host not in LOOPBACK:
        raise InputError(f"others could reach {host}; set a secret in FAULTLORE_TOKEN first")
    if token and not (len(token) >= _SHORTEST_TOKEN and token.isascii()):
        raise InputError(f"FAULTLORE_TOKEN needs at least {_SHORTEST_TOKEN} ASCII characters")
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"cannot listen on {shown}, port {port}; choose another --port or --host"
        raise InputError(cause) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(workspace, Limits(timeout, max_result), token)
        announce(f"http://{shown}:{listener.getsockname()[1]}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _refusal(request: Request, error: Exception) -> Response:
    """The cause, as JSON from the API and as text from the rest."""
    headers = None
    if isinstance(error, HTTPException):
        status, cause, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
        status, cause = 422, "; ".join(faults)
    else:
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        status, cause = 507 if lack_of_room(error) else status, described(error)
    if isinstance(error, Outdated):
        request.app.state.live.forget()
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": cause}, status, headers)
    return PlainTextResponse(cause, status, headers)
