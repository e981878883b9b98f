"""Words that follow the size in a header. Collections mark their variants so, and none may be dropped unnoticed."""

from __future__ import annotations

import re
import reprlib
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from dlx_core import InputError, ProblemWarning

from .._grid import Grid, VariantError

_SIZE = re.compile(r'[\s"]*([0-9]{1,9})(?:\.0+)?(\s*[x×X]\s*|[\s,;"]+)([0-9]{1,9})(?:\.0+)?(?:[\s,;"]+(.*))?')
_NUMBER = re.compile(r"[0-9]{1,18}(?:\.0+)?")
_VARIANT = re.compile(
    r"\b(?:variant|variation|diagonal|anti-?k|non-?consecutive|torus|toroidal|cylind|wrap|hexagonal)", re.IGNORECASE
)


class Header(NamedTuple):
    rows: int
    cols: int
    words: list[str]  # those after the size
    has_cross: bool  # the size is written as in 7x7, as many titles start


def header_in(line: str) -> Header | None:
    """The parts of a line that starts with two numbers."""
    match = _SIZE.fullmatch(line)
    if match is None:
        return None
    words = re.findall(r'[^\s,;"]+', match[4] or "")
    return Header(int(match[1]), int(match[3]), words, match[2].strip() in ("x", "×", "X"))


def names_variant(line: str) -> bool:
    """Whether a line starts with a size, and has a word that is known to name a variant."""
    return header_in(line) is not None and _VARIANT.search(line) is not None


def variant_error(words: Sequence[str], line: int, variant: str | None = None) -> InputError:
    """The refusal of these words of a header. `variant` says what they stand for, if that is known."""
    marks = "may mark a variant" if variant is None else f"marks the variant {variant}"
    cause = (
        f"the header goes on with {reprlib.repr(' '.join(words))}, which {marks}; only the plain rules are supported"
    )
    return VariantError(cause, line=line)


def check_skipped_lines(text: str, grid: Grid) -> None:
    """Refuse a line above the grid that has its size and then marks a variant. Warn if other words follow the size."""
    for n, line in enumerate(text.split("\n")[: grid.lines[0] - 1], 1):
        header = header_in(line)
        # The rows of a grid may be those of its points, of which there is one more than the header says.
        if header is None or (grid.rows - header.rows, grid.cols - header.cols) not in ((0, 0), (1, 1)):
            continue
        numbers = [int(word.partition(".")[0]) for word in header.words if _NUMBER.fullmatch(word)]
        if len(header.words) == len(numbers) and tuple(numbers) in ((), grid.extra):
            continue
        is_marked = names_variant(line) or all(len(word) == 1 or _NUMBER.fullmatch(word) for word in header.words)
        if is_marked and not header.has_cross:
            raise variant_error(header.words, n)
        if is_marked or not header.has_cross:
            words = reprlib.repr(" ".join(header.words))
            cause = f"this line is skipped as a title, so {words} does not change the rules"
            warnings.warn(str(InputError(cause, line=n)), ProblemWarning, stacklevel=5)


def without_flag(text: str, flag: str) -> str:
    """The text with a blank line for each size that is followed only by this flag's name, as in `9 9 diagonal`."""

    def kept(line: str) -> str:
        header = header_in(line)
        words = [word.lower().removesuffix("s") for word in header.words] if header else []
        return "" if words == [flag.removesuffix("s")] else line

    return "\n".join(map(kept, text.split("\n")))
