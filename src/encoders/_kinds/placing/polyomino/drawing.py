"""A board or a piece, drawn with `#` for a cell and `.` for a gap. Layers stand side by side, with `|` between."""

from __future__ import annotations

import re
from collections.abc import Sequence

from dlx_core import InputError
from encoders.kit import at

from .shapes import MAX_CELLS, Cell, Shape

CELL = "#"


def read_drawing(rows: Sequence[tuple[int, str]], letters: bool = False) -> dict[str, Shape]:
    """The cells that have each mark, from numbered lines. With `letters`, letters and digits are marks too."""
    texts = [line.replace('"', "") for _, line in rows]
    if any(
        re.search("[#.0-9A-Za-z].*[\t,;]|[,;]", text) for text in texts
    ):  # from a spreadsheet, where a gap may be empty
        table = [re.split("[\t,;]", text.replace(" ", "")) for text in texts]
        width = max(k for row in table for k, cell in enumerate(row, 1) if cell)
        texts = ["".join(cell or "." for cell in (row + [""] * width)[:width]) for row in table]
    layers = ["".join(text.split()).split("|") for text in texts]
    height, width = len(layers[0]), len(layers[0][0])
    if len(rows) * height * width > MAX_CELLS:
        raise InputError(f"a drawing has at most {MAX_CELLS} cells", line=rows[0][0])
    columns = [[mark.start() for mark in re.finditer(r"\S", text)] for text in texts]
    for r, (n, _) in enumerate(rows):
        if len(layers[r]) != height:
            raise InputError(f"row {r + 1} has {len(layers[r])} layers, not {height}", line=n)
        for row in layers[r]:
            if stray := re.search("[^#.0-9A-Za-z]" if letters else "[^#.]", row):
                raise InputError(
                    f"{at(r, stray.start())}: expected # for a cell or . for a gap, not {stray[0]!r}", line=n
                )
            if len(row) != width:
                where = (
                    f"column {len(row) + 1} is missing" if len(row) < width else f"column {width + 1} is one too many"
                )
                raise InputError(f"row {r + 1} has {len(row)} cells, not {width}: {where}; write . for a gap", line=n)
        if columns[r] != columns[0] and not any("." in text for text in texts):
            raise InputError(f"row {r + 1} does not line up with row 1; write . for a gap, not a space", line=n)
    marked: dict[str, list[Cell]] = {}
    for z, layer in enumerate(zip(*layers)):
        for y, row in enumerate(layer):
            for x, mark in enumerate(row):
                if mark != ".":
                    marked.setdefault(mark, []).append((z, y, x, ""))
    if not marked:
        raise InputError("this drawing has no cells: write # for each", line=rows[0][0])
    return {mark: tuple(cells) for mark, cells in marked.items()}
