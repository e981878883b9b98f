from functools import cache
from itertools import combinations, product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError
from encoders._kinds.placing import starbattle

KIND = encoders.kind("starbattle")
GRID = "a a b b\nc a b b\nc c d d\nc c d d\n"


@cache
def skies(side, stars):
    """All ways to put the stars in rows and columns without touching."""
    rows = [row for row in combinations(range(side), stars) if all(b - a > 1 for a, b in combinations(row, 2))]
    found = [[]]
    for _ in range(side):
        found = [
            [*sky, row]
            for sky in found
            for row in rows
            if all(abs(a - b) > 1 for above in sky[-1:] for a in above for b in row)
            and all(sum(c in above for above in sky) < stars for c in row)
        ]
    return [[[r, c] for r, row in enumerate(sky) for c in row] for sky in found]


@settings(max_examples=60)
@given(st.sampled_from([(1, 1), (3, 1), (4, 1), (5, 1), (6, 1), (8, 2)]), st.randoms(use_true_random=False))
def test_answers_are_those_of_brute_force(size, random):
    side, stars = size
    centres = random.choice(skies(*size) or [[[k, k] for k in range(side)]])
    if random.random() < 0.3:
        centres = random.sample([[r, c] for r in range(side) for c in range(side)], side * stars)
    grid = [["#"] * side for _ in range(side)]
    for r, c in product(range(side), repeat=2):
        if [r, c] in centres or random.random() < 0.9:
            distances = [abs(r - y) + abs(c - x) for y, x in centres]
            grid[r][c] = str(distances.index(min(distances)) // stars)
    puzzle = KIND.parse(f"{side} {side} {stars}\n" + "\n".join(map(" ".join, grid)))
    expected = [sky for sky in skies(*size) if KIND.check(puzzle, sky) is None]
    for sides in (range(0), range(99)):
        with patch.object(starbattle, "WITH_LEFTOVERS", sides):
            assert sorted(r.answer for r in encoders.results(KIND, puzzle, limit=None) if r.answer) == expected


def test_clashing_regions_are_named():
    result = encoders.solve(KIND, "a a b b\nc c c c\nc c d d\nc c d d\n", explain=True)
    assert result.clash == ["the region at row 1, column 1", "the region at row 1, column 3"]


@pytest.mark.parametrize(
    "text", ["4 4 1\n" + GRID, GRID, GRID.upper().replace(" ", ""), "https://puzz.link/p?starbattle/4/4/1/b4ggs0"]
)
def test_formats(text):
    assert KIND.parse(text).regions == [[0, 0, 1, 1], [2, 0, 1, 1], [2, 2, 3, 3], [2, 2, 3, 3]]
    assert KIND.parse(text).stars == 1


def test_the_number_of_stars_is_never_guessed():
    rows = "a b c d e f g h\n" * 8
    with pytest.raises(InputError, match="--stars"):
        KIND.parse(rows)
    assert encoders.solve(KIND, rows, stars=2, count=True).count == 2
    with pytest.raises(InputError, match="says 1 stars"):
        KIND.parse("8 8 1\n" + rows, stars=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4 4 1\n" + GRID.replace("d", "c"), "needs 4 regions, but this has 3"),
        ("4 4 0\n" + GRID, "from 1 to 4"),
        ("4 4 1\n" + GRID.replace("c a", "c -"), "row 2, column 2"),
        ("2 3 1\na a b\na b b", "square"),
        ("https://puzz.link/p?starbattle/4/4/", "no number of stars"),
    ],
)
def test_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        KIND.parse(text)


def test_wrong_answers():
    puzzle = KIND.parse(GRID.replace("d d\n", "d #\n"))
    assert KIND.check(puzzle, [[0, 1], [1, 3], [2, 0], [3, 2]]) is None
    assert "touch" in KIND.check(puzzle, [[0, 1], [1, 0]])
    assert "blocked" in KIND.check(puzzle, [[3, 3]])
    assert "row 2 has 0 stars" in KIND.check(puzzle, [[0, 1]])
