"""Reads the JSON of f-puzzles. Its cells are named as in R1C1, from 1."""

from __future__ import annotations

import re
import reprlib
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from dlx_core import InputError, ProblemWarning
from encoders.kit import Cell, at, counted

from ..puzzle import Box, Sudoku, box_shape
from . import lines, marks, outside, whole_grid
from .links import data_of
from .puzzle import Rule, Variant, boxes

MAX_SIDE = 16
MOST_MARKED = 5000  # cells, counted once for each mark that has them

Entry = dict[str, Any]

SWITCHES: dict[str, Rule] = {
    "diagonal+": whole_grid.Diagonal(rising=True),
    "diagonal-": whole_grid.Diagonal(),
    "antiknight": whole_grid.AntiKnight(),
    "antiking": whole_grid.AntiKing(),
    "disjointgroups": whole_grid.DisjointGroups(),
    "nonconsecutive": whole_grid.NonConsecutive(),
}
NEGATIVES: dict[str, Rule] = {"ratio": whole_grid.NegativeRatio(), "xv": whole_grid.NegativeXV()}
IN_A_CELL: dict[str, Callable[..., Rule]] = {
    "odd": marks.Odd,
    "even": marks.Even,
    "maximum": marks.Maximum,
    "minimum": marks.Minimum,
}
IN_CELLS: dict[str, Callable[..., Rule]] = {
    "extraregion": marks.ExtraRegion,
    "columnindexer": marks.ColumnIndexer,
    "rowindexer": marks.RowIndexer,
    "boxindexer": marks.BoxIndexer,
}
WITH_A_VALUE: dict[str, Callable[..., Rule]] = {
    "killercage": marks.Cage,
    "difference": marks.Difference,
    "ratio": marks.Ratio,
}
BESIDE_A_LINE: dict[str, Callable[..., Rule]] = {
    "sandwichsum": outside.Sandwich,
    "xsum": outside.XSum,
    "skyscraper": outside.Skyscraper,
}
LINES: dict[str, Callable[..., Rule]] = {
    "thermometer": lines.Thermometer,
    "slowthermometer": lines.SlowThermometer,
    "palindrome": lines.Palindrome,
    "renban": lines.Renban,
    "betweenline": lines.BetweenLine,
    "lockout": lines.Lockout,
    "regionsumline": lines.RegionSumLine,
    "entropicline": lines.EntropicLine,
    "modularline": lines.ModularLine,
    "zipperline": lines.ZipperLine,
    "doublearrow": lines.DoubleArrow,
    "nabner": lines.Nabner,
}
# The keys that hold a list of entries, each with the fields that its entries may have.
_LISTS = {
    **dict.fromkeys(IN_A_CELL, ("cell",)),
    **dict.fromkeys(IN_CELLS, ("cells",)),
    **dict.fromkeys([*WITH_A_VALUE, "xv"], ("cells", "value")),
    **dict.fromkeys(BESIDE_A_LINE, ("cell", "value")),
    **dict.fromkeys(LINES, ("lines",)),
    "whispers": ("lines", "value"),
    "arrow": ("cells", "lines"),
    "quadruple": ("cells", "values"),
    "clone": ("cells", "cloneCells"),
    "littlekillersum": ("cell", "cells", "direction", "value"),
}
_DRAWINGS = ("line", "circle", "rectangle", "text", "cage")
_NOT_RULES = {"size", "grid", "title", "author", "ruleset", "solution", "successMessage", "highlightConflicts"}
_NOT_RULES |= {"disabledlogic", "truecandidatesoptions"}
_KEYS = {*SWITCHES, *_LISTS, *_DRAWINGS, *_NOT_RULES, "negative"}
_CELL_KEYS = {"value", "given", "region", "givenPencilMarks", "centerPencilMarks", "cornerPencilMarks"}
_CELL_KEYS |= {"c", "cArray", "highlight", "highlightArray", "candidates"}
_NAMED = {f"R{r}C{c}": (r - 1, c - 1) for r in range(MAX_SIDE + 2) for c in range(MAX_SIDE + 2)}
_NOTE = re.compile(r"\s*(msg[a-z]+|title|author|solution|rules)\s*:(.*)", re.DOTALL)
DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


def _expected(what: str, found: object) -> InputError:
    return InputError(f"expected {what}, not {'nothing' if found is None else reprlib.repr(found)}")


def _list(found: Any, sort: type = object) -> list[Any]:
    if not isinstance(found, list) or (sort is dict and set(map(type, found)) - {dict}):
        raise _expected("a list of objects" if sort is dict else "a list", found)
    return found


def _number(found: Any, low: int = 0, high: int = 9999) -> int:
    if type(found) is int and low <= found <= high:
        return found
    is_number = isinstance(found, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", found)
    if not is_number or not low <= int(found) <= high:
        raise _expected(f"a number from {low} to {high}", found)
    return int(found)


def _choice(found: Any, meanings: dict[str, Any]) -> Any:
    if not isinstance(found, str) or found not in meanings:
        raise _expected(" or ".join(meanings), found)
    return meanings[found]


def _cell(name: Any) -> Cell:
    cell = _NAMED.get(name.upper()) if isinstance(name, str) else None
    if cell is None:
        raise _expected("a cell such as R1C1", name)
    return cell


def _cells(names: Any) -> tuple[Cell, ...]:
    if len(_list(names)) > MAX_SIDE**2:
        raise InputError(f"a list has at most {MAX_SIDE**2} cells, not {len(names)}")
    try:
        return tuple(map(_NAMED.__getitem__, names))
    except (KeyError, TypeError):
        return tuple(map(_cell, names))


def _ray(start: Cell, step: Cell, side: int) -> list[Cell]:
    """The cells of the grid that lie in this direction from a place outside it."""
    cells = [(start[0] + k * step[0], start[1] + k * step[1]) for k in range(side + 1)]
    inside = [cell for cell in cells if min(cell) >= 0 and max(cell) < side]
    if inside[:1] != cells[1:2] or step == (0, 0):
        raise InputError(f"R{start[0] + 1}C{start[1] + 1} is not a place from which a clue looks into the grid")
    return inside


def _rules_of(key: str, entry: Entry, side: int) -> Iterator[Rule]:
    """The rules of one entry. A mark that needs a value and has none yields nothing."""
    for field, found in entry.items():
        if field not in _LISTS[key] and found not in (None, "", []):
            raise InputError(f"the key {reprlib.repr(field)} may change the rule in a way that dlx does not know")
    value = entry.get("value")
    given = [] if value in (None, "") else [value]
    if key in IN_A_CELL:
        yield IN_A_CELL[key]([_cell(entry.get("cell"))])
    elif key in IN_CELLS:
        yield IN_CELLS[key](_cells(entry.get("cells")))
    elif key in WITH_A_VALUE:
        yield WITH_A_VALUE[key](_cells(entry.get("cells")), *map(_number, given))
    elif key in LINES:
        yield from (LINES[key](_cells(line)) for line in _list(entry.get("lines")))
    elif key == "whispers":
        yield from (lines.Whispers(_cells(line), *map(_number, given)) for line in _list(entry.get("lines")))
    elif key == "arrow":
        if not (bulb := _cells(entry.get("cells"))):
            raise _expected("the cells of a bulb", [])
        yield from (lines.Arrow(_cells(line), bulb) for line in _list(entry.get("lines")))
    elif key == "quadruple":
        if values := tuple(map(_number, _list(entry.get("values")))):
            yield marks.Quadruple(_cells(entry.get("cells")), values)
    elif key == "clone":
        yield marks.Clone(_cells(entry.get("cells")), _cells(entry.get("cloneCells")))
    elif key == "xv" and given:
        yield marks.XV(_cells(entry.get("cells")), _choice(value, {"X": 10, "V": 5, "x": 10, "v": 5}))
    elif key == "littlekillersum" and given:
        step = _choice(entry.get("direction"), DIRECTIONS)
        diagonal = _ray(_cell(entry.get("cell")), step, side)
        if entry.get("cells") and sorted(_cells(entry["cells"])) != sorted(diagonal):
            raise _expected(f"the cells of the diagonal from {entry['cell']}", entry["cells"])
        yield outside.LittleKiller(diagonal, _number(value), step)
    elif given:
        r, c = _cell(entry.get("cell"))
        step = (r < 0) - (r >= side), (c < 0) - (c >= side)
        yield BESIDE_A_LINE[key](_ray((r, c), step, side), _number(value))


def _without_notes(entries: list[Entry], key: str, ignored: list[str]) -> list[Entry]:
    """SudokuPad keeps notes in cages, with values such as `msgcorrect: Well done`. Only its `rules` can be rules."""
    kept = []
    for entry in entries:
        note = _NOTE.match(str(entry.get("value"))) if key == "cage" or not entry.get("cells") else None
        if note is None:
            kept.append(entry)
        elif note[1] == "rules":
            ignored += _prose(note[2])
    return kept


def _prose(found: Any) -> list[str]:
    prose = str(found or "").strip()
    return [f"the prose {prose[:60] + '...' if len(prose) > 60 else prose!r}"] if prose else []


def _draws_a_rule(drawing: Entry, data: Entry) -> bool:
    """Whether the drawing says that it shows a rule, and the link has that rule."""
    if name := drawing.get("fromConstraint"):
        key = str(name).lower().replace(" ", "").removeprefix("german").removeprefix("dutch")
        return key in _LISTS and bool(data.get(key))
    if drawing.get("isLLConstraint"):
        return bool(data.get("lockout"))
    return bool(drawing.get("isNewConstraint")) and any(map(data.get, _LISTS))


def _read_rules(data: Entry, side: int, ignored: list[str]) -> list[Rule]:
    rules: list[Rule] = []
    for key, value in data.items():
        if key not in _KEYS:
            raise InputError(f"this link has the key {reprlib.repr(key)}, which may be a rule that dlx does not know")
        if value is None or value is False:
            continue
        try:
            if key in ("cage", "killercage"):
                value = _without_notes(_list(value, dict), key, ignored)
            if key in SWITCHES:
                if value is not True:
                    raise _expected("true or false", value)
                rules.append(SWITCHES[key])
            elif key == "negative":
                rules += [_choice(name, NEGATIVES) for name in _list(value)]
            elif key in _LISTS:
                found = [list(_rules_of(key, entry, side)) for entry in _list(value, dict)]
                rules += [rule for some in found for rule in some]
                if [] in found:
                    ignored.append(f"{counted(found.count([]), 'empty mark')} under {key!r}")
            elif key in _DRAWINGS:
                count = sum(not _draws_a_rule(entry, data) for entry in _list(value, dict))
                if count:
                    ignored.append(f"{counted(count, 'drawing')} under {key!r}")
        except InputError as error:
            raise InputError(f"in this link's {key!r}: {error.cause}") from None
    if (marked := sum(len(rule.cells) for rule in rules)) > MOST_MARKED:
        raise InputError(f"the marks in this link have {marked:,} cells in all, and the limit is {MOST_MARKED:,}")
    return rules


def usual_box(side: int) -> Box:
    """The boxes of a link whose cells name no regions."""
    height = max(k for k in range(1, side + 1) if side % k == 0 and k * k <= side)
    return height, side // height


@lru_cache(32)
def box_numbers(side: int, box: Box) -> dict[Cell, int]:
    """The number of each cell's box, in reading order."""
    return dict(sorted((cell, number) for number, region in enumerate(boxes(side, box)) for cell in region))


def _read_grid(grid: Any, side: int, box: Box, further: list[Rule], ignored: list[str]) -> Variant:
    """The givens, the regions and the given candidates, with these further rules."""
    if not isinstance(grid, list) or [len(_list(row, dict)) for row in grid] != [side] * side:
        raise InputError(f"this link's grid must be {counted(side, 'row')} of {counted(side, 'cell')}")
    givens, rules, regions, has_colours = {}, list[Rule](), defaultdict(list), False
    for (cell, label), entry in zip(box_numbers(side, box).items(), chain.from_iterable(grid)):
        if not entry:
            regions[label].append(cell)
            continue
        try:
            if not _CELL_KEYS.issuperset(entry):
                unknown = entry.keys() - _CELL_KEYS
                raise InputError(f"the key {reprlib.repr(min(unknown))} may be a rule that dlx does not know")
            if (is_given := entry.get("given")) not in (None, True, False):
                raise _expected("true or false for 'given'", is_given)
            if is_given and entry.get("value") is not None:
                givens[cell] = _number(entry["value"], 1, side)
            elif allowed := entry.get("givenPencilMarks"):
                rules.append(marks.PencilMarks([cell], tuple(_number(digit, 1, side) for digit in _list(allowed))))
            if "region" not in entry:
                regions[label].append(cell)
            elif entry["region"] is not None:
                regions[_number(entry["region"])].append(cell)
        except InputError as error:
            raise InputError(f"in this link's {at(*cell)}: {error.cause}") from None
        has_colours = has_colours or bool(entry.get("c") or entry.get("cArray"))
    for cells in regions.values():
        if len(cells) > side:
            raise InputError(f"the region at {at(*cells[0])} has {len(cells)} cells, but there are only {side} digits")
    if has_colours:
        ignored.append("the colours of cells")
    return Variant(side, givens, tuple(map(tuple, regions.values())), (*rules, *dict.fromkeys(further)))


def read_link(text: str, box: str | None, diagonals: bool) -> Sudoku | Variant:
    """The puzzle of a link. One without further rules or regions of its own is a plain sudoku."""
    data = data_of(text)
    if not isinstance(data, dict) or type(side := data.get("size")) is not int or not 1 <= side <= MAX_SIDE:
        raise InputError(f"this link must hold a puzzle with a 'size' from 1 to {MAX_SIDE}")
    shape = box_shape(side, box, stated=usual_box(side))
    ignored: list[str] = []
    rules = _read_rules(data, side, ignored)
    if diagonals:
        rules += [SWITCHES["diagonal+"], SWITCHES["diagonal-"]]
    puzzle = _read_grid(data.get("grid"), side, shape, rules, ignored)
    ignored += _prose(data.get("ruleset"))
    if ignored:
        warnings.warn(f"these parts of the link may be rules, but are ignored: {'; '.join(ignored)}", ProblemWarning, 2)
    if puzzle.rules or puzzle.regions != boxes(side, shape):
        return puzzle
    return Sudoku(side, tuple(puzzle.givens.get(cell, 0) for cell in sorted(puzzle.cells)), shape)
