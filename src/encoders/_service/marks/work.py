"""Reads a person's work on a puzzle as marks. docs/hints.md lists the forms that it may have."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any, NamedTuple

from dlx_core import InputError

from ..._source.written import is_json, json_values, load_text
from ...kit import EMPTY, Grid, WrongAnswer, at, read_grid
from ...kit._clues.digit_symbols import SYMBOLS
from ...kit._worksheet import Layer
from .sheet import Mark, Sheet, is_cell, key_of

_ONE_LINE_GRID = re.compile(r"[\d.#x-]{9,}|[\dA-Za-z.-]{100,}")
_ON, _OFF = frozenset("#█■*★Q"), frozenset("xX×")  # in a grid of cells that are 0 or 1


class Work(NamedTuple):
    content: Any  # text, or plain data
    file: str | None = None


def load_work(name: str) -> Work:
    """From a file, from standard input, or from the name itself if that is JSON or a grid on one line."""
    return Work(*load_text(name, "<work>", bool(_ONE_LINE_GRID.fullmatch(name.strip()))))


def marks_in(work: Work, sheet: Sheet) -> list[Mark]:
    reader = _Reader(sheet)
    try:
        if not isinstance(work.content, str):
            marks = list(reader.data(work.content))
        elif is_json(work.content) or not work.content.strip():
            marks = list(reader.json_text(work.content))
        else:
            marks = list(reader.grid(work.content))
    except InputError as error:
        raise InputError(error.cause, work.file or "<work>", error.line or reader.line) from None
    return list(dict.fromkeys(marks))


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.line: int | None = None  # where the value that is being read starts
        self._numbers = {(each.layer.key, key_of(each.spot)): k for k, each in enumerate(sheet.variables)}

    def json_text(self, text: str) -> Iterator[Mark]:
        """One value, or several, such as the lines of `dlx hint --json`."""
        for line, value in json_values(text, "<work>"):
            self.line = line
            yield from self.data(value)

    def data(self, value: Any) -> Iterator[Mark]:
        if isinstance(value, list | tuple) and all(
            isinstance(each, dict) and each.keys() & {"value", "not"} for each in value
        ):
            value = {"marks": value}
        if not isinstance(value, dict) or not value.keys() & {"marks", "on", "off", "candidates", "answer"}:
            value = {"answer": value}
        try:
            for mark in value.get("marks", ()):
                yield from self._listed(mark)
            for name in "answer", "on", "off", "candidates":
                for layer, part in self._by_layer(value[name]) if name in value else ():
                    yield from self._part(name, layer, part)
        except (TypeError, KeyError, IndexError, AttributeError, ValueError, RecursionError) as error:
            if isinstance(error, InputError):
                raise
            detail = error if isinstance(error, WrongAnswer) else "expected a part of an answer, or marks"
            raise InputError(f"this is no work on a {self.sheet.kind.name}: {detail}") from None

    def grid(self, text: str) -> Iterator[Mark]:
        """A token for each cell: its value, or several digits as its candidates."""
        (layer, *others), bare = self.sheet.layers, self.sheet.bare
        if others or not all(map(is_cell, layer.spots)):
            raise InputError(f"work on a {self.sheet.kind.name} must be JSON, such as a part of an answer")
        words = text.split()
        if len(words) == 1 and len(words[0]) == bare.rows * bare.cols:
            text = "\n".join(words[0][r * bare.cols : (r + 1) * bare.cols] for r in range(bare.rows))
        try:
            grid = read_grid(text)
        except InputError as error:
            if sum(bool(line.strip()) for line in text.split("\n")) <= bare.rows + 1:
                raise
            wanted = f"work is one grid of {bare.rows}x{bare.cols} cells, without rooms or outside clues"
            raise InputError(f"{wanted}, but this has more lines", line=error.line) from None
        if (grid.rows, grid.cols) != (bare.rows, bare.cols):
            raise InputError(f"the work is {grid.rows}x{grid.cols}, but the puzzle is {bare.rows}x{bare.cols}")
        values = self._symbols(layer, grid)
        for r, row in enumerate(grid.tokens):
            self.line = grid.lines[r]
            for c, token in enumerate(row):
                yield from self._token(layer, values, r, c, token)

    def _symbols(self, layer: Layer, grid: Grid) -> dict[str, Any]:
        """The value of each symbol. As in a puzzle, letters may go on from 9 or, if they are alone, start at A."""
        usual = {layer.notation.symbol(value): value for value in layer.notation.words}
        used = set("".join(token for row in grid.tokens for token in row if token not in EMPTY).upper()) - {"0"}
        in_order = list(usual) == [str(number) for number in range(1, len(usual) + 1)]
        if not (in_order and 9 < len(usual) <= len(SYMBOLS)) or used.isdisjoint(ascii_uppercase):
            return usual
        from_one, from_a = (dict(zip(symbols, usual.values())) for symbols in (SYMBOLS, ascii_uppercase))
        if len(from_a) < len(usual) or not used.isdisjoint(SYMBOLS[:9]):
            return from_one
        if not used <= from_one.keys():
            return from_a
        bare = self.sheet.bare
        copied = [(grid.tokens[r][c].upper(), shown.text) for (r, c), shown in bare.texts.items() if bare.has((r, c))]
        for values in from_one, from_a:
            if any(str(values.get(token)) == text for token, text in copied):
                return values
        raise InputError("A may stand for 1 or for 10 here: copy the puzzle's digits too, or write numbers")

    def _token(self, layer: Layer, values: dict[str, Any], r: int, c: int, token: str) -> Iterator[Mark]:
        if token not in values and values.keys() >= set(token.upper()):
            token = token.upper()
        shown = self.sheet.bare.texts.get((r, c))
        if token in EMPTY or (token == "0" and not layer.notation.is_binary and "0" not in values):
            return
        if (layer.key, key_of([r, c])) not in self._numbers:
            return  # a wall or a clue, which people copy in many ways
        if layer.notation.is_binary and token in _ON | _OFF:
            yield from self._mark(layer, [r, c], int(token in _ON))
        elif layer.notation.is_binary and shown is not None and token == shown.text:
            return
        elif token in values:
            yield from self._mark(layer, [r, c], values[token])
        elif all(len(name) == 1 for name in values) and values.keys() >= set(token):
            yield from self._candidates(layer, [r, c], [values[name] for name in token])
        elif re.fullmatch(r"[0-9]{1,9}", token) and _range_of(layer, int(token)) is not None:
            yield from self._mark(layer, [r, c], int(token))
        else:
            wanted = "# or x" if layer.notation.is_binary else f"one of {', '.join(values)}"
            raise InputError(f"{at(r, c)}: expected {wanted}, or - for no mark, not {reprlib.repr(token)}")

    def _by_layer(self, value: Any) -> Iterator[tuple[Layer, Any]]:
        layers = {layer.key: layer for layer in self.sheet.layers}
        if None in layers:
            yield layers[None], value
        elif not isinstance(value, dict) or not value.keys() <= layers.keys():
            raise InputError(f"expected an object with the keys {' and '.join(map(str, layers))}")
        else:
            yield from ((layers[key], part) for key, part in value.items())

    def _part(self, name: str, layer: Layer, part: Any) -> Iterator[Mark]:
        if name == "candidates":
            on_grid = all(map(is_cell, layer.spots))
            pairs = (([r, c], each) for r, row in enumerate(part) for c, each in enumerate(row)) if on_grid else part
            for spot, values in pairs:
                yield from self._candidates(layer, spot, values)
        elif name == "answer" and layer.notation.read is not None:
            for spot, value in layer.notation.read(part):
                yield from self._mark(layer, spot, value)
        elif not layer.notation.is_binary:
            raise InputError(f"{self.sheet.kind.name} has candidates, and nothing is {name!r}")
        else:
            for spot in part:
                yield from self._mark(layer, spot, int(name != "off"))

    def _listed(self, mark: dict[str, Any]) -> Iterator[Mark]:
        (layer,) = (layer for layer in self.sheet.layers if layer.key == mark.get("layer"))
        (spot,) = (mark[name] for name in ("cell", "edge", "spot") if name in mark)
        yield from self._mark(layer, spot, mark["not" if "not" in mark else "value"], "not" not in mark)

    def _candidates(self, layer: Layer, spot: Any, values: list[Any]) -> Iterator[Mark]:
        """An empty list says nothing."""
        marks = [mark for value in values for mark in self._mark(layer, spot, value)]
        if len(marks) == 1:
            yield from marks
        elif marks:
            if any(mark.exactly is not None for mark in marks):
                wide = next(filter(None, (_range_of(layer, value) for value in values)))
                raise InputError(f"the candidates at {reprlib.repr(spot)} must have {wide!r} for all such numbers")
            others = (value for value in layer.notation.words if value not in values)
            yield from (mark for value in others for mark in self._mark(layer, spot, value, False))

    def _mark(self, layer: Layer, spot: Any, value: Any, holds: bool = True) -> Iterator[Mark]:
        number, values = self._numbers.get((layer.key, key_of(spot))), list(layer.notation.words)
        if number is None and holds and value == 0 and is_cell(spot) and self.sheet.bare.has(tuple(spot)):
            return  # a cell that can hold nothing is empty, of course
        if number is None:
            raise InputError(f"nothing can be marked at {reprlib.repr(spot)}")
        if (wide := _range_of(layer, value)) is not None:
            if not holds:
                raise InputError(f"{value} cannot be crossed out at {reprlib.repr(spot)}, but only {wide!r} as a whole")
            yield Mark(number, values.index(wide), exactly=value)
            return
        if value not in values:
            raise InputError(f"the value at {reprlib.repr(spot)} cannot be {reprlib.repr(value)}")
        index = values.index(value)
        yield Mark(number, index, holds) if holds or len(values) != 2 else Mark(number, 1 - index)


def _range_of(layer: Layer, number: Any) -> str | None:
    """A value such as fillomino's ">6", if the notation has one that stands for this number."""
    if type(number) is not int or number in layer.notation.words:
        return None
    ranges = (value for value in layer.notation.words if isinstance(value, str) and re.fullmatch(r">\d+", value))
    return next((value for value in ranges if number > int(value[1:])), None)
