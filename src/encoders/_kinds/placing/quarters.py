"""Shakashaka's rule. A cell's diagonals cut it into four quarters, one at each side. A triangle blackens two."""

from __future__ import annotations

from encoders import kit

TOP, RIGHT, BOTTOM, LEFT, TRIANGLE = range(5)
# Which quarters are white, and whether there is a triangle: in an empty cell, and with each of the corners black.
WAYS = [(1, 1, 1, 1, 0), (0, 1, 1, 0, 1), (0, 0, 1, 1, 1), (1, 0, 0, 1, 1), (1, 1, 0, 0, 1)]


@kit.Relation
def _has_right_angles(*quarters: int) -> bool:
    """Whether each white angle at a point has 90, 180 or 360 degrees. Each quarter round the point takes up 45."""
    if all(quarters):
        return True
    black = quarters.index(0)
    angles = "".join(map(str, quarters[black:] + quarters[:black])).split("0")
    return all(len(angle) in (0, 2, 4) for angle in angles)


def state_right_angles(parts: kit.Variables, model: kit.Model) -> None:
    """`parts[row, column, quarter]` is 1 where a quarter is white. The grid has a frame of walls."""
    nw, ne, se, sw = parts[:-1, :-1], parts[:-1, 1:], parts[1:, 1:], parts[1:, :-1]  # the cells round each point
    clockwise = [nw[..., BOTTOM], nw[..., RIGHT], ne[..., LEFT], ne[..., BOTTOM]]
    clockwise += [se[..., TOP], se[..., LEFT], sw[..., RIGHT], sw[..., TOP]]
    model.table(kit.side_by_side(clockwise), _has_right_angles, rule="every white area is a rectangle")
