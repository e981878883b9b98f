"""Listens on 127.0.0.1, and serves the page until it is interrupted."""

from __future__ import annotations

import errno
import os
import socket
from collections.abc import Iterable

import uvicorn

from dlx_core import InputError

from .._registry import KindOrName
from .app import Site
from .catalogue import Catalogue

_USUAL_PORT = 8359  # with the same port each time, bookmarks go on working


class Server(uvicorn.Server):
    """It has its port as soon as it is made, and answers there while `run` lasts."""

    def __init__(self, port: int | None, kinds: Iterable[KindOrName], seconds: float) -> None:
        self.site = Site(Catalogue(kinds), seconds)
        self._socket = _listening(port)
        self.address = f"http://127.0.0.1:{self._socket.getsockname()[1]}/"
        quiet = {"log_config": None, "log_level": "error", "access_log": False, "server_header": False}
        config = uvicorn.Config(self.site.app, lifespan="off", ws="none", proxy_headers=False, **quiet)  # type: ignore[arg-type]
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        super().run([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.site.cancel_all()
        await super().shutdown(sockets)


def _listening(port: int | None) -> socket.socket:
    """Without a port, it takes the usual one or, if that is in use, any other."""
    try:
        listener = socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listening(0)
        raise InputError(f"the port {port} cannot be used: {os.strerror(error.errno or 0)}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each line of a reply would wait 40 ms
    return listener
