"""Canonical forms of sudokus: two are the same puzzle in disguise exactly if their forms are equal.

A sudoku is given as text in any format of the kind `sudoku`, or parsed. It is a complete grid or a puzzle with one
solution, of up to 16x16 cells. Grids come back on one line, with `.` for an empty cell and `A` to `G` for 10 to 16,
and with boxes that are no taller than wide.
"""

from ._forms import Canonical, NotUnique, canonical, distinct, equivalence, scramble
from ._transformation import Transformation

__all__ = ["Canonical", "NotUnique", "Transformation", "canonical", "distinct", "equivalence", "scramble"]
