"""Clashes are minimal; generated puzzles are unique and minimal, by a SAT solver's word."""

from itertools import combinations, product
from random import Random

import pytest

import encoders
from dlx_core import GaveUp, InputError


def exactly(k, literals):
    return [[-v for v in some] for some in combinations(literals, k + 1)] + [
        list(some) for some in combinations(literals, len(literals) - k + 1)
    ] * (k > 0)


def sudoku_clauses(cells, var):
    n = len(cells)
    high = int(n**0.5)
    places = list(product(range(n), repeat=2))
    houses = [
        [place for place in places if key(*place) == k]
        for key in (lambda r, c: r, lambda r, c: c, lambda r, c: r // high * high + c // (n // high))
        for k in range(n)
    ]
    groups = [[(*place, d) for d in range(n)] for place in places]
    groups += [[(*place, d) for place in house] for house in houses for d in range(n)]
    clauses = [clause for group in groups for clause in exactly(1, [var(key) for key in group])]
    return clauses + [[var((r, c, int(cells[r][c]) - 1))] for r, c in places if cells[r][c] != "-"]


def loop_clauses(name, cells, var):
    """Local rules only. A variable's key is the sum of its edge's ends."""
    rows, cols = (size + (name == "slitherlink") for size in (len(cells), len(cells[0])))
    clauses = []

    def edges(y, x, k):
        around = [(y - k, x), (y, x + k), (y + k, x), (y, x - k)]
        clauses.extend([-var((v, u))] for v, u in around if not (0 <= v <= 2 * rows - 2 and 0 <= u <= 2 * cols - 2))
        return [var(edge) for edge in around]

    for r, c in product(range(rows), range(cols)):
        near = edges(2 * r, 2 * c, 1)
        clauses += [[-v for v in three] for three in combinations(near, 3)]
        clauses += [[-w if w == v else w for w in near] for v in near]
    for r, c in product(range(len(cells)), range(len(cells[0]))):
        clue = cells[r][c]
        if clue.isdigit():
            clauses += exactly(int(clue), edges(2 * r + 1, 2 * c + 1, 1))
        elif clue != "-":
            near, far = edges(2 * r, 2 * c, 1), edges(2 * r, 2 * c, 3)
            for k in range(4):
                white = [[-near[k], near[k - 2]], [near[k], near[k - 1]], [-near[k], -far[k], -far[k - 2]]]
                black = [[-near[k], -near[k - 2]], [near[k], near[k - 2]], [-near[k], far[k]]]
                clauses += white if clue == "w" else black
    return clauses


def one_piece(edges):
    """The edges that are joined to the first."""
    ends = {(y, x): {(y - y % 2, x - x % 2), (y + y % 2, x + x % 2)} for y, x in edges}
    piece = edges[:1]
    for edge in piece:
        piece += [other for other in edges if other not in piece and ends[edge] & ends[other]]
    return piece


def answers_by_sat(name, cells):
    """0, 1, or 2 for more."""
    formula, solvers = pytest.importorskip("pysat.formula"), pytest.importorskip("pysat.solvers")
    pool, found = formula.IDPool(), 0
    clauses = sudoku_clauses(cells, pool.id) if name == "sudoku" else loop_clauses(name, cells, pool.id)
    with solvers.Solver(bootstrap_with=[*clauses, list(range(1, pool.top + 1))]) as solver:
        while found < 2 and solver.solve():
            on = [pool.obj(v) for v in solver.get_model() if v > 0]
            piece = on if name == "sudoku" else one_piece(on)
            found += len(piece) == len(on)
            solver.add_clause([-pool.id(key) for key in piece + [key for key in on if key not in piece][:1]])
    return found


def cells_of(name, puzzle):
    return [line.split() for line in encoders.kind(name).write(puzzle).splitlines()[1:]]


def only(cells, kept):
    return [[clue if (r, c) in kept else "-" for c, clue in enumerate(row)] for r, row in enumerate(cells)]


def clued(cells):
    return {(r, c) for r, row in enumerate(cells) for c, clue in enumerate(row) if clue != "-"}


@pytest.mark.parametrize(
    ("name", "rows", "cols"),
    [
        ("sudoku", 4, 4),
        ("sudoku", 6, 6),
        ("slitherlink", 2, 3),
        ("slitherlink", 6, 7),
        ("masyu", 3, 3),
        ("masyu", 7, 6),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_unique_and_minimal(name, rows, cols, seed):
    cells = cells_of(name, encoders.generate(name, rows, cols, seed=seed))
    assert (len(cells), len(cells[0])) == (rows, cols)
    assert answers_by_sat(name, cells) == 1
    assert all(answers_by_sat(name, only(cells, clued(cells) - {cell})) == 2 for cell in clued(cells))


@pytest.mark.parametrize(("name", "side"), [("sudoku", 9), ("slitherlink", 6), ("masyu", 7)])
@pytest.mark.parametrize("symmetry", ["rotate", "mirror", "diagonal", "quarter", "full"])
def test_symmetry(name, side, symmetry):
    cells = cells_of(name, encoders.generate(name, side, seed=3, symmetry=symmetry))
    m = side - 1
    for r, c in clued(cells):
        images = {"rotate": [(m - r, m - c)], "mirror": [(r, m - c)], "diagonal": [(c, r)], "quarter": [(c, m - r)]}
        assert set(images.get(symmetry, [(m - r, c), (r, m - c)])) <= clued(cells)
    assert answers_by_sat(name, cells) == 1


@pytest.mark.parametrize("name", ["sudoku", "slitherlink", "masyu"])
def test_the_seed_decides(name):
    first, again, other = (cells_of(name, encoders.generate(name, 6, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_refusals():
    with pytest.raises(InputError, match="these can: akari, blockparty, cave"):
        encoders.generate("tiles", 5)
    with pytest.raises(InputError, match="square"):
        encoders.generate("masyu", 5, 6, symmetry="quarter")
    with pytest.raises(InputError, match="two rows"):
        encoders.generate("masyu", 1, 6)
    with pytest.raises(GaveUp):
        encoders.generate("slitherlink", 10, timeout=0)


@pytest.mark.parametrize(("name", "clues"), [("slitherlink", "0123---"), ("masyu", "wwb------")])
@pytest.mark.parametrize("seed", range(5))
def test_a_clash_is_minimal(name, clues, seed):
    random = Random(seed)
    cells = [[random.choice(clues) for _ in range(6)] for _ in range(6)]
    result = encoders.solve(name, "\n".join(map(" ".join, cells)), explain=True)
    assert (result.status == "no-solution") == (answers_by_sat(name, cells) == 0)
    if result.clash:
        clash = set(result.clash_cells)
        assert answers_by_sat(name, only(cells, clash)) == 0
        assert all(answers_by_sat(name, only(cells, clash - {cell})) for cell in clash)
        assert result.picture().marked_cells == clash


@pytest.mark.parametrize(
    ("name", "text", "clash"),
    [
        ("slitherlink", "3 0 -\n- - -\n- 2 -\n", ["the 3 at row 1, column 1", "the 0 at row 1, column 2"]),
        (
            "numberlink",
            "1 2 3\n2 1 3",
            ["the 1s at row 1, column 1 and row 2, column 2", "the 2s at row 1, column 2 and row 2, column 1"],
        ),
        (
            "yajilin",
            "- - - - - -\n" * 2 + "0e - 1e - - -\n" + "- - - - - -\n" * 3,
            ["the 0e at row 3, column 1", "the 1e at row 3, column 3"],
        ),
    ],
)
def test_clashes_are_named(name, text, clash):
    assert encoders.solve(name, text, explain=True).clash == clash


def test_a_kind_without_clues_to_drop_names_its_items():
    assert "chessboard" in encoders.solve("simpleloop", "...\n" * 3, explain=True).clash[0]
    assert encoders.solve("simpleloop", "- x - -\n- - - -\n- - - -\n- - - x", explain=True).clash == [
        "the loop visits the cell at row 1, column 1"
    ]


@pytest.mark.parametrize(
    ("name", "text", "clash"),
    [
        ("hashi", "3 3\n1 - -\n- - -\n- - 1", ["all islands are joined"]),
        (
            "nurikabe",
            "3 3\n1 2 -\n- - -\n- - -",
            [f"each island holds one number, its size at row 1, column {c}" for c in (1, 2)],
        ),
        ("nurimisaki", "3 3\n2 ? 2\n- - -\n- - -", ["the circles are exactly the dead ends at row 1, column 2"]),
        ("nurikabe", "3 3\n- - -\n- - -\n- - -", []),
    ],
)
def test_rules_are_named_if_the_places_of_the_clues_are_to_blame(name, text, clash):
    assert encoders.solve(name, text, explain=True).clash == clash


def test_a_rule_about_the_whole_grid_is_named_with_those_at_single_places():
    *places, whole = encoders.solve("nurikabe", "2 2\n1 -\n- 1", explain=True).clash
    assert [words[-15:] for words in places] == ["row 1, column 2", "row 2, column 1"]
    assert whole == "the shaded cells are connected"
