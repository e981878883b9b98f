"""Writes a puzzle in the formats that `text` and `knuth` read."""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import prod
from string import ascii_lowercase, ascii_uppercase, digits

from dlx_core import InputError

from .drawing import CELL
from .named import SETS, named
from .shapes import STAY, Cell, Piece, Puzzle, Shape

_DIGITS = digits + ascii_lowercase + ascii_uppercase


def words_for(piece: Piece, solid: bool) -> list[str]:
    """How often a piece is used and how it may lie, where that is not as usual."""
    words = []
    if piece.most is None:
        words.append("any")
    elif (piece.fewest, piece.most) == (0, 1):
        words.append("optional")
    elif piece.most > 1:
        words.append(f"x{piece.most}" if piece.fewest == piece.most else f"x{piece.fewest}-{piece.most}")
    if not piece.turns:
        words.append("fixed")
    elif piece.mirrors == solid:
        words.append("two-sided" if solid else "one-sided")
    return words


def _size(puzzle: Puzzle) -> str | None:
    """The size of a board that is a whole box with nothing on it."""
    if puzzle.placed or len(puzzle.board) != prod(puzzle.box) or any(suffix for *_, suffix in puzzle.board):
        return None
    return "x".join(map(str, puzzle.box if puzzle.solid else puzzle.box[1:]))


def write_one_line(puzzle: Puzzle) -> str:
    if (size := _size(puzzle)) is None:
        raise InputError("a size cannot hold a board that is not a whole box, or pieces that are placed already")
    groups: dict[tuple[str, ...], list[str]] = {}
    for piece in puzzle.pieces:
        groups.setdefault(tuple(words_for(piece, puzzle.solid)), []).append(piece.name)
    lists = (
        " ".join([*_by_sets(names, has_forms=bool({"fixed", "one-sided"} & set(words))), *words])
        for words, names in groups.items()
    )
    return f"{size} {' + '.join(lists)}\n"


def _by_sets(names: list[str], has_forms: bool) -> list[str]:
    """The names, with that of a set in place of all its members. A fixed or one-sided set has names for its forms."""
    plain = [re.sub(r"\.[0-9]+$|'$", "", name) for name in names]
    if has_forms and plain == names:
        return names
    sets = []
    for name in SETS:
        if len(plain) > 1 and (members := named(name) or {}).keys() <= set(plain):
            sets.append(name)
            plain = [other for other in plain if other not in members]
    return sets + plain


def _drawing(marks: Mapping[Cell, str], least_layers: int = 1) -> list[str]:
    if any(suffix for *_, suffix in marks):
        raise InputError("a drawing cannot hold a cell with a suffix")
    layers, rows, cols = (max(axis) + 1 for axis in list(zip(*marks))[:3])
    return [
        " | ".join(
            "".join(marks.get((z, y, x, ""), ".") for x in range(cols)) for z in range(max(layers, least_layers))
        )
        for y in range(rows)
    ]


def _board_marks(puzzle: Puzzle) -> dict[Cell, str]:
    """A placed piece is marked with its name if it can be, and otherwise with a letter that names no piece."""
    marks = dict.fromkeys(puzzle.board, CELL)
    unused = {piece.name for piece in puzzle.pieces} & set(_DIGITS)
    spare = [mark for mark in reversed(_DIGITS) if mark not in unused]
    for k, cells in puzzle.placed:
        mark = puzzle.pieces[k].name
        if mark in unused:
            unused.remove(mark)
        elif spare:
            mark = spare.pop()
        else:
            raise InputError("a drawing has too few marks for all the pieces that are placed")
        marks |= dict.fromkeys(cells, mark)
    return marks


def write_text(puzzle: Puzzle) -> str:
    size = _size(puzzle)
    lines = [f"board {size}"] if size else ["board", *_drawing(_board_marks(puzzle), 2 if puzzle.solid else 1)]
    for piece in puzzle.pieces:
        if len(piece.shapes) > 1:
            raise InputError(f"a drawing cannot hold the piece {piece.name}, which has several shapes")
        lines.append(" ".join(["piece", piece.name, *words_for(piece, puzzle.solid)]))
        lines += _drawing(dict.fromkeys(STAY(piece.shapes[0]), CELL))
    return "\n".join(lines) + "\n"


def _coordinates(shape: Shape) -> str:
    if max(max(row, col) for _, row, col, _ in shape) >= len(_DIGITS):
        raise InputError(f"Knuth's format has at most {len(_DIGITS)} rows and columns")
    return " ".join(_DIGITS[row] + _DIGITS[col] + suffix for _, row, col, suffix in shape)


def write_knuth(puzzle: Puzzle) -> str:
    if puzzle.solid or puzzle.placed:
        raise InputError("Knuth's format cannot hold a solid board, or pieces that are placed already")
    lines = [_coordinates(puzzle.board)]
    for piece in puzzle.pieces:
        if piece.most is None or not (piece.turns and piece.mirrors):
            raise InputError(f"Knuth's format cannot hold the piece {piece.name}: {' '.join(words_for(piece, False))}")
        bounds = f"{piece.most}|" if piece.fewest == piece.most else f"{piece.fewest}:{piece.most}|"
        lines += [f"{'' if bounds == '1|' else bounds}{piece.name} {_coordinates(shape)}" for shape in piece.shapes]
    return "\n".join(lines) + "\n"
