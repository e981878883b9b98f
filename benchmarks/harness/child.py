"""The measured process. It calls one function with each list of arguments, and answers with a line of JSON for each."""

import gc
import json
import os
import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from time import perf_counter, process_time

_sections: list[tuple[float, float]] = []


@contextmanager
def timed() -> Iterator[None]:
    """Marks what counts in a measured function. Without it, the whole call does."""
    cpu, wall = process_time(), perf_counter()
    yield
    _sections.append((process_time() - cpu, perf_counter() - wall))


def peak_megabytes() -> float:
    with suppress(OSError), open("/proc/self/status") as status:  # on Linux, ru_maxrss includes the parent's peak
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def serve() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # peers may print
    module, name, calls = json.load(sys.stdin)
    function = getattr(import_module(module), name)
    for number, arguments in enumerate(calls):
        if number == 1:
            gc.freeze()  # so that no solver pays for walking the imported modules and the list of calls
        _sections.clear()
        try:
            with timed():
                value = function(*arguments)
            cpu, wall = map(sum, zip(*(_sections[:-1] or _sections)))
            reply = {"value": value, "cpu": cpu, "wall": wall, "megabytes": peak_megabytes()}
        except MemoryError:
            reply = {"failure": "out of memory"}
        except ModuleNotFoundError as error:
            reply = {"failure": f"no {error.name}"}
        except Exception as error:
            reply = {"failure": "failed", "detail": repr(error)}
        print(json.dumps(reply), file=replies, flush=True)
