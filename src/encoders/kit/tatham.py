"""Game IDs of Simon Tatham's Portable Puzzle Collection: `PARAMS:DESCRIPTION`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, TypeVar
from urllib.parse import unquote

from dlx_core import InputError

from ._answers import counted
from ._board import Board, labels_between, rooms_of
from ._codec import UNKNOWN
from ._grid import check_size
from ._mail import unwrapped

T = TypeVar("T")

_ID = re.compile(r"""\s*["'<]?(?:https?://[^\s#]*#)?([0-9]+[0-9a-zL]*(?:\.[0-9]+a?)?)(:|#|%3[aA]|%23)(\S*?)["'>]?\s*""")
_PAGE = re.compile(r"""\s*["'<]?https?://[^\s#?]*/([a-z]+)(?:\.html?)?/?(?:[#?]\S*)?\s*""", re.IGNORECASE)
_GAMES = re.compile(
    "blackbox|bridges|cube|dominosa|fifteen|filling|flip|flood|galaxies|group|guess|inertia|keen|lightup|loopy|magnets|"
    "map|mines|mosaic|net|netslide|palisade|pattern|pearl|pegs|range|rect|samegame|signpost|singles|sixteen|slant|"
    "solo|tents|towers|tracks|twiddle|undead|unequal|unruly|untangle"
)


def recognise(text: str) -> bool:
    """Whether the text is a game ID, bare or at the end of a link to the game's page."""
    return _ID.fullmatch(unwrapped(text)) is not None


def game(text: str) -> str | None:
    """The game whose page a link leads to, such as `loopy`. A bare game ID names none."""
    page = _PAGE.fullmatch(unwrapped(text))
    return page[1].lower() if page and _GAMES.fullmatch(page[1].lower()) else None


def split(text: str, expected: str | None = None) -> tuple[str, str]:
    """The parameters and the description. A random seed is refused, and so is a link to a game that is not expected."""
    if expected is not None and (found := game(text)) not in (None, expected):
        raise InputError(f"this link is to Tatham's game {found!r}, not {expected!r}")
    match = _ID.fullmatch(unwrapped(text))
    if not match:
        raise InputError("expected a game ID, PARAMS:DESCRIPTION")
    if unquote(match[2]) == "#":
        raise InputError("this is a random seed, which only the game can expand; copy the game ID (with a colon)")
    return match[1], unquote(match[3])


def cells(description: str, count: int, clue: str) -> list[str | None]:
    """Exactly `count` cells: matches of the regular expression `clue`, and None for those in runs `a`-`z`."""
    found: list[str | None] = []
    for match in re.finditer(f"([a-z])|({clue})|_|(.)", description):
        if match[1]:
            found += [None] * (ord(match[1]) - ord("a") + 1)
        elif match[2]:
            found.append(match[2])
        elif match[0] != "_":
            raise InputError(f"unexpected {match[0]!r} at character {match.start() + 1} of the game's description")
        if len(found) > count:
            raise InputError(f"the game ID describes more than its {counted(count, 'cell')}")
    if len(found) < count:
        raise InputError(f"the game ID describes {counted(len(found), 'cell')}, not {count}")
    return found


def sized(text: str, game: str, suffix: str) -> tuple[int, int, str]:
    """The rows, columns and description of a game ID whose parameters are `WxH` or `W` and then `suffix`."""
    parameters, description = split(text, game.lower())
    match = re.fullmatch(f"([0-9]{{1,9}})(?:x([0-9]{{1,9}}))?{suffix}", parameters)
    if not match:
        raise InputError(f"{parameters[:40]!r} are not the parameters of {game} on a square grid")
    cols, rows = int(match[1]), int(match[2] or match[1])
    check_size(rows, cols)
    return rows, cols, description


def board(text: str, game: str, suffix: str, clues: Mapping[str, T]) -> Board[T]:
    """A game ID that starts `WxH` and what the regular expression `suffix` matches. Each clue is one of these marks."""
    rows, cols, description = sized(text, game, suffix)
    if "_" in description:
        raise InputError(f"this is the ID of another game: those of {game} have no _")
    marks = cells(description, rows * cols, "|".join(clues))
    return Board(rows, cols, {divmod(k, cols): clues[mark] for k, mark in enumerate(marks) if mark})


def write_cells(marks: Iterable[object], between: str = "") -> str:
    """What `cells` reads. Games whose numbers may have several digits put `_` between two that are neighbours."""
    parts = []
    for is_empty, run in groupby(marks, lambda mark: mark is None):
        if is_empty:
            whole, rest = divmod(len(list(run)) - 1, 26)
            parts.append("z" * whole + chr(ord("a") + rest))
        else:
            parts.append(between.join(map(str, run)))
    return "".join(parts)


def write(rows: int, cols: int, description: str, suffix: str = "") -> str:
    """What `sized` reads, as a line."""
    return f"{cols}x{rows}{suffix}:{description}\n"


def marks_of(values: Iterable[T | None], clues: Mapping[str, T]) -> list[str | None]:
    """The mark of each value. One that has no mark is refused."""
    marks: dict[T | None, str | None] = {None: None, **{clue: mark for mark, clue in clues.items()}}
    try:
        return [marks[value] for value in values]
    except KeyError as error:
        (value,) = error.args
        raise InputError(f"a game ID cannot hold the clue {'?' if value == UNKNOWN else value}") from None


def write_board(board: Board[T], suffix: str, clues: Mapping[str, T]) -> str:
    """What `board` reads."""
    return write(board.rows, board.cols, write_cells(marks_of(board.cells(), clues)), suffix)


def write_rooms(board: Board[Any], noun: str = "room") -> str:
    """What `rooms` reads."""
    side, room = board.rows, board.room_numbers()
    pairs = [((r, c), (r, c + 1)) for r in range(side) for c in range(side - 1)]
    pairs += [(a[::-1], b[::-1]) for a, b in pairs]
    walls = "".join("." if room.get(a) == room.get(b) else "|" for a, b in pairs)
    runs = (divmod(len(run), 25) for run in walls.split("|"))
    description = "".join("z" * whole + "_abcdefghijklmnopqrstuvwx"[rest] for whole, rest in runs)
    if set(rooms(description, side).rooms) != set(board.rooms):
        raise InputError(f"a game ID cannot hold a {noun} that is in several pieces, or a cell that is in none")
    return description


def rooms(description: str, side: int, noun: str = "room") -> Board[Any]:
    """The rooms of a square, as Solo spells them. `noun` is their name in an error.

    Each letter counts the open edges before the next wall: first the edges inside each row, then inside each column.
    """
    n_edges = 2 * side * (side - 1)
    if not re.fullmatch(f"[_a-z]{{1,{n_edges + 1}}}", description):
        raise InputError(f"the game ID's {noun}s do not fit its grid")
    walls: list[int] = []
    for mark in description:
        walls += [0] * 25 if mark == "z" else [0] * "_abcdefghijklmnopqrstuvwxy".index(mark) + [1]
    if len(walls) != n_edges + 1:
        raise InputError(f"the game ID's {noun}s do not fit its grid")
    down = [walls[n_edges // 2 + c * (side - 1) + r] for r in range(side - 1) for c in range(side)]
    return Board(side, side, rooms=rooms_of(labels_between(side, side, walls, down)))
