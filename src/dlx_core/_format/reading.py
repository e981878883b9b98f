"""Reads a DLX file: its encoding, its directives and its warnings. The scanner does the lines."""

from __future__ import annotations

import codecs
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

from dlx_core._errors import InputError, ProblemWarning
from dlx_core._format.scanner import Scanner
from dlx_core.constraints._base import Constraint, constraint_named
from dlx_core.constraints._loop import SingleLoop

if TYPE_CHECKING:
    from dlx_core._problem import Problem

CHUNK = 1 << 18
MOST_LINE_BYTES = 1 << 28
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read(problem: Problem, stream: BinaryIO, file: str, loop: bool) -> None:
    """Fills a blank problem from the stream."""
    scanner = _scanned(stream, file)
    if not scanner.item_line:
        raise InputError("there is no item line: the file is empty or has only comments", file, max(scanner.line, 1))
    model = scanner.finish(scanner.n_primary, len(scanner.names), scanner.bounds)
    problem._adopt(model, scanner.names, scanner.palette, verbatim=scanner.verbatim)
    directives = _grouped(scanner.directives, file)
    if loop and not any(name == SingleLoop.name for _, name, _ in directives):
        directives.append((scanner.item_line, SingleLoop.name, [[]]))
    for line, name, rows in directives:
        try:
            problem._constrain(_constraint(name, rows, problem))
        except ValueError as error:
            cause = error.cause if isinstance(error, InputError) else str(error)
            row = error.line if isinstance(error, InputError) else None
            at = [number for number, _ in scanner.directives if number >= line][row] if row else line
            raise InputError(cause, file, at) from None
    _warn(problem, scanner, file)


def _scanned(stream: BinaryIO, file: str) -> Scanner:
    scanner = Scanner(file)
    unfinished: list[bytes] = []
    length = 0
    try:
        for chunk in _utf8(stream):
            if (nul := chunk.find(0)) >= 0:
                line = scanner.line + chunk.count(b"\n", 0, nul) + 1
                raise InputError("this is not text: it has a NUL byte (save it as UTF-8)", file, line)
            lines, newline, rest = chunk.rpartition(b"\n")
            if newline:
                scanner.scan(b"".join([*unfinished, lines, newline]))
                unfinished, length = [], 0
            unfinished.append(rest)
            length += len(rest)
            if length > MOST_LINE_BYTES:
                cause = f"the line is longer than the limit of {MOST_LINE_BYTES >> 20} MiB"
                raise InputError(cause, file, scanner.line + 1)
    except UnicodeError:
        raise InputError("the text does not match its byte order mark", file, scanner.line + 1) from None
    scanner.scan(b"".join(unfinished))
    return scanner


def _utf8(stream: BinaryIO) -> Iterator[bytes]:
    chunk = stream.read(CHUNK)
    encoding = next((name for mark, name in MARKS.items() if chunk.startswith(mark)), None)
    decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
    chunk = chunk.removeprefix(codecs.BOM_UTF8)
    while chunk:
        yield decoder.decode(chunk).encode() if decoder else chunk
        chunk = stream.read(CHUNK)
    if decoder:
        decoder.decode(b"", final=True)


def _grouped(lines: list[tuple[int, list[str]]], file: str) -> list[tuple[int, str, list[list[str]]]]:
    """Joins each directive with the `+` lines that continue it."""
    directives: list[tuple[int, str, list[list[str]]]] = []
    for line, words in lines:
        if not words:
            raise InputError("the directive has no name", file, line)
        if words[0] != "+":
            directives.append((line, words[0], [words[1:]]))
        elif directives:
            directives[-1][2].append(words[1:])
        else:
            raise InputError("'| dlx: +' continues a directive, but none came before", file, line)
    return directives


def _constraint(name: str, rows: list[list[str]], problem: Problem) -> Constraint:
    kind = constraint_named(name)
    if kind is None:
        raise ValueError(f"unknown directive {name!r}: no constraint of that name is installed")
    return kind.from_directive(rows, problem)


def _warn(problem: Problem, scanner: Scanner, file: str) -> None:
    if scanner.first_dropped:
        others = len(problem._model.dropped()) - 1
        more = f", and so {'is 1' if others == 1 else f'are {others}'} more" if others else ""
        cause = f"the option has no primary item and is dropped{more}"
        warnings.warn(ProblemWarning(f"{file}:{scanner.first_dropped}: {cause}"), stacklevel=4)
    if uncovered := problem._model.uncovered():
        names = ", ".join(repr(scanner.names[x]) for x in uncovered[:5])
        more = f" and {len(uncovered) - 5} more" if len(uncovered) > 5 else ""
        cause = f"no option covers {names}{more}, so there is no solution"
        warnings.warn(ProblemWarning(f"{file}:{scanner.item_line}: {cause}"), stacklevel=4)
