"""All that a kind of puzzle is written with. See docs/new-puzzle.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dlx_core.polling import poll

from . import puzzlink, pzprv3, tatham
from ._answers import Cell, WrongAnswer, answer_cells, answer_edges, answer_rows, at, counted
from ._board import Board, ClueError, rooms_of
from ._cell_checks import (
    all_cells,
    beside,
    check_apart,
    check_connected,
    check_no_square,
    connected_groups,
    rows_and_columns,
)
from ._clues.base import Clues, ClueType
from ._clues.cells import CellClues, Numbers, Symbol, Symbols
from ._clues.kind import BoardKind, read_board
from ._encoding import Clue, Encoding, Parts
from ._grid import EMPTY, MAX_SIDE, Grid, check_size, number, read_size, write_grid
from ._kind import Flag, Format, Kind, Setter
from ._line_checks import follow_line, joined_points, single_loop, single_tour
from ._picture import Picture
from ._reading import read_grid, split_before, split_grids
from ._rule_error import RuleError
from ._text import decode_text

if TYPE_CHECKING:
    from ._clues.digits import DigitBoard, Digits, read_digits
    from ._clues.outside import Outside
    from ._clues.points import Dots, PointNumbers
    from ._clues.rooms import Cages, Rooms
    from ._line_table import LineTable
    from ._plan import Doubt, Draft, Plan
    from ._rules import (
        ANY,
        SIDES,
        Graph,
        GridKind,
        Groups,
        Lattice,
        Lines,
        Model,
        Relation,
        Rule,
        RuleKind,
        Shading,
        Variables,
        mask,
        not_both,
        placings,
        side_by_side,
    )
    from ._worksheet import Need, Notation, Worksheet, cells_of_rows
    from .setting import GridSetter

__all__ = [
    "ANY",
    "EMPTY",
    "MAX_SIDE",
    "SIDES",
    "Board",
    "BoardKind",
    "Cages",
    "Cell",
    "CellClues",
    "Clue",
    "ClueError",
    "ClueType",
    "Clues",
    "DigitBoard",
    "Digits",
    "Dots",
    "Doubt",
    "Draft",
    "Encoding",
    "Flag",
    "Format",
    "Graph",
    "Grid",
    "GridKind",
    "GridSetter",
    "Groups",
    "Kind",
    "Lattice",
    "LineTable",
    "Lines",
    "Model",
    "Need",
    "Notation",
    "Numbers",
    "Outside",
    "Parts",
    "Picture",
    "Plan",
    "PointNumbers",
    "Relation",
    "Rooms",
    "Rule",
    "RuleError",
    "RuleKind",
    "Setter",
    "Shading",
    "Symbol",
    "Symbols",
    "Variables",
    "Worksheet",
    "WrongAnswer",
    "all_cells",
    "answer_cells",
    "answer_edges",
    "answer_rows",
    "at",
    "beside",
    "cells_of_rows",
    "check_apart",
    "check_connected",
    "check_no_square",
    "check_size",
    "connected_groups",
    "counted",
    "decode_text",
    "follow_line",
    "joined_points",
    "mask",
    "not_both",
    "number",
    "placings",
    "poll",
    "puzzlink",
    "pzprv3",
    "read_board",
    "read_digits",
    "read_grid",
    "read_size",
    "rooms_of",
    "rows_and_columns",
    "side_by_side",
    "single_loop",
    "single_tour",
    "split_before",
    "split_grids",
    "tatham",
    "write_grid",
]

# The names that only some kinds use, and their modules.
_LAZY_MODULES = {
    "Cages": "._clues.rooms",
    "DigitBoard": "._clues.digits",
    "Digits": "._clues.digits",
    "Dots": "._clues.points",
    "Doubt": "._plan",
    "Draft": "._plan",
    "GridSetter": ".setting",
    "LineTable": "._line_table",
    "Need": "._worksheet",
    "Notation": "._worksheet",
    "Outside": "._clues.outside",
    "Plan": "._plan",
    "PointNumbers": "._clues.points",
    "Rooms": "._clues.rooms",
    "Worksheet": "._worksheet",
    "cells_of_rows": "._worksheet",
    "read_digits": "._clues.digits",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Import one of those modules, or the rules layer with NumPy, when one of its names is first used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LAZY_MODULES.get(name, "._rules"), __name__), name)
        return globals()[name]
