"""Numberlink: join each pair of equal numbers or letters by a path through cell centres. Paths do not meet.

Cells may stay unused, unless the flag `fill` is set. The rules are stated in `tidy_paths`. A pair cannot be switched
off, since its cells would then obey another rule, so an explanation states the rules again with fewer pairs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, product
from typing import Any

import numpy as np

from dlx_core import InputError
from encoders import kit
from encoders.kit import EMPTY, Board, Cell, Clue, Encoding, Grid, WrongAnswer, at

from .detours import rerouted
from .setters.numberlink import NumberlinkSetter
from .tidy_paths import Labels, dark_excess, state_every_way, state_tidy_ways

_MAX_CELLS = 40_000
_MAX_NUMBER = 999_999

# Published puzzles use every cell, or nearly, and knowing that makes the search far shorter; other puzzles are often
# easy without it. So these take turns: how many cells of each colour may be spare, and the nodes allowed for each cell.
_NODES_TO_FILL = 500
_TURNS = ((0, _NODES_TO_FILL), (None, 4), (2, 300), (None, 300), (6, 300), (None, None))

Label = int | str  # a number or a letter


class FilledBoard(Board[Label]):
    """A board all of whose cells must be used."""


def _pairs(board: Board[Label]) -> dict[Label, list[Cell]]:
    """Each label's cells."""
    pairs: dict[Label, list[Cell]] = {}
    for cell, label in board.clues.items():
        pairs.setdefault(label, []).append(cell)
    return pairs


class _Ends(kit.CellClues[Label]):
    name = "number"
    values = range(_MAX_NUMBER + 1)

    def parse(self, token: str) -> Label:
        if token == "?":
            raise ValueError("a hidden number is not supported: expected a number or one letter")
        if len(token) == 1 and token.isalpha():
            return token
        try:
            return kit.number(token, 0, _MAX_NUMBER)
        except ValueError as error:
            raise ValueError(f"{error} or one letter") from None

    def read(self, grid: Grid, block: int, board: Board[Any]) -> Board[Any]:
        """`A` and `a` are two pairs if each occurs twice, and otherwise one."""
        board, uses = super().read(grid, block, board), Counter(chain(*grid.tokens))
        for r, c in board.clues:
            if (token := grid.tokens[r][c]).isalpha():
                board.clues[r, c] = token.upper() if uses[token] == uses[token.swapcase()] == 1 else token
        return board

    def write_link(self, board: Board[Any]) -> str:
        """The site has no letters, so they become the least numbers that are free."""
        pairs = _pairs(board)
        free = (k for k in range(1, len(pairs) + 1) if k not in pairs)
        numbers = {label: label if isinstance(label, int) else next(free) for label in pairs}
        return self.code.write([None if label is None else numbers[label] for label in board.cells()])

    def spell_saved(self, value: Label) -> str:
        if isinstance(value, str):
            raise InputError("a saved file cannot hold letters")
        return str(value)

    def paint(self, picture: kit.Picture, cell: Cell, value: Label) -> None:
        picture.circle(*cell)
        picture.write(*cell, value, given=True)


def _with_rows_like_words(grid: Grid, text: str) -> Grid:
    """The grid with the lines above it that passed for a title, such as `RGB.B`, if their letters make pairs."""
    if grid.headed or not grid.packed or any(map(str.isdigit, chain(*grid.tokens))):
        return grid
    above = [(n, line.strip()) for n, line in enumerate(text.split("\n")[: grid.lines[0] - 1], 1)]
    above = [(n, line) for n, line in above if len(line) == grid.cols]
    for start in range(len(above)):
        lines, rows = zip(*above[start:])
        tokens = [*map(list, rows), *grid.tokens]
        uses = Counter(token.lower() for token in chain(*tokens) if token not in EMPTY)
        if all(token.isalnum() and count in (2, 4) for token, count in uses.items()):
            return replace(grid, rows=len(tokens), tokens=tokens, lines=[*lines, *grid.lines])
    return grid


def _fill_rule(board: Board[Label]) -> Clue:
    """The rule as a clue. It is known by a cell that no pair is known by, and that is in any clash with the rule."""
    return Clue("the rule that every cell is used", max(board.clues, default=(0, 0)))


def _labels(board: Board[Label]) -> Labels:
    if board.rows * board.cols > _MAX_CELLS:
        raise InputError(f"a numberlink has at most {_MAX_CELLS:,} cells, not {board.rows}x{board.cols}")
    labels = np.full((board.rows, board.cols), -1)
    for pair, (start, end) in enumerate(_pairs(board).values()):
        labels[start] = labels[end] = pair
    return labels


class Numberlink(kit.GridKind[Board[Label]], NumberlinkSetter):
    name = "numberlink"
    rules = "Join each pair of equal numbers or letters by a path; paths do not meet, and cells may stay unused."
    example = "https://puzz.link/p?numlin/6/6/1k2i4g1h3p2g4k3g"
    clue_types = (_Ends(),)
    genres = ("numlin", "numberlink")
    flags = (kit.Flag("fill", bool, "Every cell must be on a path.", False),)
    engine = "learn"
    level_limits = (224.7, 291.6, 387.7)

    def grid_of(self, text: str) -> Grid:
        return _with_rows_like_words(super().grid_of(text), text)

    def assemble(self, board: Board[Label], **flags: Any) -> Board[Label]:
        for label, cells in _pairs(board).items():
            if len(cells) != 2:
                times = "once" if len(cells) == 1 else f"{len(cells)} times"
                raise kit.ClueError.at(cells[-1], f"{label} occurs {times}, not twice")
        return FilledBoard(board.rows, board.cols, board.clues) if flags.get("fill") else board

    def rules_of(self, puzzle: Board[Label]) -> list[str]:
        return [
            self.rules.replace("cells may stay unused", "every cell is used")
            if isinstance(puzzle, FilledBoard)
            else self.rules
        ]

    def essence(self, puzzle: Board[Label]) -> Any:
        return {
            "its size": (puzzle.rows, puzzle.cols),
            "its labels": puzzle.clues,
            "the rule that every cell is used": isinstance(puzzle, FilledBoard),
        }

    def state_rules(self, puzzle: Board[Label], model: kit.Model) -> kit.Lines:
        labels, fill = _labels(puzzle), isinstance(puzzle, FilledBoard)
        if fill and dark_excess(labels):
            model.impossible("parity", rule="paths that fill a chessboard, as each must alternate between its colours")
        return state_every_way(labels, fill, model)

    def worksheet(self, puzzle: Board[Label], switching: bool) -> kit.Worksheet | None:
        def numbers_at(edge: Any) -> list[kit.Clue]:
            ends = (end for end in map(tuple, edge) if end in puzzle.clues)
            return [kit.Clue(f"the {puzzle.clues[end]} at {at(*end)}", end) for end in ends]

        worksheet = super().worksheet(puzzle, switching)
        return worksheet and worksheet._replace(clues_of_spot=numbers_at)

    def attempts(self, puzzle: Board[Label], seed: int | None) -> Iterator[Encoding]:
        labels = _labels(puzzle)

        def tidy_ways(spare: int | None) -> Encoding:
            model = kit.Model()
            return model.encoding(state_tidy_ways(labels, spare, model), self.engine)

        if isinstance(puzzle, FilledBoard):
            if not dark_excess(labels):  # an answer that fills the grid need not be tidy, so this is not decisive
                yield replace(tidy_ways(0), max_nodes=_NODES_TO_FILL * labels.size)
            return
        made: dict[int | None, Encoding] = {}
        neighbour = partial(rerouted, puzzle)
        for spare, nodes in _TURNS:
            if spare not in made:
                encoding = tidy_ways(spare)
                made[spare] = replace(encoding, problem=encoding.solver(), decisive=spare is None, neighbour=neighbour)
            yield replace(made[spare], max_nodes=nodes and nodes * labels.size)

    def verify(self, puzzle: Board[Label], answer: Any) -> None:
        joined = kit.joined_points(kit.answer_edges(answer, puzzle.rows, puzzle.cols))
        used: set[Cell] = set()
        for cell, label in puzzle.clues.items():
            if len(joined.get(cell, ())) != 1:
                what = "a path runs through" if cell in joined else "no path leaves"
                raise WrongAnswer(f"{what} the {label} at {at(*cell)}")
            path = kit.follow_line(joined, cell)
            if puzzle.clues.get(path[-1]) != label:
                raise WrongAnswer(f"the path from the {label} at {at(*cell)} ends at {at(*path[-1])}, not at a {label}")
            used.update(path)
        if stray := joined.keys() - used:
            raise WrongAnswer(f"the line at {at(*min(stray))} joins no numbers")
        if isinstance(puzzle, FilledBoard):
            for cell in product(range(puzzle.rows), range(puzzle.cols)):
                if cell not in used:
                    raise WrongAnswer(f"no path uses the cell at {at(*cell)}")

    def draw(self, puzzle: Board[Label], answer: Any | None) -> kit.Picture:
        """Each path has a colour of its own."""
        picture = super().draw(puzzle, None)
        if answer:
            joined = kit.joined_points((tuple(a), tuple(b)) for a, b in answer)
            for colour, (start, _) in enumerate(_pairs(puzzle).values()):
                path = kit.follow_line(joined, start)
                for k in range(1, len(path)):
                    picture.line(path[k - 1], path[k], colour)
        return picture

    def clues(self, puzzle: Board[Label]) -> list[Clue]:
        clues = [Clue(f"the {label}s at {at(*a)} and {at(*b)}", a) for label, (a, b) in _pairs(puzzle).items()]
        return [*clues, _fill_rule(puzzle)] if isinstance(puzzle, FilledBoard) else clues

    def keep(self, puzzle: Board[Label], cells: Iterable[Cell]) -> Board[Label]:
        """Fewer pairs may be unable to fill the grid, so that rule is kept only together with all of them."""
        cells, pairs = set(cells), _pairs(puzzle)
        if isinstance(puzzle, FilledBoard):
            if cells.issuperset(clue.cell for clue in self.clues(puzzle)):
                return puzzle
            cells.discard(_fill_rule(puzzle).cell)
        return puzzle.only(end for cell in cells for end in pairs[puzzle.clues[cell]])


KIND = Numberlink()
