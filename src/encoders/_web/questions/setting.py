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
from ...kit import Board, BoardKind, ClueError, Picture, check_size
from ..catalogue import has_marks
from ..drafts import draft_of, empty_board, places_for, rooms_type, with_editor
from ..job import Job, Line
from ..limits import LONGEST_SIDE
from ..messages import About, Blank, Puzzle
from ..opening import Opened, opened, opened_or_drafted
from ..pictures import shown
from ..tools import tool_for
from .solving import clash, outcome, remarks


def blank(job: Job, wanted: Blank) -> Iterator[Line]:
    """The draft of an empty grid. It is refused for a fault that no clue and no room could mend, such as its size."""
    kind = with_editor(job.catalogue.kind(wanted.puzzle.kind))
    board = empty_board(kind, wanted.rows, wanted.cols)
    draft = draft_of(kind, board)
    fault = opened_or_drafted(job, Puzzle(kind=wanted.puzzle.kind, flags=wanted.puzzle.flags, draft=draft)).fault
    if fault is not None and not isinstance(fault, ClueError) and not board.rooms:
        raise fault
    yield {"draft": msgspec.to_builtins(draft)}


def editor(job: Job, about: About) -> Iterator[Line]:
    """The draft to start from, and what can be put where."""
    found = opened_or_drafted(job, about.puzzle)
    kind, draft = with_editor(found.kind), about.puzzle.draft
    board = found.board or _editable_board(kind, found.puzzle, kind.settings(about.puzzle.flags))
    rooms = rooms_type(kind)
    yield {
        "draft": msgspec.to_builtins(draft or draft_of(kind, board)),
        "tools": [tool_for(kind, each, board) for each in kind.clue_types if places_for(each, board)],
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


def _for_editing(found: Opened, picture: Picture) -> Line:
    """A dot shows each empty place that lies off the grid, so that it can be found."""
    kind = with_editor(found.kind)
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
