"""How the lines of a batch stand for questions about one problem that they share."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlx_core import Problem, Solver

from . import _line_loops

_EMPTY, _UNKNOWN = -1, -2  # in place of the option of a character


class LineTable:
    """Describes puzzles that are one line, with a character for each cell, and that differ only in their givens.

    `options` has the shape of an answer, and then an axis for the `symbols`. It holds the option of `problem` that
    puts that symbol in that cell, or -1. Every solution must have exactly one of these options for each cell. The
    answer has the symbol's value there, and the `values` are 1, 2 and so on by default.

    A line may use any one of the characters of `empty` for its cells without a given.
    """

    def __init__(
        self,
        problem: Problem | Solver,
        options: ArrayLike,
        symbols: str,
        empty: str = ".",
        values: Sequence[int] | None = None,
    ) -> None:
        problem = problem.problem if isinstance(problem, Solver) else problem
        given, characters = np.asarray(options), symbols + empty
        if not symbols or not characters.isascii() or not characters.isprintable():
            raise ValueError(f"a line table's characters must be printable ASCII, unlike {characters!r}")
        if len(set(characters)) < len(characters):
            raise ValueError(f"a line table's characters must be different, unlike {characters!r}")
        if given.dtype.kind not in "iu" or given.ndim < 2 or given.shape[-1] != len(symbols) or not given.size:
            raise ValueError(f"a line table needs an option's number for each cell and each symbol of {symbols!r}")
        self.problem, self.symbols, self.empty, self.shape = problem, symbols, empty, given.shape[:-1]
        self.values = np.arange(1, len(symbols) + 1) if values is None else np.array(values)
        if self.values.shape != (len(symbols),):
            raise ValueError(f"a line table needs a value for each symbol of {symbols!r}")

        by_cell, n_options = given.reshape(-1, len(symbols)).astype(np.int64), len(problem.options)
        cells, indices = (by_cell >= 0).nonzero()
        listed = by_cell[cells, indices]
        if listed.max(initial=-1) >= n_options or len(set(listed.tolist())) < len(listed):
            raise ValueError("a line table's options must be options of its problem, and each may stand only once")
        self.length = len(by_cell)
        self._options = np.full((self.length, 128), _UNKNOWN, np.int32)  # by cell and character
        self._options[:, list(empty.encode())] = _EMPTY
        self._options[:, list(symbols.encode())] = np.where(by_cell < 0, _UNKNOWN, by_cell)
        self._marks = np.array([code * (chr(code) in empty) for code in range(128)], np.uint8)
        self._cells, self._indices = np.full(n_options, -1, np.int32), np.zeros(n_options, np.uint8)  # by option
        self._cells[listed], self._indices[listed] = cells, indices

    def _questions(self, lines: list[str]) -> tuple[NDArray[np.bool_], NDArray[np.int32]]:
        """Which of the lines the table can read, and the options that those choose, padded with -1."""
        return _line_loops.read(lines, self._options, self._marks)

    def _filled(self, solutions: NDArray[np.int32]) -> NDArray[np.uint8]:
        """For solutions that are padded with -1: the index of the symbol in each cell."""
        return _line_loops.fill(solutions, self._cells, self._indices, self.length)

    def _answers(self, filled: NDArray[np.uint8]) -> list[list[object]]:
        return self.values.take(filled).reshape(-1, *self.shape).tolist()
