"""The exact-cover packages on PyPI. Each function reads a DLX file, and returns what then counts its solutions."""

from collections.abc import Callable


def xcover(path: str) -> Callable[[], int]:
    from xcover.dancing_cells import algorithm_c
    from xcover.io import read_xcover_from_file
    from xcover.solvers import input_as_arrays

    arrays = input_as_arrays(*read_xcover_from_file(path))
    return lambda: sum(1 for _ in algorithm_c(*arrays))


def miniexact(path: str) -> Callable[[], int]:
    from miniexact import miniexacts_c, miniexacts_x

    with open(path) as file:
        header, *options = file.read().splitlines()
    primary, _, secondary = header.partition("|")
    solver = miniexacts_c() if any(":" in option for option in options) else miniexacts_x()
    items = {name: solver.primary(name) for name in primary.split()}
    items |= {name: solver.secondary(name) for name in secondary.split()}
    for option in options:
        for name, _, colour in (entry.partition(":") for entry in option.split()):
            solver.add(items[name], solver.color(colour) if colour else 0)
        solver.add(0)
    return lambda: sum(1 for _ in iter(solver.solve, 20))  # 10 is a solution, and 20 the end


READERS = {"xcover": xcover, "miniexact": miniexact}
