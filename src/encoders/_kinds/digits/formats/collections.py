"""Files of several 9x9 sudokus as other programs write them: OpenSudoku's XML, and what QQWing prints."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator

from dlx_core import InputError, ProblemWarning

from ..puzzle import Sudoku
from .lines import read_line

_ROOT = re.compile(r"\s*(?:<\?[^>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*<opensudoku\b", re.DOTALL)
_REMARK = re.compile(
    r"^[ \t]*(?:"
    + "|".join(
        [
            r"Number of [\w /]+: \d+",  # --stats
            r"Difficulty: \w+",
            r"Time: [\d.e+-]+ milliseconds",  # --timer
            r"\d+ puzzles? (?:generated|solved) in [\d.e+-]+ seconds\.",
            r"\d+\. Round: \d+ - .*",  # --instructions and --history
            r"The solution to the puzzle is unique\.",  # --count-solutions
            r"There are \w+ solutions to the puzzle\.",
            r"Puzzle has no solution\.",
            r"Puzzle is not possible\.",
            r"Puzzle,(?:[A-Z][\w ()/]*,)*(?:[A-Z][\w ()/]*)?",  # the heading of --csv
        ]
    )
    + r")[ \t]*$",
    re.MULTILINE,
)
_ROW = r"(?:[1-9.]{9}|(?: ?[1-9.] [1-9.] [1-9.](?: \|)?){3})[ \t]*\n(?:-{7}\|-{7}\|-{7}[ \t]*\n)?"
_GRID = re.compile(rf"^(?:([1-9.]{{81}})(?:,.*)?[ \t]*\n|(?:{_ROW}){{9}}(?!{_ROW}))", re.MULTILINE)
_HEAD = 50_000  # characters that show whether a text is QQWing's


def is_opensudoku(text: str) -> bool:
    return _ROOT.match(text) is not None


def split_opensudoku(text: str) -> Iterator[tuple[int, str]]:
    """The line and the givens of each `game`."""
    from xml.parsers import expat

    parser, games = expat.ParserCreate(), []
    skipped = text.count("\n", 0, text.index("<"))

    def element(name: str, attributes: dict[str, str]) -> None:
        if name == "game":
            games.append((skipped + parser.CurrentLineNumber, _givens(attributes.get("data", ""))))

    def entity(*_: object) -> None:
        raise InputError("this XML declares entities, which OpenSudoku's files do not", line=parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EntityDeclHandler = element, entity
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(f"this XML is damaged: {expat.ErrorString(error.code)}", line=skipped + error.lineno) from None
    return iter(games)


def _givens(data: str) -> str:
    """The app exports each cell as `VALUE|NOTES|EDITABLE|`, where an editable value is the player's."""
    if "|" not in data:
        return data
    fields = re.sub(r"^\s*version: *\d+\s*", "", data).split("|")
    step = len(fields) // 81
    if step < 3:
        return data
    cells = zip(fields[: 81 * step : step], fields[step - 1 :: step])
    return "".join(value if editable == "0" else "0" for value, editable in cells)


def is_qqwing(text: str) -> bool:
    """Whether the text has QQWing's remarks, or a grid followed by its solution. Without those it needs no reader."""
    head = text[:_HEAD] + "\n"
    grids = list(_GRID.finditer(head))
    if not grids:
        return False
    if len(text) > _HEAD:
        head = head[: grids[-1].end()]
    if _GRID.sub("", _REMARK.sub("", head)).strip():
        return False
    solved = len(grids) > 1 and not grids[0][1] and _solves(_cells(grids[1]), _cells(grids[0]))
    return solved or _REMARK.search(head) is not None


def _cells(grid: re.Match[str]) -> str:
    return grid[1] or re.sub(r"[^1-9.]", "", grid[0])


def _solves(solution: str, puzzle: str) -> bool:
    return "." in puzzle and "." not in solution and re.fullmatch(puzzle, solution) is not None


def split_qqwing(text: str) -> Iterator[tuple[int, str]]:
    """The line and the cells of each puzzle, without the solution that follows it. Other text is passed on too."""
    text = _REMARK.sub("", text) + "\n"
    line, place, previous, told = 1, 0, "", False
    for grid in _GRID.finditer(text):
        yield from _stray(text[place : grid.start()], line)
        line += text.count("\n", place, grid.start())
        cells = _cells(grid)
        if not _solves(cells, previous):
            yield line, grid[0].strip() if grid[1] else cells
        elif not told:
            told = True
            cause = "skipped this grid, and any other that is the solution of the one before it"
            warnings.warn(str(InputError(cause, line=line)), ProblemWarning, stacklevel=2)
        line, place, previous = line + grid[0].count("\n"), grid.end(), cells
    yield from _stray(text[place:], line)


def _stray(text: str, line: int) -> Iterator[tuple[int, str]]:
    if text.strip():
        yield line + text.count("\n", 0, len(text) - len(text.lstrip())), text.strip()


def _only(games: list[tuple[int, str]], box: str | None, diagonals: bool) -> Sudoku:
    if len(games) != 1:
        raise InputError(f"this file holds {len(games)} sudokus, not one", line=games[1][0] if games else 1)
    line, cells = games[0]
    return read_line("\n" * (line - 1) + cells, box, diagonals)


def read_opensudoku(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    """A file with one game, or one of the games that `split_opensudoku` gives."""
    return _only(list(split_opensudoku(text)) if is_opensudoku(text) else [(1, text)], box, diagonals)


def read_qqwing(text: str, box: str | None = None, diagonals: bool = False) -> Sudoku:
    return _only(list(split_qqwing(text)), box, diagonals)
