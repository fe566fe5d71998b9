"""The SPARQL endpoint, the JSON API and the page."""

from faultlore.server.app import create_app, serve

__all__ = ["create_app", "serve"]
