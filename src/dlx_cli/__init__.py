"""The `dlx` command."""

import gc
import os
import sys

__all__ = ["main"]


def main() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    from . import _signals

    _signals.install()
    try:
        from ._app import run

        run(sys.argv[1:])
    except KeyboardInterrupt:  # while starting up; later, each command reports what it has found
        sys.exit(_signals.INTERRUPTED)
    except SystemExit as stop:
        # Python's own tidying up takes a tenth of a second. All files are closed by now.
        if stop.code == _signals.INTERRUPTED:
            os._exit(stop.code)
        gc.freeze()
        raise
