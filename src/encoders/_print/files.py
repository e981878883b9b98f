"""Turns drawings into the bytes of an SVG, PNG or PDF file. The library Typst makes the last two."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from math import sqrt

from dlx_core import InputError, ProblemWarning

from ..kit._svg import Drawing

_PIXELS = 2.5  # for each unit of a drawing, which makes a cell 80 pixels wide and gives a page 180 to the inch
_FEWEST_PIXELS = 0.75
_MOST_PIXELS = 60_000_000  # in all
_BETWEEN_PAGES = 8
# The fonts have Latin, Greek and Cyrillic letters, and the usual marks and symbols.
_OTHER_SCRIPT = re.compile("[\u0530-\u1dff\u2c00-\U0010ffff]")

# Pages and title are passed as data, so nothing that a user wrote is ever read as Typst's markup.
_DOCUMENT = b"""
#set document(title: sys.inputs.title, date: none)
#for sheet in json(bytes(sys.inputs.pages)) {
  let (width, height) = (sheet.width * 1pt, sheet.height * 1pt)
  page(width: width, height: height, margin: 0pt, image(bytes(sheet.svg), format: "svg", width: width, height: height))
}
"""


def file_type(path: str) -> str:
    """The type that a file's name asks for. It is refused if the library for it is missing."""
    ending = "svg" if path == "-" else os.path.splitext(path)[1][1:].lower()
    if ending not in ("svg", "png", "pdf"):
        raise InputError("the name of a picture's file must end in .svg, .png or .pdf", path)
    if ending != "svg" and not (find_spec("typst") and find_spec("font_roboto")):
        raise InputError(f"{ending.upper()} needs the extra 'print': pip install 'dlx-core[print]'; SVG needs none")
    return ending


def file_bytes(pages: Sequence[Drawing], ending: str, title: str) -> bytes:
    """The file. Only PDF has pages, so the other types show them one below the other."""
    if ending == "pdf":
        return _typeset(pages, title, "pdf")
    sheet = _stacked(pages)
    if ending == "svg":
        return sheet.document().encode()
    pixels = min(_PIXELS, sqrt(_MOST_PIXELS / (sheet.width * sheet.height)))
    if pixels < _FEWEST_PIXELS:
        raise InputError("this is too much for one PNG to show legibly; name a .pdf or .svg file")
    return _typeset([sheet], title, "png", 72 * pixels)


def _stacked(pages: Sequence[Drawing]) -> Drawing:
    if len(pages) == 1:
        return pages[0]
    width, top, parts = max(page.width for page in pages), 0.0, list[str]()
    for page in pages:
        if parts:
            parts.append(f'<rect y="{top:.2f}" width="{width:g}" height="{_BETWEEN_PAGES}" fill="#b8b8b8"/>')
            top += _BETWEEN_PAGES
        parts.append(page.placed(0, top))
        top += page.height
    return Drawing(width, top, "\n".join(parts))


def _typeset(pages: Sequence[Drawing], title: str, ending: str, pixels_an_inch: float | None = None) -> bytes:
    import font_roboto
    import typst

    if found := next(filter(None, (_OTHER_SCRIPT.search(page.body) for page in pages)), None):
        cause = f"the fonts of PNG and PDF may lack {found[0]!r}; SVG uses those of the program that shows it"
        warnings.warn(cause, ProblemWarning, stacklevel=2)
    sheets = [{"width": page.width, "height": page.height, "svg": page.document("Roboto")} for page in pages]
    return typst.compile(  # type: ignore[call-overload]
        _DOCUMENT,
        format=ending,
        ppi=pixels_an_inch,
        font_paths=[font_roboto.font_directory],
        ignore_system_fonts=True,
        sys_inputs={"pages": json.dumps(sheets), "title": title},
    )
