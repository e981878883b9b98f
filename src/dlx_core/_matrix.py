"""A matrix of 0 and 1, dense, sparse or a table with named columns, as options and items."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from numbers import Number
from typing import Any

import numpy as np

from dlx_core._option_sets import is_flag


def _is_name(label: object) -> bool:
    """A column that is labelled with a number is known by its place, or the two could be mixed up."""
    return isinstance(label, Hashable) and not isinstance(label, Number)


class Matrix:
    """Each row is an option. The items are the names of the columns or, without distinct names, their numbers."""

    def __init__(self, matrix: Any) -> None:
        names = list(getattr(matrix, "columns", ()))
        if hasattr(matrix, "tocsr"):
            matrix = matrix.tocsr(copy=True)
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
            values, ends, columns = matrix.data, matrix.indptr, matrix.indices
        else:
            matrix = np.asarray(matrix)
            if matrix.ndim != 2:
                raise ValueError(f"the matrix must have 2 dimensions, not {matrix.ndim}")
            rows, columns = np.nonzero(matrix != 0)
            values, ends = matrix[rows, columns], np.searchsorted(rows, np.arange(len(matrix) + 1))
        if (values != 1).any():
            raise ValueError(f"the matrix may hold only 0 and 1, not {values[values != 1].tolist()[0]!r}")
        width = matrix.shape[1]
        named = all(map(_is_name, names)) and len(set(names)) == width
        self.items: Sequence[Hashable] = names if named else range(width)
        self._numbers = {name: number for number, name in enumerate(self.items)}
        self._columns, self._ends = columns.tolist(), ends.tolist()

    def options(self) -> Iterator[list[Hashable]]:
        entries = [self.items[column] for column in self._columns]
        return (entries[self._ends[row] : self._ends[row + 1]] for row in range(len(self._ends) - 1))

    def named(self, columns: Iterable[Any], keyword: str) -> list[Hashable]:
        """The items of these columns, each of which is given by its name or by its number."""
        return [self._item(column, keyword) for column in columns]

    def _item(self, column: Any, keyword: str) -> Hashable:
        number = self._numbers.get(column)
        if column in range(len(self.items)):
            number = int(column)
        if number is None or is_flag(column):
            names = "" if isinstance(self.items, range) else "column names or "
            raise ValueError(f"{keyword}= must list {names}column numbers below {len(self.items)}, not {column!r}")
        return self.items[number]
