"""Batches in JSON: an object on each line, or an array of objects, strings or grids."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ..kit._foreign import by_start
from .entry import Entry, Passage

_TOKEN = re.compile(r""""(?:[^"\\\n]+|\\.)*"?|'[^'\n]*'|[\[\]{},]|[^\s\[\]{},"]+""")
_OPENING = re.compile(r"(?:\s*(?:\#|//)[^\n]*\n)*\s*(?=[\[{])")
_SAMPLE = 20  # values that decide whether an array is a batch


def json_entry(ordinal: int, line: int, text: str, bare: bool = False) -> Entry:
    """The entry for an object with `puzzle` and perhaps `id`. With `bare`, a puzzle by itself will do."""
    name = str(ordinal)
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        record = _python_string(text) if bare else None
        if record is None:
            return Entry(name, "", line, f"this line is not JSON: {getattr(error, 'msg', error)}")
    if bare and type(record) in (str, int):
        return Entry(name, str(record), line)
    if not isinstance(record, dict):
        return Entry(name, "", line, 'expected an object with the key "puzzle"')
    label = name if record.get("id") is None else record["id"]
    puzzle = record.get("puzzle")
    if isinstance(puzzle, list):
        puzzle = json.dumps(puzzle, ensure_ascii=False)
    if not isinstance(puzzle, str):
        return Entry(label, "", line, by_start(text) or 'expected the key "puzzle", with the text of a puzzle')
    return Entry(label, puzzle, line)


def _python_string(text: str) -> str | None:
    if re.fullmatch(r"'[^'\n]*'", text):
        with suppress(SyntaxError, ValueError):
            return ast.literal_eval(text)
    return None


def _values(text: str, start: int) -> Iterator[tuple[int, str | None]]:
    """The line and the text of each value of the arrays from `start` on, and of each object outside them.

    An array that never ends gives None after its last whole value.
    """
    line, counted = 1, 0
    in_array, depth, first = False, 0, 0
    for token in _TOKEN.finditer(text, start):
        mark = token[0]
        if depth == 0:
            if mark == ",":
                continue
            if mark == ("]" if in_array else "["):
                in_array = not in_array
                continue
            first = token.start()
            line, counted = line + text.count("\n", counted, first), first
        if mark in ("[", "{"):
            depth += 1
        elif mark in ("]", "}"):
            depth = max(depth - 1, 0)
        if depth == 0:
            yield line, text[first : token.end()]
    if in_array or depth:
        yield line, None


def _entry(ordinal: int, line: int, value: str | None) -> Entry:
    if value is None:
        return Entry(str(ordinal), "", line, "the JSON is cut short: a closing bracket is missing")
    return Passage(str(ordinal), value, line) if value[0] == "[" else json_entry(ordinal, line, value, bare=True)


def json_entries(text: str, is_puzzle: Callable[[str], object]) -> Iterator[Entry] | None:
    """The entries of an array of puzzles, or of objects that take several lines. None for other text, such as a grid.

    `is_puzzle` recognises a puzzle that is written on one line.
    """
    opening = _OPENING.match(text)
    if opening is None or not re.match(r"""\{\s*\n\s*"|\[\s*[\[{"'0-9]""", text[opening.end() : opening.end() + 1000]):
        return None
    entries = (_entry(k, line, value) for k, (line, value) in enumerate(_values(text, opening.end()), 1))
    head = list(islice(entries, _SAMPLE))
    if re.match(r"""\[?\s*\{\s*["']""", text[opening.end() : opening.end() + 1000]):
        return chain(head, entries)

    def is_whole(entry: Entry) -> bool:
        if isinstance(entry, Passage):
            return bool(is_puzzle(" ".join(entry.text.split())))
        return "\n" in entry.text or ":" in entry.text or bool(is_puzzle(entry.text))

    whole_puzzles = sum(map(is_whole, head))
    if head and 2 * whole_puzzles >= len(head):
        return chain(head, entries)
    return None
