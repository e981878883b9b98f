"""Reads the puzzle that a request holds."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from dlx_core import InputError

from .._source import Source, find_entries, placed
from ..kit import Board, BoardKind, Kind, Picture, decode_text
from .catalogue import checked_flags, offered_flags
from .drafts import board_of, empty_board, with_editor
from .job import Job
from .messages import Draft, Puzzle
from .pictures import check_area


@dataclass
class Opened:
    kind: Kind[Any]
    puzzle: Any  # None if it is a draft with a fault
    picture: Picture  # of its clues
    board: Board[Any] | None = None  # a draft's
    fault: InputError | None = None


def opened(job: Job, given: Puzzle) -> Opened:
    """The puzzle, which must be a valid one."""
    found = opened_or_drafted(job, given)
    if found.fault is not None:
        raise InputError(f"the grid is not a puzzle yet: {found.fault}")
    return found


def opened_or_drafted(job: Job, given: Puzzle) -> Opened:
    kind = job.catalogue.kind(given.kind)
    flags = checked_flags(offered_flags(kind), given.flags)
    puzzle, board, fault = None, None, None
    with job.reading():
        if given.text is not None or given.draft is None:
            puzzle = _read(job, kind, kind.example if given.text is None else given.text, given.index, flags)
        if given.draft is not None:
            puzzle, picture, board, fault = _drafted(with_editor(kind), puzzle, given.draft, kind.settings(flags))
        else:
            picture = kind.render(puzzle)
    check_area(picture)
    if fault is None:
        job.about["rules"] = kind.rules_of(puzzle)
    return Opened(kind, puzzle, picture, board, fault)


def _read(job: Job, kind: Kind[Any], text: str, index: int, flags: Mapping[str, Any]) -> Any:
    entries = list(find_entries(kind, Source(decode_text(text)), None, flags))
    if index >= len(entries):
        raise InputError(f"there is no puzzle {index + 1} in this text")
    entry = entries[index]
    if len(entries) > 1:
        job.about["batch"] = {"size": len(entries), "name": str(entry.id)}
    try:
        return entry.parse(kind, None, flags)
    except InputError as error:
        raise placed(error, None, entry) from None


def _drafted(
    kind: BoardKind[Any], pasted: Any, draft: Draft, settings: dict[str, Any]
) -> tuple[Any, Picture, Board[Any], InputError | None]:
    """The puzzle, its picture, its board and its first fault. `pasted` is the puzzle that was edited, if any."""

    def puzzle_of(board: Board[Any]) -> Any:
        return kind.assemble(board, **settings) if pasted is None else kind.revise(pasted, board, **settings)

    empty = empty_board(kind, draft.rows, draft.cols)
    board, faults = board_of(kind, draft, empty if pasted is None else kind.board(pasted))
    if not faults:
        try:
            puzzle = puzzle_of(board)
            return puzzle, kind.render(puzzle), board, None
        except InputError as error:
            faults.append(error)
    picture = Picture(board.rows, board.cols, kind.style)
    with suppress(InputError):  # a kind may draw more than its clues, such as a sudoku's boxes
        picture = kind.render(puzzle_of(empty))
    return None, kind._with_clues(picture, board), board, faults[0]
