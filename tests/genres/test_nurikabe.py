"""Nurikabe's rules agree with its check on tiny grids."""

from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_puzzles import compare, engines, shadings, sizes

import encoders
from dlx_core import InputError
from encoders import kit
from encoders._kinds.shading.small_sea import bound_sea


@settings(max_examples=80)
@given(sizes(12), engines, st.data())
def test_against_brute_force(size, engine, data):
    cells, numbers = st.sampled_from(sorted(kit.all_cells(*size))), st.sampled_from([*"112233456789???"])
    clues = data.draw(st.dictionaries(cells, numbers, max_size=3))
    compare("nurikabe", kit.write_grid(kit.Board(*size).table(clues)), shadings(*size), engine)


def test_a_small_sea_in_a_large_grid():
    """The sea has 6 cells, so it can enclose the 4 only with the help of the corner."""
    text = kit.write_grid(kit.Board(24, 24).table({(0, 3): 4, (20, 20): 24 * 24 - 4 - 6}))
    result = encoders.solve("nurikabe", text, unique=True)
    assert result.unique and result.answer == [[0, 4], [1, 0], [1, 1], [1, 2], [1, 3], [1, 4]]


@pytest.mark.parametrize("size", [(2, 2), (2, 5), (3, 3), (3, 4), (4, 3), (4, 4)])
def test_the_bound_on_the_sea_holds_for_every_sea(size):
    """The helpers are functions of the cells, so each sea is still one solution."""
    seas = defaultdict(list)
    for answer in sea_model(size).answers():
        islands = kit.connected_groups(kit.all_cells(*size).difference(map(tuple, answer)))
        seas[len(answer), len(islands)].append(answer)
    for (n_cells, n_islands), answers in seas.items():
        if n_cells:
            found = sorted(sea_model(size, n_cells, n_islands).answers())
            assert all(found.count(answer) == 1 for answer in answers)


def sea_model(size, n_cells=None, n_islands=None):
    model = kit.Model()
    shaded = model.shading(size)
    model.connected(shaded, size=n_cells, rule="connected")
    model.count(shaded.windows(2, 2), at_most=3, rule="no square")
    if n_cells:
        bound_sea(model, shaded, n_cells, n_islands)
    return model.encoding(shaded, "learn")


def test_a_sea_that_is_too_short_for_four_islands_is_refuted_quickly():
    """The islands are the quarters of the grid, but one has taken a cell of the cross between them."""
    text = kit.write_grid(kit.Board(9, 9).table({(1, 1): 16, (1, 7): 16, (7, 1): 16, (7, 7): 17}))
    assert encoders.solve("nurikabe", text, max_nodes=20_000).status == "no-solution"


def test_too_many_islands_of_any_size_are_refused():
    text = kit.write_grid(kit.Board(150, 150).table({(r, c): "?" for r in range(0, 150, 9) for c in range(0, 150, 9)}))
    kind = encoders.kind("nurikabe")
    with pytest.raises(InputError, match="more than 3,000,000 options"):
        kind.encode(kind.parse(text))
