"""Sudoku: fill the grid with 1 to N, so that no digit repeats in a row, a column or a box."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random
from typing import Any

from dlx_core import InputError
from dlx_core.polling import poll
from encoders.kit import (
    Board,
    Cell,
    Clue,
    Draft,
    Encoding,
    Flag,
    Format,
    GridKind,
    LineTable,
    Model,
    Picture,
    Plan,
    Setter,
    decode_text,
    tatham,
)

from .clues import GIVENS, givens_of
from .family import BOX, DIAGONALS, SharedProblem, without_givens
from .formats import collections, files, lines, links
from .formats.solo import read_solo, write_solo
from .puzzle import Sudoku, box_shape, square_side

_LINK_SIDES = (4, 6, 9, 16, 25)
_SAMURAI_SIDE = 21
_LARGEST_MINIMAL = 20  # on a larger grid, it can take hours to decide whether one of the last givens is needed
_NODES_FOR_A_GIVEN = 10_000

LAYOUT = Flag("layout", str, "Overlapping grids: samurai, windmill, sohei or gattai8.", metavar="NAME")


def _variants() -> GridKind[Any]:
    """The kind that takes over a puzzle that is not a `Sudoku`. A plain sudoku never waits for it to be imported."""
    from .variants.kind import VARIANTS

    return VARIANTS


def _refuse_layout(layout: str | None) -> None:
    if layout is not None:
        raise InputError("overlapping grids are read only in the format 'grid'")


def _read_single_grid(read: Callable[..., Any], text: str, layout: str | None = None, **flags: Any) -> Any:
    _refuse_layout(layout)
    return read(text, **flags)


def _for_single_grids(*formats: Format) -> tuple[Format, ...]:
    """The formats, with readers that take the flag `layout` and refuse it."""
    return tuple(replace(known, read=partial(_read_single_grid, known.read)) for known in formats)


def _read_id(text: str, box: str | None, diagonals: bool) -> Sudoku:
    return read_solo(text, "sudoku", box, diagonals)


def _as_sudoku(puzzle: Any) -> Sudoku | None:
    """A link of f-puzzles gives a variant even if it has only the diagonals, or boxes of its own."""
    if isinstance(puzzle, Sudoku):
        return puzzle.boxed()
    from .variants.plain import as_sudoku

    return as_sudoku(puzzle)


def _not_variant(puzzle: Any) -> Sudoku:
    if (sudoku := _as_sudoku(puzzle)) is None:
        what = "overlapping grids" if len(puzzle.corners) > 1 else "a variant sudoku"
        raise InputError(f"this format cannot hold {what}")
    return sudoku


def _boxed(given: Any) -> Sudoku:
    puzzle = _not_variant(given)
    if puzzle.box is None or puzzle.regions or puzzle.holes:
        raise InputError("this format cannot hold a sudoku with holes or with boxes of its own")
    return puzzle


def _for_the_site(given: Any) -> Sudoku:
    puzzle = _not_variant(given)
    if not puzzle.plain or puzzle.side not in _LINK_SIDES or puzzle.box != box_shape(puzzle.side, None):
        raise InputError("puzz.link has only plain sudokus of the sizes 4, 6, 9, 16 and 25, with the usual boxes")
    return puzzle


def _write(check: Callable[[Any], Sudoku], write: Callable[[Sudoku], str], puzzle: Any) -> str:
    return write(check(puzzle))


def _write_line(given: Any) -> str:
    puzzle = _boxed(given)
    square_side(puzzle.side, puzzle.side, len(lines.SYMBOLS))
    if puzzle.symbols:
        return "".join(f"0{lines.SYMBOLS}"[digit - 1] if digit else "." for digit in puzzle.givens) + "\n"
    return lines.spell(puzzle.givens) + "\n"


class SudokuKind(SharedProblem, Setter[Sudoku]):
    name = "sudoku"
    rules = "Fill the grid with 1 to N, so that no digit repeats in a row, a column or a box."
    example = ".76.3.8....14.9......6...2..98..4..3.2.....8.3..7..59..3...6......9.13....5.2.14."
    flags = (BOX, DIAGONALS, LAYOUT)
    aliases = ("solo",)
    clue_types = (GIVENS,)
    genres = ("sudoku",)
    more_formats = _for_single_grids(
        links.fpuzzles_format(name),
        Format("tatham", _read_id, tatham.recognise, one_line=True, write=partial(_write, _boxed, write_solo)),
        Format("line81", lines.read_line, lines.is_line, one_line=True, write=_write_line),
        Format(
            "opensudoku", collections.read_opensudoku, collections.is_opensudoku, split=collections.split_opensudoku
        ),
        Format("qqwing", collections.read_qqwing, collections.is_qqwing, split=collections.split_qqwing),
        Format("knuth", files.read_knuth, files.is_knuth, write=partial(_write, _boxed, files.write_knuth)),
        Format(
            "knuth-general",
            files.read_general,
            files.is_general,
            write=partial(_write, _not_variant, files.write_general),
            split=lambda text: [(1, text)],
        ),
        Format(
            "sdk", files.read_sdk, files.is_sdk, write=partial(_write, _boxed, files.write_sdk), split=files.split_sdk
        ),
        Format("ss", files.read_ss, files.is_ss, write=partial(_write, _boxed, files.write_ss)),
    )

    def parse(self, text: str | bytes, format: str | None = None, **flags: Any) -> Sudoku:
        if format is None and flags.get("layout") is not None:
            one_line = len(decode_text(text).strip().split("\n")) == 1
            format = None if one_line else "grid"  # so that one line is refused as the format that it is
        puzzle = super().parse(text, format, **flags)
        if isinstance(puzzle, Sudoku) and puzzle.side == _SAMURAI_SIDE and flags.get("box") is None:
            from .variants.layouts import warn_if_overlapping

            warn_if_overlapping(puzzle)
        return puzzle

    def read_grid(self, text: str, layout: str | None = None, **flags: Any) -> Any:
        if layout is None:
            return files.read_plain(text, **flags)
        from .variants.layouts import read_overlapping

        return read_overlapping(text, layout, **flags)

    def assemble(self, board: Board[int], **flags: Any) -> Sudoku:
        _refuse_layout(flags.get("layout"))
        side = square_side(board.rows, board.cols)
        return Sudoku(side, givens_of(board), box_shape(side, flags["box"]), flags["diagonals"])

    def revise(self, puzzle: Sudoku, board: Board[int], **flags: Any) -> Sudoku:
        if not isinstance(puzzle, Sudoku):
            return _variants().revise(puzzle, board)
        return replace(puzzle, givens=givens_of(board))

    def write_grid(self, puzzle: Sudoku) -> str:
        return super().write_grid(_boxed(puzzle))

    def write_link(self, puzzle: Sudoku) -> str:
        return super().write_link(_for_the_site(puzzle))

    def write_saved(self, puzzle: Sudoku) -> str:
        return super().write_saved(_for_the_site(puzzle))

    def line_table(self, length: int, flags: Mapping[str, Any]) -> LineTable | None:
        if length != 81 or flags["box"] is not None or flags.get("layout") is not None:
            return None
        blank, options = without_givens(Sudoku(9, (), (3, 3), flags["diagonals"]))
        return LineTable(blank.problem, options.reshape(9, 9, 9), "123456789", empty=".0")

    def brief(self, answer: Any) -> str | None:
        return lines.spell(chain.from_iterable(answer)) if len(answer) <= len(lines.SYMBOLS) else None

    def draft(self, plan: Plan) -> Draft[Sudoku] | None:
        draft = super().draft(plan)
        return replace(draft, max_nodes=_NODES_FOR_A_GIVEN) if draft and plan.rows > _LARGEST_MINIMAL else draft

    def fully_clued(self, rows: int, cols: int, random: Random, **flags: Any) -> Sudoku:
        if flags.get("layout") is not None:
            raise InputError("overlapping grids cannot be generated")
        side = square_side(rows, cols)
        blank = Sudoku(side, (0,) * side * side, box_shape(side, flags["box"]), flags["diagonals"])
        (encoding,) = self.parts(blank)
        solution = encoding.problem.first(seed=random.getrandbits(31), progress=lambda stats: poll())
        if solution is None:
            raise InputError(f"no {side}x{side} grid obeys these rules")
        return replace(blank, givens=tuple(digit for row in encoding.decode(solution) for digit in row))

    # A variant goes to the kind for variants.

    def board(self, puzzle: Sudoku) -> Board[int]:
        return super().board(puzzle) if isinstance(puzzle, Sudoku) else _variants().board(puzzle)

    def state_rules(self, puzzle: Sudoku, model: Model) -> Any:
        state = super().state_rules if isinstance(puzzle, Sudoku) else _variants().state_rules
        return state(puzzle, model)

    def parts(self, puzzle: Sudoku) -> list[Encoding]:
        return super().parts(puzzle) if isinstance(puzzle, Sudoku) else [_variants().encode(puzzle)]

    def switches(self, puzzle: Sudoku) -> tuple[Encoding, Sequence[Clue]] | None:
        return super().switches(puzzle) if isinstance(puzzle, Sudoku) else _variants().switches(puzzle)

    def keep(self, puzzle: Sudoku, cells: Iterable[Cell]) -> Sudoku:
        return super().keep(puzzle, cells) if isinstance(puzzle, Sudoku) else _variants().keep(puzzle, cells)

    def verify(self, puzzle: Sudoku, answer: Any) -> None:
        verify = super().verify if isinstance(puzzle, Sudoku) else _variants().verify
        verify(puzzle, answer)

    def rules_of(self, puzzle: Sudoku) -> list[str]:
        return super().rules_of(puzzle) if isinstance(puzzle, Sudoku) else _variants().rules_of(puzzle)

    def essence(self, puzzle: Sudoku) -> Any:
        sudoku = _as_sudoku(puzzle)
        return _variants().essence(puzzle) if sudoku is None else super().essence(sudoku)

    def extras(self, puzzle: Sudoku, answer: Any) -> dict[str, Any]:
        return super().extras(puzzle, answer) if isinstance(puzzle, Sudoku) else {}

    def draw(self, puzzle: Sudoku, answer: Any | None) -> Picture:
        return super().draw(puzzle, answer) if isinstance(puzzle, Sudoku) else _variants().draw(puzzle, answer)


KIND = SudokuKind()
