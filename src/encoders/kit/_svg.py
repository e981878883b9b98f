"""Draws a picture as SVG, in black on white so that it prints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise, product
from math import atan2, ceil, cos, sin, sqrt

from ._answers import Cell
from ._overlays import Badge, Stroke
from ._picture import Picture, printable

# Lengths, in SVG's units.
_CELL = 32
_PIXEL = 6
_MARGIN = 10
_CAPTION = 22

_INK = "#1a1a1a"
_ANSWER = "#1f66c1"
_MARK = "#e02020"
_LIGHT = "#ffd633"
_RULE = "#b8b8b8"
_SHADES = {"black": "#333333", "grey": "#d4d4d4"}
_INKS = ("#1f66c1", "#e07b00", "#1d9148", "#b83bb8", "#9c8a00", "#0097a7", "#6a4fd0", "#8d4b38")
_PAPERS = (
    *("#b5d4f7", "#ffd6a3", "#b8e6b8", "#f7bcdc", "#f7f0a1", "#b3eceb"),
    *("#d2c1f2", "#f7b3ab", "#dbeeb0", "#d5dcec", "#dfcdb4", "#9fcfc4"),
)

_CAGE_INSET = 0.1  # in cells
# Where the members of a short list stand in their cell, by their number.
_CLUSTERS = {
    2: ((0.32, 0.32), (0.68, 0.68)),
    3: ((0.3, 0.27), (0.3, 0.73), (0.72, 0.5)),
    4: ((0.26, 0.5), (0.5, 0.22), (0.5, 0.78), (0.74, 0.5)),
}

_Segment = tuple[float, float, float, float]  # from (row, column) to (row, column), in cells


def _path(segments: Iterable[_Segment], ink: str, width: float, more: str = "") -> str:
    steps = "".join(f"M{x1 * _CELL:g} {y1 * _CELL:g}L{x2 * _CELL:g} {y2 * _CELL:g}" for y1, x1, y2, x2 in segments)
    return f'<path d="{steps}" fill="none" stroke="{ink}" stroke-width="{width:g}"{more}/>' if steps else ""


def _text(r: float, c: float, text: str, size: float, ink: str, more: str = "") -> str:
    place = f'x="{c * _CELL:g}" y="{r * _CELL + 0.36 * size:.1f}"'
    return f'<text {place} font-size="{size:.1f}" fill="{ink}"{more}>{escape(printable(text))}</text>'


def _square(r: int, c: int, side: int, colour: str, more: str = "") -> str:
    return f'<rect x="{c * side}" y="{r * side}" width="{side}" height="{side}" fill="{colour}"{more}/>'


def _borders(picture: Picture, labels: Sequence[Sequence[Hashable]] | None) -> Iterator[_Segment]:
    for r, c in product(range(picture.rows + 1), range(picture.cols + 1)):
        if picture.parted(labels, (r - 1, c), (r, c)):
            yield r, c, r, c + 1
        if picture.parted(labels, (r, c - 1), (r, c)):
            yield r, c, r + 1, c


def _cages(picture: Picture) -> Iterator[_Segment]:
    """Each cage's outline, a little inside its border."""
    for r, c in product(range(picture.rows), range(picture.cols)):
        if picture.cages is None or picture.cages[r][c] is None:
            continue
        for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
            if picture.parted(picture.cages, (r, c), (r + down, c + right)):
                start = _outline_end(picture, (r, c), outward=(down, right), along=(right, down))
                end = _outline_end(picture, (r, c), outward=(down, right), along=(-right, -down))
                yield *start, *end


def _outline_end(picture: Picture, cell: Cell, outward: Cell, along: Cell) -> tuple[float, float]:
    """One end of a cage's outline on one side of a cell. `outward` is the step across that side."""
    r, c = cell
    beside = r + along[0], c + along[1]
    diagonal = beside[0] + outward[0], beside[1] + outward[1]
    to_outline = 0.5 - _CAGE_INSET  # from the centre of the cell
    if picture.parted(picture.cages, cell, beside):
        reach = to_outline  # the outline turns inside this cell
    elif picture.parted(picture.cages, cell, diagonal):
        reach = 0.5  # it goes straight on
    else:
        reach = 0.5 + _CAGE_INSET  # it turns outwards in the next cell
    return r + 0.5 + outward[0] * to_outline + along[0] * reach, c + 0.5 + outward[1] * to_outline + along[1] * reach


def _ruling(picture: Picture) -> Iterator[str]:
    rows, cols = picture.rows, picture.cols
    if picture.style == "plain":
        return
    if picture.style == "dots":
        yield _path(((r, c, r, c) for r in range(rows + 1) for c in range(cols + 1)), _INK, 4)
        return
    yield _path(_borders(picture, [[(r, c) for c in range(cols)] for r in range(rows)]), _RULE, 1)
    if picture.diagonals:
        yield _path([(0, 0, rows, cols), (0, cols, rows, 0)], _RULE, 1)
    if picture.cages is not None:
        yield _path(_cages(picture), "#555555", 0.8, ' stroke-dasharray="2 2.5"')
    yield _path(_borders(picture, picture.labels), _INK, 2.4)


def _lines(picture: Picture) -> Iterator[str]:
    shift = 0 if picture.style == "dots" else 0.5
    by_ink: dict[str, list[_Segment]] = defaultdict(list)
    for (start, end), colour in picture.lines.items():
        if (start, end) in picture.marked_lines:
            ink = _MARK
        elif colour is None:
            ink = _ANSWER
        else:
            ink = _INKS[colour % len(_INKS)]
        by_ink[ink].append((start[0] + shift, start[1] + shift, end[0] + shift, end[1] + shift))
    return (_path(segments, ink, 4) for ink, segments in by_ink.items())


def _crosses(picture: Picture) -> Iterator[str]:
    shift = 0 if picture.style == "dots" else 0.5
    for a, b in sorted(picture.crosses):
        r, c = (a[0] + b[0]) / 2 + shift, (a[1] + b[1]) / 2 + shift
        ink, arm, width = (_MARK, 0.13, 2.2) if (a, b) in picture.marked_lines else (_ANSWER, 0.1, 1.3)
        yield _path([(r - arm, c - arm, r + arm, c + arm), (r - arm, c + arm, r + arm, c - arm)], ink, width)


def _walls(picture: Picture) -> Iterator[str]:
    for a, b in sorted(picture.walls):
        yield _path([(*b, a[0] + 1, a[1] + 1)], _MARK if (a, b) in picture.marked_lines else _ANSWER, 3)


def _dots(picture: Picture) -> str:
    cells = [cell for cell in sorted(picture.dots) if picture._is_bare(cell) and cell not in picture.pencil_marks]
    return _path(((r + 0.5, c + 0.5, r + 0.5, c + 0.5) for r, c in cells), _ANSWER, 5)


def _pencil_marks(picture: Picture) -> Iterator[str]:
    """A value has the same place in every cell, and small numbers stand as on a telephone."""
    used = {value for values in picture.pencil_marks.values() for value in values}
    if all(value.isascii() and value.isdigit() and len(value) <= 2 for value in used):
        used |= {str(n) for n in range(1, min(max(map(int, used), default=0), 25))}
    order = sorted(used, key=lambda value: (len(value), value))
    for (r, c), values in picture.pencil_marks.items():
        if not values or not picture._is_bare((r, c)):
            continue
        places = order if len(order) <= 25 else list(values)
        across = max(ceil(sqrt(len(places))), 2)
        top = 0.3 if ((r, c), "nw") in picture.notes else 0.1
        high, wide = (0.9 - top) / across, 0.84 / across
        size = _CELL * min(1.05 * high, 1.55 * wide / max(1, *map(len, places)))
        for value in values:
            down, right = divmod(places.index(value), across)
            yield _text(r + top + (down + 0.5) * high, c + 0.08 + (right + 0.5) * wide, value, size, _ANSWER)


def _bridges(picture: Picture) -> Iterator[str]:
    for ((r1, c1), (r2, c2)), n in picture.bridges.items():
        offsets = (0.5,) if n == 1 else (0.4, 0.6)
        shifts = [(offset, 0.5) if r1 == r2 else (0.5, offset) for offset in offsets]
        ink = _MARK if ((r1, c1), (r2, c2)) in picture.marked_lines else _ANSWER
        yield _path(((r1 + y, c1 + x, r2 + y, c2 + x) for y, x in shifts), ink, 2)


def _triangles(picture: Picture) -> Iterator[str]:
    for (r, c), corner in picture.triangles.items():
        y, x = (r + ("s" in corner)) * _CELL, (c + ("e" in corner)) * _CELL
        down, right = -_CELL if "s" in corner else _CELL, -_CELL if "e" in corner else _CELL
        yield f'<path d="M{x} {y}h{right}l{-right} {down}z" fill="{_SHADES["black"]}"/>'


def _slashes(picture: Picture) -> str:
    ends = ((r + (slash == "/"), c, r + (slash != "/"), c + 1) for (r, c), slash in picture.slashes.items())
    return _path(ends, _ANSWER, 2.4)


def _disc(r: int, c: int, colour: str, rim: str) -> str:
    centre = f'cx="{(c + 0.5) * _CELL:g}" cy="{(r + 0.5) * _CELL:g}"'
    return f'<circle {centre} r="{0.36 * _CELL:g}" fill="{colour}" stroke="{rim}" stroke-width="1.5"/>'


def _circles(picture: Picture) -> Iterator[str]:
    for (r, c), black in picture.circles.items():
        yield _disc(r, c, _INK if black else "white", _INK)


def _stroke(stroke: Stroke) -> str:
    points = [(r + 0.5, c + 0.5) for r, c in stroke.points]
    segments = [(*start, *end) for start, end in pairwise(points)]
    if stroke.arrow and segments:
        from_r, from_c, r, c = segments[-1]
        back, barb = atan2(from_r - r, from_c - c), 4 * stroke.width
        segments += [(r, c, r + barb * sin(back + turn), c + barb * cos(back + turn)) for turn in (-0.6, 0.6)]
    return _path(segments, escape(printable(stroke.colour)), stroke.width * _CELL)


def _badge(badge: Badge) -> str:
    r, c = badge.point[0] + 0.5, badge.point[1] + 0.5
    x, y, half = c * _CELL, r * _CELL, badge.size * _CELL / 2
    if badge.shape == "circle":
        shape = f'circle cx="{x:g}" cy="{y:g}" r="{half:g}"'
    elif badge.shape == "square":
        shape = f'rect x="{x - half:g}" y="{y - half:g}" width="{2 * half:g}" height="{2 * half:g}"'
    else:
        shape = f'path d="M{x - half:g} {y:g}L{x:g} {y - half:g}L{x + half:g} {y:g}L{x:g} {y + half:g}Z"'
    outline = ' stroke="#555555"' if badge.outlined else ""
    drawn = f'<{shape} fill="{escape(printable(badge.colour))}"{outline}/>'
    if badge.text:
        size = min(10, 3 * half / len(badge.text))
        drawn += _text(r, c, badge.text, size, "white" if badge.colour == "black" else _INK)
    return drawn


def _texts(picture: Picture) -> Iterator[str]:
    has_corner_notes = picture.cages is None and any(corner == "nw" for _, corner in picture.notes)
    middle = 0.6 if has_corner_notes else 0.5  # all text moves down, to clear the notes and still stand in rows
    for (r, c), (text, given) in picture.texts.items():
        on_black = picture.fills.get((r, c)) == "black" or picture.circles.get((r, c))
        if on_black:
            ink = "white"
        elif given:
            ink = _INK
        else:
            ink = _ANSWER
        members = text.split(",")
        if len(members) in _CLUSTERS and all(len(member) == 1 for member in members):
            for member, (y, x) in zip(members, _CLUSTERS[len(members)]):
                yield _text(r + y, c + x, member, 0.42 * _CELL, ink)
            continue
        room = _CELL * (0.95 if (r, c) in picture.circles else 1.3)
        yield _text(r + middle, c + 0.5, text, min(0.56 * _CELL, room / max(len(text), 1)), ink)


def _notes(picture: Picture) -> Iterator[str]:
    for ((r, c), corner), text in picture.notes.items():
        ink = "white" if picture.fills.get((r, c)) == "black" else _INK
        if corner == "nw":
            box = f'x="{c * _CELL + 2}" y="{r * _CELL + 2}" width="{5.2 * len(text) + 1:g}" height="8.5"'
            covers_something = picture.cages is not None or (r, c) in picture.fills
            backing = f'<rect {box} fill="white"/>' if covers_something else ""
            yield backing + _text(
                r + 0.19, c + 0.07, text, min(8, 44 / max(len(text), 1)), _INK, ' text-anchor="start"'
            )
        else:
            y, x = (0.28, 0.7) if corner == "ne" else (0.74, 0.3)
            yield _path([(r, c, r + 1, c + 1)], _RULE if ink == "white" else _INK, 0.8)
            yield _text(r + y, c + x, text, 11, ink)


def _shapes(picture: Picture, side: int) -> Iterator[str]:
    pixels = picture.style == "pixels"
    palette = _INKS if pixels else _PAPERS
    for (r, c), fill in picture.fills.items():
        if fill != "hole":
            colour = palette[fill % len(palette)] if isinstance(fill, int) else _SHADES[fill]
            yield _square(r, c, side, colour, ' shape-rendering="crispEdges"')
    if not pixels:
        yield from map(_stroke, picture.strokes)
        yield from (_badge(badge) for badge in picture.badges if badge.is_in_cell)
    for r, c in sorted(picture.lit_cells):
        yield _square(r, c, side, _LIGHT, ' fill-opacity="0.45"')
    for r, c in sorted(picture.marked_cells):
        if 0 <= r < picture.rows and 0 <= c < picture.cols:
            yield _square(r, c, side, _MARK, ' fill-opacity="0.35"')
    if not pixels:
        yield from _triangles(picture)
        yield from _ruling(picture)
        yield _slashes(picture)
        yield from _bridges(picture)
        yield from _lines(picture)
        yield from _walls(picture)
        yield from _crosses(picture)
        yield _dots(picture)
        yield from _pencil_marks(picture)
        yield from _circles(picture)
        yield from (_badge(badge) for badge in picture.badges if not badge.is_in_cell)
        yield from _texts(picture)
        yield from _notes(picture)


def svg_document(picture: Picture) -> str:
    """The picture, and those below it, as one document."""
    parts: list[str] = []
    width = 0
    top = _MARGIN
    panel: Picture | None = picture
    while panel is not None:
        panel = panel._with_margins()
        side = _PIXEL if panel.style == "pixels" else _CELL
        height = panel.rows * side
        parts += [f'<g transform="translate({_MARGIN} {top})">', *filter(None, _shapes(panel, side))]
        if panel.caption:
            parts.append(_text((height + 16) / _CELL, 0, panel.caption, 12, _INK, ' text-anchor="start"'))
            height += _CAPTION
        parts.append("</g>")
        width = max(width, panel.cols * side, round(7.2 * len(panel.caption)))
        top += height + 2 * _MARGIN
        panel = panel.below
    width += 2 * _MARGIN
    height = top - _MARGIN
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" text-anchor="middle" stroke-linecap="round">'
    )
    return "\n".join([head, f'<rect width="{width}" height="{height}" fill="white"/>', *parts, "</svg>\n"])
