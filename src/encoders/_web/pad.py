"""A puzzle's worksheet as a player's page has it: what can be marked where, and the marks that a request holds."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from dlx_core import InputError

from .._service.marks.sheet import Mark, Sheet, is_cell, is_edge
from .._service.marks.work import Work, marks_in
from ..kit import Picture, at
from ..kit._worksheet import Layer
from .job import Line
from .messages import Entry
from .pictures import shown

_EMPTY_VALUES = (0, "")  # a person need not write these
_KEYS_FOR_ANY_NUMBER = 9


def key_of(layer: str | None, spot: Any) -> str:
    """It is short, as it goes into the page's address."""
    numbers = spot if is_cell(spot) else [*spot[0], *spot[1]] if is_edge(spot) else None
    return (layer or "") + (json.dumps(spot, separators=(",", ":")) if numbers is None else ".".join(map(str, numbers)))


def _empty_value(layer: Layer) -> Any:
    return next((value for value in layer.notation.words if value in _EMPTY_VALUES), None)


def _is_of_numbers(layer: Layer) -> bool:
    return _empty_value(layer) is None and any(type(value) is int for value in layer.notation.words)


def _key(layer: Layer, value: Any) -> Line:
    """One key of the keypad. For a mark in a cell that is no number, it has a picture."""
    notation = layer.notation
    key = {"value": value, "symbol": notation.symbol(value), "words": notation.words.get(value, f"is {value}")}
    if not _is_of_numbers(layer) and any(map(is_cell, layer.spots)):
        picture = Picture(1, 1, "plain")
        notation.draw(picture, [0, 0], value)
        key["picture"] = shown(picture)
    return key


class Pad:
    def __init__(self, sheet: Sheet, entries: Mapping[str, Entry]) -> None:
        """Entries that do not fit, as after an edit of the puzzle, are left out."""
        self.sheet = sheet
        self._numbers = {key_of(each.layer.key, each.spot): k for k, each in enumerate(sheet.variables)}
        self._entries = {key: entry for key, entry in entries.items() if self._fits(key, entry)}
        self.misfits = len(entries) - len(self._entries)
        listed = []
        for key, entry in self._entries.items():
            layer, spot, _ = sheet.variables[self._numbers[key]]
            written = [{"not": value} for value in entry.ruled_out] if entry.value is None else [{"value": entry.value}]
            listed += [{"layer": layer.key, "spot": spot, **each} for each in written]
        self.work = Work({"marks": listed})
        self.marks = marks_in(self.work, sheet)

    def _fits(self, key: str, entry: Entry) -> bool:
        if key not in self._numbers:
            return False
        layer, spot, _ = self.sheet.variables[self._numbers[key]]
        words, numbers = layer.notation.words, self._numbers_of(layer)
        return (
            not self._is_given(layer, spot)
            and (entry.value is None or entry.value in words or entry.value in numbers)
            and all(note in numbers for note in entry.notes)
            and all(value in words for value in entry.ruled_out)
        )

    def _numbers_of(self, layer: Layer) -> Sequence[Any]:
        """Those that can be typed. A value such as fillomino's ">6" allows any that the grid has room for."""
        if not _is_of_numbers(layer):
            return ()
        values = list(layer.notation.words)
        is_open = any(isinstance(value, str) for value in values)
        return range(1, self.sheet.bare.rows * self.sheet.bare.cols + 1) if is_open else values

    def picture(self) -> Picture:
        pencilled = {mark.variable for mark in self.marks if not mark.holds}
        return self.with_notes(self.sheet.picture(self.sheet.candidates(self.marks), pencilled, self.marks))

    def with_notes(self, picture: Picture) -> Picture:
        for layer in filter(_is_of_numbers, self.sheet.layers):
            picture.pencil_values = tuple(map(layer.notation.symbol, self._values(layer)))
        for key, entry in self._entries.items():
            if entry.notes:
                layer, (r, c), _ = self.sheet.variables[self._numbers[key]]
                picture.candidates(r, c, map(layer.notation.symbol, sorted(set(entry.notes))))
        return picture

    def as_an_answer(self) -> list[Mark] | None:
        """The marks, and that all other places are empty. None if a place that cannot be empty has no value yet."""
        marks, left = list(self.marks), self.sheet.candidates(self.marks)
        for number, (layer, spot, _) in enumerate(self.sheet.variables):
            if len(left[number]) > 1 and not self._is_given(layer, spot):
                if (empty := _empty_value(layer)) is None:
                    return None
                marks.append(Mark(number, list(layer.notation.words).index(empty)))
        return marks

    def _is_given(self, layer: Layer, spot: Any) -> bool:
        return _is_of_numbers(layer) and is_cell(spot) and tuple(spot) in self.sheet.bare.texts

    def description(self) -> Line:
        """For `marks.js`."""
        layers = [self._layer(layer) for layer in self.sheet.layers]
        return {"layers": layers, "node_shift": -0.5 if self._has_lines_between_dots() else 0}

    def _has_lines_between_dots(self) -> bool:
        return self.sheet.bare.style == "dots" and any(is_edge(each.spot) for each in self.sheet.variables)

    def _values(self, layer: Layer) -> list[Any]:
        """Those that are on keys, with the one for "empty" last."""
        values = list(layer.notation.words)
        if not _is_of_numbers(layer):
            return sorted(values, key=_EMPTY_VALUES.__contains__)
        numbers = [value for value in values if type(value) is int]
        return numbers if numbers == values else list(range(1, max(*numbers, _KEYS_FOR_ANY_NUMBER) + 1))

    def _layer(self, layer: Layer) -> Line:
        if layer.notation.cells is not None:
            return self._layer_of_pieces(layer)
        if not all(is_cell(spot) or is_edge(spot) for spot in layer.spots):
            raise InputError(f"{self.sheet.kind.name} cannot be played here, as its marks are not on the grid")
        shift = -0.5 if self._has_lines_between_dots() else 0
        targets = [
            {"key": key_of(layer.key, spot), "name": self.sheet.name_of(layer, spot)}
            | ({"at": spot} if is_cell(spot) else {"ends": sorted([r + shift, c + shift] for r, c in spot)})
            for spot in layer.spots
            if not self._is_given(layer, spot)
        ]
        return {
            "sort": "numbers" if _is_of_numbers(layer) else "values",
            "values": [_key(layer, value) for value in self._values(layer)],
            "has_empty": _empty_value(layer) is not None,
            "most": max(self._numbers_of(layer), default=None),
            "targets": targets,
        }

    def _layer_of_pieces(self, layer: Layer) -> Line:
        """A piece is drawn as a whole, unless it lies apart from its clue. Then a stroke from the clue gathers it."""
        worksheet, cells_of = self.sheet.worksheet, layer.notation.cells
        assert cells_of is not None
        pieces: list[Line] = []
        for spot in layer.spots:
            clues = worksheet.clues_of_spot(spot)
            clue = [cell for each in clues for cell in worksheet.extents.get(each.name, [each.cell])]
            pieces.append({"key": key_of(layer.key, spot), "cells": list(cells_of(spot)), "clue": clue})
        gathers = any(piece["clue"] and set(piece["clue"]).isdisjoint(piece["cells"]) for piece in pieces)
        bare = self.sheet.bare
        cells = [(r, c) for r in range(bare.rows) for c in range(bare.cols) if bare.has((r, c))]
        return {
            "sort": "pieces",
            "values": [],
            "pieces": pieces,
            "gathers": gathers,
            "help": "Drag from a clue over cells that belong to it."
            if gathers
            else "Drag over all cells of a piece, or from corner to corner of a rectangle.",
            "targets": [{"at": cell, "name": at(*cell)} for cell in cells],
        }
