"""The `dlx` command."""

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
        sys.exit(130)
