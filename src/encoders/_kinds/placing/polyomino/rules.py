"""Checks a tiling against the rules, without the encoder's geometry."""

from __future__ import annotations

import reprlib
from collections import Counter
from collections.abc import Iterable
from typing import Any

from encoders.kit import WrongAnswer, at

from .shapes import Cell, Piece, Puzzle


def verify(puzzle: Puzzle, answer: Any) -> None:
    """Raise `WrongAnswer` for the first rule broken."""
    if not isinstance(answer, list | tuple):
        raise WrongAnswer(f"expected a list of placed pieces, not {reprlib.repr(answer)}")
    pieces = {piece.name: piece for piece in puzzle.pieces}
    board = {repr(puzzle.place(cell)): cell for cell in puzzle.board}
    forms: dict[str, set[frozenset[Cell]]] = {}
    covered: set[Cell] = set()
    for entry in answer:
        if not (isinstance(entry, dict) and isinstance(entry.get("cells"), list | tuple) and entry["cells"]):
            raise WrongAnswer(f'expected {{"piece": name, "cells": [...]}}, not {reprlib.repr(entry)}')
        if not isinstance(name := entry.get("piece"), str) or name not in pieces:
            raise WrongAnswer(f"there is no piece {reprlib.repr(name)}")
        cells = []
        for place in entry["cells"]:
            if not isinstance(place, list | tuple) or (cell := board.get(repr(list(place)))) is None:
                raise WrongAnswer(f"the piece {name} covers {reprlib.repr(place)}, which is not on the board")
            if cell in covered:
                raise WrongAnswer(f"{_where(puzzle, cell)} is covered twice")
            covered.add(cell)
            cells.append(cell)
        if name not in forms:
            forms[name] = _forms(pieces[name], puzzle.solid)
        if _at_origin(cells) not in forms[name]:
            raise WrongAnswer(f"the piece at {_where(puzzle, min(cells))} does not have the shape of {name}")
    used = Counter(entry["piece"] for entry in answer)
    for name, piece in pieces.items():
        if used[name] < piece.fewest or (piece.most is not None and used[name] > piece.most):
            wanted = piece.most if piece.fewest == piece.most else f"{piece.fewest} to {piece.most}"
            raise WrongAnswer(f"the piece {name} is used {used[name]} times, not {wanted}")
    found = {(entry["piece"], frozenset(board[repr(list(place))] for place in entry["cells"])) for entry in answer}
    for k, given in puzzle.placed:
        name = puzzle.pieces[k].name
        if (name, frozenset(given)) not in found:
            raise WrongAnswer(f"the piece {name} does not lie where it is placed, at {_where(puzzle, given[0])}")
    for cell in puzzle.board:
        if not cell[3] and cell not in covered:
            raise WrongAnswer(f"{_where(puzzle, cell)} is not covered")


def _where(puzzle: Puzzle, cell: Cell) -> str:
    return f"layer {cell[0] + 1}, " * puzzle.solid + at(cell[1], cell[2]) + f" (suffix {cell[3]})" * bool(cell[3])


def _at_origin(cells: Iterable[Cell]) -> frozenset[Cell]:
    cells = list(cells)
    a, b, c, _ = min(cells)
    return frozenset((z - a, y - b, x - c, suffix) for z, y, x, suffix in cells)


def _forms(piece: Piece, solid: bool) -> set[frozenset[Cell]]:
    """All that quarter turns and flips, if they are allowed, make of a piece."""
    forms: set[frozenset[Cell]] = set()
    new = {_at_origin(shape) for shape in piece.shapes}
    if not piece.turns:
        return new
    while new:
        forms |= new
        turned = {_at_origin((z, x, -y, s) for z, y, x, s in form) for form in new}
        tipped = {_at_origin((y, -z, x, s) for z, y, x, s in form) for form in new if solid}
        flipped = {_at_origin((z, y, -x, s) for z, y, x, s in form) for form in new if piece.mirrors}
        new = (turned | tipped | flipped) - forms
    return forms
