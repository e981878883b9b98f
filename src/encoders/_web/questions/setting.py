"""The questions of the screen Set. The editor follows from the kind's types of clue."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import msgspec

from dlx_core import InputError

from ..._result import Result
from ..._service.grading import Grading
from ..._service.marks.forced import Forced
from ..._service.redundancy import Redundant
from ..._service.solving import Unique
from ...kit import Board, BoardKind, Cell, ClueError, ClueType, Kind, Picture, at, check_size
from ...kit._overlays import Point
from ..catalogue import has_marks
from ..drafts import draft_of, empty_board, key_of, places_for, rooms_type
from ..job import Job, Line
from ..limits import LONGEST_SIDE
from ..messages import About, Blank, Puzzle
from ..opening import Opened, opened, opened_or_drafted
from ..pictures import shown
from .solving import clash, outcome, remarks

_MOST_KEYS = 26  # on the keypad. More clues than that are typed.
_MOST_SPELLINGS = 2500


def _with_editor(kind: Kind[Any]) -> BoardKind[Any]:
    if not isinstance(kind, BoardKind):
        raise InputError(f"{kind.name} has no grid to edit")
    return kind


def blank(job: Job, wanted: Blank) -> Iterator[Line]:
    """The draft of an empty grid. It is refused for a fault that no clue and no room could mend, such as its size."""
    kind = _with_editor(job.catalogue.kind(wanted.puzzle.kind))
    board = empty_board(kind, wanted.rows, wanted.cols)
    draft = draft_of(kind, board)
    fault = opened_or_drafted(job, Puzzle(kind=wanted.puzzle.kind, flags=wanted.puzzle.flags, draft=draft)).fault
    if fault is not None and not isinstance(fault, ClueError) and not board.rooms:
        raise fault
    yield {"draft": msgspec.to_builtins(draft)}


def editor(job: Job, about: About) -> Iterator[Line]:
    """The draft to start from, and what can be put where."""
    found = opened_or_drafted(job, about.puzzle)
    kind, draft = _with_editor(found.kind), about.puzzle.draft
    board = found.board or _editable_board(kind, found.puzzle, kind.settings(about.puzzle.flags))
    rooms = rooms_type(kind)
    yield {
        "draft": msgspec.to_builtins(draft or draft_of(kind, board)),
        "tools": [_tool(kind, each, board) for each in kind.clue_types if places_for(each, board)],
        "rooms": rooms and {"name": rooms.name, "cover": rooms._cover_the_grid},
        "can_thin": kind.clues_can_go,
    }


def _editable_board(kind: BoardKind[Any], puzzle: Any, settings: dict[str, Any]) -> Board[Any]:
    """The puzzle's board, unless something of the puzzle would be lost by editing that."""
    try:
        board = kind.board(puzzle)
        check_size(board.rows, board.cols, limit=LONGEST_SIDE)
        for clue_type in kind.clue_types:
            clue_type.check(board)
        if kind.essence(kind.revise(puzzle, board, **settings)) != kind.essence(puzzle):
            raise InputError("a part of it would be lost")
    except InputError as error:
        raise InputError(f"this puzzle can be edited only as text, under Solve: {error.cause}") from None
    return board


def _tool(kind: BoardKind[Any], clue_type: ClueType, board: Board[Any]) -> Line:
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
    r, c = place
    if clue_type.place != "outside":
        return at(r, c)
    if 0 <= c < board.cols:
        return f"{'above' if r < 0 else 'below'} column {c + 1}"
    return f"{'left' if c < 0 else 'right'} of row {r + 1}"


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


def _for_editing(found: Opened, picture: Picture) -> Line:
    """A dot shows each empty place that lies off the grid, so that it can be found."""
    kind = _with_editor(found.kind)
    board = found.board or kind.board(found.puzzle)
    for clue_type in kind.clue_types:
        for place in () if clue_type.at_points else places_for(clue_type, board):
            if not picture.has(place) and place not in picture.texts:
                picture.write(*place, "·", given=True)
    return shown(picture)


def forced(job: Job, about: About) -> Iterator[Line]:
    """First the clues alone, and then the verdict. Its picture has what all answers share, or the clues that clash."""
    found = opened_or_drafted(job, about.puzzle)
    if isinstance(found.fault, ClueError):
        found.picture.mark(*found.fault.cell)
    yield {"clues": _for_editing(found, found.picture), "about": job.about}
    if found.fault is not None:
        yield {"verdict": "draft", "note": found.fault.cause}
        return
    result = job.ask(Unique(), found.kind, found.puzzle)
    yield outcome(job, result)
    if result.status == "no-solution":
        yield {**clash(job, result), "picture": _picture_of(found, result)}
    elif result.unique:
        yield {"picture": _picture_of(found, result)}
    elif result.other_answer is not None and has_marks(found.kind):
        result = job.ask(Forced(), found.kind, found.puzzle)
        yield {"picture": _picture_of(found, result), "error": job.out_of_time if result.status == "gave-up" else None}


def _picture_of(found: Opened, result: Result) -> Line:
    return _for_editing(found, result.pictures()[0])


def redundant(job: Job, about: About) -> Iterator[Line]:
    found = opened(job, about.puzzle)
    result = job.ask(Redundant(), found.kind, found.puzzle)
    yield remarks(job, result)
    if result.drawing is not None:
        yield {"picture": _picture_of(found, result)}


def grade(job: Job, about: About) -> Iterator[Line]:
    found = opened(job, about.puzzle)
    yield remarks(job, job.ask(Grading(), found.kind, found.puzzle))
