"""The jigsaw of Advent of Code 2020, day 20.

Rules: turn, flip and lay the square tiles in a rectangle so that touching borders are equal. An answer is the
arrangement of their IDs; its own turns and flips are the same answer.

Items: each place and each tile is primary. Each border between two places is secondary, coloured by its pixels.

Options: a tile in a place in one orientation, unless `places.py` rules it out. One tile keeps its orientation, so
that the whole cannot turn. Each shape of rectangle is a problem of its own, the squarest first.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil, isqrt, prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx_core import Builder, InputError, Solver
from encoders.kit import Encoding, Flag, Format, Kind, Parts, Picture, WrongAnswer, answer_rows, at, poll

from .image import find_monsters, stitch, turns
from .places import BOTTOM, LEFT, RIGHT, TOP, TRANSPOSE, Deductions, Flags, borders
from .reading import load_pattern, read_tiles, split_sets

MAX_OPTIONS = 3_000_000

EXAMPLE = """\
Tile 1377:
..#...
..####
#####.
...##.
######
#..#..

Tile 3636:
##....
#.###.
##.##.
#.#.##
######
....##

Tile 3961:
.#..#.
####..
.####.
.####.
##.###
.#...#

Tile 8112:
#.##..
#....#
#...##
#.#.##
##..#.
...#..
"""


@dataclass(frozen=True, eq=False)
class Puzzle:
    ids: list[int]
    pixels: Flags  # [tile, row, column]
    pattern: Flags

    def laid(self, answer: Sequence[Sequence[int]]) -> Flags:
        """The tiles of an arrangement, not yet turned."""
        index = {name: k for k, name in enumerate(self.ids)}
        return self.pixels[np.array([[index[name] for name in row] for row in answer])]

    def image(self, answer: Sequence[Sequence[int]]) -> Flags:
        image = stitch(self.laid(answer))
        if image is None:
            raise WrongAnswer("the tiles cannot be turned so that all touching borders are equal at once")
        return image


def _read(text: str, pattern: Path | None) -> Puzzle:
    return Puzzle(*read_tiles(text), load_pattern(pattern))


def _write(puzzle: Puzzle) -> str:
    tiles = np.where(puzzle.pixels, "#", ".").tolist()
    return "\n".join(
        f"Tile {name}:\n" + "".join("".join(row) + "\n" for row in tile) for name, tile in zip(puzzle.ids, tiles)
    )


def _fix_one_orientation(fits: Flags) -> None:
    """Keep the whole picture from turning: the tile with the fewest placings loses its other orientations."""
    rows, cols, _ = fits.shape
    placings_by_tile = fits.sum(axis=(0, 1)).reshape(-1, 8).sum(axis=1)
    tile = placings_by_tile.argmin()
    turned = list(range(1, 8))
    if rows != cols:  # a quarter turn makes another shape of an oblong, so the tile may still need one
        turned.remove(TRANSPOSE)
    fits[:, :, 8 * tile + np.array(turned)] = False


def _encoding(puzzle: Puzzle, deductions: Deductions, fits: Flags) -> Encoding:
    rows, cols, _ = fits.shape
    _fix_one_orientation(fits)
    if np.count_nonzero(fits) > MAX_OPTIONS:
        raise InputError(
            f"the borders are too ambiguous: as {rows}x{cols}, the tiles have more than {MAX_OPTIONS} possible placings"
        )
    r, c, pose = np.nonzero(fits)
    tile = pose // 8
    builder = Builder()
    places = builder.primary("place", (rows, cols))
    tiles = builder.primary("tile", len(puzzle.ids), name=lambda k: f"tile{puzzle.ids[k]}")
    # The borders above and to the left of each place. Those on the rim have no item, and are -1.
    above = np.pad(builder.secondary("below", (rows - 1, cols)), ((1, 1), (0, 0)), constant_values=-1)
    left = np.pad(builder.secondary("right", (rows, cols - 1)), ((0, 0), (1, 1)), constant_values=-1)
    items = np.stack([places[r, c], tiles[tile], above[r, c], left[r, c], above[r + 1, c], left[r, c + 1]], axis=1)
    colours = np.full_like(items, Builder.PLAIN)
    on_rim = items[:, 2:] < 0
    colours[:, 2:] = np.where(on_rim, 0, deductions.sides[[TOP, LEFT, BOTTOM, RIGHT]][:, pose].T)
    # Orientations that show the neighbours the same borders are one option.
    tile_in_place = (r * cols + c) * len(puzzle.ids) + tile
    different = np.flatnonzero(_first_alike(tile_in_place, colours[:, 2:]))
    builder.add(items[different], colours[different])
    problem = builder.build()
    names = np.array(puzzle.ids)[tile[different]]  # the ID of each option's tile

    def decode(solution: Sequence[int]) -> list[list[int]]:
        return min(turn.tolist() for turn in _same_shape(names[sorted(solution)].reshape(rows, cols)))

    def describe(item: Hashable) -> str:
        if not len(names):
            return "the tiles, whose borders fit together in no rectangle"
        if str(item).startswith("tile"):
            return f"the tile {str(item).removeprefix('tile')}"
        row, col = map(int, str(item).removeprefix("place").split(","))
        return f"{at(row, col)} of a {rows}x{cols} rectangle"

    if len(puzzle.ids) == 1 or (rows > 1 and deductions.poses_follow_from_places()):
        return Encoding(problem, decode, describe=describe)
    solver = Solver(problem)
    option_places = (r[different], c[different])

    def is_first(solution: Sequence[int]) -> bool:
        """Of the solutions that differ only in how tiles are turned, is this the one that the engine finds first?"""
        for arrangement in _same_shape(np.array(decode(solution))):
            misplaced = np.flatnonzero(arrangement[option_places] != names).tolist()
            if first := solver.first(forbidden=misplaced, engine="links"):
                return first == tuple(solution)
        raise AssertionError("the solution has one of these arrangements")

    return Encoding(problem, decode, describe=describe, keep=is_first)


def _first_alike(owners: NDArray[np.intp], borders: NDArray[np.int32]) -> Flags:
    """Whether each pose is the first with its borders, of the up to eight in a row that have the same owner."""
    first = np.ones(len(owners), bool)
    for back in range(1, 8):
        poll()
        later = np.flatnonzero(owners[back:] == owners[:-back]) + back
        same_borders = (borders[later] == borders[later - back]).all(axis=1)
        first[later[same_borders]] = False
    return first


def _same_shape(grid: NDArray) -> list[NDArray]:
    return [turn for turn in turns(grid) if turn.shape == grid.shape]


class Tiles(Kind[Puzzle]):
    name = "tiles"
    rules = "Turn, flip and lay square tiles in a rectangle so that touching borders are equal; then find the monsters."
    example = EXAMPLE
    formats = (Format("tiles", _read, write=_write, split=split_sets),)
    flags = (Flag("pattern", Path, "A drawing of the monster to look for, in # and . [the sea monster]."),)

    def essence(self, puzzle: Puzzle) -> Any:
        return {"its tiles": (puzzle.ids, puzzle.pixels.tolist()), "its monster": puzzle.pattern.tolist()}

    def encode(self, puzzle: Puzzle) -> Parts:
        return Parts(self.parts(puzzle), lambda: self.part(puzzle))

    def parts(self, puzzle: Puzzle) -> Iterator[Encoding]:
        count = len(puzzle.ids)
        deductions = Deductions(borders(puzzle.pixels))
        shapes = [(rows, count // rows) for rows in range(isqrt(count), 0, -1) if count % rows == 0]
        possible = False
        for shape in shapes:
            if (fits := deductions.fits(*shape)) is not None:
                possible = True
                yield _encoding(puzzle, deductions, fits)
        if not possible:  # a problem without options, so that there is something to write and to explain
            yield _encoding(puzzle, deductions, np.zeros((*shapes[0], 8 * count), bool))

    def verify(self, puzzle: Puzzle, answer: Any) -> None:
        width = 1
        if answer and isinstance(answer, list | tuple) and isinstance(answer[0], list | tuple):
            width = len(answer[0])
        grid = answer_rows(answer, None, width)
        unused = set(puzzle.ids)
        for r, row in enumerate(grid):
            for c, name in enumerate(row):
                if name not in unused:
                    why = "is used twice" if name in puzzle.ids else "is not in the set"
                    raise WrongAnswer(f"the tile {name} at {at(r, c)} {why}")
                unused.remove(name)
        if unused:
            raise WrongAnswer(f"the tile {min(unused)} is not used")
        edges = [[{turn[0].tobytes() for turn in turns(tile)} for tile in row] for row in puzzle.laid(grid)]
        for r, c in np.ndindex(len(grid), width):
            for next_r, next_c in ((r, c + 1), (r + 1, c)):
                if next_r < len(grid) and next_c < width and edges[r][c].isdisjoint(edges[next_r][next_c]):
                    neighbour = grid[next_r][next_c]
                    raise WrongAnswer(f"the tiles {grid[r][c]} at {at(r, c)} and {neighbour} have no border in common")
        puzzle.image(grid)

    def extras(self, puzzle: Puzzle, answer: Any) -> dict[str, Any]:
        image = puzzle.image(answer)
        monsters, covered = find_monsters(image, puzzle.pattern)
        return {
            "corner_product": prod({answer[r][c] for r in (0, -1) for c in (0, -1)}),
            "monsters": monsters,
            "roughness": int((image & ~covered).sum()),
            "image": ["".join(row) for row in np.where(image, "#", ".").tolist()],
        }

    def draw(self, puzzle: Puzzle, answer: Any | None) -> Picture:
        if answer is None:
            return _loose(puzzle)
        picture = Picture(len(answer), len(answer[0]))
        for r, c in np.ndindex(picture.rows, picture.cols):
            picture.write(r, c, answer[r][c])
        image = puzzle.image(answer)
        picture.below = Picture(len(image), len(image[0]), style="pixels")
        _, covered = find_monsters(image, puzzle.pattern)
        for r, c in np.argwhere(image).tolist():
            picture.below.fill(r, c, "black" if covered[r, c] else "grey")
        return picture


def _loose(puzzle: Puzzle) -> Picture:
    """The tiles as they were given, each under its ID."""
    count, side, _ = puzzle.pixels.shape
    gap = 3
    step = side + gap
    across = isqrt(count - 1) + 1  # the square root, rounded up
    down = ceil(count / across)
    picture = Picture(down * step - 1, across * step - gap, style="pixels")
    picture.fills = dict.fromkeys(product(range(picture.rows), range(picture.cols)), "hole")
    for tile, name in enumerate(puzzle.ids):
        top, left = tile // across * step + gap - 1, tile % across * step
        picture.headings[top, left] = str(name)
        for (r, c), dark in np.ndenumerate(puzzle.pixels[tile]):
            picture.fill(top + r, left + c, "black" if dark else "grey")
    return picture


KIND = Tiles()
