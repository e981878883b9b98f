"""Has the program in `cadical` write a DRAT proof, and holds it to the question's limits."""

from __future__ import annotations

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.util import find_spec
from tempfile import TemporaryFile
from typing import IO

from dlx_core._certify import cadical
from dlx_core._errors import InputError
from dlx_core._runtime.budget import Budget
from dlx_core.files import open_output

ENGINE = "cadical"  # what the statistics call it

_SLICE = 0.02  # seconds between looks at the limits
_ADVICE = "check_constraint tests the clauses and the propagator of a constraint of your own"


def check_installed() -> str:
    """Returns the folder in which PySAT is installed."""
    spec = find_spec("pysolvers")  # its compiled part, since an unrelated package is called pysat too
    if spec is None or spec.origin is None:
        raise ImportError("a DRAT proof needs PySAT, which is the extra `certify`: pip install 'dlx-core[certify]'")
    return os.path.dirname(spec.origin)


def write(formula: str, proof: str, n_options: int, blocks: bool, budget: Budget) -> None:
    """`blocks` says that the formula's last clause blocks a solution. Each line of the proof counts as a node."""
    command = [sys.executable, cadical.__file__, check_installed(), formula, *([str(n_options)] if blocks else [])]
    stats = budget.stats
    stats.engine = ENGINE
    with open_output(proof) as target, TemporaryFile(dir=os.path.dirname(proof)) as remarks:
        copy, earlier_nodes = _Copy(target), stats.nodes
        # In a session of its own it does not get the terminal's Ctrl-C, which is for this process to deal with.
        with (
            ThreadPoolExecutor(1) as thread,
            subprocess.Popen(
                command, 0, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=remarks, start_new_session=True
            ) as solver,
        ):
            try:
                assert solver.stdout is not None
                copying, finished = thread.submit(copy.run, solver.stdout), False
                while not finished:
                    finished = bool(wait([copying], _SLICE).done)
                    stats.nodes = earlier_nodes + copy.lines
                    budget.check()
                copying.result()
                status = solver.wait()
            finally:
                solver.kill()
                thread.shutdown()
        remarks.seek(0)
        _check_status(status, remarks.read().decode(errors="replace").strip())
        if not copy.end.endswith(b"\n0\n"):  # CaDiCaL leaves out the empty clause if it finds it while reading
            target.write(b"0\n")


class _Copy:
    """Python writes the file, since CaDiCaL would not notice a full disk."""

    def __init__(self, target: IO[bytes]) -> None:
        self.target, self.lines, self.end = target, 0, b"\n"

    def run(self, source: IO[bytes]) -> None:
        while data := source.read(1 << 16):
            self.target.write(data)
            self.lines += data.count(b"\n")
            self.end = (self.end + data[-3:])[-3:]


def _check_status(status: int, remarks: str) -> None:
    if status == cadical.UNSATISFIABLE:
        return
    if status == cadical.SATISFIABLE:
        raise InputError(f"the formula has a solution that the search did not find; {_ADVICE}")
    if status == cadical.SOLUTION_IS_NO_MODEL:
        raise InputError(f"the formula rejects the solution that the search found; {_ADVICE}")
    if status == -9 or "bad_alloc" in remarks or "MemoryError" in remarks:  # the system kills for memory with signal 9
        raise MemoryError("CaDiCaL ran out of memory, or was killed")
    raise OSError(f"CaDiCaL failed with status {status}: {remarks.rpartition(chr(10))[2] or 'it gave no reason'}")
