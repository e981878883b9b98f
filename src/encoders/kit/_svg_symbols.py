"""Symbols that SVG draws as shapes, since fonts have them too small or not at all. Each fills a cell of 32 units."""

from __future__ import annotations

from math import cos, pi, sin

_STAR_CORNERS = ((k * pi / 5, 5.2 if k % 2 else 13) for k in range(10))

# Outlines, round the centre of the cell.
FIGURES = {
    "★": "M" + "L".join(f"{r * sin(angle):.1f} {1 - r * cos(angle):.1f}" for angle, r in _STAR_CORNERS) + "Z",
    "♛": (
        "M-8 7L-11.5 -6L-5.8 1L-6 -9L-2 0L0 -10L2 0L6 -9L5.8 1L11.5 -6L8 7Z"  # the crown
        "M-8 8.2H8L9.2 12.5H-9.2Z"  # its base
        + "".join(
            f"M{x - 1.9:g} {y}a1.9 1.9 0 0 1 3.8 0a1.9 1.9 0 0 1 -3.8 0Z"  # the ball on each point
            for x, y in ((-11.5, -6), (-6, -9.3), (0, -10.8), (6, -9.3), (11.5, -6))
        )
    ),
}

# An arrow runs along the top or the right side of its cell. With each outline is the middle of the room that is left
# for a number, as a row and a column in cells.
ARROWS = {
    "→": ("M-11 -10.3H4V-13L12 -9.5L4 -6V-8.7H-11Z", (0.64, 0.5)),
    "←": ("M11 -10.3H-4V-13L-12 -9.5L-4 -6V-8.7H11Z", (0.64, 0.5)),
    "↑": ("M10.3 11V-4H13L9.5 -12L6 -4H8.7V11Z", (0.5, 0.37)),
    "↓": ("M10.3 -11V4H13L9.5 12L6 4H8.7V-11Z", (0.5, 0.37)),
}
