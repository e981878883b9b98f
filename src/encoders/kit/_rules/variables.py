"""Arrays of variables, and the ways to pick out those that a rule is about."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from .._answers import Cell, WrongAnswer
from .._picture import Picture
from .._rule_error import RuleError
from .._worksheet import Notation, cells_of_rows
from .block import Attachment, Block
from .geometry import SIDES, Cells, numbers_of
from .groups import Groups
from .indexing import flatten_groups, look_around
from .rule import Flags, Ints


class Sites(NamedTuple):
    """The cells or points that the rows of an array of variables lie around. A rule's items are named after them."""

    name: Callable[[int], Hashable]  # from the number of a row
    words: Callable[[int], str]
    points: Ints | None = None  # if each row is all the edges of a point: that point's number


class Variables:
    """An array of variables, which is indexed like one of NumPy's, or with cells: a list or an array of them.

    A variable that is missing, such as a neighbour outside the grid, counts as the constant 0.
    """

    def __init__(self, block: Block, places: Ints, sites: Sites | None = None) -> None:
        self._block, self._places, self._sites = block, places, sites
        self.shape: tuple[int, ...] = places.shape

    @property
    def values(self) -> tuple[int, ...]:
        """The values that the variables were declared with."""
        return self._block.values

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Variables]:
        return (self[k] for k in range(len(self)))

    def __getitem__(self, index: Any) -> Variables:
        is_mask = isinstance(index, np.ndarray) and index.dtype == bool and index.shape == self.shape[:2]
        if len(self.shape) >= 2 and (is_mask or _is_list_of_cells(index)):
            rows, cols, *more = self.shape
            return self._at(self._places.reshape(rows * cols, *more).take(self._numbers(index), axis=0))
        try:
            if isinstance(index, np.ndarray) and index.dtype.kind == "i":  # `take` is far quicker, and does the same
                return self._at(self._places.take(index, axis=0))
            return self._at(np.asarray(self._places[index]))
        except IndexError as error:
            raise RuleError(f"{self._block.words} have the shape {self.shape}: {error}") from None

    def __repr__(self) -> str:
        return f"<{self._block.words}, in an array of the shape {self.shape}>"

    def __eq__(self, other: object) -> bool:
        raise RuleError(f"{self._block.words} have no values yet: compare values in the function of a table")

    def reshape(self, *shape: int) -> Variables:
        try:
            return self._at(self._places.reshape(shape))
        except (TypeError, ValueError):
            raise RuleError(f"{self._block.words} have the shape {self.shape}, which cannot become {shape}") from None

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
        corners = list(product(range(height - rows + 1), range(width - cols + 1)))
        return self.around(corners, list(product(range(rows), range(cols))))

    def around(self, cells: Cells | None = None, steps: Sequence[Cell] = SIDES) -> Variables:
        """A row for each of these cells, or for all, with the variable at each step from it."""
        plan = self._grid()
        return self._at(look_around(plan, np.arange(plan.size) if cells is None else self._numbers(cells), steps))

    def groups(self, groups: Iterable[Collection[Any]]) -> Groups:
        """Groups of any sizes. Each lists cells as (row, column), or variables by their numbers in reading order."""
        try:
            numbers, starts = flatten_groups(groups, self._places.size, self.shape[1] if len(self.shape) == 2 else 0)
        except IndexError as error:
            raise RuleError(f"{self._block.words} have the shape {self.shape}, and none is at {error}") from None
        except (TypeError, ValueError):
            raise RuleError(f"a group of {self._block.words} must be a list of cells or of numbers") from None
        return Groups(self._block, self._places.take(numbers), starts)

    def labelled(self, labels: ArrayLike, n_groups: int) -> Groups:
        """The group k is the variables with the label k, and -1 is no label. A further axis gives each several."""
        array, size = np.maximum(np.asarray(labels, np.intp), -1), self._places.size
        if array.shape[: len(self.shape)] != self.shape or (array.size and array.max() >= n_groups):
            raise RuleError(f"{self._block.words} need labels of the shape {self.shape}, each below {n_groups}")
        layers = array.reshape(size, prod(array.shape[len(self.shape) :]))
        entries = (layers.ravel() >= 0).nonzero()[0]
        entries = entries[layers.take(entries).argsort(kind="stable")]
        starts = layers.take(entries).searchsorted(np.arange(n_groups + 1))
        places = self._places.take(entries // max(layers.shape[1], 1))
        return Groups(self._block, places, starts, layers if self._places is self._block.places else None)

    def read(self, solution: Sequence[int]) -> Ints:
        """The variables' values in a solution of the model's problem."""
        return self._block.read(solution, self._places)

    def answer(self, solution: Sequence[int]) -> Any:
        """The same as plain data, in the form that a puzzle's answer has."""
        return self.read(solution).tolist()

    def answering(
        self, convert: Callable[[Any], Any], notation: Notation | None = None, marked: Variables | None = None
    ) -> Variables:
        """The same variables, whose answer is what the function makes of the array of their values.

        `notation` says how a person marks their values or, if those do not suit that, the values of `marked`.
        """
        return _Converted(self._block, self._places, convert, notation, self if marked is None else marked)

    def marked(self) -> tuple[Variables, Notation]:
        """The variables that a person marks in place of these, and how. By default, a value is written in its cell."""
        symbol = self._block.symbol
        words = {value: f"is {symbol(value)}" for value in self.values}

        def write(picture: Picture, cell: Any, value: Any) -> None:
            if tuple(cell) not in picture.texts:
                picture.write(cell[0], cell[1], symbol(value))

        if len(self.shape) == 2:
            return self, Notation(words, write, _cells_with_zeros if 0 in words else cells_of_rows, symbol=symbol)
        return self, Notation(words, _leave_out, _elements, name=lambda spot: f"{self._block.stem}{spot}")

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

    def use_colours(self) -> None:
        """Give the variables secondary items, whose colours are their values. Call it in the rule's `prepare`."""
        self._block.coloured = True

    def items(self) -> Ints:
        """Those items, or -1 for a missing variable. They exist from the rule's `add_options` on."""
        return self._block.items.take(self._places)

    def attach(self, attachment: Attachment) -> None:
        """Add further items to the options that choose the values of all the variables declared with these.

        `attachment(numbers, indices)` is given, for some of those options, the number of the variable in reading order
        and the index of its value in `values`. It returns a row of items for each option, and their colours or None.
        """
        self._block.attachments.append(attachment)

    def options(self) -> Ints:
        """In a compiled model, the option that gives each of these variables each value, or -1."""
        return self._block.options.take(self._places, axis=0)

    def _at(self, places: Ints) -> Variables:
        return Variables(self._block, places)

    def _grid(self) -> Ints:
        if self._places.ndim != 2:
            raise RuleError(f"{self._block.words} have the shape {self.shape} here, which is not that of a grid")
        return self._places

    def _numbers(self, cells: Cells) -> Ints:
        return numbers_of(cells, self.shape[0], self.shape[1], f"{self._block.words} have the shape")


def side_by_side(arrays: Sequence[Variables]) -> Variables:
    """One array with a further axis, which runs through these arrays. They are all from one declaration."""
    first = arrays[0]
    places = np.empty((*first.shape, len(arrays)), np.intp)
    for k, array in enumerate(arrays):
        if array._block is not first._block or array.shape != first.shape:
            raise RuleError(f"{first._block.words} can stand only beside more of themselves, in the same shape")
        places[..., k] = array._places
    return first._at(places)


def _is_list_of_cells(index: object) -> bool:
    """A tuple is NumPy's index for several axes, unless its members are tuples, as those of a room are."""
    if isinstance(index, np.ndarray):
        return index.shape[1:] == (2,) and index.dtype.kind in "iu"
    if not isinstance(index, Collection):
        return False
    first = next(iter(index), ())
    return isinstance(first, tuple) or (isinstance(first, list) and not isinstance(index, tuple))


class Shading(Variables):
    """Cells that are shaded (1) or not (0). The answer lists the shaded ones."""

    def answer(self, solution: Sequence[int]) -> list[list[int]]:
        return np.argwhere(self.read(solution)).tolist()

    def draw(self, picture: Picture, answer: Any) -> None:
        for r, c in answer:
            picture.fill(r, c, "black")

    def marked(self) -> tuple[Variables, Notation]:
        return self, Notation({0: "is unshaded", 1: "is shaded"}, _shade)


def _shade(picture: Picture, cell: Any, value: int) -> None:
    if value:
        picture.fill(cell[0], cell[1], "black")
    else:
        picture.dot(*cell)


def _leave_out(picture: Picture, spot: Any, value: Any) -> None:
    """Variables that are not on a grid have no place in a picture."""


def _cells_with_zeros(rows: Any) -> Iterator[tuple[Any, Any]]:
    return (([r, c], value) for r, row in enumerate(rows) for c, value in enumerate(row) if value is not None)


def _elements(answer: Any) -> Iterator[tuple[Any, Any]]:
    return ((list(index), value) for index, value in np.ndenumerate(np.array(answer, object)) if value is not None)


class _Converted(Variables):
    """Variables whose answer has a form of the kind's own, which the kind draws itself."""

    def __init__(
        self, block: Block, places: Ints, convert: Callable[[Any], Any], notation: Notation | None, marked: Variables
    ) -> None:
        super().__init__(block, places)
        self._convert, self._notation, self._marked = convert, notation, marked

    def marked(self) -> tuple[Variables, Notation]:
        if self._notation is not None:
            return self._marked, self._notation
        variables, usual = self._marked.marked()
        return variables, replace(usual, read=_refuse_answer)

    def answer(self, solution: Sequence[int]) -> Any:
        return self._convert(self.read(solution))

    def draw(self, picture: Picture, answer: Any) -> None:
        pass


def _refuse_answer(answer: Any) -> NoReturn:
    raise WrongAnswer("this kind has no notation that reads its answers, so give the work as marks")


def as_groups(scope: Variables | Groups) -> Groups:
    """An array's last axis runs through a group. A single variable is a group too."""
    if isinstance(scope, Groups):
        return scope
    width = scope.shape[-1] if scope.shape else 1
    return Groups(scope._block, scope._places.ravel(), np.arange(n_rows(scope._places) + 1) * width)


def n_rows(places: Ints) -> int:
    """How many rows an array has, if all its axes but the last are laid end to end."""
    return prod(places.shape[:-1])
