"""New hitoris. The unshaded cells are part of a Latin square, and each shaded one repeats one of their numbers."""

from __future__ import annotations

from functools import partial

from encoders import kit
from encoders.kit import Board, Cell, setting


class HitoriSetter(kit.GridKind[Board[int]], kit.Setter[Board[int]]):
    usual_side = 8

    def draft(self, plan: kit.Plan) -> kit.Draft[Board[int]] | None:
        # Every cell wishes to be shaded, since one more that could be would give a second answer.
        found = setting.sketch(plan, partial(self.state_rules, Board(plan.rows, plan.cols)), share=1.0)
        if found is None:
            return None
        shaded: list[Cell] = [(r, c) for r, c in found.answer]
        square = setting.latin_square(max(plan.rows, plan.cols), plan.random)
        unshaded = {(r, c): square[r][c] for r, c in sorted(set(plan.cells()).difference(shaded))}

        def repeat(r: int, c: int) -> int:
            """A number that the cell sees. One that is close by makes the puzzle easier."""
            line = [(r, x) for x in range(plan.cols)] + [(y, c) for y in range(plan.rows)]
            seen = [(unshaded[y, x], abs(y - r) + abs(x - c)) for y, x in line if (y, x) in unshaded] or [(1, 1)]
            close = {number for number, distance in seen if distance <= 2}
            weights = [30 ** plan.between(1, -1) if number in close else 1 for number, _ in seen]
            return plan.random.choices(seen, weights)[0][0]

        def drafted(numbers: dict[Cell, int]) -> kit.Draft[Board[int]]:
            def mend(doubt: kit.Doubt) -> kit.Draft[Board[int]] | None:
                cells = [cell for cell in doubt.cells if cell not in unshaded]
                if not cells:
                    return None
                cell = plan.random.choice(cells)
                return drafted({**numbers, cell: repeat(*cell)})

            return kit.Draft(Board(plan.rows, plan.cols, numbers), mend, "none")

        return drafted({cell: unshaded.get(cell) or repeat(*cell) for cell in plan.cells()})
