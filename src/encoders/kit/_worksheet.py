"""What a person writes on a puzzle while solving it, and how that relates to the puzzle's problem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._answers import Cell
from ._encoding import Clue, Encoding
from ._picture import Picture


@dataclass(frozen=True)
class Notation:
    """How the values of some variables are marked, for `--forced` and for hints.

    A *spot* is where a variable is, as plain JSON data: usually a cell `[row, column]`, or an edge, which is two such.
    """

    # For each value in order, as JSON is to give it, the words that follow the spot's name: {0: "is empty", ...}.
    words: Mapping[Any, str]
    draw: Callable[[Picture, Any, Any], None]  # draws one value in its spot
    # The spots and values that an answer, or a part of one, shows. For 0 and 1, the default takes a list of the 1s.
    read: Callable[[Any], Iterable[tuple[Any, Any]]] | None = None
    spots: Sequence[Any] | None = None  # one for each variable; by default, the cells of their grid
    name: Callable[[Any], str] | None = None  # a spot in words, if it is neither a cell nor an edge
    # For spots that are placings of pieces: the cells that each covers. Nobody writes down that placings overlap.
    cells: Callable[[Any], Iterable[Cell]] | None = None
    symbol: Callable[[Any], str] = str  # a value as it is written in a cell, as a pencil mark or in a grid of work

    @property
    def is_binary(self) -> bool:
        return list(self.words) == [0, 1]


class Layer(NamedTuple):
    """Some variables that have one notation."""

    key: str | None  # its key in an answer that is a mapping
    notation: Notation
    spots: Sequence[Any]
    # By variable and value: a literal of the problem's atoms (see dlx_core/_engines/deduction), or -1 if impossible.
    literals: Sequence[Sequence[int]]


class Need(NamedTuple):
    """What a hint says of one place of a rule, and the clues that it rests on there, which are never switched off."""

    words: str
    clues: Sequence[Clue] = ()


class Worksheet(NamedTuple):
    """What `Kind.worksheet` returns. Make it with `Model.worksheet` or `Worksheet.of_placings`."""

    encoding: Encoding
    layers: Sequence[Layer]
    clues: Sequence[Clue]  # that must be switched on
    statement: Callable[[int], str | None]  # by number of an item: its rule and place, or None if it goes unsaid
    need: Callable[[int], str | None]  # the same, for a hint that uses that the item must be covered
    rule: Callable[[int], str | None]  # by number of an item: its rule alone
    constraints: Sequence[str]  # the rule of each
    # For a notation with a value such as ">6": the same worksheet, but with a value for each number up to this one.
    counting_to: Callable[[int], Worksheet] | None = None
    # These two give clues that are built into the problem, such as rooms: those that a hint rests on if it uses that
    # an item must be covered, and those that a mark at a spot is about.
    clues_of_item: Callable[[int], Iterable[Clue]] = lambda item: ()
    clues_of_spot: Callable[[Any], Iterable[Clue]] = lambda spot: ()
    extents: Mapping[str, Sequence[Cell]] = {}  # by name: the cells to light up for a clue that is not just in its cell

    @classmethod
    def of_placings(cls, encoding: Encoding, notation: Notation) -> Worksheet:
        """For a kind that builds its own problem: the notation has the values 0 and 1, and a spot for each option."""
        problem: Any = encoding.problem
        if notation.spots is None or len(notation.spots) != len(problem.options) or not notation.is_binary:
            raise TypeError("a notation of placings has the values 0 and 1, and a spot for each option")
        names = [*problem.primary, *problem.secondary]
        describe = encoding.describe or (lambda item: f"the item {item}")

        def statement(item: int) -> str | None:
            return describe(names[item]) if item < len(problem.primary) else str(names[item])

        def need(item: int) -> str | None:
            return statement(item) and f"{statement(item)} must be covered"

        layer = Layer(None, notation, notation.spots, [(2 * k + 1, 2 * k) for k in range(len(notation.spots))])
        constraints = [type(constraint).__name__ for constraint in problem.constraints]
        return cls(encoding, [layer], (), statement, need, lambda item: "nothing is used twice", constraints)


def cells_of_rows(rows: Iterable[Iterable[Any]]) -> Iterable[tuple[Any, Any]]:
    """A `read` for an answer that has a value for each cell, with None, 0, "-" or "." where none is written yet."""
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            if value not in (None, 0, "-", "."):
                yield [r, c], value
