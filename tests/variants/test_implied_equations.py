"""The equations that dlx derives for large grids keep every answer."""

from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError
from encoders import variants as v
from encoders._kinds.digits.variants.sums import Linear
from encoders._kinds.digits.variants.tightest import tightest

SUDOKU = encoders.sudoku
EMPTY = v.with_rules("." * 81)
HOUSES = [[9 * r + c for r, c in house] for house in (*EMPTY.lines, *EMPTY.regions)]


@cache
def filled(seed):
    encoding = SUDOKU.encode(EMPTY)
    return encoding.decode(encoding.problem.first(seed=seed))


def test_a_tight_equation_is_true_of_the_grid_that_gave_the_sums():
    found = 0
    for seed, size in product(range(10), (2, 3, 5)):
        digits = [digit for row in filled(seed) for digit in row]
        cells = sorted(range(81), key=lambda cell: (digits[cell] + cell * 7 % 4, cell))  # so that sums are extreme
        cages = [cells[start : start + size] for start in range(0, 75, size)]
        sums = [Linear(dict.fromkeys(cage, 1), sum(digits[cell] for cell in cage)) for cage in cages]
        for weights, total in tightest(HOUSES, sums, 9):
            assert sum(weight * digits[cell] for cell, weight in weights.items()) == total
            found += 1
    assert found > 10


def test_a_tight_equation_is_found_for_cells_that_no_clue_is_about():
    """The cages take 1 to 6 from three rows, which leaves 7, 8 and 9 for the first three cells of each."""
    rows = [[9 * r + c for c in range(9)] for r in (0, 3, 6)]
    sums = [Linear(dict.fromkeys(row[start : start + 2], 1), 7) for row in rows for start in (3, 5, 7)]
    ((weights, total),) = tightest(HOUSES, sums, 9)
    assert all(weights[cell] == 1 for row in rows for cell in row[:3])
    assert total > 5 * sum(weights.values()) + 2 * len(weights)


def test_a_sum_of_too_many_cells_is_refused():
    cells = list(product(range(16), repeat=2))
    with pytest.raises(InputError, match="too many cells"):
        SUDOKU.encode(v.with_rules("." * 256, v.LittleKiller(cells, 2176)))


lines = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=1, max_size=9, unique=True)


@settings(max_examples=30, deadline=None)
@given(st.integers(0, 9), st.lists(lines, max_size=8), st.integers(0, 8))
def test_sums_and_outside_clues_keep_the_grid_that_gave_them(seed, groups, row):
    grid = filled(seed)
    answer = {(r, c): grid[r][c] for r, c in EMPTY.cells}
    rules = [v.LittleKiller(cells, sum(map(answer.get, cells))) for cells in groups]
    for rule in v.Sandwich, v.XSum, v.Skyscraper:
        rules += [clue for value in range(46) if (clue := rule(EMPTY.lines[row], value)).holds(answer, EMPTY)]
    rules += [v.PencilMarks([cell], [digit]) for cell, digit in answer.items()]  # as givens, they would stop deriving
    assert list(SUDOKU.encode(EMPTY.adding(rules)).answers()) == [grid]
