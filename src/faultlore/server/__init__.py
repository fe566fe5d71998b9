"""The SPARQL endpoint."""

from faultlore.server.app import create_app, run_server

__all__ = ["create_app", "run_server"]
