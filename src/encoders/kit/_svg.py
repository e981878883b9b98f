"""Draws a picture as SVG, in black on white so that it prints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, product
from math import atan2, ceil, cos, dist, sin, sqrt
from statistics import fmean
from textwrap import wrap
from typing import NamedTuple

from ._answers import Cell, Edge
from ._overlays import Badge, Stroke
from ._picture import Picture, Text, printable
from ._svg_symbols import ARROWS, FIGURES

# Lengths, in SVG's units.
_CELL = 32
_PIXELS = (4, 16)  # the least and the greatest side of a pixel
_IMAGE = 640  # the size that a picture of pixels aims for
_KEY_SCALE = 0.45
_MARGIN = 10
_CAPTION = 16  # the height of a line

_INK = "#1a1a1a"
_ANSWER = "#1f66c1"
_MARK = "#e02020"
_LIGHT = "#ffd633"
_RULE = "#a0a0a0"
_SHADES = {"black": "#333333", "grey": "#d4d4d4"}
_PIXEL_SHADES = {"black": _INK, "grey": "#c0c0c0"}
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


def _points(points: Iterable[tuple[float, float]], ink: str, width: float) -> str:
    """Round dots. Some viewers of PDF would draw a line of no length as an oval."""
    ring = f"a{width / 2:g} {width / 2:g} 0 0 0 {width:g} 0a{width / 2:g} {width / 2:g} 0 0 0 {-width:g} 0"
    steps = "".join(f"M{c * _CELL - width / 2:g} {r * _CELL:g}{ring}" for r, c in points)
    return f'<path d="{steps}" fill="{ink}"/>' if steps else ""


def svg_text(
    x: float, y: float, text: str, size: float, ink: str = _INK, anchor: str = "middle", bold: bool = False
) -> str:
    """Any text as an element, with its baseline at `y`."""
    more = ("" if anchor == "middle" else f' text-anchor="{anchor}"') + (' font-weight="bold"' if bold else "")
    return f'<text x="{x:g}" y="{y:.1f}" font-size="{size:.1f}" fill="{ink}"{more}>{escape(printable(text))}</text>'


def _text(r: float, c: float, text: str, size: float, ink: str, anchor: str = "middle", bold: bool = False) -> str:
    return svg_text(c * _CELL, r * _CELL + 0.36 * size, text, size, ink, anchor, bold)


def _square(r: int, c: int, side: int, colour: str, more: str = "") -> str:
    return f'<rect x="{c * side}" y="{r * side}" width="{side}" height="{side}" fill="{colour}"{more}/>'


def _borders(picture: Picture, labels: Sequence[Sequence[Hashable]] | None) -> Iterator[_Segment]:
    """Borders that continue each other are one segment, which prints without bumps."""
    for r in range(picture.rows + 1):
        parted = (picture.parted(labels, (r - 1, c), (r, c)) for c in range(picture.cols))
        yield from ((r, start, r, end) for start, end in _runs(parted))
    for c in range(picture.cols + 1):
        parted = (picture.parted(labels, (r, c - 1), (r, c)) for r in range(picture.rows))
        yield from ((start, c, end, c) for start, end in _runs(parted))


def _runs(flags: Iterable[bool]) -> Iterator[tuple[int, int]]:
    """Where each run of true flags starts, and where it has ended."""
    start = 0
    for flag, run in groupby(flags):
        end = start + len(list(run))
        if flag:
            yield start, end
        start = end


def _guides(picture: Picture) -> Iterator[str]:
    """The grid is the part of the picture that has no holes."""
    cells = [cell for cell in product(range(picture.rows), range(picture.cols)) if picture.has(cell)]
    if not cells:
        return
    (top, left), (bottom, right) = cells[0], (cells[-1][0] + 1, cells[-1][1] + 1)
    for step, ink, width in (1, _RULE, 1), (picture.guides, _INK, 1.6):
        across = [(r, 0, r, picture.cols) for r in (*range(top, bottom, step), bottom)]
        down = [(0, c, picture.rows, c) for c in (*range(left, right, step), right)]
        yield _path([*across, *down], ink, width)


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
        yield _points(product(range(rows + 1), range(cols + 1)), _INK, 4)
        return
    yield _path(_borders(picture, [[(r, c) for c in range(cols)] for r in range(rows)]), _RULE, 1)
    if picture.diagonals:
        yield _path([(0, 0, rows, cols), (0, cols, rows, 0)], _RULE, 1.6)
    if picture.guides:
        yield from _guides(picture)
    if picture.cages is not None:
        yield _path(_cages(picture), "#333333", 0.9, ' stroke-dasharray="2 2.5"')
    yield _path(_borders(picture, picture.labels), _INK, 2.8, ' stroke-linecap="square"')


def _segment(picture: Picture, edge: Edge) -> _Segment:
    """An edge runs between two dots, or between the centres of two cells."""
    (r1, c1), (r2, c2) = edge
    shift = 0 if picture.style == "dots" else 0.5
    return r1 + shift, c1 + shift, r2 + shift, c2 + shift


def _lines(picture: Picture) -> Iterator[str]:
    by_ink: dict[str, list[_Segment]] = defaultdict(list)
    for edge, colour in picture.lines.items():
        if edge in picture.marked_lines:
            ink = _MARK
        elif colour is None:
            ink = _ANSWER
        else:
            ink = _INKS[colour % len(_INKS)]
        by_ink[ink].append(_segment(picture, edge))
    return (_path(segments, ink, 4) for ink, segments in by_ink.items())


def _crosses(picture: Picture) -> Iterator[str]:
    for edge in sorted(picture.crosses):
        r1, c1, r2, c2 = _segment(picture, edge)
        r, c = (r1 + r2) / 2, (c1 + c2) / 2
        ink, arm, width = (_MARK, 0.13, 2.2) if edge in picture.marked_lines else (_ANSWER, 0.1, 1.3)
        yield _path([(r - arm, c - arm, r + arm, c + arm), (r - arm, c + arm, r + arm, c - arm)], ink, width)


def _walls(picture: Picture) -> Iterator[str]:
    for a, b in sorted(picture.walls):
        yield _path([(*b, a[0] + 1, a[1] + 1)], _MARK if (a, b) in picture.marked_lines else _ANSWER, 3)


def _dots(picture: Picture) -> str:
    cells = [cell for cell in sorted(picture.dots) if picture._is_bare(cell) and cell not in picture.pencil_marks]
    return _points(((r + 0.5, c + 0.5) for r, c in cells), _ANSWER, 5)


def _pencil_marks(picture: Picture) -> Iterator[str]:
    """A value has the same place in every cell, and small numbers stand as on a telephone."""
    used = {value for values in (picture.pencil_values, *picture.pencil_marks.values()) for value in values}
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
    return f'<circle {centre} r="{0.39 * _CELL:g}" fill="{colour}" stroke="{rim}" stroke-width="1.5"/>'


def _circles(picture: Picture, with_text: bool) -> Iterator[str]:
    for (r, c), black in picture.circles.items():
        if ((r, c) in picture.texts) == with_text:
            yield _disc(r, c, _INK if black else "white", _INK)


def _stroke(stroke: Stroke) -> str:
    points = [(r + 0.5, c + 0.5) for r, c in stroke.points]
    if len(points) < 2:
        return ""
    runs = [points]
    if stroke.arrow:
        (from_r, from_c), (r, c) = points[-2:]
        back, barb = atan2(from_r - r, from_c - c), 4 * stroke.width
        left, right = ((r + barb * sin(back + turn), c + barb * cos(back + turn)) for turn in (-0.6, 0.6))
        runs.append([left, (r, c), right])
    steps = "".join("M" + "L".join(f"{x * _CELL:g} {y * _CELL:g}" for y, x in run) for run in runs)
    pen = f'stroke="{escape(printable(stroke.colour))}" stroke-width="{stroke.width * _CELL:g}"'
    return f'<path d="{steps}" fill="none" {pen} stroke-linejoin="round"/>'


def _tags(picture: Picture) -> Iterator[str]:
    """A tag stands between the text of its stroke's first cell and that cell's border."""
    for stroke in picture.strokes:
        if stroke.tag and len(stroke.points) > 1:
            r, c = (0.5 + start + 0.36 * (then - start) for start, then in zip(*stroke.points[:2]))
            yield _text(r, c, stroke.tag, 7.5, _INK, bold=True)


def _badge(badge: Badge) -> str:
    r, c = badge.point[0] + 0.5, badge.point[1] + 0.5
    x, y, half = c * _CELL, r * _CELL, badge.size * _CELL / 2
    if badge.shape == "circle":
        shape = f'circle cx="{x:g}" cy="{y:g}" r="{half:g}"'
    elif badge.shape == "square":
        shape = f'rect x="{x - half:g}" y="{y - half:g}" width="{2 * half:g}" height="{2 * half:g}"'
    else:
        shape = f'path d="M{x - half:g} {y:g}L{x:g} {y - half:g}L{x + half:g} {y:g}L{x:g} {y + half:g}Z"'
    outline = f' stroke="{_INK}"' if badge.outlined else ""
    drawn = f'<{shape} fill="{escape(printable(badge.colour))}"{outline}/>'
    if badge.text:
        size = min(1.5 * half if half > 6 else 10, 2.6 * half / len(badge.text))
        drawn += _text(r, c, badge.text, size, "white" if badge.colour == "black" else _INK)
    return drawn


def _figure(r: int, c: int, outline: str, ink: str) -> str:
    return f'<path transform="translate({(c + 0.5) * _CELL:g} {(r + 0.5) * _CELL:g})" d="{outline}" fill="{ink}"/>'


def _once_a_region(picture: Picture) -> dict[Cell, Text]:
    """Of the texts that are alike in each connected part of a region, the one that is nearest to their middle."""
    left, kept = dict(picture.texts), {}
    while left:
        first, text = left.popitem()
        cells = [first]
        for r, c in cells:
            for other in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
                if left.get(other) == text and not picture.parted(picture.labels, (r, c), other):
                    del left[other]
                    cells.append(other)
        middle = [fmean(axis) for axis in zip(*cells)]
        _, cell = min((dist(cell, middle), cell) for cell in cells)
        kept[cell] = text
    return kept


def _texts(picture: Picture) -> Iterator[str]:
    """Beside written answers, what is given is bold, which tells them apart in black and white too."""
    texts = _once_a_region(picture) if picture.names_regions else picture.texts
    has_answers = bool(picture.pencil_marks or picture.pencil_values) or not all(text.given for text in texts.values())
    has_corner_notes = picture.cages is None and any(corner == "nw" for _, corner in picture.notes)
    middle = 0.6 if has_corner_notes else 0.5  # all text moves down, to clear the notes and still stand in rows
    largest = _CELL * (0.58 if has_corner_notes or picture.cages else 0.66)
    for (r, c), (text, given) in sorted(texts.items()):
        on_black = picture.fills.get((r, c)) == "black" or picture.circles.get((r, c))
        if on_black:
            ink = "white"
        elif given:
            ink = _INK
        else:
            ink = _ANSWER
        members, bold = text.split(","), given and has_answers
        if text in FIGURES:
            yield _figure(r, c, FIGURES[text], ink)
        elif text[:-1].isdigit() and text[-1] in ARROWS:
            outline, (y, x) = ARROWS[text[-1]]
            yield _figure(r, c, outline, ink)
            yield _text(r + y, c + x, text[:-1], _CELL * min(0.6, 0.96 / len(text[:-1])), ink)
        elif len(members) in _CLUSTERS and all(len(member) == 1 for member in members):
            for member, (y, x) in zip(members, _CLUSTERS[len(members)]):
                yield _text(r + y, c + x, member, 0.46 * _CELL, ink)
        else:
            size, room = (0.58 * _CELL, _CELL) if (r, c) in picture.circles else (largest, 1.3 * _CELL)
            yield _text(r + middle, c + 0.5, text, min(size, room / max(len(text), 1)), ink, bold=bold)


def _notes(picture: Picture) -> Iterator[str]:
    for ((r, c), corner), text in picture.notes.items():
        ink = "white" if picture.fills.get((r, c)) == "black" else _INK
        if corner == "nw":
            size = min(9.5 if picture.cages is None else 8.5, 46 / max(len(text), 1))
            box = (
                f'x="{c * _CELL + 2}" y="{r * _CELL + 2}" width="{0.6 * size * len(text) + 1:.1f}" height="{size:.1f}"'
            )
            covers_something = picture.cages is not None or (r, c) in picture.fills
            backing = f'<rect {box} fill="white"/>' if covers_something else ""
            yield backing + _text(r + 0.2, c + 0.08, text, size, _INK, "start")
        else:
            y, x = (0.27, 0.71) if corner == "ne" else (0.76, 0.3)
            yield _path([(r, c, r + 1, c + 1)], _RULE if ink == "white" else _INK, 0.8)
            yield _text(r + y, c + x, text, 12.5, ink)


def _frame(picture: Picture, side: int) -> str:
    """For pixels: a thin line round all that is no hole."""
    k = side / _CELL
    return _path(((y1 * k, x1 * k, y2 * k, x2 * k) for y1, x1, y2, x2 in _borders(picture, None)), _INK, 1)


def _shapes(picture: Picture, side: int) -> Iterator[str]:
    pixels = picture.style == "pixels"
    palette, shades = (_INKS, _PIXEL_SHADES) if pixels else (_PAPERS, _SHADES)
    for (r, c), fill in picture.fills.items():
        if fill != "hole":
            colour = palette[fill % len(palette)] if isinstance(fill, int) else shades[fill]
            yield _square(r, c, side, colour, ' shape-rendering="crispEdges"')
    if not pixels:
        yield from map(_stroke, picture.strokes)
        yield from (_badge(badge) for badge in picture.badges if badge.is_in_cell)
        yield from _tags(picture)
    for r, c in sorted(picture.lit_cells):
        yield _square(r, c, side, _LIGHT, ' fill-opacity="0.45"')
    if picture.lit_lines:
        lit = (_segment(picture, edge) for edge in sorted(picture.lit_lines))
        yield _path(lit, _LIGHT, 12, ' stroke-opacity="0.7" stroke-linecap="round"')
    for r, c in sorted(picture.marked_cells):
        if 0 <= r < picture.rows and 0 <= c < picture.cols:
            yield _square(r, c, side, _MARK, ' fill-opacity="0.35"')
    if pixels:
        yield _frame(picture, side)
    else:
        yield from _triangles(picture)
        yield from _ruling(picture)
        yield _slashes(picture)
        yield from _bridges(picture)
        yield from _circles(picture, with_text=False)  # a line shows how it passes through such a circle
        yield from _lines(picture)
        yield from _walls(picture)
        yield from _crosses(picture)
        yield _dots(picture)
        yield from _pencil_marks(picture)
        yield from _circles(picture, with_text=True)
        yield from (_badge(badge) for badge in picture.badges if not badge.is_in_cell)
        yield from _texts(picture)
        yield from _notes(picture)
    for (r, c), heading in picture.headings.items():
        yield svg_text(c * side, (r - 0.25) * side, heading, min(1.6 * side, 14) if pixels else 22, anchor="start")


class Drawing(NamedTuple):
    """Some SVG elements, and the size that they fill."""

    width: float
    height: float
    body: str
    margin: float = 0  # how much of each side is blank

    def placed(self, x: float, y: float, scale: float = 1) -> str:
        """The drawing as one element of a larger one."""
        return f'<g transform="translate({x:.2f} {y:.2f}) scale({scale:.4g})">\n{self.body}\n</g>'

    def document(self, font: str = "sans-serif") -> str:
        size = f'width="{self.width:.8g}" height="{self.height:.8g}"'
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {self.width:.8g} {self.height:.8g}" '
            f'font-family="{font}" text-anchor="middle" stroke-linecap="round">'
        )
        return "\n".join([head, f'<rect {size} fill="white"/>', self.body, "</svg>\n"])


def _side_of_a_cell(picture: Picture) -> int:
    if picture.style != "pixels":
        return _CELL
    longest = max(map(len, picture._extent()))
    return min(max(_IMAGE // longest, _PIXELS[0]), _PIXELS[1])


def first_cell(picture: Picture) -> tuple[float, float, float]:
    """The x and y of the top left corner of the cell (0, 0) in the picture's drawing, and that cell's side."""
    (rows, cols), side = picture._extent(), _side_of_a_cell(picture)
    return _MARGIN - cols.start * side, _MARGIN - rows.start * side, side


def _panel(picture: Picture) -> Drawing:
    """One picture, with its caption and its key."""
    picture, side = picture._with_margins(), _side_of_a_cell(picture)
    width, height = picture.cols * side, picture.rows * side
    parts = list(filter(None, _shapes(picture, side)))
    for line in wrap(printable(picture.caption), max(width // 7, 30)):
        height += _CAPTION
        parts.append(svg_text(0, height + 2, line, 12, anchor="start"))
        width = max(width, 7 * len(line))
    if picture.key is not None:
        key = _panel(picture.key)
        parts.append(key.placed(0, height + _CAPTION, _KEY_SCALE))
        width, height = max(width, ceil(key.width * _KEY_SCALE)), height + _CAPTION + ceil(key.height * _KEY_SCALE)
    return Drawing(width, height, "\n".join(parts))


def drawing_of(picture: Picture) -> Drawing:
    """The picture, and those below it."""
    parts: list[str] = []
    width, top = 0.0, float(_MARGIN)
    each: Picture | None = picture
    while each is not None:
        panel = _panel(each)
        parts += [f'<g transform="translate({_MARGIN} {top:.8g})">', panel.body, "</g>"]
        width = max(width, panel.width)
        top += panel.height + 2 * _MARGIN
        each = each.below
    return Drawing(width + 2 * _MARGIN, top - _MARGIN, "\n".join(parts), _MARGIN)
