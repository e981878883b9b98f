"""Reads the answers that `dlx check` is given."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from dlx_core import InputError
from dlx_core.files import input_name, open_input
from encoders.kit import decode_text

_MOST_BYTES = 256 << 20
_NOT_SPACE = re.compile(r"\S")


def read_answers(name: str) -> list[Any]:
    """Return the JSON values that stand one after another in a file, in standard input, or in the name itself."""
    if name.lstrip().startswith(("[", "{")) and not os.path.exists(name):
        return list(_values(name, "<answer>"))
    file = input_name(name)
    with open_input(name, _MOST_BYTES) as stream:
        try:
            text = decode_text(stream.read())
        except InputError as error:
            raise InputError(error.cause, file, error.line) from None
    if not text.strip():
        raise InputError("there is no answer: the input is empty", file)
    return list(_values(text, file))


def _values(text: str, file: str) -> Iterator[Any]:
    text, end, decoder = text.rstrip(), 0, json.JSONDecoder()
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too deeply nested, or a number is too long")
            raise InputError(f"this is not JSON: {cause}", file, getattr(error, "lineno", None)) from None
        yield value
