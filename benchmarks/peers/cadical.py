"""Slitherlink and masyu by CaDiCaL through PySAT: solve the local rules, forbid the stray cycles, and solve again."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from pysat.solvers import Cadical153

from .loop_clauses import LoopClauses

KINDS = ("slitherlink", "masyu")


def solve(kind: str, text: str, wanted: int = 2) -> list:
    """Up to `wanted` different answers."""
    rules = LoopClauses(kind, text)
    return [rules.answer(loop) for loop in islice(_loops(rules), wanted)]


def _loops(rules: LoopClauses) -> Iterator[list[int]]:
    with Cadical153(bootstrap_with=rules.limits + rules.needs) as solver:
        while solver.solve():
            for cycle in _cycles(rules, [literal for literal in solver.get_model() if literal > 0]):
                on = set(cycle)
                if not any(map(on.isdisjoint, rules.needs)):
                    yield sorted(cycle)
                solver.add_clause([-edge for edge in cycle])


def _cycles(rules: LoopClauses, on: list[int]) -> Iterator[list[int]]:
    both = defaultdict(int)  # the XOR of a vertex's two edges: one of them gives the other
    for edge in on:
        u, v = rules.ends[edge]
        both[u] ^= edge
        both[v] ^= edge
    seen = set()
    for edge in on:
        cycle, vertex = [], rules.ends[edge][0]
        while edge not in seen:
            seen.add(edge)
            cycle.append(edge)
            u, v = rules.ends[edge]
            vertex ^= u ^ v
            edge ^= both[vertex]
        if cycle:
            yield cycle
