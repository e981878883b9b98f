"""Draws a picture with box-drawing characters."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import groupby, product

from ._answers import Cell
from ._picture import Picture, printable

_UP, _RIGHT, _DOWN, _LEFT = 1, 2, 4, 8
_LIGHT, _HEAVY, _DOUBLE = 0, 1, 2
_JOINTS = (" │─└││┌├─┘─┴┐┤┬┼", " ┃━┗┃┃┏┣━┛━┻┓┫┳╋", " ║═╚║║╔╠═╝═╩╗╣╦╬")  # by weight, then by the sum of the arms
_ASCII = str.maketrans(
    "".join(_JOINTS) + "·○●█▒↑→↓←★♛╍╏",
    " |-+||++-+-+++++" * 2 + " H=+HH++=+=+++++" + ".O@#:^>v<*Q.:",
)
_BLOCKS = {"black": "█", "grey": "▒"}
_INKS = ("38;5;33", "38;5;208", "38;5;35", "38;5;170", "38;5;178", "38;5;38", "38;5;99", "38;5;131")
_PAPERS = (153, 223, 157, 218, 229, 159, 183, 217, 194, 189, 187, 152)
_ANSWER, _GIVEN, _FAINT, _MARK = "36", "1", "2", "1;31"


class _Canvas:
    """Characters with ANSI styles. A cell takes `width` columns and one row, with a column and a row between cells."""

    def __init__(self, picture: Picture, width: int) -> None:
        self.width, self.pitch = width, width + 1
        self.rows = [[(" ", "")] * (self.pitch * picture.cols + 1) for _ in range(2 * picture.rows + 1)]
        self.arms: dict[Cell, list[int]] = {}

    def put(self, y: int, x: int, text: str, style: str = "") -> None:
        row = self.rows[y]
        for k, character in enumerate(text[: len(row) - x]):
            row[x + k] = character, style

    def centre(self, cell: Cell) -> Cell:
        return 2 * cell[0] + 1, self.pitch * cell[1] + self.pitch // 2

    def corner(self, cell: Cell) -> Cell:
        return 2 * cell[0], self.pitch * cell[1]

    def stroke(self, a: Cell, b: Cell, weight: int, style: str = "") -> None:
        """A straight line from `a`, rightwards or downwards, that joins those already drawn."""
        forth, back = (_RIGHT, _LEFT) if a[0] == b[0] else (_DOWN, _UP)
        for spot in product(range(a[0], b[0] + 1), range(a[1], b[1] + 1)):
            arms = self.arms.setdefault(spot, [0, 0, 0])
            arms[weight] |= forth * (spot != b) | back * (spot != a)
            top = _DOUBLE if arms[_DOUBLE] else _HEAVY if arms[_HEAVY] else _LIGHT
            joint = _JOINTS[top][arms[top] | arms[_HEAVY]]
            self.put(*spot, joint, style if weight == top else self.rows[spot[0]][spot[1]][1])

    def borders(self, picture: Picture, labels: Sequence[Sequence[Hashable]] | None, weight: int, style: str) -> None:
        for r, c in product(range(picture.rows + 1), range(picture.cols + 1)):
            if picture.parted(labels, (r - 1, c), (r, c)):
                self.stroke(self.corner((r, c)), self.corner((r, c + 1)), weight, style)
            if picture.parted(labels, (r, c - 1), (r, c)):
                self.stroke(self.corner((r, c)), self.corner((r + 1, c)), weight, style)

    def open_cages(self, picture: Picture) -> None:
        """Dash the heavy borders that run through a cage, which would hide its shape."""
        for r, c in product(range(picture.rows), range(picture.cols)):
            y, x = self.corner((r, c))
            for to, spot, dashes in ((r - 1, c), (y, x + 1), "╍" * self.width), ((r, c - 1), (y + 1, x), "╏"):
                if picture.parted(picture.labels, to, (r, c)) and not picture.parted(picture.cages, to, (r, c)):
                    self.put(*spot, dashes)


def _content(picture: Picture, cell: Cell) -> tuple[str, str]:
    """A cell's text and style."""
    notes = picture.notes
    if (cell, "sw") in notes or (cell, "ne") in notes:
        return printable(f"{notes.get((cell, 'sw'), ''):>2}\\{notes.get((cell, 'ne'), ''):<2}"), _FAINT
    if cell in picture.texts:
        text, given = picture.texts[cell]
        return printable(text), _GIVEN if given else _ANSWER
    if cell in picture.circles:
        return "●" if picture.circles[cell] else "○", _GIVEN
    return "", ""


def _draw_cell(canvas: _Canvas, picture: Picture, cell: Cell, text: str, style: str) -> None:
    (y, x), left = canvas.centre(cell), canvas.corner(cell)[1] + 1
    fill = picture.fills.get(cell)
    start = max(left, x - len(text) // 2)
    if fill in _BLOCKS:
        canvas.put(y, left, _BLOCKS[fill] * canvas.width)
        canvas.put(y, start + len(text) - len(text.lstrip()), text.strip(), style)
    elif text:
        canvas.put(y, start, text, style)
    elif fill != "hole" and picture.style == "cells" and (y, x) not in canvas.arms:
        canvas.put(y, x, "·", _FAINT)
    if isinstance(fill, int):
        for k in range(left, left + canvas.width):
            canvas.put(y, k, canvas.rows[y][k][0], f"30;48;5;{_PAPERS[fill % len(_PAPERS)]}")
    if cell in picture.marked_cells:
        canvas.put(y, left, "[", _MARK)
        canvas.put(y, left + canvas.width - 1, "]", _MARK)
    if (cell, "nw") in picture.notes:
        canvas.put(y - 1, left, printable(picture.notes[cell, "nw"]))


def _room(picture: Picture, cell: Cell, text: str) -> int:
    """The columns that a cell's text needs. A shaded cell needs one more, for its shade to show."""
    if picture.fills.get(cell) in _BLOCKS:
        return max(len(text), len(text.strip()) + 1)
    return len(text)


def _grid_rows(picture: Picture) -> list[list[tuple[str, str]]]:
    cells = list(product(range(picture.rows), range(picture.cols)))
    contents = [_content(picture, cell) for cell in cells]
    split = any(corner != "nw" for _, corner in picture.notes)
    longest = max([1] + [_room(picture, cell, text) for cell, (text, _) in zip(cells, contents)])
    canvas = _Canvas(picture, (longest + 2 * bool(picture.marked_cells)) | 1 if longest > 1 else 3)
    if picture.style == "dots":
        for point in product(range(picture.rows + 1), range(picture.cols + 1)):
            canvas.put(*canvas.corner(point), "·", _FAINT)
    else:
        cages = [[(r, c) for c in range(picture.cols)] for r in range(picture.rows)] if split else picture.cages
        if cages is not None:
            canvas.borders(picture, cages, _LIGHT, _FAINT)
        canvas.borders(picture, picture.labels, _LIGHT if cages is None else _HEAVY, "")
        if picture.cages is not None:
            canvas.open_cages(picture)
    place = canvas.corner if picture.style == "dots" else canvas.centre
    for (a, b), colour in picture.lines.items():
        if (a, b) in picture.marked_lines:
            canvas.stroke(place(a), place(b), _DOUBLE, _MARK)
        else:
            canvas.stroke(place(a), place(b), _HEAVY, _ANSWER if colour is None else _INKS[colour % len(_INKS)])
    for cell, content in zip(cells, contents):
        _draw_cell(canvas, picture, cell, *content)
    if picture.style == "cells" and not picture.lines and not picture.notes:
        ruled = [{row[canvas.centre((0, c))[1]][0] != " " for c in range(picture.cols)} for row in canvas.rows[::2]]
        if all(len(kinds) == 1 for kinds in ruled):  # borders run right across or not at all: close up the rows
            return [row for y, row in enumerate(canvas.rows) if y % 2 or True in ruled[y // 2]]
    return canvas.rows


def _pixel(picture: Picture, cell: Cell) -> tuple[str, str]:
    fill = picture.fills.get(cell)
    if cell in picture.marked_cells:
        return "*", _MARK
    if isinstance(fill, int):
        return "O", "1;" + _INKS[fill % len(_INKS)]
    return _BLOCKS.get(fill or "", " "), ""


def _line(row: list[tuple[str, str]], colour: bool) -> str:
    runs = ((style, "".join(character for character, _ in run)) for style, run in groupby(row, lambda spot: spot[1]))
    return "".join(f"\x1b[{style}m{text}\x1b[0m" if colour and style else text for style, text in runs).rstrip()


def terminal_text(picture: Picture, colour: bool, ascii: bool) -> str:
    """The picture's lines, without a final newline."""
    framed = picture._with_margins()
    picture, has_margins = framed, framed is not picture
    if picture.style == "pixels":
        rows = [[_pixel(picture, (r, c)) for c in range(picture.cols)] for r in range(picture.rows)]
    else:
        rows = _grid_rows(picture)
    lines = [_line(row, colour) for row in rows]
    if has_margins:
        lines = "\n".join(lines).strip("\n").split("\n")
    if picture.caption:
        lines.append(printable(picture.caption))
    if picture.below is not None:
        lines += ["", terminal_text(picture.below, colour, ascii)]
    text = "\n".join(lines)
    return text.translate(_ASCII).encode("ascii", "replace").decode() if ascii else text
