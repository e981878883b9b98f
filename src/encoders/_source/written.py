"""Reads what a person gives beside a puzzle: an answer to check, or work to go on from."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from dlx_core import InputError
from dlx_core.files import input_name, open_input

from ..kit import decode_text

_MOST_BYTES = 256 << 20
_NOT_SPACE = re.compile(r"\S")
_REMARK_STARTS = ("#", "//", "/*", "```")
# Strings are matched too, so that nothing inside one is taken for a comment.
_STRING_OR_REMARK = re.compile(r'"(?:[^"\\\n]|\\.)*"?|(?P<remark>(?:#|//).*|```\w*|/\*(?s:.*?)\*/)|/\*(?s:.*)')


def is_json(text: str) -> bool:
    """Whether the text is meant as a JSON list or object."""
    return "```json" in text or _without_remarks(text).lstrip().startswith(("[", "{"))


def load_text(name: str, label: str, is_inline: bool = False) -> tuple[str, str]:
    """The text of a file or of standard input, and what errors call it.

    A name that is JSON, or `is_inline`, is itself the text unless there is such a file. Errors then call it `label`.
    """
    if (is_inline or is_json(name)) and not os.path.exists(name):
        return name, label
    with open_input(name, _MOST_BYTES) as stream:
        try:
            return decode_text(stream.read()), input_name(name)
        except InputError as error:
            raise InputError(error.cause, input_name(name), error.line) from None


def json_values(text: str, file: str) -> Iterator[tuple[int, Any]]:
    """The values that stand one after another, each after its line number. Comments and Markdown fences are skipped."""
    text, decoder = _without_remarks(text).rstrip(), json.JSONDecoder()
    line, start, end = 1, 0, 0
    while found := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too deeply nested, or a number is too long")
            raise InputError(f"this is not JSON: {cause}", file, getattr(error, "lineno", line)) from None
        yield line, value


def _without_remarks(text: str) -> str:
    """Every line keeps its number."""
    if not any(start in text for start in _REMARK_STARTS):
        return text
    return _STRING_OR_REMARK.sub(lambda found: " " + "\n" * found[0].count("\n") if found["remark"] else found[0], text)
