"""Each rule of a variant sudoku allows just the grids that its check does."""

import pickle
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError
from encoders import variants as v

SUDOKU = encoders.sudoku
# With four digits, entropic lines have no meaning. They are tried on the ways to finish this grid.
SIX = "6 6\n1 2 3 4 5 6\n4 5 6 1 2 3\n2 3 1 5 6 4\n" + "- - - - - -\n" * 3
FOUR = "." * 16

cell = st.sampled_from(list(product(range(4), repeat=2)))
digit = st.integers(1, 4)
ROWS = [[(r, c) for c in range(4)] for r in range(4)]
house = st.sampled_from([line[::way] for line in (*ROWS, *zip(*ROWS)) for way in (1, -1)])
domino = house.flatmap(lambda line: st.sampled_from([line[:2], line[1:3]]))


def cells(least=1, most=5):
    return st.lists(cell, min_size=least, max_size=most, unique=True)


JUST_CELLS = [v.Thermometer, v.SlowThermometer, v.Palindrome, v.Renban, v.RegionSumLine, v.ModularLine, v.ZipperLine]
JUST_CELLS += [v.Nabner, v.Odd, v.Even, v.Maximum, v.Minimum, v.ExtraRegion, v.ColumnIndexer, v.RowIndexer]
WHOLE_GRID = [v.AntiKing, v.AntiKnight, v.DisjointGroups, v.NonConsecutive, v.NegativeRatio, v.NegativeXV]
RULES = {
    **{rule: st.builds(rule, cells()) for rule in (*JUST_CELLS, v.BoxIndexer)},
    **{rule: st.builds(rule, cells(2)) for rule in (v.BetweenLine, v.Lockout, v.DoubleArrow)},
    **{rule: st.just(rule()) for rule in WHOLE_GRID},
    **{rule: st.builds(rule, domino, st.integers(0, 5)) for rule in (v.Difference, v.Ratio, v.XV)},
    **{rule: st.builds(rule, house, st.integers(0, 10)) for rule in (v.Sandwich, v.XSum, v.Skyscraper)},
    v.Arrow: st.builds(v.Arrow, cells(2, 7), cells(0, 2)),
    v.Whispers: st.builds(v.Whispers, cells(), st.none() | st.integers(0, 3)),
    v.Cage: st.builds(v.Cage, cells(), st.none() | st.integers(0, 11)),
    v.Clone: cells(1, 3).flatmap(lambda some: st.builds(v.Clone, st.just(some), cells(len(some), len(some)))),
    v.Quadruple: st.builds(v.Quadruple, cells(1, 4), st.lists(digit, min_size=1, max_size=4)),
    v.PencilMarks: st.builds(v.PencilMarks, cells(), st.lists(digit, min_size=1, max_size=4)),
    v.LittleKiller: st.builds(v.LittleKiller, cells(), st.integers(0, 14)),
    v.Diagonal: st.builds(v.Diagonal, rising=st.booleans()),
}


@cache
def all_grids(text):
    return sorted(SUDOKU.encode(SUDOKU.parse(text)).answers())


def compare(text, *rules):
    """The problem, and the one with every clue switched on, have the answers that pass the checks."""
    plain = v.with_rules(text)
    grids = [(grid, {(r, c): grid[r][c] for r, c in plain.cells}) for grid in all_grids(text)]
    try:
        puzzle = v.with_rules(text, *rules)
    except InputError:  # a number is refused only if no grid can give it
        assert not any(all(rule.holds(by_cell, plain) for rule in rules) for _, by_cell in grids)
        return
    right = [grid for grid, by_cell in grids if all(rule.holds(by_cell, puzzle) for rule in rules)]
    assert sorted(SUDOKU.encode(puzzle).answers()) == right
    assert all((SUDOKU.check(puzzle, grid) is None) == (grid in right) for grid, _ in grids[::29])
    encoding, clues = SUDOKU.switches(puzzle)
    if text == FOUR:
        assert encoding.problem.count() == len(grids)
    encoding.forbidden = [option for clue in clues for option in clue.disagree]
    assert sorted(encoding.answers()) == right
    assert SUDOKU.render(puzzle).text() and SUDOKU.render(puzzle).svg()


def test_every_rule_is_compared():
    public = {getattr(v, name) for name in v.__all__} - {v.Rule, v.Variant, v.with_rules}
    assert public == {*RULES, v.EntropicLine}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.__name__)
@settings(max_examples=10, deadline=None)
@given(data=st.data())
def test_a_rule_agrees_with_its_check(rule, data):
    compare(FOUR, data.draw(RULES[rule]))


@settings(max_examples=10, deadline=None)
@given(st.lists(st.tuples(st.integers(2, 5), st.integers(0, 5)), min_size=1, max_size=5, unique=True))
def test_an_entropic_line_agrees_with_its_check(line):
    compare(SIX, v.EntropicLine(line))


@settings(max_examples=60, deadline=None)
@given(st.lists(st.one_of(*RULES.values()), min_size=2, max_size=3))
def test_rules_combine(rules):
    compare(FOUR, *rules)


def test_a_dot_of_either_colour_exempts_its_pair():
    rules = [v.Ratio([(0, 0), (0, 1)]), v.Difference([(2, 0), (1, 0)]), v.XV([(3, 0), (3, 1)], 5)]
    puzzle = v.with_rules(FOUR, *rules)
    for negative in v.NonConsecutive(), v.NegativeRatio():
        assert set(puzzle.pairs([(0, 1), (1, 0)])) - set(negative.unmarked(puzzle)) == {
            ((0, 0), (0, 1)),
            ((1, 0), (2, 0)),
        }


def test_an_explanation_names_the_rules():
    rules = v.Thermometer([(0, 0), (0, 1)]), v.Odd([(3, 3)])
    result = encoders.solve("sudoku", v.with_rules("4" + "." * 15, *rules), explain=True)
    assert result.clash == ["the 4 at row 1, column 1", "the thermometer from row 1, column 1 to row 1, column 2"]
    result = encoders.solve("sudoku", v.with_rules(FOUR, v.NonConsecutive(), v.Odd([(3, 3)])), explain=True)
    assert result.clash == ["the non-consecutive rule"]


def test_the_rules_of_the_sudoku_itself_stay():
    for kind, flags in ("sudoku", {"diagonals": True}), ("killer-sudoku", {}), ("jigsaw-sudoku", {}):
        puzzle = encoders.kind(kind).parse(FOUR if flags else encoders.kind(kind).example, **flags)
        counts = encoders.solve(kind, puzzle, count=True), encoders.solve("sudoku", v.with_rules(puzzle), count=True)
        assert counts[0].count == counts[1].count > 0


def test_a_variant_can_be_pickled():
    puzzle = v.with_rules(FOUR, v.Cage([(0, 0), (0, 1)], 3), v.AntiKing())
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: v.Odd((0, 0)), "takes a list of cells"),
        (lambda: v.Odd([(4, 0)]), "outside the grid, at row 5, column 1"),
        (lambda: v.Arrow([(0, 0)]), "has 1 cell, but needs at least 2"),
        (lambda: v.Clone([(0, 0)]), "must be 1 cell of the grid"),
        *((lambda rule=rule: rule(ROWS[0]), "needs a value") for rule in (v.Sandwich, v.XSum, v.Skyscraper)),
        (lambda: v.LittleKiller([(0, 0)]), "needs a value"),
        (lambda: v.LittleKiller([(0, 0)], 2, "UL"), "a diagonal step"),
        (lambda: v.LittleKiller([(0, 1), (1, 0)], 9), "must be from 2 to 8, not 9"),
        (lambda: v.Sandwich(ROWS[0], 6), "must be from 0 to 5, not 6"),
        (lambda: v.XSum(ROWS[0], 0), "must be from 1 to 10, not 0"),
        (lambda: v.Skyscraper(ROWS[0], "2"), "must be a whole number, not '2'"),
        (lambda: v.Cage(ROWS[0], 0), "the sum of the cage from row 1, column 1 to row 1, column 4 must be 10, not 0"),
        (lambda: v.Cage(ROWS[0][:2], 3.5), "must be a whole number"),
        (lambda: v.Cage(ROWS[0] + ROWS[1]), "has 8 cells, but the digits only go up to 4"),
        (lambda: v.Ratio(ROWS[0][:2], 1), "must be from 2 to 4, not 1"),
        (lambda: v.Difference(ROWS[0][:2], 0), "must be from 1 to 3, not 0"),
        (lambda: v.XV(ROWS[0][:2]), "must be from 3 to 7, not 10"),
        (lambda: v.Whispers(ROWS[0], 4), "the gap of .* must be from 0 to 3, not 4"),
        (lambda: v.Quadruple(ROWS[0], 3), "takes a list of one or more digits, not 3"),
        (lambda: v.Quadruple(ROWS[0]), "takes a list of one or more digits"),
        (lambda: v.Quadruple([(0, 0)], [1, 2]), "has 2 digits for 1 cell$"),
        (lambda: v.PencilMarks([(0, 0)], "12"), "takes a list of one or more digits, not '12'"),
        (lambda: v.PencilMarks([(0, 0)], [5]), "must be from 1 to 4, not 5"),
        (lambda: v.Arrow(ROWS[0], 3), "takes a list of cells"),
        (lambda: v.Sandwich([(0, 0), (0, 1)], 2), "whole row or column"),
        (lambda: v.EntropicLine([(0, 0)]), "three equal groups"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        v.with_rules(FOUR, make())


RING = [(0, 1), (0, 2), (1, 2), (1, 1)]


@pytest.mark.parametrize("start", range(4))
def test_a_closed_region_sum_line_may_start_anywhere(start):
    line = v.RegionSumLine([*RING[start:], *RING[: start + 1]])
    right = [grid for grid in all_grids(FOUR) if grid[0][1] + grid[1][1] == grid[0][2] + grid[1][2]]
    assert sorted(SUDOKU.encode(v.with_rules(FOUR, line)).answers()) == right != []
    compare(FOUR, line)


@pytest.mark.parametrize("rule", [v.RegionSumLine, v.Renban, v.Nabner, v.Whispers, v.ModularLine])
@pytest.mark.parametrize("ring", [RING, RING[:3], [(0, 0), (0, 1), (1, 1)]])
def test_the_start_of_a_closed_line_does_not_matter(rule, ring):
    lines = [rule([*ring[start:], *ring[: start + 1]]) for start in range(len(ring))]
    assert len({encoders.solve(SUDOKU, v.with_rules(FOUR, line), count=True).count for line in lines}) == 1
    compare(FOUR, lines[0])


@pytest.mark.parametrize(
    "rule",
    [v.Thermometer, v.SlowThermometer, v.Palindrome, v.BetweenLine, v.Lockout, v.ZipperLine, v.DoubleArrow, v.Arrow],
)
def test_a_line_that_needs_ends_cannot_be_closed(rule):
    with pytest.raises(InputError, match="it is closed, but its rule needs two ends"):
        v.with_rules(FOUR, rule([*RING, RING[0]]))


@pytest.mark.parametrize("rule", [v.RegionSumLine, v.ZipperLine, v.DoubleArrow, v.Arrow])
def test_a_line_with_sums_cannot_cross_itself(rule):
    with pytest.raises(InputError, match="has the same cell twice"):
        v.with_rules(FOUR, rule([(0, 0), *RING, RING[0], (1, 0)]))
