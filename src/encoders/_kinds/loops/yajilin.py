"""Yajilin: shade some empty cells, no two side by side, and draw one loop through all the others.

A number with an arrow says how many shaded cells there are from it to the border, in that direction.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from encoders import kit
from encoders.kit import Board, Cell, puzzlink

from .setters.yajilin import YajilinSetter


class Arrow(NamedTuple):
    """A clue cell. One without a number has no direction either."""

    number: int = 0
    direction: str = ""


_STEPS = dict(zip("nesw", kit.SIDES))
_SIGNS = dict(zip("nesw", "↑→↓←"))
_SPELLINGS = {sign: way for signs in ("nesw", "↑→↓←", "^>v<", "urdl") for sign, way in zip(signs, "nesw")}
_SITE_DIRECTIONS = ("", "n", "s", "w", "e")  # as puzz.link numbers them


def _in_a_url(digit: int, way: str) -> Iterator[puzzlink.Hexadecimal]:
    """The spellings of the numbers that point one way. The mark tells both the direction and the number of digits."""

    def to_clue(number: int) -> Arrow:
        if not way:
            raise ValueError("has no arrow to say what it counts; give it one, or make it a ? if it counts nothing")
        return Arrow(number, way)

    for length, mark in enumerate([str(digit), str(digit + 5), f"-{digit}"], 1):
        yield puzzlink.Hexadecimal(
            mark, length, 0, to_clue, lambda clue: clue.number if clue.direction == way else None
        )


class _Arrows(kit.CellClues[Arrow]):
    name = "arrow"
    values = tuple(Arrow(number, way) for number in range(kit.MAX_SIDE // 2 + 1) for way in "nesw")
    removed = Arrow()
    _numbers = tuple(spelling for digit, way in enumerate(_SITE_DIRECTIONS) for spelling in _in_a_url(digit, way))
    _no_number = {f"{spelling.mark}.": [Arrow()] for spelling in _numbers} | {"+": [Arrow()]}
    code = puzzlink.Code({**_no_number, **puzzlink.gaps("a")}, _numbers)

    def parse(self, token: str) -> Arrow:
        if token in ("x", "@", "?"):
            return Arrow()
        match = re.fullmatch("([0-9]{1,4})(.)", token)
        if not match or match[2] not in _SPELLINGS:
            raise ValueError("expected a count and a direction (n, e, s or w) such as 2n, or x, or -")
        return Arrow(int(match[1]), _SPELLINGS[match[2]])

    def parse_saved(self, token: str) -> Arrow:
        if re.fullmatch("#|[0-4],-", token):
            return Arrow()
        if re.fullmatch("0,[0-9]+", token):
            raise ValueError("expected an arrow with the number, to say what it counts")
        if not (match := re.fullmatch("([1-4]),([0-9]{1,4})", token)):
            raise ValueError("expected . or DIRECTION,COUNT")
        return Arrow(int(match[2]), _SITE_DIRECTIONS[int(match[1])])

    def spell(self, value: Arrow) -> str:
        return f"{value.number}{value.direction}" if value.direction else "x"

    def spell_saved(self, value: Arrow) -> str:
        return f"{_SITE_DIRECTIONS.index(value.direction)},{value.number}" if value.direction else "0,-"

    def paint(self, picture: kit.Picture, cell: Cell, value: Arrow) -> None:
        picture.fill(*cell, "grey")
        if value.direction:
            picture.write(*cell, f"{value.number}{_SIGNS[value.direction]}", given=True)


ARROWS = _Arrows()


def _in_a_hint(cell: Cell, arrow: Arrow) -> kit.Clue:
    way = {"n": "up", "e": "right", "s": "down", "w": "left"}[arrow.direction]
    return kit.Clue(f"the {arrow.number} that points {way} from {kit.at(*cell)}", cell)


def _room(board: Board[Arrow], cell: Cell, way: str) -> int:
    """How many cells there are between a clue and the border."""
    r, c = cell
    return r if way == "n" else c if way == "w" else board.rows - 1 - r if way == "s" else board.cols - 1 - c


def _ray(board: Board[Arrow], cell: Cell, way: str) -> list[Cell]:
    (r, c), (down, right) = cell, _STEPS[way]
    return [(r + k * down, c + k * right) for k in range(1, _room(board, cell, way) + 1)]


def _stretches(board: Board[Arrow]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Cuts the ray of each number short at the next number that points the same way, which counts the rest of it.

    Returns how many shaded cells each stretch needs; and for each cell and direction, the stretch it is in, or -1.
    """
    stretch = np.full((board.rows, board.cols, 4), -1)
    needs: list[int] = []
    last: dict[tuple[int, int], int] = {}
    arrows = [("nesw".index(way), r, c, count) for (r, c), (count, way) in board.clues.items() if way]
    # An arrow comes before those that it points at.
    for way, r, c, count in sorted(arrows, key=lambda a: a[1] * kit.SIDES[a[0]][0] + a[2] * kit.SIDES[a[0]][1]):
        down, right = kit.SIDES[way]
        line, place = (stretch[r, :, way], c) if right else (stretch[:, c, way], r)
        line[slice(place, None) if down + right > 0 else slice(place)] = len(needs)
        key = way, r if right else c
        if key in last:
            needs[last[key]] -= count
        last[key] = len(needs)
        needs.append(count)
    return np.array(needs, int), stretch


@kit.Relation
def _visited_or_shaded(spokes: Sequence[int], shaded: int, neighbours_shaded: Sequence[int]) -> bool:
    if shaded:
        return not any(spokes) and not any(neighbours_shaded)
    return sum(spokes) == 2


class Yajilin(YajilinSetter):
    name = "yajilin"
    rules = "Shade cells, none side by side, as the arrows count them, and draw one loop through all other empty cells."
    full_rules = (
        "Shade some white cells, of which no two share a side, and draw one loop through all the other white cells. A "
        "number counts the shaded cells in the direction of its arrow, up to the border."
    )
    example = "https://puzz.link/p?yajilin/6/6/f20a21q10a11g"
    clue_types = (ARROWS,)
    genres = ("yajilin", "yajirin")
    link_flags = "b"  # which only greys the clue cells
    engine = "learn"
    level_limits = (34.1, 62.7, 87.2)

    def assemble(self, board: Board[Arrow], **flags: Any) -> Board[Arrow]:
        for cell, (count, way) in board.clues.items():
            if count > (room := _room(board, cell, way)):
                raise kit.ClueError.at(
                    cell, f"{count}{way} is impossible, with {kit.counted(room, 'cell')} between it and the border"
                )
        return board

    def state_rules(self, puzzle: Board[Arrow], model: kit.Model) -> dict[str, kit.Variables]:
        is_empty = ~kit.mask(puzzle.rows, puzzle.cols, puzzle.clues)
        loop = model.loop(kit.Lattice(puzzle.rows, puzzle.cols, is_empty), rule="the lines form one loop")
        # Stretches say the same as rays, more tightly, but one cannot be switched off without the others.
        needs, stretch = _stretches(puzzle)
        by_rays = model.switching or model.marking  # a mark needs a variable even where nothing can be shaded
        may_shade = is_empty if by_rays else is_empty & (np.append(needs, 1)[stretch] > 0).all(axis=2)
        shaded = model.shading(is_empty.shape, where=may_shade)
        model.table(
            (loop.spokes(), shaded[is_empty], shaded.around(is_empty)),
            _visited_or_shaded,
            rule="an empty cell is on the loop, or is shaded and has no shaded neighbour",
        )
        counting = "an arrow counts the shaded cells that it points at"
        if by_rays:
            arrows = ARROWS.on(puzzle)
            rays = shaded.groups(_ray(puzzle, cell, arrow.direction) for cell, arrow in arrows.items())
            clues = [_in_a_hint(*each) for each in arrows.items()] if model.marking else arrows
            model.count(rays, [arrow.number for arrow in arrows.values], rule=counting, clues=clues)
        else:  # a need below 0 cannot be met, since nothing in its stretch may be shaded
            model.count(shaded.labelled(stretch, len(needs)), abs(needs), rule=counting)
        return {"loop": loop, "shaded": shaded}

    def verify(self, puzzle: Board[Arrow], answer: Any) -> None:
        if not isinstance(answer, dict) or not {"loop", "shaded"} <= answer.keys():
            raise kit.WrongAnswer('expected an object with the keys "loop" and "shaded"')
        shaded = kit.answer_cells(answer["shaded"], puzzle.rows, puzzle.cols)
        edges = kit.answer_edges(answer["loop"], puzzle.rows, puzzle.cols)
        for r, c in sorted(shaded):
            if (r, c) in puzzle.clues:
                raise kit.WrongAnswer(f"the clue at {kit.at(r, c)} is shaded")
            if (r + 1, c) in shaded or (r, c + 1) in shaded:
                raise kit.WrongAnswer(f"the shaded cell at {kit.at(r, c)} shares a side with another")
        kit.single_tour(puzzle.rows, puzzle.cols, edges, shaded | set(puzzle.clues), "clue or shaded cell")
        for (r, c), (count, way) in puzzle.clues.items():
            in_line = [x - c for y, x in shaded if y == r] if way in "ew" else [y - r for y, x in shaded if x == c]
            seen = sum(offset > 0 if way in "es" else offset < 0 for offset in in_line)
            if way and seen != count:
                raise kit.WrongAnswer(f"the {count}{way} at {kit.at(r, c)} points at {seen} shaded cells")

    def clues(self, puzzle: Board[Arrow]) -> list[kit.Clue]:
        return list(ARROWS.on(puzzle))


KIND = Yajilin()
