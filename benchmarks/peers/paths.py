"""CP-SAT models of the loop and path puzzles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from .loop_clauses import LoopClauses
from .model import Model
from .text import Grid, edges_among, regions

STEPS = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}


def _add_loop(model: Model, edges: Iterable[tuple], skipped: dict) -> None:
    """One circuit along the edges `(u, v, flag)`. It misses the vertices whose flags in `skipped` are true."""
    number: dict = defaultdict(lambda: len(number))
    arcs = [(number[v], number[v], flag) for v, flag in skipped.items()]
    for u, v, flag in edges:
        along, against = model.flag(), model.flag()
        model.add_exactly_one(along, against, ~flag)
        arcs += (number[u], number[v], along), (number[v], number[u], against)
    model.add_circuit(arcs)


def _from_clauses(rules: LoopClauses) -> Model:
    model = Model(rules.answer)
    model.flag(), model.flag()  # now DIMACS variable k has the index k
    on = model.choose(rules.edges)
    constraints = model.proto.constraints
    for clause in rules.limits + rules.needs:
        constraints.add().bool_or.literals.extend([k if k > 0 else k - 1 for k in clause])
    model.add_bool_or([~model.get_bool_var_from_proto_index(0)])
    skipped = {v: model.flag() for v in rules.vertices if v not in rules.visited}
    _add_loop(model, ((*rules.ends[edge], flag) for edge, flag in on.items()), skipped)
    return model


def slitherlink(text: str) -> Model:
    return _from_clauses(LoopClauses("slitherlink", text))


def masyu(text: str) -> Model:
    model = _from_clauses(LoopClauses("masyu", text))
    model.settings["use_sat_inprocessing"] = True  # without it a few sparse puzzles take fifty times as long
    return model


def _touching(cells: Iterable, on: dict) -> dict:
    flags: dict = {cell: [] for cell in cells}
    for (u, v), flag in on.items():
        flags[u].append(flag)
        flags[v].append(flag)
    return flags


def _add_tour(model: Model, cells: dict, skipped: dict) -> None:
    """A loop through all cells but the skipped. The degrees are implied, but stating them helps a great deal."""
    on = model.choose(edges_among(cells))
    for cell, flags in _touching(cells, on).items():
        model.add_total(flags + [skipped[cell]] * 2 if skipped else flags, 2)
    _add_loop(model, ((*edge, flag) for edge, flag in on.items()), skipped)


def simpleloop(text: str) -> Model:
    model = Model()
    _add_tour(model, {cell: token for cell, token in Grid(text).tokens.items() if token != "x"}, {})
    return model


def yajilin(text: str) -> Model:
    grid = Grid(text)
    free = {cell: token for cell, token in grid.tokens.items() if cell not in grid.clues}
    model = Model(lambda keys: {"loop": [k for k in keys if k not in free], "shaded": [k for k in keys if k in free]})
    shaded = model.choose(free)
    for u, v in edges_among(free):
        model.add_bool_or(~shaded[u], ~shaded[v])
    for cell, token in grid.clues.items():
        if token[-1] in STEPS:
            model.add_total((shaded[at] for at in grid.ray(cell, STEPS[token[-1]]) if at in free), int(token[:-1]))
    _add_tour(model, free, shaded)
    return model


def numberlink(text: str) -> Iterator[Model]:
    """Answers that fill the grid are far quicker to find, so they come first."""
    return (_numberlink(Grid(text), fill) for fill in (True, False))


def numberlink_answers(text: str) -> list:
    """Up to two different answers. A second may have U-turns, and must lack an edge of the first."""
    found = _numberlink(Grid(text), fill=False).answers(1)
    if found:
        model = _numberlink(Grid(text), fill=False, u_turns=True)
        model.add_bool_or([~model.choices[tuple(map(tuple, edge))] for edge in found[0]])
        found += model.answers(1)
    return found


def _numberlink(grid: Grid, fill: bool, u_turns: bool = False) -> Model:
    """Cells joined by an edge carry the same number. Cycles are harmless, as decoding follows the paths only.

    A U-turn can always be cut short, so by default there are none.
    """
    pairs = regions(grid.clues)
    model = Model(lambda edges: _reachable(edges, grid.clues))
    on = model.choose(edges_among(grid.tokens))
    unused = {} if fill else {cell: model.flag() for cell in grid.tokens if cell not in grid.clues}
    for cell, flags in _touching(grid.tokens, on).items():
        model.add_total(flags + [unused[cell]] * 2 if cell in unused else flags, 1 if cell in grid.clues else 2)
    for r, c in grid.tokens:
        if (r + 1, c + 1) in grid.tokens and not u_turns:
            square = edges_among(dict.fromkeys([(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)]))
            for three in combinations(square, 3):
                model.add_bool_or([~on[edge] for edge in three])
    number = {cell: model.new_int_var(0, len(pairs) - 1, "") for cell in grid.tokens if cell not in grid.clues}
    number.update({cell: model.new_constant(k) for k, ends in enumerate(pairs.values()) for cell in ends})
    for (u, v), flag in on.items():
        model.add(number[u] == number[v]).only_enforce_if(flag)
    return model


def _reachable(edges: list, ends: Iterable) -> list:
    neighbours = defaultdict(list)
    for u, v in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    seen, stack = set(), list(ends)
    while stack:
        if (cell := stack.pop()) not in seen:
            seen.add(cell)
            stack += neighbours[cell]
    return [edge for edge in edges if edge[0] in seen]
