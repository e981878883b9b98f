"""Where one puzzle ends and the next begins, in a text whose puzzles take several lines each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from ._frames import Line, plain_bars, rules_among
from ._lists import listed_grids

_MAX_LINES = 10_000  # no grid has more lines without a gap
_SEPARATORS = re.compile(r'[\s,;"|]+')
_HEADER = re.compile(r"([0-9]{1,3})(?:\.0)?(?: ?[ x×X] ?([0-9]{1,3})(?:\.0)?(?: [0-9]{1,3}(?:\.0)?)?)?")
_NUMBERING = re.compile(r"[(\[#]? ?[0-9]{1,6}[.):\]]?")
_PROSE = re.compile(r"[^\W\d_]{3}|\b[Nn][or]\b")
_NAME = re.compile(r"\W*[^\W\d_]{3,}[\W_]*[0-9]*\W*")
_NUMBERED_NAME = re.compile(r"[A-Z][a-z]{2,}[#_-]?[0-9]+:?")


@dataclass
class _Run:
    """Rows with no gap between them, and what stands above them."""

    gap: int  # blank lines, comments and rules
    titled: bool
    header: Line | None
    rows: list[Line] = field(default_factory=list)

    @property
    def width(self) -> int:
        return Counter(_width(row) for _, row in self.rows[:5]).most_common(1)[0][0]


def _words(line: str) -> list[str]:
    return _SEPARATORS.sub(" ", line).split()


def _width(row: str) -> int:
    """How many cells a row seems to have."""
    words = row.replace("|", " ").split()
    fields = re.split("[\t;]" if "\t" in row or ";" in row else ",", row)
    if len(fields) > 1 and not any(" " in field.strip() for field in fields):
        return len(fields)
    packed = len(words) == 1 or (len(set(map(len, words))) == 1 and len(words[0]) > 2)
    return sum(map(len, words)) if packed else len(words)


def _is_title(line: str, neighbours: Sequence[str]) -> bool:
    """Whether a line is prose. A row of letters, or a row with a slip in it, must not pass for that."""
    if not _PROSE.search(line) or line.count("|") > 1:
        return False
    words = _words(line)
    alike = [other for other in map(_words, neighbours) if len(other) == len(words)]
    if len(words) == 1:
        near = any(abs(len(other[0]) - len(words[0])) <= 1 for other in alike)
        return bool(_NUMBERED_NAME.fullmatch(words[0]) or (_NAME.fullmatch(words[0]) and not near))
    if len(words) == 2 and _NUMBERING.fullmatch(words[1]):
        return _NAME.fullmatch(words[0]) is not None or words[0].lower().startswith(("no", "nr"))
    if len(words) > 2 and any(_PROSE.search(" ".join(other)) for other in alike):
        return False
    if any(list(map(len, other)) == list(map(len, words)) or len("".join(words)) == len(other[0]) for other in alike):
        return False
    return 3 * sum(_PROSE.search(word) is not None for word in words) > len(words) or (words[0].istitle() and not alike)


def _is_header(line: str, below: str) -> bool:
    size = _HEADER.fullmatch(" ".join(_words(line)))
    if size is None or not below:
        return False
    if size[2] is None:
        return int(size[1]) == _width(below) > len(size[1])
    return (
        int(size[2]) == _width(below)
        or len(_words(line)) < len(_words(below))
        or len(_words(below)) == 1 < len(_words(line))
    )


def _lines(text: str) -> list[Line]:
    """The lines that are not blank. Separators alone are a blank line, unless empty cells are written as nothing."""
    lines = [(n, line) for n, line in enumerate(plain_bars(text).split("\n"), 1) if line.strip(" \f")]
    filled = [(n, line) for n, line in lines if line.strip(' \t,;"') and not line.startswith("```")]
    if len(filled) < len(lines) and any(
        re.search(r'(^|[,;\t])("")?[,;\t]+[^,;\t]*[^\s,;"]\s*($|[,;\t])', line)
        for _, line in filled[:200]
        if " " not in line
    ):
        return [(n, line) for n, line in lines if not line.startswith("```")]
    return filled


def _runs(lines: Sequence[Line]) -> Iterator[_Run]:
    run: _Run | None = None
    gap, titled, header, headed, numbered = 0, False, None, False, False
    for k, (n, line) in enumerate(lines):
        if k % 100 == 0:
            rules = rules_among(lines[max(k - 20, 0) : k + 120])
        before, below = lines[k - 1][1] if k else "", lines[k + 1][1] if k + 1 < len(lines) else ""
        gap += n - lines[k - 1][0] - 1 if k else 0
        if n in rules:
            in_frame = "|" in before + below and not (k and lines[k - 1][0] in rules)
            gap += not in_frame
            continue
        if k + 2 < len(lines) and lines[k + 1][0] in rules:
            below = lines[k + 2][1]
        opening = run is None or bool(gap) or titled
        if header is None and (opening or headed) and "|" not in line and _is_header(line, below):
            is_row = (
                _width(line) == _width(below)
                and len(_words(line)) == len(_words(below))
                and not re.search("[x×X]", line)
            )
            if not is_row or (opening and _width(below) == int(re.findall("[0-9]+", line)[1])):
                header, headed = (n, line), headed or run is None
                continue
        if (
            re.match(r"\s*(//|#)", line)
            and _width(line) not in (_width(before), _width(below))
            and not _NUMBERING.fullmatch(line)
        ):
            gap += 1
        elif (
            (opening or numbered)
            and _NUMBERING.fullmatch(line.strip(" \t,;"))
            and _width(below) > len(line.strip(" \t,;")) + 1
        ):
            titled, numbered = True, numbered or run is None
        elif _is_title(line, [before, below]):
            titled = True
        else:
            if run is None or opening or header:
                if run is not None:
                    yield run
                run = _Run(gap, titled, header)
            run.rows.append((n, line))
            gap, titled, header = 0, False, None
            if len(run.rows) > _MAX_LINES:
                run.rows.append(lines[-1])
                break
    if run is not None:
        yield run


def _height(runs: Sequence[_Run]) -> int:
    return sum(len(run.rows) for run in runs)


def _is_square(runs: Sequence[_Run], blocks: int) -> bool:
    return _height(runs) == blocks * runs[0].width and len({run.width for run in runs}) == 1


def _is_tall(run: _Run) -> bool:
    """Whether it may be a grid of its own, rather than a band of one."""
    drawn = run.rows[0][1].strip().startswith("|")
    return len(run.rows) == run.width > 1 or (len(run.rows) >= 3 and (drawn or 2 * len(run.rows) >= run.width))


def _unheaded(runs: list[_Run], blocks: int) -> Iterator[list[_Run]]:
    """The grids among runs that only gaps part. A square is taken at its word, and so are gaps that are wider."""
    if len(runs) == 1 or _is_square(runs, blocks):
        yield runs
        return
    start = 0
    grids = []
    while start < len(runs):
        first = runs[start]
        ahead = runs[start : start + blocks * first.width]
        heights = list(accumulate(len(run.rows) for run in ahead))
        count = heights.index(blocks * first.width) + 1 if blocks * first.width in heights else 0
        inner, after = [run.gap for run in ahead[1:count]], runs[start + count : start + count + 1]
        set_apart = max(inner, default=0) < (after[0].gap if after else first.gap)
        if not (count and _is_square(ahead[:count], blocks) and (blocks > 1 or set_apart or not _is_tall(first))):
            alike = len(ahead) >= blocks and len({(len(run.rows), run.width) for run in ahead[:blocks]}) == 1
            count = blocks if alike and not _holds_both_blocks(first) else 1
        grids.append(runs[start : start + count])
        start += count
    sizes = {(_height(grid), grid[0].width) for grid in grids}
    whole = [_is_square(grid, blocks) and _height(grid) > 1 for grid in grids]
    evident = len(sizes) == 1 or any(whole) or len({width for _, width in sizes}) > 1
    if evident and all(square or _is_tall(grid[0]) for square, grid in zip(whole, grids)):
        yield from grids
    elif 2 * sum(whole) > len(grids):
        yield from grids
    else:
        yield runs


def _holds_both_blocks(run: _Run) -> bool:
    """Whether clues, of which some are empty, are followed by labels, of which none is."""
    half = len(run.rows) // 2
    empties = [
        any(re.search(r"[._-]|[,;\t]{2}", row) for _, row in rows) for rows in (run.rows[:half], run.rows[half:])
    ]
    return len(run.rows) % 2 == 0 and empties == [True, False]


def _grids(runs: list[_Run], blocks: int) -> Iterator[list[_Run]]:
    if runs and not any(run.header for run in runs) and _is_square(runs, blocks):
        yield runs
        return
    starts = [k for k, run in enumerate(runs) if k == 0 or run.header or run.titled]
    for start, end in pairwise([*starts, len(runs)]):
        section = runs[start:end]
        if section[0].header is None:
            yield from _unheaded(section, blocks)
            continue
        wanted = blocks * int(re.findall("[0-9]+", section[0].header[1])[0])
        heights = list(accumulate(len(run.rows) for run in section))
        count = heights.index(wanted) + 1 if wanted in heights[:-1] else len(section)
        rest = list(_unheaded(section[count:], blocks)) if section[count:] else []
        if all(_is_square(grid, blocks) and _height(grid) > 1 for grid in rest):
            yield from [section[:count], *rest]
        else:
            yield section


def split_grids(text: str, blocks: int = 1) -> Iterator[Line]:
    """For `Format.split`: the grids that headers, titles or blank lines part, each of `blocks` blocks of rows."""
    if listed := listed_grids(text):
        for k in range(0, len(listed), blocks):
            yield listed[k].line, text[listed[k].start : listed[k : k + blocks][-1].end]
        return
    lines = text.split("\n")
    for grid in _grids(list(_runs(_lines(text))), blocks):
        first, last = (grid[0].header or grid[0].rows[0])[0], grid[-1].rows[-1][0]
        yield first, "\n".join(lines[first - 1 : last])


def split_before(text: str, opening: str) -> Iterator[Line]:
    """For `Format.split`: a puzzle starts at each line that the regular expression matches, or at a title above it."""
    lines = text.split("\n")
    starts = [k for k, line in enumerate(lines) if re.match(opening, line)][1:]
    stems = [re.sub("[0-9]", "", line) for line in lines]
    title = next((stem for stem in stems if stem.strip()), "")
    for index, start in enumerate(starts):
        above = next(k for k in range(start - 1, -1, -1) if lines[k].strip())
        if stems[above] == title and not re.match(opening, lines[above]):
            starts[index] = above
    for start, end in pairwise([0, *starts, len(lines)]):
        yield start + 1, "\n".join(lines[start:end])
