"""Pairs that are named by letters, and the rule that every cell is used."""

import pickle

import pytest

import encoders
from dlx_core import InputError, Stats

KIND = encoders.numberlink


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("R.G\n...\nR.G", "R - G\n- - -\nR - G"),
        ("r,,7\n,,\nr,,7", "r - 7\n- - -\nr - 7"),
        ("A.a\n...\nA.a", "A - a\n- - -\nA - a"),
        ("A.b\n...\na.B", "A - B\n- - -\nA - B"),
        ("AABBCC\n......\nD....D", "A A B B C C\n- - - - - -\nD - - - - D"),
        ("RGBY\nRGBY\n....\nO..O", "R G B Y\nR G B Y\n- - - -\nO - - O"),
        ("RGB\n...\n...\nRGB", "R G B\n- - -\n- - -\nR G B"),
        ("Flow\nA..A\n....\nB..B", "A - - A\n- - - -\nB - - B"),
        ("Hannah\n1....1\n......\n2....2", "1 - - - - 1\n- - - - - -\n2 - - - - 2"),
    ],
)
def test_letters(text, grid):
    assert KIND.write(encoders.solve(KIND, text).puzzle).partition("\n")[2] == grid + "\n"


def test_letters_are_kept_in_pictures_and_messages():
    result = encoders.solve(KIND, "R G\nG R", explain=True)
    assert result.clash[0] == "the Rs at row 1, column 1 and row 2, column 2"
    assert "R" in result.picture().text()
    assert KIND.check(result.puzzle, []) == "no path leaves the R at row 1, column 1"
    with pytest.raises(InputError, match="line 2: row 2, column 3: G occurs once"):
        KIND.parse("R..\nR.G")


def test_a_url_has_free_numbers_for_letters():
    assert KIND.parse(KIND.write(KIND.parse("A 1 B\nA 1 B"), "puzzlink")) == KIND.parse("2 1 3\n2 1 3")


def test_an_unused_cell_is_named():
    puzzle = pickle.loads(pickle.dumps(KIND.parse("A A\n- -", fill=True)))
    assert KIND.check(puzzle, [[[0, 0], [0, 1]]]) == "no path uses the cell at row 2, column 1"
    assert len(encoders.solve(KIND, puzzle).answer) == 3


def test_pairs_that_cannot_fill_a_chessboard_need_no_search():
    text = "\n".join(["A" + "." * 19, *["." * 20] * 18, "." * 19 + "A"])
    assert encoders.solve(KIND, text, fill=True, max_nodes=10).status == "no-solution"


def test_a_grid_without_pairs_cannot_be_filled():
    assert encoders.solve(KIND, "- -\n- -", fill=True, explain=True).clash == ["the rule that every cell is used"]


def test_a_proof_of_uniqueness_searches_only_the_tidy_answers(shared):
    text = (shared / "data/reports/slow-unique.txt").read_text()
    assert encoders.solve(KIND, text, unique=True, max_nodes=10_000).unique


@pytest.mark.parametrize(
    ("text", "limit", "count"), [("1 - 1\n2 - 2", 2, 1), ("1 - 1\n- - -", 2, 2), ("1 - 1\n- - -", None, 4)]
)
def test_the_statistics_count_each_answer_once(text, limit, count):
    stats = Stats()
    assert len(list(encoders.results(KIND, text, limit=limit, stats=stats))) == stats.count == count
