"""Fillomino's rules agree with its check on tiny grids."""

from functools import cache

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_puzzles import blocks, compare, engines, sizes

import encoders
from dlx_core import InputError


@cache
def fillings(rows, cols):
    """The sizes of the regions, for each set of sides that could be open."""
    sides, found = list(networkx.grid_2d_graph(rows, cols).edges), set()
    for bits in range(2 ** len(sides)):
        graph = networkx.empty_graph((r, c) for r in range(rows) for c in range(cols))
        graph.add_edges_from(side for k, side in enumerate(sides) if bits >> k & 1)
        size = {cell: len(part) for part in networkx.connected_components(graph) for cell in part}
        found.add(tuple(tuple(size[r, c] for c in range(cols)) for r in range(rows)))
    return [list(map(list, filling)) for filling in found]


@settings(max_examples=60)
@given(sizes(8), engines, st.data())
def test_against_brute_force(size, engine, data):
    compare("fillomino", "{} {}\n".format(*size) + data.draw(blocks(*size, "----------12345")), fillings(*size), engine)


def test_regions_larger_than_any_given_may_touch():
    counts = [encoders.solve("fillomino", f"{n} {n}\n" + ("- " * n + "\n") * n, count=True).count for n in (2, 3)]
    kind = encoders.kind("fillomino")
    empty = kind.parse("3 3\n- - -\n- - -\n- - -\n")
    assert counts == [5, sum(kind.check(empty, filling) is None for filling in fillings(3, 3))]


@pytest.mark.parametrize("game_id", ["3x2:1b3a2", "3x2:100302"])
def test_a_game_id(game_id):
    kind = encoders.kind("filling")
    assert kind.parse(game_id) == kind.parse("2 3\n1 - -\n3 - 2\n")


def test_a_large_number_on_a_large_grid_is_refused():
    kind = encoders.kind("fillomino")
    with pytest.raises(InputError, match="more than 3,000,000 options"):
        kind.encode(kind.parse("100 100\n999" + (" -" * 100 + "\n")[2:] + (" -" * 100 + "\n") * 99))
