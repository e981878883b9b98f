"""Runs a function or a program in a process of its own, capped in time and memory. Needs POSIX."""

import json
import os
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from time import perf_counter
from typing import Any

TIMEOUT = "timeout"
_ROOT = Path(__file__).resolve().parents[2]
_START_UP = 300.0  # seconds allowed for a warm-up call, which may have to import and compile
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass
class Run:
    """A run that failed is charged the whole time limit."""

    value: Any = None
    cpu: float = 0.0  # seconds
    wall: float = 0.0
    megabytes: float = 0.0  # the peak of the process so far; not known for programs
    failure: str | None = None
    detail: str = ""


@dataclass
class Caps:
    seconds: float
    megabytes: int
    environment: dict[str, str]

    def failed(self, failure: str, detail: str = "") -> Run:
        return Run(None, self.seconds, self.seconds, 0.0, failure, detail)

    @contextmanager
    def process(self, command: Sequence[object], **streams: Any) -> Iterator[subprocess.Popen]:
        def cap() -> None:
            if sys.platform == "linux":
                hard = resource.getrlimit(resource.RLIMIT_AS)[1]
                most = self.megabytes * 10**6
                resource.setrlimit(resource.RLIMIT_AS, (most if hard < 0 else min(most, hard), hard))

        environment = {**os.environ, **_ONE_THREAD, **self.environment}
        with subprocess.Popen(list(map(str, command)), env=environment, preexec_fn=cap, **streams) as process:
            try:
                yield process
            finally:
                process.kill()


def call_each(function: Callable, calls: Sequence[Sequence], caps: Caps, warm_up: Sequence | None) -> list[Run]:
    """One process makes all the calls, and is replaced if one of them kills it or takes too long."""
    runs: list[Run] = []
    while len(runs) < len(calls):
        runs += _until_failure(function, calls[len(runs) :], caps, warm_up)
    return runs


def _until_failure(function: Callable, calls: Sequence[Sequence], caps: Caps, warm_up: Sequence | None) -> list[Run]:
    serve = f"import sys; sys.path.append({str(_ROOT)!r}); from {__package__}.child import serve; serve()"
    extra = [] if warm_up is None else [warm_up]
    with TemporaryFile("w+") as request:
        json.dump([function.__module__, function.__name__, [*extra, *calls]], request, default=str)
        request.seek(0)
        with caps.process([sys.executable, "-c", serve], stdin=request, stdout=subprocess.PIPE) as process:
            lines: SimpleQueue[bytes] = SimpleQueue()
            reader = Thread(target=_forward, args=(process.stdout, lines))
            reader.start()
            runs: list[Run] = []
            try:
                for limit in [_START_UP] * len(extra) + [caps.seconds] * len(calls):
                    if not (line := lines.get(timeout=limit)):
                        return [*runs[len(extra) :], caps.failed("crashed", f"exit status {process.wait()}")]
                    reply = json.loads(line)
                    runs.append(caps.failed(**reply) if "failure" in reply else Run(**reply))
                return runs[len(extra) :]
            except Empty:
                return [*runs[len(extra) :], caps.failed(TIMEOUT)]
            finally:
                process.kill()
                reader.join()


def _forward(stream: Any, lines: SimpleQueue[bytes]) -> None:
    for line in stream:
        lines.put(line)
    lines.put(b"")


def run_program(command: Sequence[object], stdin: Path | None, caps: Caps) -> Run:
    """The value is what `subprocess.run` would give."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
    try:
        with open(stdin or os.devnull, "rb") as source, caps.process(command, stdin=source, **pipes) as process:
            output = process.communicate(timeout=caps.seconds)
    except subprocess.TimeoutExpired:
        return caps.failed(TIMEOUT)
    except OSError as error:
        return caps.failed("not run", str(error))
    wall, after = perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(subprocess.CompletedProcess(command, process.returncode, *output), cpu, wall)
