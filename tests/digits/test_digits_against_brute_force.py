"""The decoded solutions are exactly the grids that brute force and the rule check accept, each once."""

from functools import cache
from itertools import permutations, product
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError
from encoders._kinds._digits.implied import implied_cages
from encoders.kit import write_grid

ENGINES = st.sampled_from(["auto", "links", "learn"])


@cache
def latin_squares(side):
    squares = [[]]
    for _ in range(side):
        rows = list(map(list, permutations(range(1, side + 1))))
        squares = [[*s, row] for s in squares for row in rows if all(a != b for old in s for a, b in zip(old, row))]
    return squares


def table(values, cols):
    return [list(values[k : k + cols]) for k in range(0, len(values), cols)]


def compare(name, text, candidates, engine, **flags):
    kind = encoders.kind(name)
    puzzle = kind.parse(text, **flags)
    expected = sorted(grid for grid in candidates if kind.check(puzzle, grid) is None)
    found = encoders.results(kind, puzzle, limit=None, engine=engine)
    assert sorted(result.answer for result in found if result.status == "solved") == expected
    assert encoders.solve(kind, puzzle, count=True).count == len(expected)
    encoding, clues = kind.switches(puzzle)
    switched_on = encoding.problem.solutions(forbidden=[option for clue in clues for option in clue.disagree])
    assert sorted(map(encoding.decode, switched_on)) == expected


def givens(size, top, most=3):
    clues = st.dictionaries(st.integers(0, size - 1), st.integers(1, top), max_size=most)
    return clues.map(lambda clues: [clues.get(cell) for cell in range(size)])


@settings(max_examples=30)
@given(givens(16, 4, 5), st.sampled_from(["2x2", "1x4", "4x1"]), st.booleans(), ENGINES)
def test_sudoku(clues, box, diagonals, engine):
    compare("sudoku", write_grid(table(clues, 4)), latin_squares(4), engine, box=box, diagonals=diagonals)


@settings(max_examples=25)
@given(st.text("...#123", min_size=9, max_size=9), st.lists(st.permutations("000......"), max_size=2), ENGINES)
def test_general_sudoku(cells, blocks, engine):
    assume(sum(mark == "." for mark in cells) <= 6)
    marks = cells + "".join("".join(block).replace("0", str(k)) for k, block in enumerate(blocks))
    text = "\n".join(map("".join, table(marks, 3)))
    choices = [{".": (1, 2, 3), "#": (0,)}.get(mark) or (int(mark),) for mark in cells]
    compare("sudoku", text, (table(digits, 3) for digits in product(*choices)), engine, format="knuth-general")


@settings(max_examples=25)
@given(givens(16, 4, 2), st.data(), ENGINES)
def test_jigsaw_sudoku(clues, data, engine):
    labels = list("aaabacbbcccbdddd")
    for a, b in data.draw(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 15)), max_size=3)):
        labels[a], labels[b] = labels[b], labels[a]
    compare("jigsaw-sudoku", write_grid(table(clues, 4), table(labels, 4)), latin_squares(4), engine)


@settings(max_examples=25)
@given(st.permutations([*"aabbbccccd", *[None] * 6]), st.data(), ENGINES)
def test_killer_sudoku(labels, data, engine):
    sums = [None] * 16
    for label, low, high in (("a", 3, 7), ("b", 6, 9), ("c", 10, 10), ("d", 1, 4)):
        sums[labels.index(label)] = data.draw(st.integers(low, high))
    compare("killer-sudoku", write_grid(table(sums, 4), table(labels, 4)), latin_squares(4), engine)


@settings(max_examples=30)
@given(
    st.dictionaries(st.tuples(st.integers(1, 2), st.integers(1, 3)), st.integers(1, 9), min_size=1, max_size=3),
    st.data(),
)
def test_kakuro(digits, data):
    def clue(r, c, down, across):
        total = 0
        while (r := r + down, c := c + across) in digits:
            total += digits[r, c]
        return (total and data.draw(st.sampled_from([total, total, total + 1, ""]))) or ""

    def token(r, c):
        return "0" if (r, c) in digits else f"{clue(r, c, 1, 0)},{clue(r, c, 0, 1)}"

    text = write_grid([[token(r, c) for c in range(4)] for r in range(3)])
    try:
        encoders.kakuro.parse(text)
    except InputError as error:
        assert "so its sum is from" in str(error)
        return
    fillings = (dict(zip(digits, filling)) for filling in product(range(1, 10), repeat=len(digits)))
    grids = ([[filling.get((r, c), 0) for c in range(4)] for r in range(3)] for filling in fillings)
    compare("kakuro", text, grids, data.draw(ENGINES))


@settings(max_examples=60)
@given(st.sampled_from([(1, 4), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4)]), st.data(), ENGINES)
def test_blockparty(shape, data, engine):
    rows, cols = shape
    size = rows * cols
    labels = data.draw(st.permutations("aaabbbccddeefffgggg"))[:size]
    regions = [[cell for cell in range(size) if labels[cell] == label] for label in sorted(set(labels))]
    clues = [clue and min(clue, labels.count(label)) for clue, label in zip(data.draw(givens(size, 3, 2)), labels)]

    def grids():
        for orders in product(*map(permutations, regions)):
            digits = {cell: digit for order in orders for digit, cell in enumerate(order, 1)}
            yield table([digits[cell] for cell in range(size)], cols)

    compare("blockparty", write_grid(table(clues, cols), table(labels, cols)), grids(), engine)


@settings(max_examples=30)
@given(st.sampled_from([8, 9, 12]), st.booleans(), st.integers(0, 10**6), st.sampled_from([0, 0.1]))
def test_implied_cages_hold_in_every_answer(side, diagonals, seed, uncaged):
    """Only grids too large for brute force get them, so here the answer comes first."""
    random, blank = Random(seed), write_grid([[None] * side] * side)
    digits = [d for row in encoders.solve("sudoku", blank, seed=seed, diagonals=diagonals).answer for d in row]
    labels, sums = [], [None] * side**2
    for cell, digit in enumerate(digits):
        label = random.choice([cell, *labels[-1:], *labels[-side:][:1]])
        if label is None or digit in (digits[k] for k in range(cell) if labels[k] == label):
            label = cell
        labels.append(None if random.random() < uncaged else label)
        if labels[-1] is not None:
            sums[label] = (sums[label] or 0) + digit
    puzzle = encoders.killer_sudoku.parse(write_grid(table(sums, side), table(labels, side)), diagonals=diagonals)
    cages = implied_cages(puzzle)
    assume(cages)
    for cage in cages:
        held = [digits[cell] for cell in cage.cells]
        assert sum(held) == cage.total and len(set(held)) == len(held)


@pytest.mark.parametrize(("flags", "count"), [({}, 288), ({"diagonals": True}, 48), ({"box": "1x4"}, 576)])
def test_known_counts_of_empty_grids(flags, count):
    assert encoders.solve("sudoku", "." * 16, count=True, **flags).count == count
