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
    laid = _laid_pieces(puzzle, answer)
    used = Counter(name for name, _ in laid)
    for piece in puzzle.pieces:
        copies = used[piece.name]
        if copies < piece.fewest or (piece.most is not None and copies > piece.most):
            wanted = piece.most if piece.fewest == piece.most else f"{piece.fewest} to {piece.most}"
            raise WrongAnswer(f"the piece {piece.name} is used {copies} times, not {wanted}")
    for k, given in puzzle.placed:
        name = puzzle.pieces[k].name
        if (name, frozenset(given)) not in laid:
            raise WrongAnswer(f"the piece {name} does not lie where it is placed, at {_where(puzzle, given[0])}")
    covered = {cell for _, cells in laid for cell in cells}
    for cell in puzzle.board:
        _, _, _, suffix = cell
        if not suffix and cell not in covered:
            raise WrongAnswer(f"{_where(puzzle, cell)} is not covered")


def _laid_pieces(puzzle: Puzzle, answer: Any) -> set[tuple[str, frozenset[Cell]]]:
    """The name and the cells of each piece of an answer. Each must have its shape, on free cells of the board."""
    if not isinstance(answer, list | tuple):
        raise WrongAnswer(f"expected a list of placed pieces, not {reprlib.repr(answer)}")
    pieces = {piece.name: piece for piece in puzzle.pieces}
    board = {repr(puzzle.place(cell)): cell for cell in puzzle.board}
    forms: dict[str, set[frozenset[Cell]]] = {}
    covered: set[Cell] = set()
    laid = set()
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
        laid.add((name, frozenset(cells)))
    return laid


def _where(puzzle: Puzzle, cell: Cell) -> str:
    layer, row, col, suffix = cell
    words = at(row, col)
    if puzzle.solid:
        words = f"layer {layer + 1}, {words}"
    if suffix:
        words += f" (suffix {suffix})"
    return words


def _at_origin(cells: Iterable[Cell]) -> frozenset[Cell]:
    cells = list(cells)
    first_z, first_y, first_x, _ = min(cells)
    return frozenset((z - first_z, y - first_y, x - first_x, suffix) for z, y, x, suffix in cells)


def _forms(piece: Piece, solid: bool) -> set[frozenset[Cell]]:
    """All that quarter turns and flips, if they are allowed, make of a piece."""
    forms: set[frozenset[Cell]] = set()
    new = {_at_origin(shape) for shape in piece.shapes}
    if not piece.turns:
        return new
    while new:
        forms |= new
        moved = set()
        for form in new:
            moved.add(_at_origin((z, x, -y, suffix) for z, y, x, suffix in form))  # a quarter turn in the plane
            if solid:
                moved.add(_at_origin((y, -z, x, suffix) for z, y, x, suffix in form))  # a quarter turn out of it
            if piece.mirrors:
                moved.add(_at_origin((z, y, -x, suffix) for z, y, x, suffix in form))
        new = moved - forms
    return forms
