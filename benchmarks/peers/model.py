"""A CP-SAT model of a puzzle, and the search for its answers on one worker."""

from collections.abc import Callable, Iterable
from typing import Any

from ortools.sat.python import cp_model

# On nearly every kind these were the fastest settings tried, two to four times faster than the defaults. One search
# that lists answers keeps what it learns, and so beats forbidding the first answer and solving again.
SETTINGS = {
    "num_workers": 1,
    "enumerate_all_solutions": True,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
}


class Model(cp_model.CpModel):
    """An answer is fixed by which `choices` are true; `decode` turns their keys into the answer."""

    def __init__(self, decode: Callable[[list], Any] = sorted) -> None:
        super().__init__()
        self.choices: dict[Any, cp_model.IntVar] = {}
        self.decode = decode
        self.settings = dict(SETTINGS)

    def flag(self) -> cp_model.IntVar:
        return self.new_bool_var("")

    def choose(self, keys: Iterable) -> dict[Any, cp_model.IntVar]:
        added = {key: self.flag() for key in keys}
        self.choices.update(added)
        return added

    def add_total(self, flags: Iterable, total: int) -> None:
        self.add_linear_constraint(cp_model.LinearExpr.sum(list(flags)), total, total)

    def chosen(self, solution: Iterable[int]) -> list:
        values = list(solution)
        return [key for key, flag in self.choices.items() if values[flag.index]]

    def answers(self, wanted: int) -> list:
        solver = cp_model.CpSolver()
        for name, value in self.settings.items():
            setattr(solver.parameters, name, value)
        collector = _Collector(self, wanted)
        solver.solve(self, collector)
        return [self.decode(keys) for keys in collector.found]


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, model: Model, wanted: int) -> None:
        super().__init__()
        self.model, self.wanted = model, wanted
        self.found: list[list] = []

    def on_solution_callback(self) -> None:
        keys = self.model.chosen(self.response_proto.solution)
        if keys not in self.found:  # a circuit comes once in each direction
            self.found.append(keys)
        if len(self.found) == self.wanted:
            self.stop_search()
