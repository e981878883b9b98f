"""Describes a type of clue for `clues.js`: where it can be put, its keys, and how it is typed."""

from __future__ import annotations

from typing import Any

from dlx_core import InputError

from ..kit import Board, BoardKind, Cell, ClueType, Outside, Picture, at
from ..kit._overlays import Point
from .drafts import key_of, places_for
from .job import Line
from .pictures import shown

_MOST_KEYS = 26  # on the keypad. More clues than that are typed.
_MOST_SPELLINGS = 2500


def tool_for(kind: BoardKind[Any], clue_type: ClueType, board: Board[Any]) -> Line:
    """A type of clue. If its values are drawn in different spots of a cell, as dots are, each spot is a target."""
    choices = list(clue_type.choices(board))
    if clue_type.removed is not None and clue_type.removed not in choices:
        choices.append(clue_type.removed)
    by_spot = {clue_type.centre((0, 0), value): clue_type.to_text(board, value) for value in choices}
    spots: dict[Point, str | None] = dict(by_spot) if len(by_spot) > 1 else dict.fromkeys(by_spot or [(0, 0)])
    targets = [
        {"key": key_of((r, c)), "at": (r + y, c + x), "text": text, "name": _name(clue_type, board, (r, c))}
        for r, c in places_for(clue_type, board)
        for (y, x), text in spots.items()
        if text is None or (r + y <= board.rows - 1 and c + x <= board.cols - 1)
    ]
    on_keys = choices if len(choices) <= _MOST_KEYS else [value for value in choices if value == clue_type.removed]
    return {
        "place": clue_type.place,
        "name": getattr(clue_type, "clue", clue_type).name,
        "targets": targets,
        "keys": [_key(clue_type, board, value) for value in on_keys] if len(spots) == 1 else [],
        "has_digits": on_keys != choices and type(choices[0]) is int,
        "spellings": [clue_type.to_text(board, value) for value in choices] if len(choices) <= _MOST_SPELLINGS else [],
        "samples": _samples(kind, clue_type),
    }


def _name(clue_type: ClueType, board: Board[Any], place: Cell) -> str:
    return clue_type._place_in_words(board, place) if isinstance(clue_type, Outside) else at(*place)


def _key(clue_type: ClueType, board: Board[Any], value: Any) -> Line:
    """A key shows its clue's picture, unless that is only text."""
    text, picture = clue_type.to_text(board, value), Picture(1, 1, "plain")
    if clue_type.place == "cell":
        clue_type.draw(picture, Board(1, 1, {(0, 0): value}))
    is_drawn = picture.circles or set(picture.fills.values()) - {"hole"}
    name = clue_type.describe(board, (0, 0), value).removesuffix(f" at {at(0, 0)}") if is_drawn else text
    return {"text": text, "name": name.removeprefix("the "), "picture": shown(picture) if is_drawn else None}


def _samples(kind: BoardKind[Any], clue_type: ClueType) -> list[str]:
    """Some clues of the kind's example, which show how to type one."""
    try:
        board = kind.board(kind.parse(kind.example))
    except InputError:
        return []
    texts = {clue_type.to_text(board, value) for value in clue_type.on(board).values}
    return sorted(texts, key=lambda text: (-len(text), text))[:2]
