"""What a kind of puzzle is written with. See docs/new-puzzle.md."""

from dlx_core.polling import poll

from . import puzzlink, pzprv3, tatham
from ._answers import WrongAnswer, answer_cells, answer_edges, answer_rows, at
from ._encoding import Clue, Encoding, Parts
from ._grid import EMPTY, MAX_SIDE, Grid, check_size, number, read_size, write_grid
from ._kind import Flag, Format, Kind, Setter
from ._picture import Picture
from ._reading import read_grid, split_before, split_grids
from ._text import decode_text

__all__ = [
    "EMPTY",
    "MAX_SIDE",
    "Clue",
    "Encoding",
    "Flag",
    "Format",
    "Grid",
    "Kind",
    "Parts",
    "Picture",
    "Setter",
    "WrongAnswer",
    "answer_cells",
    "answer_edges",
    "answer_rows",
    "at",
    "check_size",
    "decode_text",
    "number",
    "poll",
    "puzzlink",
    "pzprv3",
    "read_grid",
    "read_size",
    "split_before",
    "split_grids",
    "tatham",
    "write_grid",
]
