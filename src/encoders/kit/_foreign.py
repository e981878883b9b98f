"""Recognises formats that dlx does not read, so that an error can name the format instead of blaming a cell."""

from __future__ import annotations

import re
from collections.abc import Sequence

_COPY = "which dlx does not read: type its cells as a grid"
_AS_TEXT = "not a text file: save it as CSV or plain text"
_HEAD = 200_000  # characters that show what a text is

# How each starts, and what it is. The bytes of a binary file are matched as Latin-1.
_BINARY = (
    (r"PK\x03\x04|\xd0\xcf\x11\xe0", f"a workbook, document or archive, {_AS_TEXT}"),
    (
        r"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*|.{4}ftyp(hei|avif)",
        f"a picture, not a text file, {_COPY}",
    ),
    (r"%PDF-", f"a PDF document, {_COPY}"),
    (r"BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a", "a packed file, and dlx unpacks only gzip"),
)
_TEXT = (
    (r"ID;P|\{\\rtf", f"a SYLK spreadsheet or an RTF document, {_AS_TEXT}"),
    (r"\s*(<[?!][^>]*>\s*)*<svg\b", f"an SVG picture, {_COPY}"),
    (r"\s*(<[?!][^>]*>\s*)*<(?i:html)\b", f"a web page, {_COPY}"),
    (
        r"\s*(<[?!][^>]*>\s*)*<puzzle\b.{0,2000}<(gridType|shapes|colors)\b",
        "a BurrTools puzzle (.xmpuzzle), which dlx does not read: draw its board and pieces for `dlx puzzle polyomino`",
    ),
    (r"\s*<\?xml(?!.{0,1000}<opensudoku)", "XML, of which dlx reads only OpenSudoku's collections"),
    (r"\s*\S*(penpa|[?#]m=(edit|solve)&p=)", f"a Penpa+ link, {_COPY}"),
    (r'\s*\{\s*"size"\s*:\s*\d+\s*,.*"grid"', "the JSON of f-puzzles, which dlx reads only as a link"),
    (r"SAVEFILE:", "a saved game of Simon Tatham's puzzles, which dlx does not read: copy the game ID"),
    (
        r"(#[^\n]*\n|\n)*\d+ \d+ *\n\n([0-4.]+\n)+\n([.x-]+\n)+\n[.x|-]+\n",
        "a .slk file with its lines drawn in, which dlx does not read: keep only the size and the clues",
    ),
)
_SUFFIXES = {".slk": "a .slk file, which dlx does not read unless it is a plain grid"}
_EXACT_COVER = "an exact-cover problem in the DLX format, not a puzzle: give it to `dlx solve`"


def binary(data: bytes) -> str | None:
    """What is wrong with a file that starts like one of the binary formats; None for any other."""
    return _first(_BINARY, data[:100].decode("latin-1"))


def by_start(text: str) -> str | None:
    """What is wrong with a text that starts like one of the text formats; None for any other."""
    return _first(_TEXT, text[:_HEAD])


def _first(table: Sequence[tuple[str, str]], head: str) -> str | None:
    for start, what in table:
        if re.match(start, head, re.DOTALL):
            return f"this is {what}"
    return None


def foreign(text: str) -> str | None:
    """The format of a text that could not be read as a puzzle, as an error's cause. Its later lines count too."""
    if cause := by_start(text):
        return cause
    if _is_exact_cover(text):
        return f"this is {_EXACT_COVER}"
    return None


def foreign_file(name: str | None) -> str | None:
    """The format that a file's name shows, as an error's cause; None if it shows none."""
    name = (name or "").lower().removesuffix(".gz")
    for suffix, what in _SUFFIXES.items():
        if name.endswith(suffix):
            return f"this is {what}"
    return None


def _is_exact_cover(text: str) -> bool:
    """Whether a line of different items is followed by shorter lines that name nothing else."""
    lines = [line.split() for line in text.split("\n", 50)[:50] if line.strip() and not line.lstrip().startswith("|")]
    if len(lines) < 3:
        return False
    items = [word.rpartition("|")[2] for word in lines[0] if word != "|"]
    known = set(items)
    options = [[word.partition(":")[0] for word in line if not word.startswith("|")] for line in lines[1:]]
    distinct = all(len(set(words)) == len(words) for words in (items, *options))
    shorter = [option for option in options if len(option) < len(items)]
    most_are_shorter = len(shorter) > len(options) / 2
    return distinct and most_are_shorter and all(known.issuperset(option) for option in options)
