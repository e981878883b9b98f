from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jigsaws import cut, text, turned

import encoders
from dlx_core import InputError

KIND = encoders.kind("tiles")


def least(grid):
    images = [turned(np.array(grid), k) for k in range(8)]
    return min(tuple(map(tuple, image.tolist())) for image in images if len(image) <= len(image[0]))


def arrangements(tiles):
    """Every arrangement in every rectangle, by laying tiles in reading order."""
    poses = {
        name: {
            tuple(edge.tobytes() for edge in (t[0], t[:, 0], t[-1], t[:, -1]))
            for t in (turned(tile, k) for k in range(8))
        }
        for name, tile in tiles.items()
    }
    found = set()
    for cols in (n for n in range(1, len(tiles) + 1) if len(tiles) % n == 0 and n * n <= len(tiles)):
        states = {((), ())}  # the IDs so far, and the bottom and right borders of the last row's worth of them
        for k in range(len(tiles)):
            states = {
                ((*ids, name), (*rim, (bottom, right))[-cols:])
                for ids, rim in states
                for name in tiles.keys() - set(ids)
                for top, left, bottom, right in poses[name]
                if (k < cols or rim[0][0] == top) and (k % cols == 0 or rim[-1][1] == left)
            }
        found |= {least(np.reshape(ids, (-1, cols))) for ids in {ids for ids, _ in states}}
    return found


@settings(max_examples=80)
@given(
    st.sampled_from(
        [(1, 1, 3), (1, 2, 3), (1, 3, 3), (2, 2, 3), (2, 2, 4), (1, 4, 5), (1, 5, 6), (2, 3, 5), (2, 3, 6), (3, 3, 8)]
    ),
    st.integers(0, 10**6),
    st.booleans(),
)
def test_answers_are_those_of_brute_force(size, seed, damaged):
    _, tiles = cut(*size, Random(seed))
    if damaged:
        tiles[min(tiles)] = ~tiles[min(tiles)]
    puzzle = KIND.parse(text(tiles))
    answers = [result.answer for result in encoders.results(KIND, puzzle, limit=None) if result.answer]
    assert sorted(map(least, answers)) == sorted(arrangements(tiles))
    assert all(KIND.check(puzzle, answer) is None for answer in answers[:5])


def test_blank_tiles_count_by_their_places_alone():
    blank = text(dict.fromkeys(range(4), np.zeros((3, 3), bool)))
    assert encoders.solve(KIND, blank, count=True).count == 24 // 8 + 24 // 2


def test_tiles_that_fit_nowhere_are_explained():
    _, tiles = cut(2, 2, 12, Random(2))
    tiles[min(tiles)] = ~tiles[min(tiles)]
    assert "fit together in no rectangle" in encoders.solve(KIND, text(tiles), explain=True).clash[0]


def test_a_large_set_with_many_chance_matches():
    ids, tiles = cut(16, 20, 11, Random(1))
    assert least(encoders.solve(KIND, text(tiles)).answer) == least(ids)


ONE = "Tile 7:\n......\n.###..\n.#....\n.###..\n....#.\n......\n"


@pytest.mark.parametrize(
    ("pattern", "monsters", "roughness"),
    [
        ("##\n#.\n", 2, 3),
        ("###\n  #\n", 4, 1),
        ("#\n", 8, 0),
        ("...\n###\n", 3, 1),
        ("#\n\n#\n", 5, 2),
        ("#,,#\n", 5, 2),
    ],
)
def test_monsters_overlap_and_count_once_a_place(tmp_path, pattern, monsters, roughness):
    (tmp_path / "pattern").write_text(pattern)
    extras = encoders.solve(KIND, ONE, pattern=tmp_path / "pattern").extras
    assert extras == {
        "corner_product": 7,
        "monsters": monsters,
        "roughness": roughness,
        "image": ["###.", "#...", "###.", "...#"],
    }


@pytest.mark.parametrize(
    "saved",
    [
        "Day twenty\n\n" + ONE.upper(),
        ONE.replace("\n", "\r\n\r\n").encode("utf-16"),
        "Tile,7:,,\n" + "".join(",".join(row) + "\n" for row in ONE.split()[2:]),
    ],
)
def test_ways_to_save_a_set(saved):
    puzzle = KIND.parse(saved)
    assert puzzle.ids == [7]
    assert np.array_equal(puzzle.pixels, KIND.parse(ONE).pixels)


@pytest.mark.parametrize(
    ("saved", "line", "cause"),
    [
        (ONE + ONE, 8, "already a tile 7"),
        (ONE.replace(".#....", ".#..."), 4, "row 3 has 5 cells, not 6"),
        (ONE.replace(".#....", ".#.o.."), 4, "row 3, column 4"),
        (ONE + "......\n", 1, "7 rows of 6"),
        (ONE + "Tyle 8:\n", 8, "expected a line such as"),
        ("###\n", 1, "expected a line such as"),
        ("Tile 1:\n", 1, "3 to 64"),
    ],
)
def test_bad_input(saved, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        KIND.parse(saved)
    assert error.value.line == line


def test_wrong_answers():
    ((a, b), (c, d)), tiles = cut(2, 2, 12, Random(2))
    puzzle = KIND.parse(text(tiles))
    assert KIND.check(puzzle, [[b, d], [a, c]]) is None
    assert "no border in common" in KIND.check(puzzle, [[a, d], [c, b]])
    assert "at once" in KIND.check(puzzle, [[a, b, d, c]])
    assert "twice" in KIND.check(puzzle, [[a, a], [c, d]])
    assert "not used" in KIND.check(puzzle, [[a, b]])
    assert all(KIND.check(puzzle, junk) for junk in (None, [], [[]], [a], {"a": 1}, [[a, b], [c]]))
