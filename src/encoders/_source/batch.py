"""Decides whether a text is one puzzle or a batch, and which sort of batch."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from dlx_core import InputError

from ..kit._foreign import foreign, foreign_file
from ..kit._untidy.ruled_lines import Line
from ..kit._untidy.several import split_before, split_grids
from .entry import Entry, Passage
from .json_batch import json_entries, json_entry
from .line_batch import SAMPLE, line_entries, significant_lines
from .reader import SAVED_FILE, Reader

Split = Callable[[str], Iterable[Line]]

_JSON_OBJECT = re.compile(r"\{(?!\s*([{0-9-]|\\rtf|$))")  # a brace that does not open a C array or an RTF document
_SAVED_FILE = re.compile(SAVED_FILE)
_HEAD = 1_000_000  # characters in which the first lines are sought


def batch_entries(reader: Reader, text: str, file: str | None) -> Iterator[Entry]:
    """Return the entries of a text. The sorts of batch are tried from the most distinctive to the least."""
    if (array := json_entries(text, reader.looks_like_puzzle)) is not None:
        return array

    head = [line for _, line in islice(significant_lines(text[:_HEAD]), SAMPLE)]
    if head and (_JSON_OBJECT.match(head[0]) or head[-1].startswith('{"')):
        return (json_entry(k, n, line) for k, (n, line) in enumerate(significant_lines(text), 1))
    if any(map(_SAVED_FILE.match, head)):
        return _passages(reader, text, file, partial(split_before, opening=SAVED_FILE))

    for known in reader.formats:
        if known.split and known.recognise and known.recognise(text):
            return _passages(reader, text, file, known.split)

    if (lines := line_entries(reader, text, file)) is not None:
        return lines

    for known in reader.kind.formats:
        takes_any_text = known.recognise is None
        if takes_any_text and (known.split or known.name == "grid"):
            return _passages(reader, text, file, known.split or split_grids)
    return iter([Entry("1", text)])


def _passages(reader: Reader, text: str, file: str | None, split: Split) -> Iterator[Entry]:
    """Return the entries that `split` finds, unless the text is one puzzle after all or is in a foreign format."""
    whole = iter([Entry("1", text)])
    try:
        pieces = iter(split(text))
        first_two = list(islice(pieces, 2))
    except InputError:  # reading the whole text will raise it again
        return whole
    if len(first_two) < 2 or foreign(text) or foreign_file(file) or reader.reads(text):
        return whole
    return (Passage(str(k), piece, n) for k, (n, piece) in enumerate(chain(first_two, pieces), 1))
