"""`dlx serve`."""

from contextlib import suppress
from typing import Annotated

from typer import Argument, Option

import encoders
from encoders._web.limits import SECONDS

from .._flags import amount


def serve(
    kinds: Annotated[list[str] | None, Argument(metavar="[KIND.py]...", help="Files of further kinds.")] = None,
    port: Annotated[int | None, amount("--port", "N", "By default 8359, or any free one.", 0, 65535)] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    timeout: Annotated[float, Option("--timeout", metavar="S", help="The seconds that a search may take.")] = SECONDS,
) -> None:
    """Open a web page for solving, setting and playing puzzles."""
    with suppress(KeyboardInterrupt):  # that is how a server is meant to end
        encoders.serve(*kinds or (), port=port, browser=not no_browser, timeout=timeout)
