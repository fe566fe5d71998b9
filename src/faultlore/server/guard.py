"""Decides who may ask, and how much they may send."""

import base64
import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

__all__ = ["LOOPBACK", "Guard"]

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MEGABYTES, _UPLOAD_MEGABYTES = 1, 200
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Guard:
    """With a token, every request needs it; without one, it must name this machine."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        most = _UPLOAD_MEGABYTES if scope["path"].startswith("/api/sources/") else _MEGABYTES
        received = 0

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most << 20:
                raise HTTPException(413, f"this request may have at most {most} MiB")
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(Request(scope)) or self.app)(scope, bounded, marked)
        return None

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if self.token and not secrets.compare_digest(_credential(headers), self.token.encode()):
            challenge = {"WWW-Authenticate": 'Basic realm="faultlore"'}
            cause = "give the token as a Bearer token, or as the password"
            return PlainTextResponse(cause, 401, challenge)
        # Otherwise another site could read answers by pointing its own name at this machine.
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not self.token and name not in LOOPBACK:
            return PlainTextResponse("the Host header must name this machine", 400)
        # Browsers name the page's origin in every request that could write.
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            return PlainTextResponse("another site's page may not use this server", 403)
        return None


def _credential(headers: Headers) -> bytes:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return given.strip().encode("latin-1")
    try:
        return base64.b64decode(given).partition(b":")[2]
    except ValueError:
        return b""
