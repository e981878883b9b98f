"""Finds the JSON in a link of f-puzzles or SudokuPad, and makes such links."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any
from urllib.parse import unquote

from dlx_core import InputError

from .lz_string import TooLarge, unpack

MOST_PACKED = 200_000  # characters
MOST_UNPACKED = 1_000_000
_MOST_REPAIRS = 200_000  # the characters that are unpacked in all attempts to mend a link

_BASE64 = ascii_uppercase + ascii_lowercase + digits + "+/"
_DATA = re.compile(r"(?:[?&]load=|(?:/|[?&]puzzleid=)fpuz(?:zles)?)([^&#?]*)")


def _candidates(packed: str) -> Iterator[str]:
    """The data, and then the data with each slash doubled in turn, since servers collapse `//` in a path."""
    yield packed
    for slash in islice(re.finditer("/", packed), _MOST_REPAIRS // max(len(packed), 1)):
        yield packed[: slash.end()] + packed[slash.start() :]


def data_of(link: str) -> Any:
    """What the link's JSON holds."""
    if len(link) > MOST_PACKED:
        raise InputError(f"this link has more than {MOST_PACKED:,} characters, which is the limit")
    link = link.strip().strip("\"'<>")
    found = _DATA.search(link)
    if found is None:
        if re.search(r"[/=](scl|ctc|scf)[^?&#]{30}", link):
            raise InputError("this SudokuPad link is not in the format of f-puzzles, which is the one that dlx reads")
        advice = "use the long link, which has ?load= or /fpuzzles"
        raise InputError(f"this f-puzzles or SudokuPad link holds no puzzle, and nothing is ever downloaded: {advice}")
    faults = []
    for packed in _candidates(unquote(found[1]).replace(" ", "+")):
        try:
            return json.loads(unpack(packed, MOST_UNPACKED))
        except TooLarge as error:
            raise InputError(error.cause) from None
        except (json.JSONDecodeError, RecursionError):
            faults.append("it does not hold JSON")
        except ValueError as error:
            faults.append(str(error))
    raise InputError(f"the f-puzzles data in this link is damaged: {faults[0]}")


def link_to(data: Any) -> str:
    """The link to f-puzzles that holds this JSON."""
    bits = "".join(f"{code:0{width}b}"[::-1] for code, width in _lz_codes(json.dumps(data, separators=(",", ":"))))
    packed = "".join(_BASE64[int(bits[k : k + 6].ljust(6, "0"), 2)] for k in range(0, len(bits) + 1, 6))
    return f"https://www.f-puzzles.com/?load={packed}{'=' * (-len(packed) % 4)}"


def _lz_codes(text: str) -> Iterator[tuple[int, int]]:
    """LZ-String's codes for ASCII text, each with its width in bits. 0 brings a new character, and 2 is the end."""
    words: dict[str, int] = {}
    start, last = 0, ""
    while start < len(text):
        width, end = (len(words) + 2 + bool(last)).bit_length(), start + 1
        if is_new := text[start] not in words:
            words[text[start]] = len(words) + 3
        if last:
            words[last + text[start]] = len(words) + 3
        while end < len(text) and text[start : end + 1] in words:
            end += 1
        start, last = end, text[start:end]
        yield from ((0, width), (ord(last), 8)) if is_new else ((words[last], width),)
    yield 2, (len(words) + 3).bit_length()
