"""Simple loop: draw one loop through the centre of every cell that is not blocked."""

from __future__ import annotations

from typing import Any

from encoders import kit
from encoders.kit import Board, puzzlink

from .setters.simpleloop import SimpleLoopSetter


class _Blocks(kit.Symbols):
    def read_link(self, link: puzzlink.Link, board: Board[Any]) -> Board[Any]:
        """The site writes no body at all for a grid without blocked cells."""
        return super().read_link(link, board) if link.body else board


BLOCKS = _Blocks("block", {1: kit.Symbol("blocked cell", ["x", "#"], "black", saved="*")}, code=puzzlink.packed(2, 5))


class SimpleLoop(kit.GridKind[Board[int]], SimpleLoopSetter):
    name = "simpleloop"
    rules = "Draw one loop through every cell that is not blocked."
    example = "https://puzz.link/p?simpleloop/7/7/200200i200"
    clue_types = (BLOCKS,)
    genres = ("simpleloop",)
    engine = "learn"
    level_limits = (20, 24.5, 35.5)

    def state_rules(self, puzzle: Board[int], model: kit.Model) -> kit.Lines:
        is_open = ~kit.mask(puzzle.rows, puzzle.cols, puzzle.clues)
        loop = model.loop(kit.Lattice(puzzle.rows, puzzle.cols, is_open), rule="the lines form one loop")
        model.count(loop.spokes(), 2, rule="the loop visits the cell")

        dark, total = is_open[::2, ::2].sum() + is_open[1::2, 1::2].sum(), is_open.sum()
        if 2 * dark != total or not total:
            reason = f"a loop through {dark} dark and {total - dark} light cells of a chessboard, as it must alternate"
            model.impossible("parity", rule=reason)
        return loop

    def verify(self, puzzle: Board[int], answer: Any) -> None:
        edges = kit.answer_edges(answer, puzzle.rows, puzzle.cols)
        kit.single_tour(puzzle.rows, puzzle.cols, edges, puzzle.clues, "blocked cell")


KIND = SimpleLoop()
