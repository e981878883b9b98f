"""Finds the JSON in a link of f-puzzles or SudokuPad."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any
from urllib.parse import unquote

from dlx_core import InputError

from .lz_string import TooLarge, unpack

MOST_PACKED = 200_000  # characters
MOST_UNPACKED = 1_000_000
_MOST_REPAIRS = 200_000  # the characters that are unpacked in all attempts to mend a link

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
