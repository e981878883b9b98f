"""Arrays of variables, and the ways to pick out those that a rule is about."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dlx_core.polling import poll

from .._answers import Cell
from .._picture import Picture
from .block import Attachment, Block
from .geometry import SIDES, Cells, cell_array, look_around
from .rule import Flags, Ints, RuleError


class Sites(NamedTuple):
    """The cells or points that the rows of an array of variables lie around. A rule's items are named after them."""

    name: Callable[[int], Hashable]  # from the number of a row
    words: Callable[[int], str]
    points: Ints | None = None  # if each row is all the edges of a point: that point's number


@dataclass(frozen=True, eq=False)
class Variables:
    """An array of variables, which is indexed like one of NumPy's, or with a list of cells.

    A variable that is missing, such as a neighbour outside the grid, counts as the constant 0.
    """

    _block: Block
    _places: Ints
    _sites: Sites | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self._places.shape

    @property
    def values(self) -> tuple[int, ...]:
        """The values that the variables were declared with."""
        return self._block.values

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Variables]:
        return (self[k] for k in range(len(self)))

    def __getitem__(self, index: Any) -> Variables:
        if _is_list_of_cells(index) and self._places.ndim >= 2:
            index = tuple(self._inside(cell_array(index)).T)
        try:
            return self._at(np.asarray(self._places[index]))
        except IndexError as error:
            raise RuleError(f"{self._block.words} have the shape {self.shape}: {error}") from None

    def __eq__(self, other: object) -> bool:
        raise RuleError(f"{self._block.words} have no values yet: compare values in the function of a table")

    def reshape(self, *shape: int) -> Variables:
        return self._at(self._places.reshape(shape))

    def rows(self) -> Variables:
        """A group for each row of a grid."""
        return self._at(self._grid())

    def columns(self) -> Variables:
        """A group for each column of a grid."""
        return self._at(self._grid().T)

    def boxes(self, rows: int, cols: int) -> Variables:
        """A group for each of the rectangles of this size into which the grid divides."""
        height, width = self._grid().shape
        if min(rows, cols) < 1 or height % rows or width % cols:
            raise RuleError(f"{self._block.words} have the shape {self.shape}, which {rows}x{cols} boxes do not fill")
        bands = self._places.reshape(height // rows, rows, width // cols, cols)
        return self._at(bands.swapaxes(1, 2).reshape(-1, rows * cols))

    def diagonals(self) -> Variables:
        """The two long diagonals, from the top left and from the top right."""
        return self._at(np.stack([self._grid().diagonal(), self._grid()[:, ::-1].diagonal()]))

    def pairs(self) -> Variables:
        """Each variable with the next one in its row."""
        return self._at(np.stack([self._places[..., :-1], self._places[..., 1:]], axis=-1).reshape(-1, 2))

    def dominoes(self) -> Variables:
        """Each pair of cells that share a side."""
        return self._at(np.concatenate([self.rows().pairs()._places, self.columns().pairs()._places]))

    def windows(self, rows: int, cols: int) -> Variables:
        """Each rectangle of this size that lies inside the grid, with its cells in reading order."""
        height, width = self._grid().shape
        corners = np.argwhere(np.ones((max(height - rows + 1, 0), max(width - cols + 1, 0))))
        return self.around(corners, list(product(range(rows), range(cols))))

    def around(self, cells: Cells | None = None, steps: Sequence[Cell] = SIDES) -> Variables:
        """A row for each of these cells, or for all, with the variable at each step from it."""
        plan = self._grid()
        centres = np.argwhere(np.ones(plan.shape)) if cells is None else self._inside(cell_array(cells))
        return self._at(look_around(plan, centres, steps))

    def groups(self, groups: Iterable[Collection[Any]]) -> Groups:
        """Groups of any sizes. Each lists cells as (row, column), or variables by their numbers in reading order."""
        flat = self._places.ravel().tolist()
        places = dict(enumerate(flat))
        if self._places.ndim == 2:
            places.update(zip(product(*map(range, self.shape)), flat))  # type: ignore[arg-type]
        try:
            return Groups(self._block, [list(map(places.__getitem__, group)) for group in groups])
        except (KeyError, TypeError) as error:
            raise RuleError(f"{self._block.words} have the shape {self.shape}, and none is at {error}") from None

    def labelled(self, labels: ArrayLike, n_groups: int) -> Groups:
        """The group k is the variables with the label k, and -1 is no label. A further axis gives each several."""
        array = np.asarray(labels)
        if array.shape[: len(self.shape)] != self.shape or (array.size and array.max() >= n_groups):
            raise RuleError(f"{self._block.words} need labels of the shape {self.shape}, each below {n_groups}")
        each = array.reshape(self._places.size, prod(array.shape[len(self.shape) :]))
        return LabelledGroups(self._block, self._places.ravel(), each, n_groups)

    def read(self, solution: Sequence[int]) -> Ints:
        """The variables' values in a solution of the model's problem."""
        return self._block.read(solution, self._places)

    def answer(self, solution: Sequence[int]) -> Any:
        """The same as plain data, in the form that a puzzle's answer has."""
        return self.read(solution).tolist()

    def draw(self, picture: Picture, answer: Any) -> None:
        """Add what `answer` returned to a picture of the puzzle."""
        present = self._block.exists[self._grid()]
        for r, c in np.argwhere(present).tolist():
            if (r, c) not in picture.texts:
                picture.write(r, c, answer[r][c])

    # The lower level, for a `Rule` of one's own.

    def allowed(self) -> Flags:
        """For each variable and each of `values`, whether its declaration and its givens allow that value."""
        return np.vstack([self._block.allowed(), np.zeros(len(self.values), bool)])[self._places]

    def attach(self, attachment: Attachment) -> None:
        """Add further items to the options that choose the values of all the variables declared with these.

        `attachment(numbers, indices)` is given, for some of those options, the number of the variable in reading order
        and the index of its value in `values`. It returns a row of items for each option, and their colours or None.
        """
        self._block.attachments.append(attachment)

    def options(self) -> Ints:
        """For each variable and value, the option that chooses it, or -1. The model must have been compiled."""
        return self._block.options[self._places]

    def _at(self, places: Ints) -> Variables:
        return Variables(self._block, places)

    def _grid(self) -> Ints:
        if self._places.ndim != 2:
            raise RuleError(f"{self._block.words} have the shape {self.shape} here, which is not that of a grid")
        return self._places

    def _inside(self, cells: Ints) -> Ints:
        outside = ((cells < 0) | (cells >= self.shape[:2])).any(axis=1)
        if outside.any():
            cell = tuple(cells[outside][0].tolist())
            raise RuleError(f"{self._block.words} have the shape {self.shape}, and none is at {cell}")
        return cells


def side_by_side(arrays: Sequence[Variables]) -> Variables:
    """One array with the columns of several, which have equally many rows of variables that were declared together."""
    first = arrays[0]
    if any(array._block is not first._block or array.shape[:1] != first.shape[:1] for array in arrays):
        raise RuleError(f"{first._block.words} can stand only beside equally many rows of the same variables")
    return first._at(np.column_stack([array._places for array in arrays]))


def _is_list_of_cells(index: object) -> bool:
    if isinstance(index, np.ndarray):
        return index.ndim == 2 and index.shape[1] == 2 and index.dtype != bool
    if not isinstance(index, Collection):
        return False
    return all(isinstance(member, tuple | list) and len(member) == 2 for member in index)


class Shading(Variables):
    """Cells that are shaded (1) or not (0). The answer lists the shaded ones."""

    def answer(self, solution: Sequence[int]) -> list[list[int]]:
        return np.argwhere(self.read(solution)).tolist()

    def draw(self, picture: Picture, answer: Any) -> None:
        for r, c in answer:
            picture.fill(r, c, "black")


class Groups:
    """Groups of variables, which may differ in size. `Variables.groups` and `Variables.labelled` make them."""

    def __init__(self, block: Block, members: Sequence[Sequence[int]]) -> None:
        self._block, self._members = block, members  # the places of each group's variables

    def __len__(self) -> int:
        return len(self._members)

    def _labels(self) -> Ints:
        """[place, layer]: the groups that each variable is in, padded with -1."""
        seats = seat(self._members, self._block.size)
        return np.where(seats < 0, -1, seats % max(len(self), 1)).T


class LabelledGroups(Groups):
    def __init__(self, block: Block, places: Ints, labels: Ints, n_groups: int) -> None:
        self._block, self._places, self._given_labels, self._n_groups = block, places, labels, n_groups

    def __len__(self) -> int:
        return self._n_groups

    @cached_property
    def _members(self) -> list[list[int]]:  # type: ignore[override]
        members: list[list[int]] = [[] for _ in range(len(self))]
        rows, layers = (self._given_labels >= 0).nonzero()
        for place, label in zip(self._places[rows].tolist(), self._given_labels[rows, layers].tolist()):
            members[label].append(place)
        return members

    def _labels(self) -> Ints:
        places = self._places[self._places >= 0]
        if np.bincount(places).max(initial=0) > 1:
            return super()._labels()
        labels = np.full((self._block.size + 1, self._given_labels.shape[1]), -1)
        labels[self._places] = self._given_labels
        return labels[:-1]


def as_groups(scope: Variables | Groups) -> Groups:
    """An array's last axis runs through a group. A single variable is a group too."""
    if isinstance(scope, Groups):
        return scope
    places = np.atleast_1d(scope._places)
    return Groups(scope._block, places.reshape(n_rows(places), places.shape[-1]).tolist())


def n_rows(places: Ints) -> int:
    """How many rows an array has, if all its axes but the last are laid end to end."""
    return prod(places.shape[:-1])


def seat(groups: Sequence[Sequence[int]], size: int) -> Ints:
    """Where each of `size` variables sits in its groups, as an array [layer, place] that is padded with -1.

    The kth seat of the group g has the number `k * len(groups) + g`. Each group goes into the first layer in which none
    of its variables has a seat yet, so a sudoku has three layers: its rows, its columns and its boxes.
    """
    poll()
    layers: list[tuple[set[int], list[int]]] = []
    step = len(groups)
    for number, places in enumerate(groups):
        for taken, seats in layers:  # noqa: B007
            if taken.isdisjoint(places):
                break
        else:
            taken, seats = set(), [-1] * (size + 1)
            layers.append((taken, seats))
        taken.update(places)
        taken.discard(-1)
        for place in places:
            seats[place] = number
            number += step
    return np.array([seats for _, seats in layers], np.intp).reshape(len(layers), size + 1)[:, :-1]
