from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import encoders
from dlx_core import InputError

KIND = encoders.kind("queens")


@given(st.integers(1, 6), st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.sampled_from("Qxx")), max_size=3))
def test_answers_are_those_of_brute_force(side, marks):
    grid = [["-"] * side for _ in range(side)]
    for r, c, mark in marks:
        grid[r % side][c % side] = mark
    puzzle = KIND.parse(f"{side} {side}\n" + "\n".join(map(" ".join, grid)))
    boards = ([[r, c] for r, c in enumerate(order)] for order in permutations(range(side)))
    answers = [result.answer for result in encoders.results(KIND, puzzle, limit=None) if result.answer]
    assert sorted(answers) == [board for board in boards if KIND.check(puzzle, board) is None]


def test_known_counts():
    assert [encoders.solve(KIND, str(n), count=True).count for n in range(1, 10)] == [1, 0, 0, 2, 10, 4, 40, 92, 352]


def test_a_large_board():
    result = encoders.solve(KIND, "200x200")
    assert KIND.check(result.puzzle, result.answer) is None


@pytest.mark.parametrize(
    ("text", "cause"), [("0", "1 to 1000"), ("100000", "1 to 1000"), ("3x4", "square"), ("a b\nb a", "starbattle")]
)
def test_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        KIND.parse(text)


def test_wrong_answers():
    assert "falling diagonal" in KIND.check(KIND.parse("4"), [[0, 0], [2, 2]])
    assert "1 queens, not 4" in KIND.check(KIND.parse("4"), [[0, 0]])


def test_the_lines_that_clash_are_listed_in_order():
    clash = encoders.solve("queens", "3", explain=True).clash
    assert len(clash) > 2 and clash == sorted(clash)
