"""Gathers the lines of a text into runs: rows of cells that follow one another with nothing between them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from dlx_core.polling import poll

from .further_words import header_in, names_variant
from .headings import apparent_width, is_comment, is_header, is_numbered_header, is_numbering, is_sparse_row, is_title
from .ruled_lines import Line, plain_bars, rules_among

_MAX_ROWS = 10_000  # no grid has more rows in a run
_STRETCH = 100  # lines whose rules are found together
_OVERLAP = 20  # lines on either side of a stretch that show what its rows look like
_UNMARKED_EMPTY_CELL = re.compile(
    r"""
    (^|[,;\t]) ("")? [,;\t]+           # an empty field,
    [^,;\t]* [^\s,;"] \s* ($|[,;\t])   # and then one with something in it
    """,
    re.VERBOSE,
)


@dataclass
class Run:
    """Rows with no gap between them, and what stands above them."""

    gap: int = 0  # how many blank lines, comments and rules
    commented: bool = False
    titled: bool = False
    header: Line | None = None
    sized_title: Line | None = None  # a title that starts with a size, so that its words may mark a variant
    rows: list[Line] = field(default_factory=list)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return Counter(apparent_width(row) for _, row in self.rows[:5]).most_common(1)[0][0]


def runs_of(text: str) -> list[Run]:
    """Return the runs of a text, in order."""
    lines, empty_is_unmarked = _filled_lines(text)
    runs: list[Run] = []
    coming = Run()  # gathers what has stood since the last row
    # If the first grid has a header or a number, later ones are recognised even right below a row.
    first_has_header = first_has_number = False

    for place in _places(lines):
        poll()
        n, line = place.line
        neighbours = [place.above, place.below]
        coming.gap += place.blank_lines_above
        after_break = not runs or coming.gap > 0 or coming.titled
        sparse_row = empty_is_unmarked and is_sparse_row(line, place.below)
        # In a double-spaced grid every row comes after a break, so only a wider gap sets a header apart from the rows.
        set_apart = not runs or coming.titled or coming.gap > place.blank_lines_below
        stands_out = set_apart or (after_break and apparent_width(line) != apparent_width(place.below))
        header_may_come = (stands_out or first_has_header) and coming.header is None and not sparse_row
        number_may_come = (after_break or first_has_number) and not sparse_row

        if place.is_rule:
            coming.gap += 0 if place.is_inside_frame else 1
        elif number_may_come and coming.header is None and is_numbered_header(line, place.below, place.second_below):
            coming.titled = True
            first_has_number = first_has_number or not runs
        elif header_may_come and is_header(line, place.below, set_apart):
            coming.header = place.line
            first_has_header = first_has_header or not runs
        elif is_comment(line, neighbours):
            coming.gap += 1
            coming.commented = True
        elif number_may_come and is_numbering(line, place.below):
            coming.titled = True
            first_has_number = first_has_number or not runs
        elif is_title(line, neighbours) or names_variant(line):
            coming.titled = True
            coming.sized_title = place.line if header_in(line) else coming.sized_title
        else:
            if after_break or coming.header:
                runs.append(coming)
                coming = Run()
            runs[-1].rows.append((n, line))
            if runs[-1].height > _MAX_ROWS:  # the run takes the rest of the text, which its reader will refuse
                runs[-1].rows.append(lines[-1])
                break
    return runs


def _filled_lines(text: str) -> tuple[list[Line], bool]:
    """Return the lines that are not blank, and whether empty cells have no mark.

    If they have none, a line of separators alone is a row. Otherwise it is a spreadsheet's blank line.
    """
    numbered = enumerate(plain_bars(text).split("\n"), 1)
    lines = [(n, line) for n, line in numbered if line.strip(" \f") and not line.startswith("```")]
    filled = [(n, line) for n, line in lines if line.strip(' \t,;"')]
    unmarked = any(_UNMARKED_EMPTY_CELL.search(line) for _, line in filled[:200] if " " not in line)
    return (lines if unmarked else filled), unmarked


@dataclass
class _Place:
    """A line that is not blank, and its surroundings."""

    line: Line
    above: str
    below: str  # a rule right below the line is passed over
    second_below: str
    blank_lines_above: int
    blank_lines_below: int
    is_rule: bool
    is_inside_frame: bool  # it touches a row with bars, and does not follow a rule as the top of a second frame does


def _places(lines: Sequence[Line]) -> Iterator[_Place]:
    rules: set[int] = set()
    for k, (n, line) in enumerate(lines):
        if k % _STRETCH == 0:  # the grids of a long file need not all look alike
            rules = rules_among(lines[max(k - _OVERLAP, 0) : k + _STRETCH + _OVERLAP])
        n_above, above = lines[k - 1] if k > 0 else (n - 1, "")
        n_below, below = lines[k + 1] if k + 1 < len(lines) else (n + 1, "")
        is_inside_frame = ("|" in above or "|" in below) and n_above not in rules
        if n_below in rules and k + 2 < len(lines):
            below = lines[k + 2][1]
        second_below = next((text for m, text in lines[k + 2 : k + 4] if m not in rules), "")
        yield _Place(
            (n, line), above, below, second_below, n - n_above - 1, n_below - n - 1, n in rules, is_inside_frame
        )
