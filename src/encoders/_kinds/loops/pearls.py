"""Random masyu loops that suit many pearls, for the generator."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import product

from encoders.kit import Board, Cell

from .random_loop import Region

WHITE, BLACK = 1, 2


class PearlSetter:
    """Reshapes a loop so that it suits many pearls. One counts little unless its symmetric images are pearls too."""

    _WORTH = (0, 1.0, 1.6)  # of no pearl, a white one and a black one

    def __init__(self, region: Region, images: Callable[[Cell], Collection[Cell]]) -> None:
        self.region = region
        self.points = {cell: region.place(*cell) for cell in product(range(region.rows + 1), range(region.cols + 1))}
        self.orbits = {place: [self.points[image] for image in images(cell)] for cell, place in self.points.items()}
        self.pearls = {place: self._pearl(place) for place in self.orbits}
        w = region.width
        self.affected = (0, 1, w, w + 1, -1, 2, w - 1, w + 2, -w, 1 - w, 2 * w, 2 * w + 1)

    def _pearl(self, point: int) -> int:
        inside, w = self.region.inside, self.region.width
        nw, ne, sw, se = point - w - 1, point - w, point - 1, point
        up, down, left = inside[nw] ^ inside[ne], inside[sw] ^ inside[se], inside[nw] ^ inside[sw]
        right = up ^ down ^ left
        onward = (
            (up and inside[nw - w] ^ inside[ne - w])
            + (down and inside[sw + w] ^ inside[se + w])
            + (left and inside[nw - 1] ^ inside[sw - 1])
            + (right and inside[ne + 1] ^ inside[se + 1])
        )
        if up != down:
            return BLACK if onward == 2 else 0
        return WHITE if (up or left) and onward < 2 else 0

    def _worth(self, point: int) -> float:
        worths = [self._WORTH[self.pearls[image]] for image in self.orbits[point]]
        share = sum(map(bool, worths)) / len(worths)
        return sum(worths) * (1 if share == 1 else share / 2)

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
            self.region.shake(faces, 8, lambda face, coldness=coldness: coldness * self._gain(face))  # type: ignore[misc]
        pearls = {cell: self.pearls[place] for cell, place in self.points.items() if self.pearls[place]}
        return Board(self.region.rows + 1, self.region.cols + 1, pearls)
