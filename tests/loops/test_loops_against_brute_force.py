"""On tiny grids, each loop and path kind gives exactly the answers that brute force finds, each once."""

import json
import math
from functools import cache
from itertools import chain, combinations, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders

STEPS = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}
ENGINES = st.sampled_from(["auto", "links", "learn"])


def walks(path, rows, cols):
    """Every self-avoiding continuation of a path."""
    yield path
    r, c = path[-1]
    for y, x in STEPS.values():
        if 0 <= r + y < rows and 0 <= c + x < cols and (r + y, c + x) not in path:
            yield from walks([*path, (r + y, c + x)], rows, cols)


@cache
def cycles(rows, cols):
    """Every cycle of the lattice, once, as its points in order."""
    return [
        path
        for r, c in product(range(rows - 1), range(cols - 1))
        for path in walks([(r, c), (r, c + 1)], rows, cols)
        if path[-1] == (r + 1, c) and min(path) == (r, c)
    ]


def edges(*paths):
    return sorted(sorted([list(path[k - 1]), list(path[k])]) for path in paths for k in range(1, len(path)))


def closed(cycle):
    return edges(cycle + cycle[:1])


def grids(tokens, most):
    sizes = st.tuples(st.integers(1, most), st.integers(1, most)) | st.just((most, most)) | st.just((most - 1, most))
    return sizes.flatmap(
        lambda size: st.dictionaries(st.sampled_from(list(product(*map(range, size)))), tokens, max_size=4).map(
            lambda clues: (*size, clues)
        )
    )


def compare(name, grid, engine, right, wrong, **flags):
    """The solver finds just the `right` answers, and the check tells them from the `wrong` ones."""
    rows, cols, clues = grid
    lines = [" ".join(str(clues.get((r, c), "-")) for c in range(cols)) for r in range(rows)]
    kind = encoders.kind(name)
    puzzle = kind.parse("\n".join([f"{rows} {cols}", *lines]), **flags)
    found = [result.answer for result in encoders.results(kind, puzzle, limit=None, engine=engine)]
    assert sorted(map(json.dumps, found)) == sorted(map(json.dumps, right or [None]))
    assert encoders.solve(kind, puzzle, count=True, engine=engine).count == len(right)
    assert encoders.solve(kind, puzzle, unique=True, engine=engine).unique == (len(right) == 1)
    assert all(kind.check(puzzle, answer) is None for answer in right[:30])
    assert all(kind.check(puzzle, answer) for answer in wrong[:30] if answer not in right)
    for format in "grid", "puzzlink":
        assert kind.parse(kind.write(puzzle, format), **flags) == puzzle
    return puzzle


def test_the_oracle_knows_how_many_cycles_a_lattice_has():
    assert [len(cycles(n, n)) for n in (2, 3, 4)] == [1, 13, 213]


@settings(max_examples=60)
@given(grids(st.sampled_from([0, 1, 1, 2, 2, 3, 3, 4]), 3), ENGINES)
def test_slitherlink(grid, engine):
    rows, cols, clues = grid
    loops = [closed(cycle) for cycle in cycles(rows + 1, cols + 1)]

    def sides(loop, r, c):
        return sum(all(y in (r, r + 1) and x in (c, c + 1) for y, x in edge) for edge in loop)

    right = [loop for loop in loops if all(sides(loop, *cell) == clue for cell, clue in clues.items())]
    compare("slitherlink", grid, engine, right, loops)


@settings(max_examples=60)
@given(grids(st.sampled_from("wwb"), 4), ENGINES)
def test_masyu(grid, engine):
    rows, cols, clues = grid

    def suits(cycle, cell, pearl):
        if cell not in cycle:
            return False
        points = [complex(*cycle[(cycle.index(cell) + k) % len(cycle)]) for k in range(-2, 3)]
        before, here, after = (points[k - 1] + points[k + 1] != 2 * points[k] for k in (1, 2, 3))
        return not here and (before or after) if pearl == "w" else here and not before and not after

    right = [closed(cycle) for cycle in cycles(rows, cols) if all(suits(cycle, *clue) for clue in clues.items())]
    compare("masyu", grid, engine, right, [closed(cycle) for cycle in cycles(rows, cols)])


@settings(max_examples=60)
@given(grids(st.just("x"), 4), ENGINES)
def test_simpleloop(grid, engine):
    rows, cols, clues = grid
    wanted = set(product(range(rows), range(cols))) - set(clues)
    right = [closed(cycle) for cycle in cycles(rows, cols) if set(cycle) == wanted]
    compare("simpleloop", grid, engine, right, [closed(cycle) for cycle in cycles(rows, cols)])


@settings(max_examples=60)
@given(grids(st.sampled_from(["x", *(f"{n}{way}" for n in (0, 1, 1, 2) for way in STEPS)]), 4), ENGINES)
def test_yajilin(grid, engine):
    rows, cols, clues = grid
    cells = set(product(range(rows), range(cols)))

    def seen(among, cell, clue):
        y, x = STEPS[clue[1]]
        return sum((cell[0] + k * y, cell[1] + k * x) in among for k in range(1, 5))

    clues = {
        cell: clue if clue == "x" or int(clue[0]) <= seen(cells, cell, clue) else "x" for cell, clue in clues.items()
    }
    right, wrong = [], []
    for cycle in cycles(rows, cols):
        shaded = cells - set(cycle) - set(clues)
        obeyed = (
            not set(cycle) & set(clues)
            and all(abs(complex(*a) - complex(*b)) > 1 for a, b in combinations(shaded, 2))
            and all(clue == "x" or seen(shaded, cell, clue) == int(clue[0]) for cell, clue in clues.items())
        )
        (right if obeyed else wrong).append({"loop": closed(cycle), "shaded": sorted(map(list, shaded))})
    compare("yajilin", (rows, cols, clues), engine, right, wrong)


def linkings(pairs, size):
    """Every way to join the pairs by paths that do not meet."""
    found = [()]
    for a, b in pairs:
        routes = [path for path in walks([a], *size) if path[-1] == b]
        found = [(*paths, new) for paths in found for new in routes if set(new).isdisjoint(chain(*paths))]
    return found


@settings(max_examples=80)
@given(st.sampled_from([(1, 1), (1, 4), (2, 2), (4, 2), (2, 5), (3, 3), (3, 4), (4, 3)]), st.data(), ENGINES)
def test_numberlink(size, data, engine):
    cells = data.draw(st.permutations(list(product(*map(range, size)))))
    pairs = [cells[2 * k : 2 * k + 2] for k in range(data.draw(st.integers(0, min(5, len(cells) // 2))))]
    wrong = [edges(*paths) for k in range(len(pairs)) for paths in linkings(pairs[:k], size)[:5]]
    clues = {cell: 7 * k + 1 for k, pair in enumerate(pairs) for cell in pair}
    compare("numberlink", (*size, clues), engine, [edges(*paths) for paths in linkings(pairs, size)], wrong)


@settings(max_examples=150)
@given(st.sampled_from([(2, 5), (3, 4), (4, 3), (4, 4), (3, 6), (5, 4)]), st.randoms(use_true_random=True))
def test_numberlink_decides_uniqueness_from_its_tidy_answers(size, random):
    """The pairs are the ends of random walks that crowd the grid, so answers are few, and may leave cells unused."""
    free, pairs = set(product(*map(range, size))), []
    for start in random.sample(sorted(free), len(free) // 2):
        path = [start]
        for _ in range(random.randint(2, 7) if start in free else 0):
            steps = [cell for cell in sorted(free - set(path)) if math.dist(cell, path[-1]) == 1]
            path += random.sample(steps, min(len(steps), 1))
        if len(path) > 1:
            free -= set(path)
            pairs.append([start, path[-1]])
    labels = {cell: k for k, pair in enumerate(pairs) for cell in pair}
    text = "\n".join(" ".join(str(labels.get((r, c), "-")) for c in range(size[1])) for r in range(size[0]))
    right = [edges(*paths) for paths in linkings(pairs, size)]
    result = encoders.solve("numberlink", text, unique=True)
    assert result.answer in right
    assert result.unique == (len(right) == 1)
    assert result.unique or (result.other_answer in right and result.other_answer != result.answer)
    assert sorted(found.answer for found in encoders.results("numberlink", text, limit=None)) == sorted(right)


@settings(max_examples=80)
@given(st.sampled_from([(1, 4), (2, 2), (4, 2), (2, 5), (3, 3), (3, 4), (4, 3)]), st.data(), ENGINES)
def test_numberlink_that_fills_the_grid(size, data, engine):
    """The pairs are the ends of pieces of a path through every cell, and sometimes one end is then moved."""
    area = size[0] * size[1]
    snake = data.draw(st.sampled_from([path for path in walks([(0, 0)], *size) if len(path) == area]))
    cuts = data.draw(st.sets(st.sampled_from(range(2, area - 1, 2)), max_size=2))
    pairs = [[snake[start], snake[end - 1]] for start, end in pairwise([0, *sorted(cuts), area])]
    pairs[0][0] = data.draw(st.sampled_from([snake[0]] * 8 + sorted(set(snake) - set(chain(*pairs)))))
    found = linkings(pairs, size)
    right = [edges(*paths) for paths in found if sum(map(len, paths)) == area]
    clues = {cell: k for k, pair in enumerate(pairs) for cell in pair}
    puzzle = compare("numberlink", (*size, clues), engine, right, [edges(*paths) for paths in found], fill=True)
    clash = encoders.solve("numberlink", puzzle, explain=True).clash or []
    assert ("the rule that every cell is used" in clash) == bool(found and not right)


@settings(max_examples=60)
@given(st.permutations(list(product(range(5), range(6)))), st.integers(2, 4))
def test_numberlink_loses_no_puzzle_by_seeking_tidy_answers(cells, pairs):
    labels = {cell: k // 2 for k, cell in enumerate(cells[: 2 * pairs])}
    result = encoders.solve(
        "numberlink", "\n".join(" ".join(str(labels.get((r, c), "-")) for c in range(6)) for r in range(5))
    )
    if result.status == "solved":
        assert encoders.numberlink.check(result.puzzle, result.answer) is None
    else:
        assert encoders.numberlink.encode(result.puzzle).problem.first() is None


SQUARE = closed([(0, 0), (0, 1), (1, 1), (1, 0)])
FAR_SQUARE = closed([(0, 2), (0, 3), (1, 3), (1, 2)])


@pytest.mark.parametrize(
    ("name", "text", "answer", "fault"),
    [
        ("slitherlink", "1 3\n- - -", [], "there is no loop"),
        ("slitherlink", "1 3\n- - -", SQUARE[1:], "not closed"),
        ("slitherlink", "1 3\n- - -", SQUARE + FAR_SQUARE, "more than one loop"),
        ("slitherlink", "1 3\n- - -", [*SQUARE, [[0, 1], [0, 2]]], "branches at [0, 1]"),
        ("slitherlink", "1 3\n- - -", SQUARE + SQUARE[:1], "listed twice"),
        ("slitherlink", "1 3\n- - -", [[[0, 0], [1, 1]]], "does not join neighbours"),
        ("slitherlink", "1 3\n- - -", [[[0, 0], [-1, 0]]], "outside the grid"),
        ("slitherlink", "1 3\n- 2 -", SQUARE, "uses 1 of the sides of the 2 at row 1, column 2"),
        ("masyu", "2 2\nw -\n- -", SQUARE, "turns at the white pearl at row 1, column 1"),
        ("masyu", "2 2\nb -\n- -", SQUARE, "turns next to the black pearl"),
        ("simpleloop", "2 3\n- - -\n- - -", SQUARE, "misses the cell at row 1, column 3"),
        ("yajilin", "2 3\n- - -\n- - -", {"loop": SQUARE, "shaded": [[0, 2], [1, 2]]}, "shares a side"),
        ("numberlink", "2 4\n- - 1 1\n- - - -", [*SQUARE, [[0, 2], [0, 3]]], "joins no numbers"),
        ("numberlink", "2 2\n1 2\n2 1", [[[0, 0], [0, 1]], [[1, 0], [1, 1]]], "not at a 1"),
    ],
)
def test_check_names_the_rule(name, text, answer, fault):
    kind = encoders.kind(name)
    assert fault in kind.check(kind.parse(text), answer)
