"""Numberlink: join each pair of equal numbers or letters by a path through cell centres. Paths do not meet.

Cells may stay unused, unless the flag `fill` is set.

Items: for each cell a primary one, and a secondary one that is coloured 1 if it is unused; a secondary one for each
edge, coloured 1 if it is on. Each cell has the label of a pair. For each binary digit of that there are a secondary and
a primary item a cell, and a primary one an edge.
Options: for a number, each way to have one edge on; for another cell, each way to have two on, or none and the label 0;
for a cell's digit, its values; for an edge's digit, to be off, or on with the same value at both ends.
The constraint `NoCycle` forbids stray cycles. `_paths` builds this problem, and the narrower ones that are tried first.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product
from typing import Any

from dlx_core import InputError, Problem
from encoders.kit import (
    EMPTY,
    Clue,
    Encoding,
    Flag,
    Format,
    Grid,
    Kind,
    Picture,
    WrongAnswer,
    answer_edges,
    at,
    number,
    puzzlink,
    pzprv3,
    read_grid,
)

from .board import Board, Cell, follow, neighbours
from .lattice import Ints, clue_array
from .paths import dark_excess, every_way, tidy_ways

_GENRES = ("numlin", "numberlink")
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


def _puzzle(
    table: Sequence[Sequence[Label | None]], fill: bool, error: Callable[[int, int, str], InputError]
) -> Board[Label]:
    board = FilledBoard.of(table) if fill else Board.of(table)
    for label, cells in _pairs(board).items():
        if label == puzzlink.UNKNOWN:
            raise error(*cells[0], "a hidden number (?) is not supported")
        if len(cells) != 2:
            raise error(*cells[-1], f"{label} occurs {'once' if len(cells) == 1 else f'{len(cells)} times'}, not twice")
    return board


def _label(token: str) -> Label | None:
    if token in EMPTY:
        return None
    if len(token) == 1 and token.isalpha():
        return token
    try:
        return number(token, 0, _MAX_NUMBER)
    except ValueError as error:
        raise ValueError(f"{error} or one letter") from None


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


def _read_grid(text: str, fill: bool = False) -> Board[Label]:
    """`A` and `a` are two pairs if each occurs twice, and otherwise one."""
    grid = _with_rows_like_words(read_grid(text), text)
    table, uses = grid.cells(_label), Counter(chain(*grid.tokens))
    for row, tokens in zip(table, grid.tokens):
        for c, token in enumerate(tokens):
            if token.isalpha():
                row[c] = token.upper() if uses[token] == uses[token.swapcase()] == 1 else token
    return _puzzle(table, fill, grid.error)


def _read_url(text: str, fill: bool = False) -> Board[Label]:
    link = puzzlink.read(text, *_GENRES)
    cells = link.numbers(link.rows * link.cols)
    link.end()
    return _puzzle(link.table(cells), fill, lambda r, c, cause: InputError(f"{at(r, c)}: {cause}"))


def _read_saved(text: str, fill: bool = False) -> Board[Label]:
    grid = pzprv3.read(text, *_GENRES)
    return _puzzle(grid.cells(lambda token: pzprv3.clue(token, 0, _MAX_NUMBER)), fill, grid.error)


def _write_url(board: Board[Label]) -> str:
    """The site has no letters, so they become the least numbers that are free."""
    pairs = _pairs(board)
    free = (k for k in range(1, len(pairs) + 1) if k not in pairs)
    numbers = {label: label if isinstance(label, int) else next(free) for label in pairs}
    cells = [None if label is None else numbers[label] for label in board.cells()]
    return puzzlink.write("numlin", board.rows, board.cols, puzzlink.write_numbers(cells))


def _fill_rule(board: Board[Label]) -> Clue:
    """The rule as a clue. It is known by a cell that no pair is known by, and that is in any clash with the rule."""
    return Clue("the rule that every cell is used", max(board.clues, default=(0, 0)))


def _labels(board: Board[Label]) -> Ints:
    """Each cell's pair, counted from 0, or -1."""
    order = {label: k for k, label in enumerate(_pairs(board))}
    if board.rows * board.cols > _MAX_CELLS:
        raise InputError(f"a numberlink has at most {_MAX_CELLS:,} cells, not {board.rows}x{board.cols}")
    return clue_array(board.rows, board.cols, {cell: order[label] for cell, label in board.clues.items()})


class Numberlink(Kind[Board[Label]]):
    name = "numberlink"
    rules = "Join each pair of equal numbers or letters by a path; paths do not meet, and cells may stay unused."
    example = "https://puzz.link/p?numlin/6/6/1k2i4g1h3p2g4k3g"
    aliases = _GENRES
    formats = (
        Format("pzprv3", _read_saved, pzprv3.recognise),
        Format("puzzlink", _read_url, puzzlink.recognise, one_line=True, write=_write_url),
        Format("grid", _read_grid, write=Board.grid_text),
    )
    flags = (Flag("fill", bool, "Every cell must be on a path.", False),)

    def encode(self, puzzle: Board[Label]) -> Encoding:
        labels, fill = _labels(puzzle), isinstance(puzzle, FilledBoard)
        if fill and dark_excess(labels):  # which a search is slow to see
            return Encoding(Problem([], primary=["parity"]), list)
        return every_way(labels, fill)

    def attempts(self, puzzle: Board[Label], seed: int | None) -> Iterator[Encoding]:
        labels = _labels(puzzle)
        if isinstance(puzzle, FilledBoard):
            if not dark_excess(labels):  # an answer that fills the grid need not be tidy, so this is not decisive
                yield replace(tidy_ways(labels, 0), max_nodes=_NODES_TO_FILL * labels.size)
            return
        made: dict[int | None, Encoding] = {}
        for spare, nodes in _TURNS:
            if spare not in made:
                encoding = tidy_ways(labels, spare)
                made[spare] = replace(encoding, problem=encoding.solver(), decisive=spare is None)
            yield replace(made[spare], max_nodes=nodes and nodes * labels.size)

    def verify(self, puzzle: Board[Label], answer: Any) -> None:
        joined = neighbours(answer_edges(answer, puzzle.rows, puzzle.cols))
        used: set[Cell] = set()
        for cell, label in puzzle.clues.items():
            if len(joined.get(cell, ())) != 1:
                what = "a path runs through" if cell in joined else "no path leaves"
                raise WrongAnswer(f"{what} the {label} at {at(*cell)}")
            path = follow(joined, cell)
            if puzzle.clues.get(path[-1]) != label:
                raise WrongAnswer(f"the path from the {label} at {at(*cell)} ends at {at(*path[-1])}, not at a {label}")
            used.update(path)
        if stray := joined.keys() - used:
            raise WrongAnswer(f"the line at {at(*min(stray))} joins no numbers")
        if isinstance(puzzle, FilledBoard):
            for cell in product(range(puzzle.rows), range(puzzle.cols)):
                if cell not in used:
                    raise WrongAnswer(f"no path uses the cell at {at(*cell)}")

    def draw(self, puzzle: Board[Label], answer: Any | None) -> Picture:
        picture = Picture(puzzle.rows, puzzle.cols)
        for cell, label in puzzle.clues.items():
            picture.circle(*cell)
            picture.write(*cell, label, given=True)
        if answer:
            joined = neighbours((tuple(a), tuple(b)) for a, b in answer)
            for colour, (start, _) in enumerate(_pairs(puzzle).values()):
                path = follow(joined, start)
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
