"""Links of f-puzzles for the sudoku family. What reads and writes them is imported only when it is needed."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from dlx_core import InputError
from encoders.kit import Format

from ..variants.address import is_variant_link


def _read(kind: str, text: str, box: str | None = None, diagonals: bool = False) -> Any:
    from ..variants.fpuzzles import read_link
    from ..variants.plain import as_sudoku

    puzzle = read_link(text, box, diagonals)
    if kind == "sudoku":
        return puzzle
    found = as_sudoku(puzzle, with_cages=kind == "killer-sudoku")
    if found is None or (kind == "killer-sudoku" and not found.cages):
        raise InputError(f"this link does not hold a {kind} without further rules; read it as the kind sudoku")
    return replace(found, box=None, regions=found.rooms()) if kind == "jigsaw-sudoku" else found


def _write(puzzle: Any) -> str:
    from ..variants.fpuzzles_writer import write_link

    return write_link(puzzle)


def fpuzzles_format(kind: str) -> Format:
    """The format, for the kind of this name."""
    return Format("fpuzzles", partial(_read, kind), is_variant_link, one_line=True, write=_write)
