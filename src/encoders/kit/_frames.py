"""Grids that are drawn with bars and rules: in ASCII, in box-drawing characters or as Markdown tables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from dlx_core import InputError

Line = tuple[int, str]

_BARS = str.maketrans(dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|"))
_RULE = re.compile(r"[\s|*+.:'`=\u2500-\u257f-]+")
_STROKE = re.compile(r"--|==|[-=] ?\+|\+ ?[-=]|:-|-:|[\u2500-\u257f]")
_MAX_PITCH = 6  # characters from one cell to the next


def plain_bars(text: str) -> str:
    """The text with `|` for every kind of bar."""
    return text if text.isascii() else text.translate(_BARS)


def _lengths(line: str) -> tuple[int, ...]:
    return tuple(map(len, line.replace("|", " ").split()))


def rules_among(lines: Sequence[Line]) -> set[int]:
    """The numbers of the lines that are rules. Where `-` marks empty cells, a row of them is no rule."""
    doubtful = {n: line for n, line in lines if _RULE.fullmatch(line) and ("-" in line or _STROKE.search(line))}
    if not doubtful:
        return set()
    rows = [line for n, line in lines if n not in doubtful and not re.search(r"[^\W\d_][a-z]{2}", line)] or [
        line for n, line in lines if n not in doubtful
    ]
    shapes, marks = set(map(_lengths, rows)), set("".join(rows))
    padded = all("| " in row or " |" in row for row in rows)

    def is_rule(line: str) -> bool:
        shape = _lengths(line)
        if line.strip("-| \t"):
            in_use = shape in shapes and marks.issuperset(line) and "|" not in line
            return _STROKE.search(line) is not None and not in_use and not ("." in line and shape in shapes)
        if "|" not in line and "|" in marks:
            return True
        if "|" not in line:  # a row with a cell too many or too few must not pass for a rule
            near = [abs(sum(other) - sum(shape)) <= ("-" in marks) for other in shapes if len(other) == len(shape)]
            return bool(rows) and min(shape) >= 3 and not any(near)
        if max(shape) > 1:
            return not ("-" in marks and shape in shapes)
        if rows and padded and " " not in line.strip():
            return True
        return (
            "-" not in marks and bool(rows) and (not marks.isdisjoint("._") or {len(s) for s in shapes} != {len(shape)})
        )

    return {n for n, line in doubtful.items() if is_rule(line)}


def barred(lines: Sequence[Line]) -> list[Line]:
    """Those of the lines, which are no rules, that are rows with bars; none if `|` is just a mark in some cells."""
    rows = [(n, line) for n, line in lines if "|" in line and not line.startswith(("# ", "//"))]
    counts = Counter(line.count("|") for _, line in rows)
    if len(rows) < 2 or 3 * len(rows) < len(lines):
        return []
    enclosed = all(line.strip()[0] == line.strip()[-1] == "|" for _, line in rows)
    return rows if enclosed or 3 * max(counts.values()) >= 2 * len(rows) else []


def _fields(rows: Sequence[str]) -> list[list[str]]:
    """What stands between the bars. A field at an open end, whose spaces may be lost, is filled out."""
    table = [row.expandtabs().rstrip().split("|") for row in rows]
    left, right = (not any(fields[end].strip() for fields in table) for end in (0, -1))
    inner = max((len(field) for fields in table for field in fields[1:-1]), default=0)
    for fields in table:
        first, last = fields[0], fields[-1]
        fields[0] = first.rjust(inner) if first[:-inner].strip() or not inner else first[-inner:].rjust(inner)
        fields[-1] = last.ljust(inner or len(first))
    return [fields[int(left) : len(fields) - int(right)] for fields in table]


def _layouts(table: Sequence[Sequence[str]]) -> Iterator[tuple[int, list[list[str]]]]:
    """Each way to cut the fields into evenly spaced cells so that what is written lines up: the pitch, and the rows."""
    spans = {word.span() for fields in table for field in fields for word in re.finditer(r"\S+", field)}
    longest = max((end - start for start, end in spans), default=1)
    for pitch in range(longest + 1, _MAX_PITCH + 1):
        if len({start % pitch for start, _ in spans}) > 1 and len({end % pitch for _, end in spans}) > 1:
            continue
        for before, after in (0, 0), (0, 1), (1, 0):  # spaces that the field lacks for cells of equal width
            for spare in (0, 1) if (before, after) == (0, 0) else (0,):  # or has too many, at its end
                widths = [len(field) + before + after - spare for field in table[0]]
                inside = all((start + before) // pitch == (end + before - 1) // pitch for start, end in spans)
                if not inside or any(width % pitch for width in widths):
                    continue
                padded = [[" " * before + field for field in fields] for fields in table]
                if not any(field[width:].strip() for fields in padded for field, width in zip(fields, widths)):
                    cuts = [(k, start) for k, width in enumerate(widths) for start in range(0, width, pitch)]
                    yield pitch, [[fields[k][start : start + pitch].strip() for k, start in cuts] for fields in padded]


def _by_position(table: Sequence[Sequence[str]], width: int, line: int) -> list[list[str]]:
    """The cells of aligned rows in which spaces are empty cells. A reading that is `width` cells wide is preferred."""
    readings = [rows for _, rows in _layouts(table)]
    if not readings or any(len(word) > 1 for fields in table for word in " ".join(fields).split()):
        readings.append([[mark.strip() for mark in "".join(fields)] for fields in table])
        if all(field[:1] == field[-1:] == " " for fields in table for field in fields):
            readings.append([[mark.strip() for field in fields for mark in field[1:-1]] for fields in table])
    fitting = [rows for rows in readings if len(rows[0]) == width] or readings
    if any(rows != fitting[0] for rows in fitting):
        raise InputError("the spaces do not show how many cells a row has; write . for each empty cell", line=line)
    return fitting[0]


def framed_cells(rows: Sequence[Line], width: int) -> list[list[str]]:
    """The cells of the `barred` rows. `width` is how many a row should have, and settles what is in doubt."""
    table = _fields([line for _, line in rows])
    words = [" ".join(fields).split() for fields in table]
    lengths = {tuple(map(len, row)) for row in words}
    aligned = len({tuple(map(len, fields)) for fields in table}) == 1
    marked = any(re.fullmatch(r"[._-]+", word) for row in words for word in row)
    single = all(len(field.split()) <= 1 for fields in table for field in fields)
    full = all(field.strip() for fields in table for field in fields)
    shape = Counter(tuple(map(len, row)) for row in words).most_common(1)[0][0]
    if single and full and min(shape) > 1 and len(shape) != width:  # several cells with nothing between them
        tight = not any(" " in field for fields in table for field in fields[1:-1] or [fields[0].lstrip()[:2]])
        if (len(lengths) == 1 or marked) and (tight or len(shape) == 1 or sum(shape) == width):
            return [list("".join(row)) for row in words]
    if single and len(table[0]) > 1 and (not aligned or len(table[0]) == width or _in_columns(table)):
        return [[field.strip() for field in fields] for fields in table]
    places = {tuple(word.end() for word in re.finditer(r"\S+", "|".join(fields))) for fields in table}
    if marked or {len(row) for row in words} == {width} or (not aligned and (full or len(places) == 1)):
        return words
    if not aligned:
        odd = next(n for (n, _), fields in zip(rows, table) if list(map(len, fields)) != list(map(len, table[0])))
        raise InputError("the bars of this row are not below those of the first; write . for each empty cell", line=odd)
    return _by_position(table, width, rows[0][0])


def _in_columns(table: Sequence[Sequence[str]]) -> bool:
    """Whether the words between each two bars stand below one another, so that there is one cell between them."""
    for column in zip(*table):
        spans = [word.span() for field in column if (word := re.search(r"\S+", field))]
        if spans and max(start for start, _ in spans) >= min(end for _, end in spans):
            return False
    return True
