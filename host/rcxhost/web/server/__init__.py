"""Serves a `Site`: its files over HTTP, and its state and messages over a WebSocket."""

from rcxhost.web.server.access import Access
from rcxhost.web.server.client import Client
from rcxhost.web.server.running import Server, serve
from rcxhost.web.server.site import Site

__all__ = ["Access", "Client", "Server", "Site", "serve"]
