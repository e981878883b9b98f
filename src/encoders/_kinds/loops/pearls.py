"""Random masyu loops that suit many pearls, for the generator."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import product

from encoders.kit import Board, Cell

from .random_loop import Region

NO_PEARL, WHITE, BLACK = 0, 1, 2
_WORTH = {NO_PEARL: 0, WHITE: 1.0, BLACK: 1.6}


class PearlSetter:
    """Reshapes a loop so that it suits many pearls. A pearl is worth less unless its symmetric images are pearls."""

    def __init__(self, region: Region, images: Callable[[Cell], Collection[Cell]]) -> None:
        self.region = region
        self.points = {cell: region.place(*cell) for cell in product(range(region.rows + 1), range(region.cols + 1))}
        self.orbits = {place: [self.points[image] for image in images(cell)] for cell, place in self.points.items()}
        self.pearls = {place: self._pearl(place) for place in self.orbits}
        # Flipping a face can change the pearls at its four corners, and at the eight points next to those.
        near = (0, 0), (0, 1), (1, 0), (1, 1), (0, -1), (0, 2), (1, -1), (1, 2), (-1, 0), (-1, 1), (2, 0), (2, 1)
        self.affected = [down * region.width + right for down, right in near]

    def _pearl(self, point: int) -> int:
        """The pearl that the loop allows at a point. The loop runs between a face inside it and a face outside."""
        inside, width = self.region.inside, self.region.width
        nw, ne, sw, se = point - width - 1, point - width, point - 1, point  # the faces round the point
        up, down = inside[nw] != inside[ne], inside[sw] != inside[se]
        left, right = inside[nw] != inside[sw], inside[ne] != inside[se]
        long_up = up and inside[nw - width] != inside[ne - width]  # a long arm goes straight through the next point
        long_down = down and inside[sw + width] != inside[se + width]
        long_left = left and inside[nw - 1] != inside[sw - 1]
        long_right = right and inside[ne + 1] != inside[se + 1]
        if (up and down) or (left and right):
            return NO_PEARL if (long_up and long_down) or (long_left and long_right) else WHITE
        return BLACK if (long_up or long_down) and (long_left or long_right) else NO_PEARL

    def _worth(self, point: int) -> float:
        worths = [_WORTH[self.pearls[image]] for image in self.orbits[point]]
        share = (len(worths) - worths.count(0)) / len(worths)  # of the images that are pearls
        return sum(worths) if share == 1 else sum(worths) * share / 2

    def _gain(self, face: int) -> float:
        gain = 0.0
        for step in self.affected:
            point = face + step
            if point in self.pearls and (pearl := self._pearl(point)) != self.pearls[point]:
                gain -= self._worth(point)
                self.pearls[point] = pearl
                gain += self._worth(point)
        return gain

    def board(self, faces: list[int]) -> Board[int]:
        """Anneal these faces, then give every pearl."""
        for coldness in 0.5, 1, 1.5, 2.5:
            self.region.shake(faces, 8, self._gain, coldness)
        pearls = {cell: self.pearls[place] for cell, place in self.points.items() if self.pearls[place]}
        return Board(self.region.rows + 1, self.region.cols + 1, pearls)
