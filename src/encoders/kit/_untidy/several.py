"""Finds where one puzzle ends and the next begins, in a text whose puzzles take several lines each.

A header or a title always starts a grid. A mere gap is in doubt, as it may also part the bands of a sudoku, or a grid's
block of clues from its block of labels. The shapes of the runs of rows then decide.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dlx_core.polling import poll

from .headings import rows_in_header
from .lists import Nested, listed_grids
from .ruled_lines import Line
from .runs import Run, runs_of

Runs = list[Run]  # those of one grid, or of a stretch of the text

_EMPTY_MARKS = frozenset(["-", ".", "_", ""])
_EMPTY_CELL = re.compile(r"[._-]|[,;\t]{2}|^[,;]|\| +\|")


def split_grids(text: str, blocks: int = 1) -> Iterator[Line]:
    """Yield the first line and the text of each grid, for `Format.split`. A grid has `blocks` blocks of rows."""
    if listed := listed_grids(text):
        step = 1 if all(_holds_all_blocks(grid, blocks) for grid in listed) else blocks
        for k in range(0, len(listed), step):
            lists = listed[k : k + step]
            yield lists[0].line, text[lists[0].start : lists[-1].end]
        return
    lines = text.split("\n")
    for grid in _grids(runs_of(text), blocks):
        first, _ = grid[0].sized_title or grid[0].header or grid[0].rows[0]
        last, _ = grid[-1].rows[-1]
        yield first, "\n".join(lines[first - 1 : last])


def split_before(text: str, opening: str) -> Iterator[Line]:
    """Yield the first line and the text of each puzzle, for `Format.split`.

    A puzzle starts at each line that the regular expression `opening` matches. It starts at the line above instead, if
    that is a title: one that differs from the text's first line only in its digits.
    """
    lines = text.split("\n")
    filled = [k for k, line in enumerate(lines) if line.strip()]
    openings = {k for k in filled if re.match(opening, lines[k])}
    first_opening = min(openings, default=0)
    starts = [0]
    for above, k in pairwise(filled):
        if k in openings and k != first_opening:
            titled = above not in openings and _without_digits(lines[above]) == _without_digits(lines[filled[0]])
            starts.append(above if titled else k)
    for start, end in pairwise([*starts, len(lines)]):
        yield start + 1, "\n".join(lines[start:end])


def _holds_all_blocks(grid: Nested, blocks: int) -> bool:
    """Tell whether a list has all the blocks of a grid: by where its empty cells are, or else by being a square."""
    rows = grid.lists
    if blocks > 1:
        has_empty_cell = [not _EMPTY_MARKS.isdisjoint(row.cells) for row in rows]
        if any(has_empty_cell):
            return _only_in_upper_half(has_empty_cell)
    return bool(rows) and len(rows) == blocks * len(rows[0].items)


def _without_digits(line: str) -> str:
    return re.sub("[0-9]", "", line)


def _grids(runs: Runs, blocks: int) -> Iterator[Runs]:
    """Yield the runs of each grid."""
    if not runs:
        return
    if len(runs) > 1 and _is_preamble(runs[0], runs[1]):
        runs = runs[1:]
    has_header = any(run.header for run in runs)
    if blocks > 1 and not has_header and _is_square(runs, blocks):  # any titles are those of its blocks
        yield runs
        return
    starts = [k for k, run in enumerate(runs) if k == 0 or run.header or run.titled]
    for start, end in pairwise([*starts, len(runs)]):
        section = runs[start:end]
        if header := section[0].header:
            yield from _grids_below_header(section, rows_in_header(header[1]), blocks)
        else:
            yield from _grids_between_gaps(section, blocks)


def _is_preamble(first: Run, second: Run) -> bool:
    """Tell whether the first run is a lone line above the first title, such as a date."""
    is_lone_line = first.height == 1 and not (first.header or first.titled)
    unlike_second = (first.height, first.width) != (second.height, second.width)
    return is_lone_line and second.titled and unlike_second


def _grids_below_header(runs: Runs, rows: int, blocks: int) -> list[Runs]:
    """Give the header its rows. Further rows are grids only if they are squares; otherwise the header is wrong."""
    count = _runs_of_height(runs, blocks * rows)
    if count in (0, len(runs)) or _is_evenly_spaced(runs):
        return [runs]
    further = _grids_between_gaps(runs[count:], blocks)
    if all(_is_proper_square(grid, blocks) for grid in further):
        return [runs[:count], *further]
    return [runs]


def _grids_between_gaps(runs: Runs, blocks: int) -> list[Runs]:
    """Part runs that have only gaps between them into grids. They stay one grid unless the parts are convincing."""
    if len(runs) == 1 or _is_square(runs, blocks) or _is_evenly_spaced(runs):
        return [runs]
    if blocks > 1 and len({run.width for run in runs}) == 1 and _holds_both_blocks(runs):
        return [runs]
    if blocks == 2 and (pairs := _pairs_of_frames(runs)):
        return pairs
    grids = []
    start = 0
    while start < len(runs):
        count = _runs_of_square(runs, start, blocks) or _runs_of_oblong(runs, start, blocks)
        grids.append(runs[start : start + count])
        start += count
    return grids if _are_convincing(grids, blocks) else [runs]


def _pairs_of_frames(runs: Runs) -> list[Runs]:
    """Return the runs two by two, if each two are a frame of clues and an equally tall one of labels; else nothing."""
    if len(runs) % 2 or not all(map(_is_framed, runs)):
        return []
    pairs = [runs[k : k + 2] for k in range(0, len(runs), 2)]
    return pairs if all(pair[0].height == pair[1].height and _holds_both_blocks(pair) for pair in pairs) else []


def _is_framed(run: Run) -> bool:
    return run.rows[0][1].strip().startswith("|")


def _runs_of_square(runs: Runs, start: int, blocks: int) -> int:
    """Return how many runs from `start` on are the bands or blocks of one square grid, or 0 if they make none."""
    poll()
    first = runs[start]
    height = blocks * first.width
    count = _runs_of_height(runs[start : start + height], height)
    end = start + count
    if count == 0 or not _is_square(runs[start:end], blocks):
        return 0
    inner_gap = max((run.gap for run in runs[start + 1 : end]), default=0)
    outer_gap = runs[end].gap if end < len(runs) else first.gap
    return count if blocks > 1 or outer_gap > inner_gap or not _is_tall(first) else 0


def _runs_of_oblong(runs: Runs, start: int, blocks: int) -> int:
    """Return how many runs from `start` on make a grid that is not square: one for each block, or one for all."""
    candidates = runs[start : start + blocks]
    alike = len(candidates) == blocks and len({(run.height, run.width) for run in candidates}) == 1
    return blocks if alike and not _holds_both_blocks([runs[start]]) else 1


def _are_convincing(grids: Sequence[Runs], blocks: int) -> bool:
    """Tell whether these look like grids, rather than like one grid with stray blank lines."""
    squares = [_is_proper_square(grid, blocks) for grid in grids]
    if 2 * sum(squares) > len(grids):
        return True
    if not all(square or _is_tall(grid[0]) for square, grid in zip(squares, grids)):
        return False
    heights = {_height(grid) for grid in grids}
    widths = {grid[0].width for grid in grids}
    each_has_comment = all(grid[0].commented for grid in grids)
    return any(squares) or each_has_comment or len(heights) == 1 or len(widths) > 1


def _is_evenly_spaced(runs: Runs) -> bool:
    """Tell whether every row stands alone, with the same gap between each two, as in a double-spaced grid."""
    return all(run.height == 1 for run in runs) and len({run.gap for run in runs[1:]}) == 1


def _height(runs: Runs) -> int:
    return sum(run.height for run in runs)


def _runs_of_height(runs: Runs, height: int) -> int:
    """Return how many of the first runs have exactly this many rows together, or 0 if none do."""
    total = 0
    for count, run in enumerate(runs, 1):
        total += run.height
        if total == height:
            return count
    return 0


def _is_square(runs: Runs, blocks: int) -> bool:
    width = runs[0].width
    return _height(runs) == blocks * width and all(run.width == width for run in runs)


def _is_proper_square(runs: Runs, blocks: int) -> bool:
    """Tell whether the runs make a square of more than one cell."""
    return _is_square(runs, blocks) and _height(runs) > 1


def _is_tall(run: Run) -> bool:
    """Tell whether a run may be a grid of its own, rather than a band of one."""
    if run.height < 3:
        return run.height == run.width == 2
    return _is_framed(run) or 2 * run.height >= run.width


def _holds_both_blocks(runs: Runs) -> bool:
    """Tell whether the upper half of the rows has empty cells, as clues do, and the lower half none, as labels do."""
    return _only_in_upper_half([_EMPTY_CELL.search(row) is not None for run in runs for _, row in run.rows])


def _only_in_upper_half(has_empty_cell: Sequence[bool]) -> bool:
    half, odd = divmod(len(has_empty_cell), 2)
    return not odd and any(has_empty_cell[:half]) and not any(has_empty_cell[half:])
