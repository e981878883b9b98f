"""The decoded solutions are exactly the grids that brute force and the rule check accept, each once."""

from functools import cache
from itertools import permutations, product
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import encoders
from encoders._kinds.digits.implied import implied_cages
from encoders.kit import write_grid

ENGINES = st.sampled_from(["auto", "links", "learn"])
RANDOMS = st.integers(0, 10**9).map(Random)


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


def planted(name, text, candidates, random, **flags):
    """The cells of a random answer to a puzzle without clues. Clues drawn blindly would seldom leave any answer."""
    kind = encoders.kind(name)
    puzzle, candidates = kind.parse(text, **flags), list(candidates)
    answers = [grid for grid in candidates if kind.check(puzzle, grid) is None]
    return [digit for row in random.choice(answers or candidates) for digit in row]


def givens(digits, most, random):
    """Some of the digits. Now and then one is swapped for another, so that some puzzles have no answer."""
    clues = [None] * len(digits)
    for cell in random.sample(range(len(digits)), random.randint(0, most)):
        clues[cell] = random.choice(digits) if random.random() < 0.15 else digits[cell]
    return clues


@settings(max_examples=30)
@given(RANDOMS, st.sampled_from(["2x2", "1x4", "4x1"]), st.booleans(), ENGINES)
def test_sudoku(random, box, diagonals, engine):
    flags = {"box": box, "diagonals": diagonals}
    clues = givens(planted("sudoku", "." * 16, latin_squares(4), random, **flags), 5, random)
    compare("sudoku", write_grid(table(clues, 4)), latin_squares(4), engine, **flags)


@settings(max_examples=25)
@given(RANDOMS, ENGINES)
def test_general_sudoku(random, engine):
    digits = [digit for row in random.choice(latin_squares(3)) for digit in row]
    cells = ["."] * 9
    for cell in random.sample(range(9), random.randint(3, 5)):
        cells[cell] = random.choice(["#", "#", str(digits[cell]), str(digits[cell]), random.choice("123")])
    marks = "".join(cells)
    for label in "01"[: random.randint(0, 2)]:
        box = [random.choice([cell for cell in range(9) if digits[cell] == digit]) for digit in (1, 2, 3)]
        marks += "".join(label if cell in box else "." for cell in range(9))
    text = "\n".join(map("".join, table(marks, 3)))
    choices = [{".": (1, 2, 3), "#": (0,)}.get(mark) or (int(mark),) for mark in cells]
    compare("sudoku", text, (table(digits, 3) for digits in product(*choices)), engine, format="knuth-general")


@settings(max_examples=25)
@given(RANDOMS, ENGINES)
def test_jigsaw_sudoku(random, engine):
    digits = [digit for row in random.choice(latin_squares(4)) for digit in row]
    unused = {digit: random.sample("abcd", 4) for digit in range(1, 5)}
    labels = [unused[digit].pop() for digit in digits]
    text = write_grid(table(givens(digits, 3, random), 4), table(labels, 4))
    compare("jigsaw-sudoku", text, latin_squares(4), engine)


@settings(max_examples=25)
@given(RANDOMS, ENGINES)
def test_killer_sudoku(random, engine):
    digits = planted("sudoku", "." * 16, latin_squares(4), random)
    labels, sums = [None] * 16, [None] * 16
    for label, size, low, high in ("a", 2, 3, 7), ("b", 3, 6, 9), ("c", 4, 10, 10), ("d", 1, 1, 4):
        held = random.sample(range(1, 5), size)
        cage = [random.choice([k for k in range(16) if digits[k] == digit and not labels[k]]) for digit in held]
        for cell in cage:
            labels[cell] = label
        sums[min(cage)] = random.randint(low, high) if random.random() < 0.1 else sum(held)
    compare("killer-sudoku", write_grid(table(sums, 4), table(labels, 4)), latin_squares(4), engine)


@settings(max_examples=30)
@given(
    st.dictionaries(st.tuples(st.integers(1, 2), st.integers(1, 3)), st.integers(1, 9), min_size=1, max_size=3),
    st.data(),
)
def test_kakuro(digits, data):
    def clue(r, c, down, across):
        run = []
        while (r := r + down, c := c + across) in digits:
            run.append(digits[r, c])
        low, high = sum(range(1, len(run) + 1)), sum(range(10 - len(run), 10))
        sums = [min(max(total, low), high) for total in (sum(run), sum(run), sum(run) + 1)]
        return data.draw(st.sampled_from([*sums, ""])) if run else ""

    def token(r, c):
        return "0" if (r, c) in digits else f"{clue(r, c, 1, 0)},{clue(r, c, 0, 1)}"

    text = write_grid([[token(r, c) for c in range(4)] for r in range(3)])
    fillings = (dict(zip(digits, filling)) for filling in product(range(1, 10), repeat=len(digits)))
    grids = ([[filling.get((r, c), 0) for c in range(4)] for r in range(3)] for filling in fillings)
    compare("kakuro", text, grids, data.draw(ENGINES))


@settings(max_examples=60)
@given(st.sampled_from([(1, 4), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4)]), RANDOMS, ENGINES)
def test_blockparty(shape, random, engine):
    rows, cols = shape
    size, kind = rows * cols, encoders.kind("blockparty")

    def grids(labels):
        regions = [[cell for cell in range(size) if labels[cell] == label] for label in sorted(set(labels))]
        for orders in product(*map(permutations, regions)):
            digits = {cell: digit for order in orders for digit, cell in enumerate(order, 1)}
            yield table([digits[cell] for cell in range(size)], cols)

    for _ in range(10):  # most layouts of regions have no answer
        labels = random.sample("aaabbbccddeefffgggg", size)
        blank = write_grid(table([None] * size, cols), table(labels, cols))
        puzzle = kind.parse(blank)
        if any(kind.check(puzzle, grid) is None for grid in grids(labels)):
            break
    clues = givens(planted("blockparty", blank, grids(labels), random), 2, random)
    clues = [clue and min(clue, labels.count(label)) for clue, label in zip(clues, labels)]
    compare("blockparty", write_grid(table(clues, cols), table(labels, cols)), grids(labels), engine)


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
    assume(cages)  # hardly any are rejected, and those do not count as examples
    for cage in cages:
        held = [digits[cell] for cell in cage.cells]
        assert sum(held) == cage.total and len(set(held)) == len(held)


@pytest.mark.parametrize(("flags", "count"), [({}, 288), ({"diagonals": True}, 48), ({"box": "1x4"}, 576)])
def test_known_counts_of_empty_grids(flags, count):
    assert encoders.solve("sudoku", "." * 16, count=True, **flags).count == count
