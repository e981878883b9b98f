"""What several shading kinds have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from encoders import kit
from encoders.kit import Board


@kit.Relation
def is_not_full(square: Sequence[int]) -> bool:
    return not all(square)


class ShadedRoomsKind(kit.GridKind[Board[Any]]):
    """A kind whose shaded cells lie side by side across the borders of rooms."""

    def draw(self, puzzle: Board[Any], answer: Any | None) -> kit.Picture:
        """The shade is grey, as black would hide the borders."""
        picture = super().draw(puzzle, None)
        for r, c in answer or ():
            picture.fill(r, c, "grey")
        return picture
