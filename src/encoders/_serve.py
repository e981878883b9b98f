"""`serve`: the web page."""

from __future__ import annotations

from importlib.util import find_spec

from dlx_core import InputError

from ._registry import KindOrName
from ._web.limits import SECONDS


def serve(*kinds: KindOrName, port: int | None = None, browser: bool = True, timeout: float = SECONDS) -> None:
    """Serve the page for solving, setting and playing on 127.0.0.1, until Ctrl-C raises `KeyboardInterrupt`.

    kinds             further kinds to offer, or their Python files
    port              by default 8359 or, if that is in use, any free one; 0 takes any free one
    browser           whether to open the page, whose address is printed in any case
    timeout           the seconds that each request may take
    """
    if not all(map(find_spec, ("starlette", "uvicorn", "msgspec"))):
        raise InputError("the web page needs the extra 'web': pip install 'dlx-core[web]'")
    if not 0 < timeout < float("inf"):
        raise InputError("the timeout must be a number of seconds above 0")
    import webbrowser
    from threading import Thread

    from ._web.server import Server

    server = Server(port, kinds, timeout)
    print(f"dlx is at {server.address} (Ctrl-C stops it)", flush=True)
    if browser:  # some browsers return only when they are closed
        Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.run()
