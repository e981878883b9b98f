"""The `dlx` command."""

import gc
import os
import sys

from ._status import GAVE_UP, INTERRUPTED, report_failure

__all__ = ["main"]


def main() -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # nothing here uses BLAS, and each of its threads reserves memory
    gc.disable()  # imports make much that lasts and little garbage; `_app` enables it again before a command runs
    try:
        _run()
    except KeyboardInterrupt:  # while starting up; later, each command reports what it has found
        sys.exit(INTERRUPTED)
    except Exception as error:
        sys.exit(report_failure(error))
    except SystemExit as stop:
        # Python's own tidying up takes a tenth of a second. All files are closed by now.
        if stop.code == INTERRUPTED:
            os._exit(stop.code)
        gc.freeze()
        raise


def _run() -> None:
    from . import _native_exit, _signals

    _signals.install()
    _native_exit.intercept(GAVE_UP)
    try:
        from ._app import run

        run(sys.argv[1:])
    finally:
        _native_exit.allow()
