"""Makes a puzzle by giving every clue of a random answer, and then removing clues while it stays the only answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from random import Random
from time import perf_counter
from typing import Any

from dlx_core import GaveUp, InputError

from .._registry import kind_named, kinds
from ..kit import Clue, Kind, Setter, check_size
from .search import Search

_Cell = tuple[int, int]
# The images of the cell (r, c), where (y, x) is its image under a half turn.
_SYMMETRIES: dict[str, Callable[[int, int, int, int], list[_Cell]]] = {
    "none": lambda r, c, y, x: [],
    "rotate": lambda r, c, y, x: [(y, x)],
    "mirror": lambda r, c, y, x: [(r, x)],
    "diagonal": lambda r, c, y, x: [(c, r)],
    "quarter": lambda r, c, y, x: [(y, x), (c, y), (x, r)],
    "full": lambda r, c, y, x: [(y, x), (r, x), (y, c)],
}
_SQUARE_ONLY = ("diagonal", "quarter")
_MAX_SIDE = 100
_TRIES = 2000  # after this many random answers, the size and symmetry are taken to allow no puzzle


def _orbit(cell: _Cell, rows: int, cols: int, symmetry: str) -> frozenset[_Cell]:
    r, c = cell
    return frozenset([cell, *_SYMMETRIES[symmetry](r, c, rows - 1 - r, cols - 1 - c)])


class _Draft:
    """A fully clued puzzle, and one solver that is asked about subsets of its clues."""

    def __init__(
        self, kind: Kind[Any], puzzle: Any, images: Callable[[_Cell], frozenset[_Cell]], search: Search
    ) -> None:
        switches = kind.switches(puzzle)
        if switches is None:
            raise TypeError(f"{kind.name} is a Setter, so it must give its clues through switches()")
        self.encoding, clues = switches
        self.solver, self.search = self.encoding.solver(), search
        orbits: dict[frozenset[_Cell], list[Clue]] = {}
        for clue in clues:
            orbits.setdefault(images(clue.cell), []).append(clue)
        self.groups = [group for orbit, group in orbits.items() if {clue.cell for clue in group} == orbit]

    def solutions(self, limit: int, groups: list[list[Clue]], also: Sequence[int] = ()) -> list[Any]:
        """Solutions that obey these clues, and do without the options `also`."""
        breaking = (option for group in groups for clue in group for option in clue.disagree)
        with self.search.asking(self.encoding) as keywords:
            keywords["forbidden"] = [*self.encoding.forbidden, *breaking, *also]
            return list(self.solver.solutions(limit, **keywords))

    def thin(self, random: Random) -> list[_Cell]:
        """The cells of the clues that are left when each group in turn goes if it can."""
        waiting = random.sample(self.groups, len(self.groups))
        kept: list[list[Clue]] = []
        while waiting:
            group = waiting.pop()
            # A second answer would have to break one of the clues that go, in at least one of its parts.
            if any(self.solutions(1, kept + waiting, clue.agree) for clue in group):
                kept.append(group)
        return list(dict.fromkeys(clue.cell for group in kept for clue in group))


def _doubtful(kind: Kind[Any], puzzle: Any, answers: Sequence[Any]) -> set[_Cell]:
    """The cells in or beside which two answers differ."""
    picture = kind.render(puzzle, *answers)
    return picture.marked_cells.union(*picture.marked_lines)


def new_puzzle(
    kind: Kind[Any],
    rows: int,
    cols: int,
    seed: int | None,
    symmetry: str,
    flags: Mapping[str, Any],
    keywords: Mapping[str, Any],
) -> Any:
    """Do the work of `encoders.generate`. Of the search keywords, `timeout` limits it and `progress` can end it."""
    if not isinstance(kind, Setter):
        setters = [name for name in kinds() if isinstance(kind_named(name), Setter)]
        raise InputError(f"{kind.name} puzzles cannot be generated; these can: {', '.join(setters)}")
    check_size(rows, cols, limit=_MAX_SIDE)
    if symmetry not in _SYMMETRIES:
        raise InputError(f"unknown symmetry {symmetry!r}; choose from {', '.join(_SYMMETRIES)}")
    if symmetry in _SQUARE_ONLY and rows != cols:
        raise InputError(f"the symmetry {symmetry!r} needs a square grid")
    random, flags = Random(seed), kind.settings(flags)
    search = Search(keywords, perf_counter())

    def images(cell: _Cell) -> frozenset[_Cell]:
        return _orbit(cell, rows, cols, symmetry)

    puzzle = None
    try:
        with search.budget.watching():
            for _ in range(_TRIES):
                if puzzle is None:
                    puzzle = kind.fully_clued(rows, cols, random, **flags)
                draft = _Draft(kind, puzzle, images, search)
                answers = [draft.encoding.decode(solution) for solution in draft.solutions(2, draft.groups)]
                if len(answers) == 1:
                    return kind.keep(puzzle, draft.thin(random))
                if answers:
                    puzzle = kind.mend(puzzle, answers[0], _doubtful(kind, puzzle, answers), images, random)
                else:
                    puzzle = None
    except GaveUp as error:
        if "timeout" not in keywords:
            raise
        raise GaveUp(f"no puzzle was finished in {keywords['timeout']:g} s", error.stats) from None
    raise InputError(f"found no {rows}x{cols} {kind.name} with one answer; try another size or less symmetry")
