"""A result as a line of JSON. The standard encoder takes as long over a grid of digits as solving a sudoku does."""

from functools import lru_cache, reduce
from json.encoder import encode_basestring_ascii
from operator import iadd
from typing import Any

from encoders import Result

from .destination import to_json

_FIRST = 128  # in a template, the bytes from this one up stand for the cells
_ASCII = bytes(range(_FIRST))
_DIGITS = b"0123456789".ljust(256, b"\xff")
_UNIQUE = {None: "", True: ', "unique": true', False: ', "unique": false'}


@lru_cache(16)
def _template(*widths: int) -> bytes:
    cells = iter(range(_FIRST, 256))
    return b"[[" + b"], [".join(b", ".join(bytes([next(cells)]) for _ in range(n)) for n in widths) + b"]]"


def _answer(answer: Any) -> str:
    """Rows of at most 128 single digits go through a template, and anything else through the encoder."""
    try:
        if type(answer) is list and len(answer) < 12 and type(answer[0][0]) is int:
            cells = bytearray(reduce(iadd, answer, [])).translate(_DIGITS)
            if len(cells) <= 256 - _FIRST and cells.isdigit():
                return _template(*map(len, answer)).translate((_ASCII + cells).ljust(256)).decode()
    except (LookupError, TypeError, ValueError):
        pass
    return to_json(answer)


def result_json(result: Result) -> str:
    """JSON for `result.json()`."""
    usual = result.other_answer is None and result.count is None and result.message is None and result.clash is None
    if not usual or result.extras or result.answer is None or type(result.id) is not str:
        return to_json(result.json())
    return (
        f'{{"id": {encode_basestring_ascii(result.id)}, "status": "{result.status}", '
        f'"answer": {_answer(result.answer)}{_UNIQUE[result.unique]}, "seconds": {result.seconds:.6f}}}'
    )
