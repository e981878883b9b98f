"""A clue may have several parts, and may stand outside the grid."""

from itertools import product

import pytest

import encoders
from dlx_core import Problem
from encoders import kit


class Columns(kit.Setter):
    """Each cell of two rows is 0 or 1. A clue above or below a column gives both of the column's cells.

    A puzzle is the number of columns, and a dictionary from the cell of each clue to its two values.
    """

    name, rules, example, formats = "columns", "Copy the clues.", "", ()

    def switches(self, puzzle):
        width, clues = puzzle
        cells = list(product(range(width), range(2)))
        problem = Problem([[cell] for cell in cells for _ in range(2)])
        parts = []
        for (row, column), values in clues.items():
            for place, value in enumerate(values):
                first = 4 * column + 2 * place
                parts.append(
                    kit.Clue(f"the clue at {row}, {column}", (row, column), [first + value], [first + 1 - value])
                )
        return kit.Encoding(problem, lambda solution: [option % 2 for option in solution]), parts

    def encode(self, puzzle):
        encoding, parts = self.switches(puzzle)
        encoding.forbidden = [option for part in parts for option in part.disagree]
        return encoding

    def keep(self, puzzle, cells):
        assert len(cells) == len(set(cells))
        return puzzle[0], {cell: puzzle[1][cell] for cell in cells}

    def fully_clued(self, rows, cols, random):
        columns = [(random.randrange(2), random.randrange(2)) for _ in range(cols)]
        return cols, {(row, column): columns[column] for row in (-1, 2) for column in range(cols)}

    def verify(self, puzzle, answer):
        raise NotImplementedError

    def draw(self, puzzle, answer):
        return kit.Picture(2, puzzle[0])


def test_a_clash_names_each_clue_once():
    clues = {(-1, 0): (0, 0), (-1, 1): (0, 1), (2, 0): (0, 0), (2, 1): (1, 0)}
    result = encoders.solve(Columns(), (2, clues), explain=True)
    assert result.clash == ["the clue at -1, 1", "the clue at 2, 1"]
    assert result.clash_cells == [(-1, 1), (2, 1)]
    assert result.picture().text() and result.picture().svg()


@pytest.mark.parametrize(("symmetry", "clues"), [("none", 4), ("rotate", 4), ("mirror", 4), ("full", 8)])
def test_the_parts_of_a_clue_are_removed_together(symmetry, clues):
    puzzle = encoders.generate(Columns(), 2, 4, seed=1, symmetry=symmetry)
    assert len(puzzle[1]) == clues
    assert encoders.solve(Columns(), puzzle, unique=True).unique
