"""Numberlink's rules, and narrower ones under which an answer is far quicker to find.

Each cell has the label of a pair, spelt in binary digits, and a line joins only cells with the same label.

Any answer can be made *tidy*: U-turns are cut short, and a bend is flipped if the cell diagonally inside it is unused
and above it. In a tidy answer, the cell inside a bend therefore bends the same way, or holds a number, or is an unused
one below. Four variables a cell say whether it could be inside each kind of bend, so that this rule runs along the
diagonals in both directions.

Each step of tidying moves one path, into cells that were unused. So if no path of any tidy answer can be moved like
that, no step leads to a tidy answer, and there are no other answers. That is how an answer is proved unique.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from encoders import kit

Labels = NDArray[Any]  # each cell's pair, counted from 0, or -1

_THROUGH = [spokes for spokes in product((0, 1), repeat=4) if sum(spokes) == 2]
_INSIDE = ((-1, -1), (-1, 1), (1, 1), (1, -1))  # bend k has the spokes k - 1 and k, and the cell at this step inside it
_U_TURNS = [half_steps for y, x in _INSIDE for half_steps in ((2 * y, x), (y, 2 * x))]  # two edges for each bend


@kit.Relation
def _joins_equal_digits(line: int, digits: Sequence[int]) -> bool:
    return not line or digits[0] == digits[1]


def _state_labels(labels: Labels, model: kit.Model) -> tuple[kit.Lines, kit.Variables]:
    """The paths, and the digits of each cell's label as an array [cell, digit]."""
    paths = model.paths(kit.Lattice(*labels.shape))
    n_digits, given = max(int(labels.max()), 0).bit_length(), labels.ravel()
    digits = model.variables("d", (labels.size, n_digits), choice="s")
    model.given(digits[given >= 0], given[given >= 0, None] >> np.arange(n_digits) & 1)
    edge_of_digit = np.arange(len(paths)).repeat(n_digits)
    at_both_ends = kit.side_by_side([digits[end].reshape(-1) for end in paths.ends().T])
    model.table(
        (paths[edge_of_digit], at_both_ends),
        _joins_equal_digits,
        rule="a path keeps the label of its ends",
        name=lambda k: f"l{k // n_digits},{k % n_digits}",
    )
    return paths, digits


def state_every_way(labels: Labels, fill: bool, model: kit.Model) -> kit.Lines:
    """All answers, or with `fill` those that use every cell. An unused cell has the label 0."""
    paths, digits = _state_labels(labels, model)
    is_free, n_digits = labels < 0, digits.shape[1]
    model.count(paths.spokes(~is_free), 1, rule="a path ends at the number")
    passing = [spokes + (kit.ANY,) * n_digits for spokes in _THROUGH]
    unused = [] if fill else [(0,) * (4 + n_digits)]
    model.table((paths.spokes(is_free), digits[is_free.ravel()]), passing + unused, rule="no path ends in the cell")
    return paths


def _dark(labels: Labels) -> NDArray[np.bool_]:
    """Whether each cell is dark on a chessboard."""
    dark = np.zeros(labels.shape, bool)
    dark[::2, ::2] = dark[1::2, 1::2] = True
    return dark


def dark_excess(labels: Labels) -> int:
    """How many more dark cells than light ones any answer leaves unused, since a path alternates between them."""
    ends = _dark(labels)[labels >= 0]
    return labels.size % 2 - (2 * int(ends.sum()) - len(ends)) // 2


Values = Sequence[int]


@kit.Relation
def _tidy_end(spokes: Values, fits_inside: Values) -> bool:
    return sum(spokes) == 1 and all(fits_inside)


@kit.Relation
def _tidy_visit(spokes: Values, u_turns: Values, fits_inside: Values, inner_cell_fits: Values) -> bool:
    if sum(spokes) != 2:
        return False
    for bend in range(4):
        bends = spokes[bend - 1] & spokes[bend]
        if fits_inside[bend] != bends or (
            bends and (any(u_turns[2 * bend : 2 * bend + 2]) or not inner_cell_fits[bend])
        ):
            return False
    return True


@kit.Relation
def _tidy_or_unused(spokes: Values, u_turns: Values, fits: Values, inner: Values, unused: int, label: Values) -> bool:
    if not unused:
        return bool(_tidy_visit(spokes, u_turns, fits, inner))
    is_below = (down > 0 for down, _ in _INSIDE)
    return not any(spokes) and all(fits[bend] == below for bend, below in enumerate(is_below)) and not any(label)


def state_tidy_ways(labels: Labels, spare: int | None, model: kit.Model) -> kit.Lines:
    """The tidy answers. `spare` limits the unused cells of each chessboard colour, beyond what balance demands."""
    paths, digits = _state_labels(labels, model)
    is_free, excess, rule = labels < 0, dark_excess(labels), "the paths are tidy"
    fits = model.variables("b", (*labels.shape, 4))
    model.table((paths.spokes(~is_free), fits[~is_free]), _tidy_end, rule=rule)
    inner = kit.side_by_side([fits[..., bend].around(is_free, [step])[:, 0] for bend, step in enumerate(_INSIDE)])
    cells = paths.spokes(is_free), paths.near(is_free, _U_TURNS), fits[is_free], inner
    if spare == 0 == excess:
        model.table(cells, _tidy_visit, rule=rule)
        return paths
    unused = model.variables("u", len(inner))
    model.table((*cells, unused, digits[is_free.ravel()]), _tidy_or_unused, rule=rule)
    if spare is not None:
        limits = [max(spare + max(more, 0), 1) for more in (-excess, excess)]
        model.count(unused.labelled(_dark(labels)[is_free].astype(int), 2), at_most=limits, rule="few cells are unused")
    return paths
