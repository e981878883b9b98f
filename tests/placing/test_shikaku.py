from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import encoders
from dlx_core import InputError

KIND = encoders.kind("shikaku")


def partitions(rows, cols):
    def extend(free):
        if not free:
            yield []
            return
        top, left = min(free)
        for bottom, right in product(range(top, rows), range(left, cols)):
            cells = set(product(range(top, bottom + 1), range(left, right + 1)))
            if cells <= free:
                yield from ([[top, left, bottom, right], *rest] for rest in extend(free - cells))

    return list(extend(set(product(range(rows), range(cols)))))


PARTITIONS = {size: partitions(*size) for size in [(1, 1), (1, 5), (2, 4), (4, 2), (3, 3)]}


@given(st.sampled_from(list(PARTITIONS)), st.randoms(use_true_random=False))
def test_answers_are_those_of_brute_force(size, random):
    grid = [["-"] * size[1] for _ in range(size[0])]
    for top, left, bottom, right in random.choice(PARTITIONS[size]):
        area = (bottom - top + 1) * (right - left + 1)
        grid[random.randint(top, bottom)][random.randint(left, right)] = random.choice(
            [str(area)] * 4 + ["?", "?", "1"]
        )
    puzzle = KIND.parse(f"{size[0]} {size[1]}\n" + "\n".join(map(" ".join, grid)))
    answers = [result.answer for result in encoders.results(KIND, puzzle, limit=None) if result.answer]
    assert sorted(answers) == sorted(answer for answer in PARTITIONS[size] if KIND.check(puzzle, answer) is None)
    assert all(KIND.parse(KIND.write(puzzle, format)) == puzzle for format in ("grid", "puzzlink"))


@pytest.mark.parametrize(
    "text", ["2 3\n4 - -\n- - 2\n", "4,,\n,,2\n", "https://puzz.link/p?shikaku/3/2/4j2", "3x2:4d2"]
)
def test_formats(text):
    assert encoders.solve(KIND, text).answer == [[0, 0, 1, 1], [0, 2, 1, 2]]


def test_rectangles_of_very_different_sizes():
    rows = [["-"] * 40 for _ in range(40)]
    rows[0][0], rows[0][39], rows[39][0] = "1", "39", "1560"
    assert encoders.solve(KIND, "\n".join(map(" ".join, rows))).answer == [[0, 0, 0, 0], [0, 1, 0, 39], [1, 0, 39, 39]]


@pytest.mark.parametrize("text", ["2 3\n- - -\n- 5 -", "2 3\n- - -\n- 0 -", "2 3\n- - -\n- x -", "3x2:d7a"])
def test_an_impossible_clue_is_named(text):
    with pytest.raises(InputError, match="row 2, column 2"):
        KIND.parse(text)


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ([[0, 0, 1, 1]], "row 1, column 3 is in no rectangle"),
        ([[0, 0, 1, 1], [1, 1, 1, 2]], "in two rectangles"),
        ([[0, 0, 1, 2]], "2 numbers"),
        ([[0, 0, 0, 2]], "3 cells, not 4"),
        ([[0, 0, 2, 1]], "not a rectangle"),
    ],
)
def test_wrong_answers(answer, fault):
    assert fault in KIND.check(KIND.parse("3x2:4d2"), answer)
