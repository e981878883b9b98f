"""Block Party 4: fill each region of N cells with 1 to N. For each K, the nearest other K is at taxicab distance K.

Items: each cell; each region with each digit; and for each cell and digit K, a secondary item, coloured 1 if the cell
holds K, and a primary item that is covered at least once, by another digit in the cell or by a K at distance K.
Options: a K in a cell, which also colours 0 the K of every cell that is nearer than K.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder, InputError
from encoders.kit import Clue, Encoding, Format, Kind, Picture, WrongAnswer, at, check_size, read_grid, split_grids

from .cover import Ints, decoder, given_clues, lay_out
from .puzzle import Cells, Group
from .rules import draw_digits, labels, verify_digits
from .tokens import read_givens, read_regions

_MAX_SIDE = 30
_MAX_REGION = 20
_OPTIONS_IN_A_BATCH = 2000


@dataclass(frozen=True)
class BlockParty:
    rows: int
    cols: int
    givens: Cells  # a digit a cell, or 0
    regions: tuple[Group, ...]


def _read_grid(text: str) -> BlockParty:
    grid = read_grid(text, blocks=2)
    check_size(grid.rows, grid.cols, grid.lines[0], _MAX_SIDE)
    (givens, _), regions = read_givens(grid, _MAX_REGION, letters=False), read_regions(grid, "region")
    for region in regions:
        size = len(region.cells)
        if size > _MAX_REGION:
            line = grid.lines[grid.rows + region.cells[0] // grid.cols]
            raise InputError(f"{region.name} has {size} cells; the limit is {_MAX_REGION}", line=line)
        for cell in region.cells:
            if givens[cell] > size:
                raise grid.error(*divmod(cell, grid.cols), f"its region holds 1 to {size}, not {givens[cell]}")
    return BlockParty(grid.rows, grid.cols, givens, tuple(regions))


class _Board:
    """A puzzle as arrays. Digits are indexed from 0."""

    def __init__(self, puzzle: BlockParty) -> None:
        self.puzzle = puzzle
        self.region = lay_out(puzzle.regions, len(puzzle.givens)).seats[0] % len(puzzle.regions)
        sizes = np.bincount(self.region)
        self.digits = np.arange(1, sizes.max() + 1)
        self.holds = self.digits <= sizes[:, None]  # [region, digit]
        self.allowed = self.holds[self.region]  # [cell, digit]
        down, across = (abs(np.subtract.outer(*[np.arange(n, dtype=np.int8)] * 2)) for n in (puzzle.rows, puzzle.cols))
        self.distance = (down[:, None, :, None] + across[:, None]).reshape(len(self.region), -1)  # [cell, cell]

    def apply_givens(self) -> None:
        """Rule out the digits that a settled cell forbids, and those that no cell could partner."""
        givens, allowed = np.array(self.puzzle.givens)[:, None], self.allowed
        allowed &= (givens == 0) | (givens == self.digits)
        cells, index = (allowed & (allowed.sum(1, keepdims=True) == 1)).nonzero()
        distance = self.distance[cells]
        rivals = ((distance <= index[:, None]) | (self.region[cells, None] == self.region)) & (distance > 0)
        settled, rival = rivals.nonzero()
        allowed[rival, index[settled]] = False
        cells, index = allowed.nonzero()
        allowed[cells, index] = ((self.distance[cells] == index.astype(np.int8)[:, None] + 1) & allowed.T[index]).any(1)

    def encode(self) -> tuple[Encoding, Ints, Ints]:
        """The encoding, and each option's cell and digit."""
        rows, cols, allowed, builder = self.puzzle.rows, self.puzzle.cols, self.allowed, Builder()
        places = builder.primary("p", (rows, cols)).ravel()
        slots = builder.primary("g", self.holds.shape, where=self.holds)
        needs = builder.primary("n", allowed.shape, where=allowed, bounds=(1, rows * cols))
        facts = builder.secondary("k", allowed.shape, where=allowed)
        cells, index = np.nonzero(allowed)
        digits = index + 1
        for start in range(0, len(cells), _OPTIONS_IN_A_BATCH):
            cell, digit = cells[start : start + _OPTIONS_IN_A_BATCH], index[start : start + _OPTIONS_IN_A_BATCH]
            distance, reach = self.distance[cell], digit.astype(np.int8)[:, None] + 1
            others = np.where(self.digits == reach, -1, needs[cell])
            around = np.where(distance < reach, facts.T[digit], np.where(distance == reach, needs.T[digit], -1))
            items = np.column_stack([places[cell], slots[self.region[cell], digit], others, around])
            colours: NDArray[np.int32] = np.full(items.shape, Builder.PLAIN, np.int32)
            np.copyto(colours[:, -rows * cols :], distance == 0, where=distance < reach)
            builder.add(items, colours)
        return Encoding(builder.build(), decoder(rows, cols, cells, digits), engine="learn"), cells, digits


class BlockPartyKind(Kind[BlockParty]):
    name = "blockparty"
    rules = "Fill each region of N cells with 1 to N, so that the nearest K to each K is at taxicab distance K."
    example = (
        "5 5\n3 - - - -\n- - - - 2\n- - - - -\n- - - - -\n- - 4 - -\n"
        "f d h h h\nf f c h h\nf f c b b\na g g g b\ne e g g b\n"
    )
    formats = (Format("grid", _read_grid, split=partial(split_grids, blocks=2)),)

    def encode(self, puzzle: BlockParty) -> Encoding:
        board = _Board(puzzle)
        board.apply_givens()
        return board.encode()[0]

    def switches(self, puzzle: BlockParty) -> tuple[Encoding, list[Clue]]:
        encoding, cells, digits = _Board(puzzle).encode()
        return encoding, given_clues(puzzle.givens, puzzle.cols, cells, digits)

    def verify(self, puzzle: BlockParty, answer: Any) -> None:
        top = max(len(region.cells) for region in puzzle.regions)
        digits = verify_digits(answer, puzzle.cols, puzzle.givens, top, puzzle.regions)
        for region in puzzle.regions:
            largest = max(digits[cell] for cell in region.cells)
            if largest > len(region.cells):
                raise WrongAnswer(f"{region.name} must hold 1 to {len(region.cells)}, not {largest}")
        places = [divmod(cell, puzzle.cols) for cell in range(len(digits))]
        for (r, c), digit in zip(places, digits):
            away = [abs(r - y) + abs(c - x) for (y, x), same in zip(places, digits) if same == digit]
            nearest = min(filter(None, away), default=None)
            if nearest is None:
                raise WrongAnswer(f"the {digit} at {at(r, c)} is the only one")
            if nearest != digit:
                raise WrongAnswer(f"the nearest {digit} to the one at {at(r, c)} is at distance {nearest}")

    def extras(self, puzzle: BlockParty, answer: Any) -> dict[str, Any]:
        return {"score": sum(map(prod, answer))}

    def draw(self, puzzle: BlockParty, answer: Any | None) -> Picture:
        picture = draw_digits(puzzle.cols, puzzle.givens, answer)
        picture.regions(labels(puzzle.regions, puzzle.rows, puzzle.cols))
        return picture


KIND = BlockPartyKind()
