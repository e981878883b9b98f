"""Sudokus as other programs write them: QQWing, OpenSudoku, share links, and digits that start at 0."""

import pytest

import encoders
from dlx_core import InputError, ProblemWarning

KIND = encoders.sudoku
FIRST = KIND.example
SECOND = FIRST[::-1]
BOTH = [KIND.parse(FIRST), KIND.parse(SECOND)]
STATS = "Number of Givens: 28\nNumber of Hidden Singles: 9\nNumber of Pointing Pairs/Triples: 0\nDifficulty: Easy\n"


def solution(cells):
    return "".join(str(digit) for row in encoders.solve(KIND, cells).answer for digit in row)


def puzzles(text):
    return [result.puzzle for result in encoders.results(KIND, text)]


def compact(cells):
    return "".join(cells[k : k + 9] + "\n" for k in range(0, 81, 9)) + "\n"


def readable(cells):
    rows = [" " + " | ".join(" ".join(row[k : k + 3]) for k in (0, 3, 6)) + "\n" for row in compact(cells).split()]
    return "-------|-------|-------\n".join("".join(rows[k : k + 3]) for k in (0, 3, 6)) + "\n"


@pytest.mark.parametrize("style", [compact, readable, "{}\n".format])
@pytest.mark.parametrize("remarks", ["", STATS, "The solution to the puzzle is unique.\nTime: 1.5 milliseconds\n"])
def test_qqwing(style, remarks):
    assert puzzles(style(FIRST) + remarks + style(SECOND) + remarks) == BOTH


@pytest.mark.parametrize("style", [compact, readable])
def test_qqwing_with_solutions(style):
    with pytest.warns(ProblemWarning, match="the solution of the one before"):
        assert puzzles("".join(style(cells) + style(solution(cells)) for cells in (FIRST, SECOND))) == BOTH


def test_qqwing_as_csv():
    rows = "".join(f"{cells},{solution(cells)},28,Easy,\n" for cells in (FIRST, SECOND))
    assert puzzles("Puzzle,Solution,Givens,Difficulty,\n" + rows) == BOTH


def collection(*games):
    lines = "".join(f'  <game data="{data}"/>\n' for data in games)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<opensudoku>\n  <name>Easy</name>\n{lines}</opensudoku>\n'


def test_opensudoku():
    assert puzzles(collection(FIRST.replace(".", "0"), SECOND.replace(".", "0"))) == BOTH
    assert KIND.parse(collection(FIRST.replace(".", "0"))) == BOTH[0]


def test_the_entries_of_an_opensudoku_player_are_not_givens():
    cells = "".join("5|1,2,|1|" if mark == "." else f"{mark}|-|0|" for mark in FIRST)
    assert KIND.parse(collection("version: 1&#10;" + cells)) == BOTH[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (collection(), "holds 0 sudokus"),
        (collection(FIRST[1:]), "line 4: this line has 80 cells"),
        (collection(FIRST).removesuffix("</opensudoku>\n"), "XML is damaged"),
    ],
)
def test_faults_of_opensudoku_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        encoders.solve(KIND, text)


def test_share_links():
    assert KIND.parse(f"https://sudoku.example/play?bd={FIRST}&level=2") == BOTH[0]
    with pytest.raises(InputError, match="variant"):
        KIND.parse(f"https://sudoku.example/jigsaw?bd={FIRST}")


# A 16x16 sudoku with the digits 0 to 15, in which None is an empty cell.
FROM_ZERO = [[(4 * r + r // 4 + c) % 16 if (r + 2 * c) % 5 else None for c in range(16)] for r in range(16)]


@pytest.mark.parametrize("empty", ".-x*_")
@pytest.mark.parametrize(
    ("digit", "between", "end"), [("X", "", "\n"), ("x", " ", "\n"), ("X", ",", "\n"), ("d", " ", "\n"), ("X", "", "")]
)
def test_digits_from_zero_keep_their_zeros(empty, digit, between, end):
    text = "".join(between.join(empty if n is None else format(n, digit) for n in row) + end for row in FROM_ZERO)
    assert KIND.parse(text).givens == tuple(0 if n is None else n + 1 for row in FROM_ZERO for n in row)


def test_a_repeated_zero_as_the_only_mark_is_an_empty_cell():
    givens = tuple(0 if n is None else n + 1 for row in FROM_ZERO for n in row)
    assert KIND.parse("".join("0123456789ABCDEFG"[n] for n in givens)).givens == givens


def test_a_grid_with_neither_0_nor_g_is_read_with_a_warning():
    with pytest.warns(ProblemWarning, match="taken to be 1 to G"):
        KIND.parse("123456789ABCDEF" + "." * 241)
