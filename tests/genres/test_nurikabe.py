"""Nurikabe's rules agree with its check on tiny grids."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_puzzles import compare, engines, shadings, sizes

import encoders
from dlx_core import InputError
from encoders import kit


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


def test_too_many_islands_of_any_size_are_refused():
    text = kit.write_grid(kit.Board(150, 150).table({(r, c): "?" for r in range(0, 150, 9) for c in range(0, 150, 9)}))
    kind = encoders.kind("nurikabe")
    with pytest.raises(InputError, match="more than 3,000,000 options"):
        kind.encode(kind.parse(text))
