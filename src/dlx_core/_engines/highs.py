"""HiGHS as a solver of linear programs that runs in slices. It is imported only when one is made."""

from __future__ import annotations

from typing import Any

IMPORT_WORK = 130_000_000  # for HiGHS and NumPy
MOST_ENTRIES = 2_000_000  # HiGHS needs about 150 bytes for each


def new_highs(**options: Any) -> Any:
    from highspy import Highs

    highs = Highs()
    for name, value in {"output_flag": False, "threads": 1, "presolve": "off", "solver": "simplex", **options}.items():
        highs.setOptionValue(name, value)
    return highs


def run_highs(highs: Any, most_iterations: int) -> int:
    """Goes on from where it stopped, and returns the number of iterations."""
    highs.setOptionValue("simplex_iteration_limit", most_iterations)
    # HiGHS refuses to run if its pool of threads has another size, so the caller's own use of it is kept apart.
    highs.resetGlobalScheduler(True)
    highs.run()
    highs.resetGlobalScheduler(True)
    return max(int(highs.getInfo().simplex_iteration_count), 0)


def iteration_work(rows: int, entries: int) -> int:
    """The work of one iteration on a program with costs, whose bases are denser than those of one without."""
    return 20_000 + 120 * rows + 5 * entries
