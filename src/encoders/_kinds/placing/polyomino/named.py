"""The pieces and sets that can be asked for by name."""

from __future__ import annotations

from functools import cache

from .shapes import PLANE, SPACE, Shape, drawn, orientations

# A slash ends a row, and a bar a layer.
_DRAWN = {
    "monomino": "I1=#",
    "domino": "I2=##",
    "tromino": "I3=### L3=#./##",
    "tetromino": "I4=#### L4=#./#./## O4=##/## S4=.##/##. T4=###/.#.",
    "pentomino": "F=.##/##./.#. I=##### L=#./#./#./## N=##../.### P=##/##/#. T=###/.#./.#. "
    "U=#.#/### V=#../#../### W=#../##./.## X=.#./###/.#. Y=..#./#### Z=##./.#./.##",
    "soma": "1=#./## 2=#../### 3=.#./### 4=##./.## 5=#./##|#./.. 6=#./##|../.# 7=#./##|../#.",
}
_TETRIS = {"J4": ".#/.#/##", "Z4": "##./.##"}  # the mirror images of L4 and S4, which are in no set
# Sets that are computed: the letter of their pieces' names, the cells of a piece, and whether the pieces are solid.
_GROWN = {"hexomino": ("H", 6, False), "tetracube": ("C", 4, True), "pentacube": ("Q", 5, True)}
_FLAT_STEPS = [(0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0)]
_SOLID_STEPS = [*_FLAT_STEPS, (1, 0, 0), (-1, 0, 0)]

SETS = [
    "monominoes",
    "dominoes",
    "trominoes",
    "tetrominoes",
    "pentominoes",
    "soma",
    "hexominoes",
    "tetracubes",
    "pentacubes",
]


def set_name(word: str) -> str | None:
    """The set that a word names, in the singular or the plural. None if it names no set."""
    return next((name for name in (*_DRAWN, *_GROWN) if word.lower() in (name, name + "s", name + "es")), None)


def named(word: str) -> dict[str, Shape] | None:
    """The pieces of a set, such as `pentominoes`, or one of them, such as `Y`. None if the word names nothing."""
    if name := set_name(word):
        return _set(name)
    piece = word.upper()
    if piece in _TETRIS:
        return {piece: drawn(_TETRIS[piece].split("/"))}
    grown = [name for name, (letter, _, _) in _GROWN.items() if piece.startswith(letter)]  # growing a set is slow
    for name in (*_DRAWN, *grown):
        if name != "soma" and piece in _set(name):
            return {piece: _set(name)[piece]}
    return None


@cache
def _set(name: str) -> dict[str, Shape]:
    if name in _DRAWN:
        entries = (entry.split("=") for entry in _DRAWN[name].split())
        return {piece: drawn(*(layer.split("/") for layer in text.split("|"))) for piece, text in entries}
    letter, size, solid = _GROWN[name]
    return {f"{letter}{k}": shape for k, shape in enumerate(_all_shapes(size, solid), 1)}


def _all_shapes(size: int, solid: bool) -> list[Shape]:
    """Every polyomino or polycube of this many cells, sorted. They are grown one cell at a time."""
    steps = _SOLID_STEPS if solid else _FLAT_STEPS
    shapes = {drawn(["#"])}
    for _ in range(size - 1):
        larger = {
            (*shape, cell)
            for shape in shapes
            for z, y, x, _ in shape
            for dz, dy, dx in steps
            if (cell := (z + dz, y + dy, x + dx, "")) not in shape
        }
        shapes = {orientations([shape], SPACE if solid else PLANE, mirrors=not solid)[0] for shape in larger}
    return sorted(shapes)
