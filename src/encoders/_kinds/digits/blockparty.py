"""Block Party 4: fill each region of N cells with 1 to N. For each K, the nearest other K is at taxicab distance K."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder
from encoders import kit
from encoders.kit import Board, WrongAnswer, at

from .checks import verify_digits
from .clues import REGIONS, givens_of, groups_of, with_givens
from .puzzle import Cells, Group
from .setters.blockparty import BlockPartySetter

_MAX_SIDE = 30
_MAX_REGION = 20
GIVENS = kit.Digits(_MAX_REGION)

Array = NDArray[Any]


@dataclass(frozen=True)
class BlockParty:
    rows: int
    cols: int
    givens: Cells  # a digit a cell, or 0
    regions: tuple[Group, ...]


class _Nearest(kit.Rule):
    """The nearest other K to each K is at distance K. As tables this would be large, so it makes its own items.

    For each cell and digit K there is a secondary item, coloured 1 if the cell holds K. There is also a primary one,
    which must be covered at least once: by another digit in the cell, or by a K at distance K. The option for a K in a
    cell also colours 0 the K of every cell that is nearer than K.
    """

    words = "the nearest K to each K is at distance K"

    def __init__(self, digits: kit.Variables, distance: Array) -> None:
        self.digits, self.distance = digits.reshape(-1), distance

    def prepare(self) -> None:
        self.digits.attach(self._entries)

    def declare(self, builder: Builder) -> None:
        allowed = self.digits.allowed()
        self.partnered = builder.primary("n", allowed.shape, where=allowed, bounds=(1, len(allowed)))
        self.holds = builder.secondary("k", allowed.shape, where=allowed)

    def _entries(self, cells: Array, indices: Array) -> tuple[Array, Array]:
        distance, digit = self.distance[cells], indices.astype(np.int8)[:, None] + 1
        other_digits = np.where(np.array(self.digits.values) == digit, -1, self.partnered[cells])
        at_distance = np.where(distance == digit, self.partnered.T[indices], -1)
        items = np.column_stack([other_digits, np.where(distance < digit, self.holds.T[indices], at_distance)])
        colours = np.full(items.shape, Builder.PLAIN, np.int32)
        np.copyto(colours[:, -len(self.distance) :], distance == 0, where=distance < digit)
        return items, colours


def _distances(rows: int, cols: int) -> Array:
    """[cell, cell]: the taxicab distance."""
    down, across = (abs(np.arange(n, dtype=np.int8)[:, None] - np.arange(n, dtype=np.int8)) for n in (rows, cols))
    return (down[:, None, :, None] + across[:, None]).reshape(rows * cols, -1)


def _pencil_marks(allowed: Array, region: Array, distance: Array) -> Array:
    """`allowed[cell, digit - 1]` without the digits that a settled cell forbids, and those that none could partner."""
    cells, indices = (allowed & (allowed.sum(axis=1, keepdims=True) == 1)).nonzero()
    too_near = (distance[cells] <= indices[:, None]) | (region[cells, None] == region)
    settled, rivals = (too_near & (distance[cells] > 0)).nonzero()
    allowed[rivals, indices[settled]] = False
    cells, indices = allowed.nonzero()
    partners = (distance[cells] == indices.astype(np.int8)[:, None] + 1) & allowed.T[indices]
    allowed[cells, indices] = partners.any(axis=1)
    return allowed


class BlockPartyKind(kit.GridKind[BlockParty], BlockPartySetter[BlockParty]):
    name = "blockparty"
    rules = "Fill each region of N cells with 1 to N, so that the nearest K to each K is at taxicab distance K."
    example = (
        "5 5\n3 - - - -\n- - - - 2\n- - - - -\n- - - - -\n- - 4 - -\n"
        "f d h h h\nf f c h h\nf f c b b\na g g g b\ne e g g b\n"
    )
    clue_types = (GIVENS, REGIONS)
    engine = "learn"
    level_limits = (14.8, 20.9, 30.1)

    def assemble(self, board: Board[int], **flags: Any) -> BlockParty:
        kit.check_size(board.rows, board.cols, limit=_MAX_SIDE)
        for room in board.rooms:
            if len(room) > _MAX_REGION:
                cause = f"{REGIONS.called(room)} has {len(room)} cells; the limit is {_MAX_REGION}"
                raise kit.ClueError(cause, room[0], in_rooms=True)
            for cell in room:
                if board.clues.get(cell, 0) > len(room):
                    raise kit.ClueError.at(cell, f"its region holds 1 to {len(room)}, not {board.clues[cell]}")
        return BlockParty(board.rows, board.cols, givens_of(board), groups_of(board, REGIONS))

    def board(self, puzzle: BlockParty) -> Board[int]:
        return with_givens(puzzle.rows, puzzle.cols, puzzle.givens, puzzle.regions)

    def state_rules(self, puzzle: BlockParty, model: kit.Model) -> kit.Variables:
        shape, regions = (puzzle.rows, puzzle.cols), [group.cells for group in puzzle.regions]
        region = np.empty(len(puzzle.givens), int)
        for number, cells in enumerate(regions):
            region[list(cells)] = number
        sizes = np.bincount(region)[region].reshape(*shape, 1)
        digits = model.digits(shape, sizes.max(), allowed=np.arange(sizes.max()) < sizes)
        givens = GIVENS.on(with_givens(*shape, puzzle.givens))
        model.given(digits[givens.cells], givens.values, clues=givens)
        model.all_different(digits.groups(regions), rule="a region of N cells holds 1 to N", name="g{},{}".format)
        distance = _distances(*shape)
        model.add(_Nearest(digits, distance))
        if not model.switching:
            each = digits.reshape(-1)
            model.restrict(each, _pencil_marks(each.allowed(), region, distance), rule="pencil marks")
        return digits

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


KIND = BlockPartyKind()
