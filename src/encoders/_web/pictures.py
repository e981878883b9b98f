"""A picture as the page takes it."""

from __future__ import annotations

from typing import Any

from dlx_core import InputError

from ..kit import Picture
from ..kit._svg import drawing_of, first_cell
from .limits import MOST_CELLS


def check_area(picture: Picture) -> None:
    if picture.rows * picture.cols > MOST_CELLS:
        size = f"{picture.rows}x{picture.cols}"
        raise InputError(f"the page shows at most {MOST_CELLS:,} cells, not {size}; use dlx puzzle for this one")


def shown(picture: Picture) -> dict[str, Any]:
    """The same SVG that the command line writes, and where its cells are."""
    check_area(picture)
    drawing, (x, y, side) = drawing_of(picture), first_cell(picture)
    return {"svg": drawing.document(), "width": drawing.width, "height": drawing.height, "x": x, "y": y, "side": side}
