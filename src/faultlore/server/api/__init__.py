"""The JSON API."""

from fastapi import APIRouter

from faultlore.server.api import findings, knowledge, monitor, sources

__all__ = ["router"]

router = APIRouter(prefix="/api")
for _part in (findings, knowledge, monitor, sources):
    router.include_router(_part.router)
