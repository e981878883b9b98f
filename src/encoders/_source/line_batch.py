"""Batches with a puzzle on each line: links, game IDs, sizes, or the cells of a sudoku."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from dlx_core import InputError, ProblemWarning

from ..kit._untidy.ruled_lines import Line
from .entry import Entry
from .reader import LINK, Reader

SAMPLE = 20  # lines that decide whether a text is a batch
_REST_OF_LINK = re.compile(r"(?!.*://)[> ]*\S+")
_TITLE = re.compile(
    r"""
    (?! http | [xX]{2} )    # A link is no title, and nor are a sudoku's empty cells.
    [ "'*=\[]* (\d+\W+)?    # After any decoration and number,
    [^\W\d_]{2}             # a title starts with a word,
    (\D*\d){0,16} \D*       # and it has few digits.
    """,
    re.VERBOSE,
)
_PIECE = 1 << 16  # characters
_MAX_PIECES = 1000  # lines into which a link may be broken
_MAX_TRIED = 100_000  # a longer text of lines that look like puzzles is not tried as one puzzle


def significant_lines(text: str) -> Iterator[Line]:
    """Yield the lines that are neither blank nor comments, stripped."""
    start = n = 0
    while start < len(text):  # a piece at a time, so that the lines of a large batch are not all in memory
        end = text.find("\n", start + _PIECE)
        if end < 0:
            end = len(text)
        for n, line in enumerate(map(str.strip, text[start:end].split("\n")), n + 1):  # noqa: B020
            if line and not line.startswith(("#", "//")):
                yield n, line
        start = end + 1


def line_entries(reader: Reader, text: str, file: str | None) -> Iterator[Entry] | None:
    """Return the entries of a text with a puzzle on each line, or None for any other text."""
    lines = significant_lines(text)
    if ":" in text or "?" in text:
        lines = _with_links_joined(lines, reader)
    sample = list(islice(lines, SAMPLE))
    puzzles = {line for _, line in sample if reader.looks_like_puzzle(line)}
    if not puzzles:
        return None
    if reader.format is None and _is_one_puzzle(reader, text, [line for _, line in sample], puzzles):
        return None

    titles = list(takewhile(lambda line: line[1] not in puzzles and _is_title(line[1]), sample))
    if len(sample) == len(titles) + 1:  # a single puzzle, which keeps its line number
        n, line = sample[-1]
        return iter([Entry("1", "\n" * (n - 1) + line)])
    lines = chain(sample[len(titles) :], lines)
    for n, title in titles:
        warnings.warn(str(InputError(f"skipped the title {title[:40]!r}", file, n)), ProblemWarning, stacklevel=4)
    if titles:
        lines = _without_titles_like(titles[-1][1], lines)
    make = tuple.__new__  # a named tuple's own constructor takes three times as long
    return (make(Entry, (str(k), line, n, None)) for k, (n, line) in enumerate(lines, 1))


def _is_title(line: str) -> bool:
    return _TITLE.fullmatch(line[:500]) is not None


def _without_titles_like(title: str, lines: Iterator[Line]) -> Iterator[Line]:
    """Leave out the lines that differ from a numbered title only in their numbers, as each puzzle may have one."""
    between_numbers = re.split("[0-9]+", title)
    if len(between_numbers) == 1:
        return lines
    numbered = re.compile("[0-9]{1,9}".join(map(re.escape, between_numbers)))
    return ((n, line) for n, line in lines if not numbered.fullmatch(line))


def _is_one_puzzle(reader: Reader, text: str, sample: list[str], puzzles: set[str]) -> bool:
    """Tell whether the lines that look like puzzles are in fact the rows, or the header, of one."""
    has_link = any("?" in line for line in puzzles)
    if has_link or puzzles.issuperset(sample):
        return False
    puzzle_count = sum(line in puzzles for line in sample)
    line_count = sum(not _is_title(line) for line in sample)
    if 3 * puzzle_count < line_count:
        return True
    return len(text) < _MAX_TRIED and reader.reads(text)


def _with_links_joined(lines: Iterable[Line], reader: Reader) -> Iterator[Line]:
    """Yield the lines, with each link that a mail program has broken joined up again."""
    held: list[Line] = []  # a link, and the lines below it that may be the rest of it
    for n, line in lines:
        if LINK.match(line):
            yield from _joined(held, reader)
            held = [(n, line)]
        elif held and n == held[-1][0] + 1 and len(held) < _MAX_PIECES and _REST_OF_LINK.fullmatch(line):
            held.append((n, line))
        else:
            yield from _joined(held, reader)
            held = []
            yield n, line
    yield from _joined(held, reader)


def _joined(lines: list[Line], reader: Reader) -> list[Line]:
    """Join a link to the lines that complete it. Any others stand alone, and so get errors of their own."""
    if len(lines) < 2:
        return lines
    start = lines[0][0]
    pieces = [line.lstrip("> ") for _, line in lines]
    alone = reader.attempt(pieces[0])

    fewest = max(len(pieces) - SAMPLE + 1, 2)
    for count in reversed(range(fewest, len(pieces) + 1)):
        link = "".join(pieces[:count])
        joined = reader.attempt(link)
        if joined.clean and (not alone.clean or joined.puzzle != alone.puzzle):
            return [(start, link), *lines[count:]]

    link = "".join(pieces)  # it may be both broken and cut short
    if not alone.clean and reader.attempt(link).puzzle not in (None, alone.puzzle):
        return [(start, link)]
    return lines
