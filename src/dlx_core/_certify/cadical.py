"""A program that runs CaDiCaL on a DIMACS file, and writes its DRAT proof as text to standard output.

It runs in a process of its own, because PySAT cannot interrupt CaDiCaL, and aborts when memory runs out. It imports
nothing of dlx.
"""

import os
import signal
import sys

SATISFIABLE, UNSATISFIABLE, SOLUTION_IS_NO_MODEL = 10, 20, 30  # exit statuses


def main(packages: str, formula: str, n_options: str | None = None) -> None:
    """`packages` is the folder that holds PySAT. With `n_options`, the last clause blocks a solution."""
    sys.path.append(packages)
    import ctypes

    import pysolvers
    from pysat.solvers import Cadical195

    if hasattr(signal, "SIGPIPE"):  # if dlx is killed, the next part of the proof ends this process too
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    solver = Cadical195()
    solver.configure({"binary": 0})
    # PySAT's own `with_proof` would hold the whole proof in memory. This call wants a file that can be read too, so
    # standard output is put in that file's place afterwards.
    proof = open(os.devnull, "w+b")  # noqa: SIM115
    solver.prfp = pysolvers.cadical195_tracepr(solver.cadical, proof)
    os.dup2(1, proof.fileno())
    os.dup2(2, 1)  # CaDiCaL's remarks must not get into the proof
    with open(formula, "rb") as lines:
        clauses = ([*map(int, line.split()[:-1])] for line in lines if not line.startswith((b"c", b"p")))
        last = next(clauses)
        for clause in clauses:
            solver.add_clause(last)
            last = clause
    if n_options is not None:  # the proof would be worthless if the other clauses ruled out that solution too
        blocked = set(last)
        if not solver.solve([k if -k in blocked else -k for k in range(1, int(n_options) + 1)]):
            os._exit(SOLUTION_IS_NO_MODEL)
    solver.add_clause(last)
    satisfiable = solver.solve()
    ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)  # PySAT leaves the end of the proof in a buffer
    os._exit(SATISFIABLE if satisfiable else UNSATISFIABLE)  # freeing the solver would only take time


if __name__ == "__main__":
    main(*sys.argv[1:])
