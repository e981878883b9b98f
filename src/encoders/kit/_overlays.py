"""Shapes that lie anywhere on a picture, such as a sudoku's thermometers and dots."""

from __future__ import annotations

from typing import NamedTuple

Point = tuple[float, float]  # (row, column), with the centres of the cells at whole numbers


class Stroke(NamedTuple):
    """A line through some points, under the grid's text."""

    points: tuple[Point, ...]
    colour: str  # as in CSS
    width: float  # in cells
    arrow: bool  # whether it ends in an arrowhead
    tag: str = ""  # a letter near its start, by which it is known in black and white

    def moved(self, down: int, right: int) -> Stroke:
        return self._replace(points=tuple((r + down, c + right) for r, c in self.points))


class Badge(NamedTuple):
    """A small shape. One in a cell lies under the cell's text, and one on a border covers the border."""

    point: Point
    shape: str  # "circle", "square" or "diamond"
    size: float  # its width, in cells
    colour: str
    outlined: bool
    text: str

    @property
    def is_in_cell(self) -> bool:
        return self.point[0] % 1 == 0 and self.point[1] % 1 == 0

    def moved(self, down: int, right: int) -> Badge:
        return self._replace(point=(self.point[0] + down, self.point[1] + right))
