"""KenKen: fill a Latin square, so that the digits of each cage give its target by its operator."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from math import prod
from typing import Any, NamedTuple

from dlx_core import Builder, InputError
from encoders import kit
from encoders.kit import Board, tatham

from .fillings import filled, fillings
from .latin import check_square, latin_square, verify_latin
from .setters.kenken import KenKenSetter

_TARGET = re.compile("([1-9][0-9]{0,17})(.?)")
_OPERATORS = {"+": "+", "-": "-", "−": "-", "*": "*", "x": "*", "×": "*", "/": "/", "÷": "/", "": ""}
_OF_TWO = {"-": kit.Relation(lambda a, b: abs(a - b)), "/": kit.Relation(lambda a, b: max(a, b) / min(a, b))}


class Target(NamedTuple):
    number: int
    operator: str  # one of + - * /, or nothing for a single cell


class Targets(kit.CellClues[Target]):
    name = "target"

    def parse(self, token: str) -> Target:
        match = _TARGET.fullmatch(token)
        if not match or match[2] not in _OPERATORS:
            raise ValueError("expected a number from 1 up and then one of + - x /, such as 12x")
        return Target(int(match[1]), _OPERATORS[match[2]])

    def spell(self, value: Target) -> str:
        return f"{value.number}{value.operator}".replace("*", "x")


CAGES = kit.Rooms("cage", Targets(), connected=True)


def _read_game_id(text: str) -> Board[Any]:
    """The description has the cages, in which a number repeats the letter before it, and then their targets."""
    rows, cols, description = tatham.sized(text, "Keen", "(?:d[a-z])?m?")
    check_square(rows, cols)
    match = re.fullmatch("((?:[_a-z][0-9]{0,3}){1,999}),((?:[asmd][1-9][0-9]{0,17})+)", description)
    if not match:
        raise InputError("expected the cages of Keen, a comma, and then targets such as a7 or m12")
    walls = re.sub("(.)([0-9]+)", lambda run: run[1] * int(run[2]), match[1])
    board = tatham.rooms(walls, rows, CAGES.name)
    targets = [Target(int(number), "+-*/"["asmd".index(mark)]) for mark, number in re.findall("(.)([0-9]+)", match[2])]
    if len(targets) != len(board.rooms):
        raise InputError(
            f"the game ID has {kit.counted(len(targets), 'target')} for {kit.counted(len(board.rooms), 'cage')}"
        )
    targets = [
        Target(target.number, "") if len(cage) == 1 and target.operator == "+" else target
        for cage, target in zip(board.rooms, targets)
    ]
    return KIND.assemble(replace(board, room_clues=dict(zip(CAGES.places(board), targets))))


def _write_game_id(puzzle: Board[Any]) -> str:
    if len(puzzle.room_clues) < len(puzzle.rooms):
        raise InputError("a game ID cannot hold a cage without a target")
    targets = (puzzle.room_clues[cage[0]] for cage in puzzle.rooms)
    marks = "".join(f"{'asmd'['+-*/'.index(operator or '+')]}{number}" for number, operator in targets)
    return f"{puzzle.rows}:{tatham.write_rooms(puzzle, CAGES.name)},{marks}\n"


def _divide(left: int, digit: int) -> int | None:
    return None if left % digit else left // digit


class KenKen(kit.GridKind[Board[Any]], KenKenSetter):
    name = "kenken"
    rules = "Fill each row and column with 1 to N, so that each cage's digits give its target by its operator."
    full_rules = (
        "Fill each row and column with 1 to N, each once. The digits of a cage, in some order, give its number by its "
        "operator. A digit may repeat in a cage."
    )
    example = (
        "5 5\n8x 160x - 3/ -\n- - - 10+ -\n- 2- - - 2/\n15x - 60x - -\n- 2 - - 4\n"
        "1 2 2 3 3\n1 2 2 4 4\n1 5 5 4 6\n7 7 8 8 6\n7 9 8 8 10\n"
    )
    clue_types = (CAGES,)
    aliases = ("keen",)
    more_formats = (kit.Format("tatham", _read_game_id, tatham.recognise, one_line=True, write=_write_game_id),)
    engine = "learn"
    level_limits = (20.8, 22.9, 27.5)

    def assemble(self, board: Board[Any], **flags: Any) -> Board[Any]:
        check_square(board.rows, board.cols)
        for cage in board.rooms:
            target = board.room_clues.get(cage[0])
            if target and target.operator in ("-", "/") and len(cage) != 2:
                raise kit.ClueError(f"{CAGES.called(cage)} needs two cells for its {target.operator}", cage[0])
            if target and not target.operator and len(cage) != 1:
                raise kit.ClueError(f"{CAGES.called(cage)} has several cells, so it needs an operator", cage[0])
        return board

    def essence(self, puzzle: Board[Any]) -> Any:
        """A cage of one cell is the same with any operator."""
        targets = ((cage, puzzle.room_clues.get(cage[0])) for cage in puzzle.rooms)
        return {(cage, target.number if target and len(cage) == 1 else target) for cage, target in targets}

    def state_rules(self, puzzle: Board[Any], model: kit.Model) -> kit.Variables:
        digits, targets = latin_square(model, puzzle.rows), CAGES.on(puzzle)
        for cage, target, clue in zip(CAGES.rooms_with(puzzle, targets), targets.values, targets):
            cells, rule = digits.groups([cage]), "a cage's digits give its target"
            if target.operator == "*":
                model.scan(cells, target.number, _divide, lambda left: left == 1, rule=rule, clues=clue)
            elif target.operator in _OF_TWO:
                model.table(cells, _OF_TWO[target.operator], equals=[target.number], rule=rule, clues=clue)
            else:
                model.sum(cells, target.number, rule=rule, clues=clue)
        return digits

    def encode(self, puzzle: Board[Any]) -> kit.Encoding:
        """An option for each way to fill a cage is much faster than the rules above, unless there are too many."""
        side, builder = puzzle.rows, Builder()
        options = fillings(side, puzzle.rooms, puzzle.room_clues)
        if options is None:
            return super().encode(puzzle)
        builder.primary("r", (side, side))
        builder.primary("c", (side, side))
        builder.primary("cage", len(puzzle.rooms))
        builder.add(options)
        return kit.Encoding(builder.build(), partial(filled, side, options))

    def level_allowance(self, puzzle: Board[Any]) -> float:
        return puzzle.rows - self.usual_side

    def verify(self, puzzle: Board[Any], answer: Any) -> None:
        rows = verify_latin(puzzle, answer)
        for cage in puzzle.rooms:
            if target := puzzle.room_clues.get(cage[0]):
                digits = [rows[r][c] for r, c in cage]
                low, high = min(digits), max(digits)
                results = {"": high, "+": sum(digits), "-": high - low, "*": prod(digits), "/": high / low}
                if results[target.operator] != target.number:
                    raise kit.WrongAnswer(f"{CAGES.called(cage)} does not give {target.number}{target.operator}")

    def draw(self, puzzle: Board[Any], answer: Any | None) -> kit.Picture:
        picture = super().draw(puzzle, answer)
        for cell, target in puzzle.room_clues.items():
            picture.note(
                *cell, f"{target.number}{target.operator}".replace("*", "×").replace("/", "÷").replace("-", "−")
            )
        return picture


KIND = KenKen()
