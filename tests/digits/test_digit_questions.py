"""Rule checks, explanations, batches and the generator."""

import gzip

import pytest

import encoders
from encoders import sudoku

KILLER = "3 - - -\n" + "- - - -\n" * 3 + "a a - -\n" + "- - - -\n" * 3
GRID = [[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]


@pytest.mark.parametrize(
    ("name", "text", "answer", "fault"),
    [
        ("sudoku", "2" + "." * 15, GRID, "row 1, column 1 is given as 2, not 1"),
        ("sudoku", "2x2x:p", GRID, "1 is repeated in the falling diagonal"),
        ("sudoku", "2x2:p", [GRID[k] for k in (0, 2, 1, 3)], "1 is repeated in the box at row 1, column 1"),
        ("sudoku", "2x2:p", [GRID[k] for k in (0, 1, 0, 1)], "1 is repeated in column 1"),
        ("sudoku", "2x2:p", [[5, 2, 3, 4], *GRID[1:]], "row 1, column 1 must hold one of 1 to 4, not 5"),
        ("killer-sudoku", KILLER, GRID[::-1], "the cage at row 1, column 1 adds up to 7, not 3"),
        ("kakuro", "1 3\n,4 0 0", [[0, 2, 2]], "2 is repeated in the run across from row 1, column 1"),
        ("kakuro", "1 3\n,4 0 0", [[1, 1, 3]], "row 1, column 1 takes no digit, so it must be 0, not 1"),
        ("blockparty", "1 3\n- - -\na b b", [[1, 1, 2]], "the 2 at row 1, column 3 is the only one"),
        ("blockparty", "1 3\n- - -\na b b", [[2, 1, 2]], "the region at row 1, column 1 must hold 1 to 1, not 2"),
        (
            "blockparty",
            "1 3\n- - -\na b b",
            [[1, 2, 1]],
            "the nearest 1 to the one at row 1, column 1 is at distance 2",
        ),
    ],
)
def test_the_first_broken_rule_is_named(name, text, answer, fault):
    kind = encoders.kind(name)
    assert kind.check(kind.parse(text), answer) == fault


def test_explain_names_the_givens_that_clash():
    result = encoders.solve("sudoku", "1..1.2..........", explain=True)
    assert result.clash == ["the 1 at row 1, column 1", "the 1 at row 1, column 4"]


def test_explain_names_the_sums_that_clash():
    result = encoders.solve("kakuro", "3 3\n- 17, 9,\n,3 0 0\n,11 0 0", explain=True)
    assert sorted(result.clash_cells) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("flags", [{}, {"diagonals": True}, {"engine": "learn"}])
def test_a_batch_agrees_with_its_puzzles_one_by_one(flags):
    line = sudoku.example
    lines = [line, "77" + line[2:], "." * 40 + line[40:], line.replace(".", "0"), line + " easy", "1" + "." * 15]
    for text, result in zip(lines, encoders.results("sudoku", "\n".join(lines), unique=True, **flags), strict=True):
        alone = encoders.solve("sudoku", text, unique=True, **flags)
        assert (result.status, result.unique) == (alone.status, alone.unique)
        answers = list(filter(None, [result.answer, result.other_answer]))
        assert all(sudoku.check(alone.puzzle, answer) is None for answer in answers)
        assert len(answers) < 2 or answers[0] != answers[1]


@pytest.mark.parametrize(("side", "flags"), [(4, {}), (6, {"box": "3x2"}), (9, {}), (9, {"diagonals": True})])
def test_generated_sudokus_are_unique_and_minimal(side, flags):
    puzzle = encoders.generate("sudoku", side, seed=3, **flags)
    assert puzzle == encoders.generate("sudoku", side, seed=3, **flags) == sudoku.parse(sudoku.write(puzzle), **flags)
    assert encoders.solve("sudoku", puzzle, unique=True).unique
    cells = {divmod(cell, side) for cell, given in enumerate(puzzle.givens) if given}
    assert not any(encoders.solve("sudoku", sudoku.keep(puzzle, cells - {cell}), unique=True).unique for cell in cells)


def test_the_solved_parts_of_a_loose_kakuro_are_not_searched_again(shared):
    text = gzip.decompress((shared / "data/reports/kakuro-32.txt.gz").read_bytes()).decode()
    assert encoders.solve("kakuro", text, max_nodes=500_000).status == "solved"


def test_a_standalone_sudoku_has_one_item_for_each_given():
    encoding = encoders.sudoku.encode(encoders.sudoku.parse("1...........3..2"))
    alone = encoding.standalone().problem
    assert (len(alone.primary), alone.count()) == (64 + 3, 9)
    encoding.chosen = [*encoding.chosen, 5]  # a 2 in row 1, column 2
    assert encoding.standalone().problem.count() == encoders.solve("sudoku", "12..........3..2", count=True).count
