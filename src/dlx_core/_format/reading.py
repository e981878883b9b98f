"""Reads a DLX file or a matrix: its directives and its warnings. Other modules do the bytes and the lines."""

from __future__ import annotations

import os
import re
import warnings

from dlx_core._definition import Definition
from dlx_core._drafts import ObjectDraft
from dlx_core._errors import InputError, ProblemWarning
from dlx_core._format import foreign
from dlx_core._format.scanner import Scanner
from dlx_core._format.text import Text
from dlx_core.constraints._base import Constraint, constraint_named
from dlx_core.constraints._loop import SingleLoop
from dlx_core.files import File, input_name, open_input


def read(problem: Definition, file: File, loop: bool, format: str) -> None:
    """Fills a blank problem from the file."""
    if format not in ("dlx", "matrix"):
        raise ValueError(f"unknown format {format!r}: choose from dlx, matrix")
    name = input_name(file)
    if loop and format == "matrix":
        raise InputError("a matrix has no secondary items to be the edges of a loop", name)
    try:
        with open_input(file) as stream:
            if format == "matrix":
                _read_matrix(problem, Text(stream, name), name)
            else:
                _read_dlx(problem, Text(stream, name), name, loop)
    except InputError as error:
        if isinstance(file, str) and file != "-" and not os.path.lexists(file):
            raise InputError(foreign.explained_path(error.cause, file), name) from error.__cause__
        raise


def _read_matrix(problem: Definition, text: Text, file: str) -> None:
    from dlx_core._format.matrix import read_matrix

    blocks: list[bytes] = []
    try:
        for block in text.blocks(lambda: b"".join(blocks).count(b"\n")):
            blocks.append(block)
        columns, rows, lines = read_matrix(b"".join(blocks).decode("utf-8", "replace"))
    except InputError as error:
        raise InputError(foreign.unread_format(text.head) or error.cause, file, error.line) from None
    draft = ObjectDraft({x: x for x in range(len(columns))}, 0, True)
    draft.extend(rows)
    problem._adopt(draft.finish(len(columns), len(columns), {}), list(columns), [])
    first_empty_row = next((line for line, row in zip(lines, rows) if not row), 0)
    _warn(problem, file, lines[0], first_empty_row)


def _read_dlx(problem: Definition, text: Text, file: str, loop: bool) -> None:
    scanner = Scanner(file)
    try:
        for block in text.blocks(lambda: scanner.line):
            scanner.scan(block)
    except InputError as error:
        if error.line is None:  # the fault is not in the text
            raise
        raise InputError(foreign.explained(error.cause, text.head), file, error.line) from None
    if not scanner.item_line:
        raise InputError("there is no item line: the file is empty or has only comments", file, max(scanner.line, 1))
    model = scanner.finish(scanner.n_primary, len(scanner.names), scanner.bounds)
    problem._adopt(model, scanner.names, scanner.palette, verbatim=scanner.verbatim)
    if _may_be_an_accident(problem, text.head) and (cause := foreign.diagnosis(text.head)):
        warnings.warn(ProblemWarning(f"{file}:{scanner.item_line}: {cause}"), stacklevel=4)
    if loop and model.n_items == model.n_primary and model.uncovered():
        loop = False  # Knuth's encoders write one item and nothing else for clues that clash
    directives = _grouped(scanner.directives, file)
    if loop and not any(name == SingleLoop.name for _, name, _ in directives):
        directives.append((scanner.item_line, SingleLoop.name, [[]]))
    for line, name, rows in directives:
        try:
            problem._constrain(_constraint(name, rows, problem))
        except InputError as error:  # its line is the index of a row of the directive
            lines_of_rows = [number for number, _ in scanner.directives if number >= line]
            raise InputError(error.cause, file, lines_of_rows[error.line] if error.line else line) from None
        except ValueError as error:
            raise InputError(str(error), file, line) from None
    _warn(problem, file, scanner.item_line, scanner.first_dropped)


def _may_be_an_accident(problem: Definition, head: bytes) -> bool:
    """Whether the file may be valid only by accident.

    Any one line is a valid DLX file. So are some matrices, and so is a grid in a frame, whose rows start with `|`.
    """
    model = problem._model
    if model.n_items == 1 and not re.search(r"\w", str(problem._names[0])):
        return True
    if model.n_items == 2 and re.search(rb"(?m)^ *1\s0", head):
        return True
    return not model.n_options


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


def _constraint(name: str, rows: list[list[str]], problem: Definition) -> Constraint:
    kind = constraint_named(name)
    if kind is None:
        raise ValueError(f"unknown directive {name!r}: no constraint of that name is installed")
    return kind.from_directive(rows, problem)


def _warn(problem: Definition, file: str, item_line: int, first_dropped: int) -> None:
    if first_dropped:
        others = len(problem._model.dropped()) - 1
        cause = "the option has no primary item and is dropped"
        if others == 1:
            cause += ", and so is 1 more"
        elif others:
            cause += f", and so are {others} more"
        warnings.warn(ProblemWarning(f"{file}:{first_dropped}: {cause}"), stacklevel=5)
    if uncovered := problem._model.uncovered():
        names = ", ".join(repr(problem._names[x]) for x in uncovered[:5])
        more = f" and {len(uncovered) - 5} more" if len(uncovered) > 5 else ""
        cause = f"no option covers {names}{more}, so there is no solution"
        warnings.warn(ProblemWarning(f"{file}:{item_line}: {cause}"), stacklevel=5)
