"""Rules about regions of a given size.

An island has an option for each cell that it may hold, and the constraint `Regions` sees to its size. A small island
has an option for each of its shapes instead, which is faster. That is not so for the regions of a division, because
they may lie anywhere. A division has a `Regions` for each value of its variables.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from dlx_core import Builder, Constraint, InputError, Regions, UnequalRegions
from dlx_core.polling import poll

from .._answers import Cell
from .._encoding import Clue
from .._picture import Picture
from .._rule_error import RuleError
from .._worksheet import Notation, cells_of_rows
from .geometry import SIDES
from .rule import ClueList, Flags, Ints, Rule
from .variables import Variables

_LARGEST_LISTED_ISLAND = 5
_MOST_OPTIONS = 3_000_000
PLAIN = Builder.PLAIN


def check_options(count: int, words: str) -> None:
    """Refuse regions that would need too much memory."""
    if count > _MOST_OPTIONS:
        raise InputError(f"regions so large, on so large a grid, need more than {_MOST_OPTIONS:,} options ({words})")


class _Shapes(NamedTuple):
    """The polyominoes of one size, in each position in which they hold the cell (0, 0)."""

    cells: Ints  # [shape, k, row or column], in reading order
    around: Ints  # the same for the cells that share a side with the shape; short lists repeat their first cell


@cache
def _shapes(size: int) -> _Shapes:
    def beside(shape: Set[Cell]) -> set[Cell]:
        return {(r + y, c + x) for r, c in shape for y, x in SIDES} - shape

    grown = {frozenset([(0, 0)])}
    for _ in range(size - 1):
        grown = {shape | {cell} for shape in grown for cell in beside(shape)}
    shapes = sorted(map(sorted, grown))
    around = [sorted(beside(set(shape))) for shape in shapes]
    return _Shapes(np.array(shapes), np.array([(cells + cells[:1] * size * 2)[: 2 * size + 2] for cells in around]))


def _without_repeats(numbers: Ints) -> Ints:
    """Rows from `_Shapes.around`, with -1 in place of the repeats of their first entry."""
    numbers[:, 1:][numbers[:, 1:] == numbers[:, :1]] = -1
    return numbers


class _Tiling(Rule):
    """Cells are numbered in reading order. The number -1 is outside, so arrays by cell have one more entry."""

    def __init__(self, words: str, variables: Variables) -> None:
        self.words, self.block, self.places = words, variables._block, variables._grid()
        self.rows, self.cols = self.places.shape
        self.n_cells = self.places.size
        if not self.block.exists[self.places].all():
            raise RuleError.of(words, "it needs a variable for every cell of the grid")

    def shifted(self, cells: Ints, steps: Ints) -> Ints:
        """The cells at these steps from those cells. The two arrays are broadcast, apart from the axis of a step."""
        r, c = cells // self.cols + steps[..., 0], cells % self.cols + steps[..., 1]
        return np.where((r >= 0) & (r < self.rows) & (c >= 0) & (c < self.cols), r * self.cols + c, -1)

    def prepare(self) -> None:
        self.neighbours = self.shifted(np.arange(self.n_cells)[:, None], np.array(SIDES))

    def edges_among(self, cells: Ints) -> Ints:
        """The pairs of these cells that share a side, each cell given by its index among them."""
        indices = np.full(self.n_cells + 1, -1)
        indices[cells] = np.arange(len(cells))
        others = indices[self.neighbours[cells, 1:3]]
        return np.column_stack([(others >= 0).nonzero()[0], others[others >= 0]])


def _add(builder: Builder, *parts: tuple[Ints, Any]) -> range:
    """Adds options from blocks of columns, each with its colours."""
    colours = [np.full(items.shape, colour, np.int32) for items, colour in parts]
    return builder.add(np.hstack([items for items, _ in parts]), np.hstack(colours))


class _Island(NamedTuple):
    root: int  # the cell of its clue
    least: int
    most: int
    cells: Ints  # those that it can reach, starting with the root


class Islands(_Tiling):
    """A large island colours its cells' sides with its number, so that no other can touch it."""

    def __init__(
        self, words: str, shaded: Variables, cells: Sequence[Cell], sizes: Sequence[int | None], clues: ClueList | None
    ) -> None:
        super().__init__(words, shaded)
        inside = all(0 <= r < self.rows and 0 <= c < self.cols for r, c in cells)
        if shaded.values != (0, 1) or not inside or len(set(map(tuple, cells))) < len(cells):
            raise RuleError.of(words, "it needs variables that are 0 or 1, and different cells of their grid")
        if any(size is not None and size < 1 for size in sizes):
            raise RuleError.of(words, "an island has at least one cell")
        self.roots = np.array([r * self.cols + c for r, c in cells], np.intp)
        self.sizes, self.clues = sizes, clues or [None] * len(cells)

    def prepare(self) -> None:
        super().prepare()
        self.block.colour(self.places.ravel())
        # A cell that is a root, or beside one, is only for that root's island. Beside two, it is for none.
        self.nobody, self.anybody = -2, -1
        self.claims = np.append(np.full(self.n_cells, self.anybody), self.nobody)
        near = np.column_stack([self.roots, self.neighbours[self.roots]])
        self.claims[near] = self.roots[:, None]
        self.claims[np.bincount(near[near >= 0], minlength=self.n_cells + 1) > 1] = self.claims[-1] = self.nobody
        self.listed: dict[int, list[int]] = {}  # the roots of the small islands of each size
        self.large: list[_Island] = []
        self.n_options = 0  # of the large islands
        self.switched: list[tuple[Clue, list[int], list[int]]] = []  # which of the large islands agree, and which not
        self._beside, self._claims = self.neighbours.tolist(), self.claims.tolist()
        for root, size, clue in zip(self.roots.tolist(), self.sizes, self.clues):
            if size is None:
                self._add_island(root, 1, self.n_cells)
            elif clue is not None:
                wrong = self._add_island(root, 1, size - 1) + self._add_island(root, size + 1, self.n_cells)
                self.switched.append((clue, self._add_island(root, size, size), wrong))
            elif size <= _LARGEST_LISTED_ISLAND:
                self.listed.setdefault(size, []).append(root)
            else:
                self._add_island(root, size, size)

    def _add_island(self, root: int, least: int, most: int) -> list[int]:
        """Returns its index among the large islands, unless there is no room for it."""
        poll()
        allowed, distances, reached = (root, self.anybody), {root: 0}, [root]
        for cell in reached:
            if distances[cell] + 1 < most:
                for other in self._beside[cell]:
                    if other not in distances and self._claims[other] in allowed:
                        distances[other] = distances[cell] + 1
                        reached.append(other)
        if least > min(most, len(reached)):
            return []
        self.n_options += len(reached)
        check_options(self.n_options, self.words)
        self.large.append(_Island(root, least, most, np.array(reached)))
        return [len(self.large) - 1]

    def cell_items(self, items: Ints) -> Ints:
        return np.append(items.ravel(), -1)

    def _sides_of(self, cells: Ints) -> Ints:
        """Each cell's four sides, or -1 at the border. The right side of cell k is 2k, and its bottom is 2k + 1."""
        neighbours = self.neighbours[cells]
        up, _, _, left = neighbours.T
        return np.where(neighbours >= 0, np.column_stack([2 * up + 1, 2 * cells, 2 * cells + 1, 2 * left]), -1)

    def declare(self, builder: Builder) -> None:
        self.cells = self.cell_items(builder.primary("cell", self.places.shape))
        self.owners = builder.secondary("island", self.places.shape).ravel()
        self.side_items = self.cell_items(builder.secondary("side", (self.rows, self.cols, 2)))

    def add_options(self, builder: Builder) -> None:
        shades = self.cell_items(self.block.items[self.places])
        plain = np.setdiff1d(np.arange(self.n_cells), self.roots)[:, None]
        _add(builder, (self.cells[plain], PLAIN), (shades[plain], 1))
        for size, listed in self.listed.items():
            shapes, roots = _shapes(size), np.array(listed)[:, None, None]
            cells = self.shifted(roots, shapes.cells)
            claims = self.claims[cells]
            which, shape = ((claims == roots) | (claims == self.anybody)).all(axis=2).nonzero()
            cells, around = cells[which, shape], _without_repeats(self.shifted(roots[which, 0], shapes.around[shape]))
            _add(builder, (self.cells[cells], PLAIN), (shades[cells], 0), (shades[around], 1))
        if self.large:
            counts = [len(island.cells) for island in self.large]
            cells = np.concatenate([island.cells for island in self.large])
            numbers = np.arange(len(counts)).repeat(counts)[:, None]
            marked = np.column_stack([self.owners[cells], self.side_items[self._sides_of(cells)]])
            added = _add(builder, (self.cells[cells, None], PLAIN), (shades[cells, None], 0), (marked, numbers))
            self.root_options = np.cumsum([added.start, *counts]).tolist()

    def constraints(self, builder: Builder) -> Iterator[Constraint]:
        for number, (_, least, most, cells) in enumerate(self.large):
            facts = builder.facts(self.owners[cells], number)
            yield Regions.from_arrays(facts, self.edges_among(cells), (least, most), root=0)

    def switches(self) -> Iterator[Clue]:
        for clue, right, wrong in self.switched:
            agree, disagree = ([self.root_options[number] for number in numbers] for numbers in (right, wrong))
            yield clue._replace(agree=agree, disagree=disagree)

    def describe(self, item: int) -> str | None:
        return f"{self.words} at {self.block.place_in_words(self.places.ravel()[(self.cells == item).argmax()])}"

    def describe_need(self, item: int) -> str:
        cell = int((self.cells == item).argmax())
        place = self.block.place_in_words(self.places.ravel()[cell])
        if cell in self.roots:
            return f"{self.words}, and one starts at {place}"
        return f"{self.words}, and {place} is either shaded or in an island that can reach it"

    def clues_of(self, item: int) -> list[Clue]:
        """A number keeps other islands from the cells beside it, even while its size is switched off."""
        cell = int((self.cells == item).argmax())
        near = {cell, *self._beside[cell]}
        return [clue for root, clue in zip(self.roots.tolist(), self.clues) if clue is not None and root in near]


class Division(_Tiling):
    """The regions that are larger than any value are all marked 0. Where two could touch, their sides can be cut."""

    def prepare(self) -> None:
        super().prepare()
        self.block.coloured = True
        self.block.rules_without_items.append(self.words)
        self.top = self.block.values[-1]
        self.allowed: Flags = self.block.allowed()  # [cell, value]
        self.large_cells = self.allowed[:, 0].nonzero()[0]
        self.large_edges = self.edges_among(self.large_cells)

    def declare(self, builder: Builder) -> None:
        self.builder = builder
        self.cuts = builder.secondary("cut", len(self.large_edges))
        self.cutters = builder.primary("set-cut", len(self.large_edges))

    def add_options(self, builder: Builder) -> None:
        sizes = self.block.items[self.places].ravel()
        cutting = np.column_stack([self.cutters, self.cuts, sizes[self.large_cells[self.large_edges]]])
        builder.stamp(cutting, [[PLAIN, 0, Builder.SKIP, Builder.SKIP], [PLAIN, 1, 0, 0]])

    def constraints(self, builder: Builder) -> Iterable[Constraint]:
        sizes = self.block.items[self.places].ravel()
        for value in self.block.values:
            cells = self.allowed[:, value].nonzero()[0]
            if len(cells):
                facts = builder.facts(sizes[cells], value)
                yield Regions.from_arrays(facts, self.edges_among(cells), value or (self.top + 1, None))
        if len(self.cuts):
            large, cuts = builder.facts(sizes[self.large_cells], 0), builder.facts(self.cuts, 1)
            yield UnequalRegions(large, cuts, self.large_edges.tolist(), self.top + 1)

    def describe(self, item: int) -> None:
        return None

    def read(self, solution: Sequence[int]) -> Ints:
        """The size of each cell's region."""
        sizes = self.block.read(solution, self.places).ravel()
        if not sizes.all():
            ends = self.large_cells[self.large_edges]
            is_joined = (self.builder.colours(solution, self.cuts) == 0) & (sizes[ends] == 0).all(axis=1)
            regions = {cell: [cell] for cell in (sizes == 0).nonzero()[0].tolist()}
            for first, second in ends[is_joined].tolist():
                smaller, larger = sorted((regions[first], regions[second]), key=len)
                if smaller is not larger:
                    larger += smaller
                    regions.update(dict.fromkeys(smaller, larger))
            sizes[list(regions)] = [len(region) for region in regions.values()]
        return sizes.reshape(self.places.shape)


class Sizes(Variables):
    """The size of each cell's region. The answer is rows of sizes."""

    def __init__(self, division: Division) -> None:
        super().__init__(division.block, division.places)
        self._division = division

    def answer(self, solution: Sequence[int]) -> Any:
        return self._division.read(solution).tolist()

    def draw(self, picture: Picture, answer: Any) -> None:
        super().draw(picture, answer)
        picture.regions(answer)

    def marked(self) -> tuple[Variables, Notation]:
        """The value 0 stands for every size above the highest value."""
        variables, usual = super().marked()
        top, words = self.values[-1], {size: f"is {size}" for size in self.values[1:]}

        return variables, Notation({f">{top}": f"is more than {top}", **words}, usual.draw, cells_of_rows)
