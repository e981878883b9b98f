"""Draws a picture with box-drawing characters."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import groupby, product
from textwrap import wrap

from ._answers import Cell
from ._overlays import Point
from ._picture import Picture, printable

_UP, _RIGHT, _DOWN, _LEFT = 1, 2, 4, 8
_LIGHT, _HEAVY, _DOUBLE = 0, 1, 2
_JOINTS = (" │─└││┌├─┘─┴┐┤┬┼", " ┃━┗┃┃┏┣━┛━┻┓┫┳╋", " ║═╚║║╔╠═╝═╩╗╣╦╬")  # by weight, then by the sum of the arms
_ASCII = str.maketrans(
    "".join(_JOINTS) + "·○●█▒↑→↓←★♛╍╏",
    " |-+||++-+-+++++" * 2 + " H=+HH++=+=+++++" + ".O@#:^>v<*Q.:",
)
_STEPS = ("\\|/", "- -", "/|\\")  # of a stroke, by the step down and then the step to the right
_HEADS = ("↖↑↗", "← →", "↙↓↘")
_ASCII |= str.maketrans("↖↗↙↘", "\\//\\")
_BRACKETS = {"circle": "()", "square": "{}", "diamond": "<>"}
_ASCII |= str.maketrans("◤◥◣◢╱╲×÷−•«»◆◇", "F7LJ/\\x/-o***~")
_HALVES = {"nw": "█◤ ", "ne": " ◥█", "sw": "█◣ ", "se": " ◢█", "/": "╱", "\\": "╲"}  # triangles and slashes
_BLOCKS = {"black": "█", "grey": "▒"}
_INKS = ("38;5;33", "38;5;208", "38;5;35", "38;5;170", "38;5;178", "38;5;38", "38;5;99", "38;5;131")
_PAPERS = (153, 223, 157, 218, 229, 159, 183, 217, 194, 189, 187, 152)
# ANSI styles.
_ANSWER = "36"  # cyan
_GIVEN = "1"  # bold
_FAINT = "2"
_MARK = "1;31"  # bold red
_LIT = "30;48;5;229"  # black on pale yellow

_PENCIL_WIDTH = 9  # longer pencil marks go on in a further line

_Row = list[tuple[str, str]]  # characters, each with its style


class _Canvas:
    """Characters with ANSI styles. A cell takes `width` columns and one row, with a column and a row between cells."""

    def __init__(self, picture: Picture, width: int) -> None:
        self.width = width
        self.pitch = width + 1
        self.rows = [[(" ", "")] * (self.pitch * picture.cols + 1) for _ in range(2 * picture.rows + 1)]
        self.arms: dict[Cell, list[int]] = {}  # for each weight, the directions in which lines leave a character

    def put(self, y: int, x: int, text: str, style: str = "") -> None:
        row = self.rows[y]
        for k, character in enumerate(text[: len(row) - x]):
            row[x + k] = character, style

    def centre(self, cell: Cell) -> Cell:
        return 2 * cell[0] + 1, self.pitch * cell[1] + self.pitch // 2

    def corner(self, cell: Cell) -> Cell:
        return 2 * cell[0], self.pitch * cell[1]

    def stroke(self, start: Cell, end: Cell, weight: int, style: str = "") -> None:
        """A straight line, rightwards or downwards, that joins those already drawn. The heaviest line sets the look."""
        forth, back = (_RIGHT, _LEFT) if start[0] == end[0] else (_DOWN, _UP)
        for spot in product(range(start[0], end[0] + 1), range(start[1], end[1] + 1)):
            arms = self.arms.setdefault(spot, [0, 0, 0])
            if spot != end:
                arms[weight] |= forth
            if spot != start:
                arms[weight] |= back
            if arms[_DOUBLE]:
                heaviest = _DOUBLE
            elif arms[_HEAVY]:
                heaviest = _HEAVY
            else:
                heaviest = _LIGHT
            joint = _JOINTS[heaviest][arms[heaviest] | arms[_HEAVY]]
            y, x = spot
            _, old_style = self.rows[y][x]
            self.put(y, x, joint, style if weight == heaviest else old_style)

    def borders(self, picture: Picture, labels: Sequence[Sequence[Hashable]] | None, weight: int, style: str) -> None:
        for r, c in product(range(picture.rows + 1), range(picture.cols + 1)):
            if picture.parted(labels, (r - 1, c), (r, c)):
                self.stroke(self.corner((r, c)), self.corner((r, c + 1)), weight, style)
            if picture.parted(labels, (r, c - 1), (r, c)):
                self.stroke(self.corner((r, c)), self.corner((r + 1, c)), weight, style)

    def open_cages(self, picture: Picture) -> None:
        """Dash the heavy borders that run through a cage, which would hide its shape."""

        def runs_through_cage(cell: Cell, other: Cell) -> bool:
            if picture.cages is None or picture.cages[other[0]][other[1]] is None:
                return False
            return picture.parted(picture.labels, cell, other) and not picture.parted(picture.cages, cell, other)

        for r, c in product(range(picture.rows), range(picture.cols)):
            y, x = self.corner((r, c))
            if runs_through_cage((r - 1, c), (r, c)):
                self.put(y, x + 1, "╍" * self.width)
            if runs_through_cage((r, c - 1), (r, c)):
                self.put(y + 1, x, "╏")


def _pencil_lines(picture: Picture) -> dict[Cell, list[str]]:
    """Each cell's pencil marks, in lines. They have spaces between them only if some have several characters."""
    marks = {cell: values for cell, values in picture.pencil_marks.items() if values and picture._is_bare(cell)}
    gap = " " if any(len(value) > 1 for values in marks.values() for value in values) else ""
    width = _PENCIL_WIDTH if picture.cols <= 9 else _PENCIL_WIDTH - 2
    return {cell: wrap(printable(gap.join(values)), width) or [""] for cell, values in marks.items()}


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
    if half := picture.triangles.get(cell) or picture.slashes.get(cell):
        return _HALVES[half], _ANSWER
    if cell in picture.dots:
        return "•", _ANSWER
    return "", ""


def _draw_cell(canvas: _Canvas, picture: Picture, cell: Cell, text: str, style: str) -> None:
    y, x = canvas.centre(cell)
    left = canvas.corner(cell)[1] + 1
    fill = picture.fills.get(cell)
    start = max(left, x - len(text) // 2)
    if fill in _BLOCKS:
        canvas.put(y, left, _BLOCKS[fill] * canvas.width)
        indent = len(text) - len(text.lstrip())
        canvas.put(y, start + indent, text.strip(), style)
    elif text:
        canvas.put(y, start, text, style)
    elif fill != "hole" and picture.style == "cells" and (y, x) not in canvas.arms:
        canvas.put(y, x, "·", _FAINT)
    if isinstance(fill, int):
        for k in range(left, left + canvas.width):
            canvas.put(y, k, canvas.rows[y][k][0], f"30;48;5;{_PAPERS[fill % len(_PAPERS)]}")
    if cell in picture.lit_cells:
        canvas.put(y, left, "«")
        canvas.put(y, left + canvas.width - 1, "»")
        for k in range(left, left + canvas.width):
            canvas.put(y, k, canvas.rows[y][k][0], _LIT)
    if cell in picture.marked_cells:
        canvas.put(y, left, "[", _MARK)
        canvas.put(y, left + canvas.width - 1, "]", _MARK)
    if (cell, "nw") in picture.notes:
        canvas.put(y - 1, left, printable(picture.notes[cell, "nw"]))


def _text_width(picture: Picture, cell: Cell, text: str) -> int:
    """The columns that a cell's text needs. A shaded cell needs one more, for its shade to show."""
    if picture.fills.get(cell) in _BLOCKS:
        return max(len(text), len(text.strip()) + 1)
    return len(text)


def _cell_width(picture: Picture, longest_text: int) -> int:
    """The columns of every cell. Their number is odd, so that a cell has a middle."""
    if longest_text <= 1:
        return 3
    width = longest_text
    if picture.marked_cells or picture.lit_cells or any(badge.is_in_cell for badge in picture.badges):
        width += len("[]")
    if width % 2 == 0:
        width += 1
    return width


def _draw_ruling(canvas: _Canvas, picture: Picture, every_cell: bool) -> None:
    """Draw the grid's dots, or its borders and cages."""
    if picture.style == "plain":
        return
    if picture.style == "dots":
        for point in product(range(picture.rows + 1), range(picture.cols + 1)):
            canvas.put(*canvas.corner(point), "·", _FAINT)
        return
    cages = picture.cages
    has_split_cells = any(corner != "nw" for _, corner in picture.notes)
    if has_split_cells or (every_cell and cages is None):  # rule every cell, as if it were a cage of its own
        cages = [[(r, c) for c in range(picture.cols)] for r in range(picture.rows)]
    if cages is None:
        canvas.borders(picture, picture.labels, _LIGHT, "")
    else:
        canvas.borders(picture, cages, _LIGHT, _FAINT)
        canvas.borders(picture, picture.labels, _HEAVY, "")
    if picture.cages is not None:
        canvas.open_cages(picture)


def _draw_lines(canvas: _Canvas, picture: Picture) -> None:
    place = canvas.corner if picture.style == "dots" else canvas.centre
    for (start, end), colour in picture.lines.items():
        if (start, end) in picture.marked_lines:
            canvas.stroke(place(start), place(end), _DOUBLE, _MARK)
        else:
            canvas.stroke(place(start), place(end), _HEAVY, _ANSWER if colour is None else _INKS[colour % len(_INKS)])


def _draw_walls_and_crosses(canvas: _Canvas, picture: Picture) -> None:
    for a, b in sorted(picture.walls):
        weight, style = (_DOUBLE, _MARK) if (a, b) in picture.marked_lines else (_HEAVY, _ANSWER)
        canvas.stroke(canvas.corner(b), canvas.corner((a[0] + 1, a[1] + 1)), weight, style)
    place = canvas.corner if picture.style == "dots" else canvas.centre
    for a, b in picture.crosses:
        y, x = ((start + end) // 2 for start, end in zip(place(a), place(b)))
        canvas.put(y, x, *(("X", _MARK) if (a, b) in picture.marked_lines else ("×", _ANSWER)))


def _draw_lit_lines(canvas: _Canvas, picture: Picture) -> None:
    """A sign in the middle of each shows without colours too."""
    place = canvas.corner if picture.style == "dots" else canvas.centre
    for a, b in picture.lit_lines:
        y, x = ((start + end) // 2 for start, end in zip(place(a), place(b)))
        canvas.put(y, x, "◆" if (a, b) in picture.lines or (a, b) in picture.bridges else "◇", _LIT)


def _put_at(canvas: _Canvas, point: Point, text: str, style: str) -> None:
    """Centre text on a point of a stroke or a badge, if that lies on the canvas."""
    y, x = round(2 * point[0] + 1), round(canvas.pitch * (point[1] + 0.5)) - len(text) // 2
    if 0 <= y < len(canvas.rows) and 0 <= x < len(canvas.rows[y]):
        while x + 1 < len(canvas.rows[y]) and canvas.rows[y][x][0].isdigit():  # a cage's sum must stay legible
            x += 1
        canvas.put(y, x, text, style)


def _draw_overlays(canvas: _Canvas, picture: Picture) -> None:
    """A stroke shows where it passes from cell to cell. A badge in a cell is a pair of brackets, unless it is tiny."""
    for stroke in picture.strokes:
        for start, end in zip(stroke.points, stroke.points[1:]):
            down, right = ((b > a) - (b < a) for a, b in zip(start, end))
            is_head = stroke.arrow and end == stroke.points[-1]
            character = (_HEADS if is_head else _STEPS)[down + 1][right + 1]
            _put_at(canvas, (round(start[0] + end[0]) / 2, round(start[1] + end[1]) / 2), character, _INKS[1])
    for badge in picture.badges:
        if not badge.is_in_cell or (badge.size < 0.4 and badge.point not in picture.texts):
            _put_at(canvas, badge.point, printable(badge.text) or ("●" if badge.colour == "black" else "○"), _GIVEN)
        elif badge.point not in picture.marked_cells:
            r, c = badge.point
            reach = (canvas.width // 2) / canvas.pitch
            for side, bracket in zip((-reach, reach), _BRACKETS[badge.shape]):
                _put_at(canvas, (r, c + side), bracket, _INKS[1])


def _draw_bridges(canvas: _Canvas, picture: Picture) -> None:
    for (start, end), n in picture.bridges.items():
        style = _MARK if (start, end) in picture.marked_lines else _ANSWER
        canvas.stroke(canvas.centre(start), canvas.centre(end), _LIGHT if n == 1 else _DOUBLE, style)


def _closed_up(canvas: _Canvas, cols: int) -> list[_Row]:
    """The canvas without the empty rows between cells. If some border runs only part of the way across, all stay."""
    middles = [canvas.centre((0, c))[1] for c in range(cols)]
    rows = []
    for y, row in enumerate(canvas.rows):
        if y % 2 == 1:  # a row of cells
            rows.append(row)
            continue
        has_border = [row[x][0] != " " for x in middles]
        if any(has_border):
            if not all(has_border):
                return canvas.rows
            rows.append(row)
    return rows


def _with_further_lines(canvas: _Canvas, pencil: dict[Cell, list[str]]) -> list[_Row]:
    """The canvas, with more rows where pencil marks need more than a line."""
    rows = []
    for y, row in enumerate(canvas.rows):
        rows.append(row)
        further = {c: lines[1:] for (r, c), lines in pencil.items() if 2 * r + 1 == y}
        for k in range(max(map(len, further.values()), default=0)):
            added = [spot if spot[0] in "│┃║╏" else (" ", "") for spot in row]
            for c, lines in further.items():
                if k < len(lines):
                    start = canvas.centre((0, c))[1] - len(lines[k]) // 2
                    added[start : start + len(lines[k])] = [(character, _FAINT) for character in lines[k]]
            rows.append(added)
    return rows


def _grid_rows(picture: Picture) -> list[_Row]:
    contents = {cell: _content(picture, cell) for cell in product(range(picture.rows), range(picture.cols))}
    pencil = _pencil_lines(picture)
    contents |= {cell: (lines[0], _FAINT) for cell, lines in pencil.items()}
    further_lines = [line for lines in pencil.values() for line in lines[1:]]
    longest_text = max((_text_width(picture, cell, text) for cell, (text, _) in contents.items()), default=0)
    longest_text = max(
        [longest_text, *map(len, further_lines), *(len(note) for note in picture.notes.values() if len(note) > 3)]
    )
    canvas = _Canvas(picture, _cell_width(picture, longest_text))
    _draw_ruling(canvas, picture, every_cell=bool(further_lines))
    _draw_lines(canvas, picture)
    _draw_bridges(canvas, picture)
    _draw_walls_and_crosses(canvas, picture)
    for cell, (text, style) in contents.items():
        _draw_cell(canvas, picture, cell, text, style)
    _draw_lit_lines(canvas, picture)
    needs_all_rows = picture.lit_lines or picture.lines or picture.notes or picture.crosses or further_lines
    if picture.strokes or picture.badges:
        _draw_overlays(canvas, picture)
    elif picture.style == "cells" and picture.cols > 0 and not needs_all_rows:
        return _closed_up(canvas, picture.cols)
    return _with_further_lines(canvas, pencil)


def _pixel(picture: Picture, cell: Cell) -> tuple[str, str]:
    fill = picture.fills.get(cell)
    if cell in picture.marked_cells:
        return "*", _MARK
    if isinstance(fill, int):
        return "O", "1;" + _INKS[fill % len(_INKS)]
    return _BLOCKS.get(fill or "", " "), ""


def _line(row: _Row, colour: bool) -> str:
    runs = []
    for style, run in groupby(row, lambda spot: spot[1]):
        text = "".join(character for character, _ in run)
        runs.append(f"\x1b[{style}m{text}\x1b[0m" if colour and style else text)
    return "".join(runs).rstrip()


def terminal_text(picture: Picture, colour: bool, ascii: bool) -> str:
    """The picture's lines, without a final newline."""
    framed = picture._with_margins()
    has_margins = framed is not picture
    picture = framed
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
