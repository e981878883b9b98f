"""A board or a piece, drawn with `#` for a cell and `.` for a gap. Layers stand side by side, with `|` between."""

from __future__ import annotations

import re
from collections.abc import Sequence

from dlx_core import InputError
from encoders.kit import at, counted

from .shapes import MAX_CELLS, Cell, Shape

CELL = "#"

_SPREADSHEET_ROW = re.compile("[#.0-9A-Za-z].*[\t,;]|[,;]")


def read_drawing(rows: Sequence[tuple[int, str]], letters: bool = False) -> dict[str, Shape]:
    """The cells that have each mark, from numbered lines. With `letters`, letters and digits are marks too."""
    texts = [line.replace('"', "") for _, line in rows]
    if any(_SPREADSHEET_ROW.search(text) for text in texts):
        texts = _from_spreadsheet(texts)
    layers = ["".join(text.split()).split("|") for text in texts]  # [row][layer] -> the marks
    _check_rows([number for number, _ in rows], texts, layers, letters)
    marked: dict[str, list[Cell]] = {}
    for z, layer in enumerate(zip(*layers)):
        for y, row in enumerate(layer):
            for x, mark in enumerate(row):
                if mark != ".":
                    marked.setdefault(mark, []).append((z, y, x, ""))
    if not marked:
        raise InputError("this drawing has no cells: write # for each", line=rows[0][0])
    return {mark: tuple(cells) for mark, cells in marked.items()}


def _from_spreadsheet(texts: list[str]) -> list[str]:
    """The rows without their separators. In a spreadsheet, a gap may be an empty field."""
    table = [re.split("[\t,;]", text.replace(" ", "")) for text in texts]
    width = max(k for row in table for k, cell in enumerate(row, 1) if cell)
    padded = [row + [""] * width for row in table]
    return ["".join(cell or "." for cell in row[:width]) for row in padded]


def _check_rows(line_numbers: list[int], texts: list[str], layers: list[list[str]], letters: bool) -> None:
    """Raise `InputError` unless the rows are alike in size, line up, and have only the marks that are allowed."""
    depth = len(layers[0])
    width = len(layers[0][0])
    if len(texts) * depth * width > MAX_CELLS:
        raise InputError(f"a drawing has at most {MAX_CELLS} cells", line=line_numbers[0])
    columns = [[mark.start() for mark in re.finditer(r"\S", text)] for text in texts]
    has_dots = any("." in text for text in texts)
    for r, line in enumerate(line_numbers):
        if len(layers[r]) != depth:
            raise InputError(f"row {r + 1} has {len(layers[r])} layers, not {depth}", line=line)
        for row in layers[r]:
            if stray := re.search("[^#.0-9A-Za-z]" if letters else "[^#.]", row):
                cause = f"expected # for a cell or . for a gap, not {stray[0]!r}"
                raise InputError(f"{at(r, stray.start())}: {cause}", line=line)
            if len(row) != width:
                if len(row) < width:
                    where = f"column {len(row) + 1} is missing"
                else:
                    where = f"column {width + 1} is one too many"
                cause = f"row {r + 1} has {counted(len(row), 'cell')}, not {width}: {where}"
                raise InputError(f"{cause}; write . for a gap", line=line)
        if columns[r] != columns[0] and not has_dots:
            raise InputError(f"row {r + 1} does not line up with row 1; write . for a gap, not a space", line=line)
