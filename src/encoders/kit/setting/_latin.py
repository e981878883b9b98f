"""Random Latin squares."""

from __future__ import annotations

from random import Random

from dlx_core.polling import poll


def latin_square(side: int, random: Random) -> list[list[int]]:
    """Rows that hold 1 to `side`, as do the columns. By Hall's theorem, any first rows allow a next one."""
    rows: list[list[int]] = []
    missing = [list(range(1, side + 1)) for _ in range(side)]  # from each column
    for _ in range(side):
        poll()
        column_of: dict[int, int] = {}
        for column in random.sample(range(side), side):
            random.shuffle(missing[column])
            _match(column, missing, column_of, set())
        rows.append(sorted(column_of, key=column_of.__getitem__))
        for digit, column in column_of.items():
            missing[column].remove(digit)
    random.shuffle(rows)
    return rows


def _match(column: int, missing: list[list[int]], column_of: dict[int, int], tried: set[int]) -> bool:
    """Find the column a digit, if need be by taking one from a column that can have another."""
    for digit in missing[column]:
        if digit not in tried:
            tried.add(digit)
            if digit not in column_of or _match(column_of[digit], missing, column_of, tried):
                column_of[digit] = column
                return True
    return False
