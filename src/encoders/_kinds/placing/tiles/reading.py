"""The text of a set of tiles, and of a monster."""

from __future__ import annotations

import os
import re
import reprlib
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dlx_core import InputError
from dlx_core.files import open_input
from encoders.kit import at, counted, decode_text

MAX_TILES = 3600
MAX_TILE_SIDE = 64
MAX_PATTERN_BYTES = 1 << 16
SEA_MONSTER = "..................#.\n#....##....##....###\n.#..#..#..#..#..#..."

_HEADER = re.compile(r'[\s,;"]*tile[\s,;"]*([0-9]{1,18})[\s,;":]*', re.IGNORECASE)
_PLAIN_HEADER = re.compile("Tile [1-9][0-9]*:")
_WORD = re.compile(r"[^\W\d_]{3}")
_NO_SEPARATORS = dict.fromkeys(map(ord, ' \t\f,;"'))


def read_tiles(text: str) -> tuple[list[int], NDArray[np.bool_]]:
    """The tiles' IDs, and [tile, row, column] -> is it a `#`?"""
    if len(text) > 4 * MAX_TILES * MAX_TILE_SIDE**2 or text.count("\n") > 4 * MAX_TILES * MAX_TILE_SIDE:
        raise InputError(f"this is too long for a set of at most {MAX_TILES} tiles")
    starts, tiles = _rows_by_tile(text)
    if not tiles:
        raise InputError("there are no tiles: each starts with a line such as 'Tile 2311:'", line=1)
    widths = sorted(len(row) for rows in tiles for _, row in rows) or [0]
    side = widths[len(widths) // 2]  # the median, so that an error blames the odd row
    for (name, start), rows in zip(starts.items(), tiles):
        _check(name, start, rows, side)
    pixels = np.frombuffer("".join(row for rows in tiles for _, row in rows).encode(), np.uint8)
    return list(starts), pixels.reshape(-1, side, side) == ord("#")


def _rows_by_tile(text: str) -> tuple[dict[int, int], list[list[tuple[int, str]]]]:
    """The line at which each ID stands, and the numbered rows of each tile."""
    starts: dict[int, int] = {}
    tiles: list[list[tuple[int, str]]] = []
    for n, line in enumerate(text.split("\n"), 1):
        if tiles and line and not line.strip("#."):
            tiles[-1].append((n, line))
            continue
        row = line.translate(_NO_SEPARATORS)
        if header := _HEADER.fullmatch(line):
            name = int(header[1])
            if name in starts:
                raise InputError(f"there is already a tile {name}, at line {starts[name]}", line=n)
            starts[name] = n
            if len(starts) > MAX_TILES:
                raise InputError(f"a set has at most {MAX_TILES} tiles", line=n)
            tiles.append([])
        elif not row or (_WORD.search(line) and (not tiles or row.startswith(("#", "//")))):
            continue  # a blank line, a title or a comment
        elif not tiles or row[0].isalpha():
            raise InputError(f"expected a line such as 'Tile 2311:', not {reprlib.repr(line.strip())}", line=n)
        else:
            tiles[-1].append((n, row))
    return starts, tiles


def split_sets(text: str) -> Iterator[tuple[int, str]]:
    """The sets of tiles in a text. A title starts one, and so do two blank lines if an ID occurs twice."""
    lines = text.split("\n")
    worded = [line for line in lines if line.strip("#.")]
    if len(set(worded)) == len(worded) and all(map(_PLAIN_HEADER.fullmatch, worded)):  # plainly one set, as is usual
        yield 1, text
        return
    heads = [
        (k, int(header[1]))
        for k, line in enumerate(lines)
        if line[:1] not in "#." and (header := _HEADER.fullmatch(line))
    ]
    repeated = len({name for _, name in heads}) < len(heads)
    starts = [0]
    for k, _ in heads[1:]:
        above = k
        while _is_blank_or_prose(lines[above - 1]):
            above -= 1
        titled = any(_WORD.search(line) and not line.lstrip().startswith(("#", "//")) for line in lines[above:k])
        if titled or (repeated and k - above > 1):
            starts.append(above)
    if len(starts) == len(heads):  # no set is a single tile, so these gaps mean nothing
        starts = [0]
    for start, end in pairwise([*starts, len(lines)]):
        yield start + 1, "\n".join(lines[start:end])


def _is_blank_or_prose(line: str) -> bool:
    if not line.strip(' \t,;"'):
        return True
    return bool(_WORD.search(line)) and not _HEADER.fullmatch(line)


def _check(name: int, start: int, rows: list[tuple[int, str]], side: int) -> None:
    for r, (n, row) in enumerate(rows):
        if stray := row.lstrip("#."):
            raise InputError(f"tile {name}, {at(r, len(row) - len(stray))}: expected # or ., not {stray[0]!r}", line=n)
        if len(row) != side:
            where = f"column {len(row) + 1} is missing" if len(row) < side else f"column {side + 1} is one too many"
            raise InputError(f"tile {name}, row {r + 1} has {counted(len(row), 'cell')}, not {side}: {where}", line=n)
    if len(rows) != side:
        size = f"{counted(len(rows), 'row')} of {counted(side, 'cell')}"
        raise InputError(f"tile {name} has {size}, but tiles are square", line=start)
    if not 3 <= side <= MAX_TILE_SIDE:
        raise InputError(f"a tile has 3 to {MAX_TILE_SIDE} rows and columns, not {side}", line=start)


def load_pattern(path: str | os.PathLike[str] | None) -> NDArray[np.bool_]:
    """The monster that is drawn in a file; without one, the sea monster."""
    if path is None:
        return _pattern(SEA_MONSTER)
    file = os.fspath(path)
    with open_input(file) as stream:
        data = stream.read(MAX_PATTERN_BYTES + 1)
    try:
        if len(data) > MAX_PATTERN_BYTES:
            raise InputError(f"a pattern may have at most {MAX_PATTERN_BYTES >> 10} kB")
        return _pattern(decode_text(data))
    except InputError as error:
        raise InputError(error.cause, file, error.line) from None


def _pattern(text: str) -> NDArray[np.bool_]:
    """`#` must match. Anything matches a `.`, or a space in a drawing that has no dots."""
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if not _WORD.search(line)]
    dotted = any("." in line for _, line in lines)
    if dotted:
        lines = [(n, row) for n, line in lines if (row := line.translate(_NO_SEPARATORS))]
    cells = []
    for r, (n, line) in enumerate(lines):
        fields = re.split("[\t,;]", line.replace('"', ""))
        for c, mark in enumerate(fields if len(fields) > 1 else line):
            if mark.strip() == "#":
                cells.append((r, c))
            elif mark.strip() not in ("", "."):
                raise InputError(f"column {c + 1}: expected #, . or a space, not {reprlib.repr(mark)}", line=n)
    if not cells:
        raise InputError("the pattern has no #", line=1)
    places = np.array(cells) - np.min(cells, axis=0)
    pattern = np.zeros(places.max(axis=0) + 1, bool)
    pattern[tuple(places.T)] = True
    return pattern
