from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError

KIND = encoders.kind("polyomino")
FLAT = ["#", "##", "###", "#.#", "##/#.", "#./#./##", ".#/.#/##", "##./.##", ".##/##.", "##/##", "#./.#"]
SOLID = ["#", "##", "##/#.", "#./.#", "#.|#./##|..", "#.|../##|.#", "#.|../##|#."]
COUNTS = {"": (1, 1), "x2": (2, 2), "optional": (0, 1), "any": (0, 99), "x1-3": (1, 3), "x0-4": (0, 4), "x4": (4, 4)}


def cells_of(drawing):
    rows = [row.split("|") for row in drawing.split("/")]
    return [
        (z, y, x) for y, row in enumerate(rows) for z, part in enumerate(row) for x, m in enumerate(part) if m == "#"
    ]


def matrices(solid):
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        matrix = np.eye(3, dtype=int)[list(axes)] * signs
        if solid or matrix[0, 0] == 1:
            yield matrix, np.linalg.det(matrix) < 0


def cornered(cells):
    return frozenset(map(tuple, (np.array(cells) - np.min(cells, axis=0)).tolist()))


def tilings(board, forms, counts):
    """Sets of (piece, cells), by covering the least free cell in every way."""

    def extend(free, placed):
        used = [sum(piece == k for piece, _ in placed) for k in range(len(forms))]
        if not free:
            yield from [frozenset(placed)] * all(low <= n for n, (low, _) in zip(used, counts))
            return
        for k, shapes in enumerate(forms):
            for shape in shapes if used[k] < counts[k][1] else ():
                shift = [a - b for a, b in zip(min(free), min(shape))]
                cells = frozenset((z + shift[0], y + shift[1], x + shift[2]) for z, y, x in shape)
                if cells <= free:
                    yield from extend(free - cells, [*placed, (k, cells)])

    return set(extend(frozenset(board), []))


def classes(found, board, forms, counts, solid):
    """Each tiling's class under the motions that keep the board and the set of pieces."""
    kinds = list(zip(forms, counts))
    moves = []
    for matrix, _ in matrices(solid):
        moved = np.array(board) @ matrix
        to = dict(zip(board, map(tuple, (moved - moved.min(axis=0) + np.min(board, axis=0)).tolist())))
        images = [({cornered(np.array(list(shape)) @ matrix) for shape in shapes}, count) for shapes, count in kinds]
        if set(to.values()) == set(board) and all(kinds.count(a) == kinds.count(b) for a, b in zip(kinds, images)):
            twins = [[j for j, kind in enumerate(kinds) if kind == image] for image in images]
            moves.append((to, [twins[k][kinds[:k].count(kind)] for k, kind in enumerate(kinds)]))
    return {
        tiling: frozenset(
            frozenset((to_piece[k], frozenset(map(to.get, cells))) for k, cells in tiling) for to, to_piece in moves
        )
        for tiling in found
    }


@st.composite
def puzzles(draw):
    solid = draw(st.booleans())
    flat_boards = [
        "####/####",
        "###/###/###",
        "###/#.#/###",
        "###/###",
        "####",
        "##./###/.##",
        "..#/###/###",
        ".##/.##",
    ]
    board = draw(
        st.sampled_from(["##|##/##|##", "##|##/#.|#.", "##|#./##|..", "#|#|#/#|#|#"] if solid else flat_boards)
    )
    piece = st.tuples(st.sampled_from(SOLID if solid else FLAT), st.sampled_from(list(COUNTS)), st.booleans())
    filler = st.sampled_from([[], [("#", "any", True)], [("#", "x0-4", True)], [("##", "any", True)]])
    return solid, board, draw(st.lists(piece, min_size=1, max_size=3 - solid)) + draw(filler)


@settings(max_examples=60)
@given(puzzles())
def test_answers_and_classes_are_those_of_brute_force(case):
    solid, board, pieces = case
    text = f"board\n{board}\n" + "".join(
        f"piece p{k} {count} {'two' if flips else 'one'}-sided\n{shape}\n"
        for k, (shape, count, flips) in enumerate(pieces)
    )
    text = text.replace("/", "\n")
    if encoders.solve(KIND, text, count=True).count > 400:
        return
    forms = [
        {cornered(np.array(cells_of(shape)) @ matrix) for matrix, reflects in matrices(solid) if flips or not reflects}
        for shape, _, flips in pieces
    ]
    counts = [COUNTS[count] for _, count, _ in pieces]
    expected = tilings(cells_of(board), forms, counts)
    class_of = classes(expected, cells_of(board), forms, counts, solid)
    for up_to_symmetry, key in ((False, lambda tiling: tiling), (True, class_of.get)):
        puzzle = KIND.parse(text, up_to_symmetry=up_to_symmetry)
        answers = [result.answer for result in encoders.results(KIND, puzzle, limit=None) if result.answer]
        assert all(KIND.check(puzzle, answer) is None for answer in answers[:20])
        found = [
            key(frozenset((int(p["piece"][1:]), frozenset((0, *cell)[-3:] for cell in p["cells"])) for p in answer))
            for answer in answers
        ]
        assert set(found) == set(map(key, expected))
        assert len(found) == len(set(found)) == encoders.solve(KIND, puzzle, count=True).count


RING = "########\n" * 3 + "###..###\n" * 2 + "########\n" * 3


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("6x10 pentominoes", 2339),
        ("3x20", 2),
        ("3x3x3 soma", 240),
        ("2x3x10 pentominoes", 12),
        (RING + "pieces pentominoes", 65),
        ("4x4 dominoes any", 9),
        ("6x6 domino x18", 930),
        ("5x8 tetrominoes x2", 783),
        ("4x7 one-sided tetrominoes", 0),
    ],
)
def test_known_counts_up_to_symmetry(text, count):
    assert encoders.solve(KIND, text, count=True, up_to_symmetry=True).count == count


def test_soma_is_listed_and_counted_with_and_without_symmetry():
    assert len(list(encoders.results(KIND, "3x3x3 soma", limit=None, up_to_symmetry=True))) == 240
    assert encoders.solve(KIND, "3x3x3 soma", count=True).count == 11520


def test_the_file_of_a_puzzle_with_an_asymmetric_piece_has_one_solution_a_class():
    encoding, whole = KIND.part(KIND.parse("3x20", up_to_symmetry=True))
    assert whole
    assert encoding.problem.count() == 2


@pytest.mark.parametrize(
    ("words", "size"),
    [
        ("pentominoes", 12),
        ("one-sided pentominoes", 18),
        ("Tetrominoes one-sided", 7),
        ("hexominoes", 35),
        ("one-sided hexominoes", 60),
        ("pentominoes + O4 optional", 13),
        ("y H35 any", 2),
    ],
)
def test_sizes_of_flat_sets(words, size):
    assert len(KIND.parse("9x9", pieces=words).pieces) == size


def test_sizes_of_solid_sets():
    assert [len(KIND.parse(f"5x5x5 {name}").pieces) for name in ("soma", "tetracubes", "pentacubes")] == [7, 8, 29]


def test_an_area_that_the_pieces_cannot_have_needs_no_search():
    assert encoders.solve(KIND, "31x31 dominoes any", max_nodes=10).status == "no-solution"
    assert "board's 20 cells" in encoders.solve(KIND, "4x5 pentominoes", explain=True).clash[0]


def test_a_cell_that_no_piece_reaches_is_named():
    result = encoders.solve(KIND, "###.#\npieces dominoes any", explain=True)
    assert result.clash in (["the cell at row 1, column 5"], [f"the cell at row 1, column {c}" for c in (1, 3)])


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("| three dominoes\n[0-1][0-2]\n3|D 0[01]\n", 3),
        ("[01][012]\n0:3|D 00 01\n0:2|L 00 01 10\n", 5),
        ("0[0-3]\n2|P 00\n2|P 0[0-2]\n", 2),  # one piece with two shapes
        ("[ab][A-B]\nA 00 10\nB 00 10\n", 4),
        ("0[0-1] [0-1][0-1]s\n2|M 00 10s\n", 4),  # each monomino also takes a neighbouring suffixed cell
    ],
)
def test_knuths_format(text, count):
    puzzle = KIND.parse(text)
    answers = [result.answer for result in encoders.results(KIND, puzzle, limit=None)]
    assert len(answers) == count
    assert all(KIND.check(puzzle, answer) is None for answer in answers)


CLEAN = "board\n###\n##.\npiece A\n##\n#.\npiece B\n##\n"


@pytest.mark.parametrize(
    "text",
    [
        "My puzzle\n\n" + CLEAN.upper(),
        CLEAN.removeprefix("board\n"),
        CLEAN.replace("\n", "\r\n\r\n").encode("utf-16"),
        "board:\n# # #\n# # .\n\n// the pieces\npiece A:\n  ##\n  #.\n\npiece B\n...\n.##\n",
        "board,,\n#,#,#\n#,#,\n,,\npiece,A,\n#,#,\n#,,\npiece,B,\n#,#,\n",
    ],
)
def test_ways_to_save_a_drawing(text):
    assert KIND.parse(text) == KIND.parse(CLEAN)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("board\n###\n##\npieces Y", 3, "row 2 has 2 cells, not 3"),
        ("board 2x2\npiece S\n ##\n##", 4, "does not line up"),
        ("board\n#?#\npieces Y", 2, "row 1, column 2"),
        ("###\n###\n\n###", 4, "a blank line"),
        ("board 2x2\npieces pentominos pentaminoes", 2, "did you mean pentominoes"),
        ("board 2x2\npeice A\n##", 2, "expected board, pieces"),
        ("board 3x9\npieces soma", 2, "the board is flat"),
        ("board 2x2\npieces Y\npieces Y", 3, "already a piece Y"),
        ("board 2x2\npieces Y x2 L x3", 2, "must not disagree"),
        ("board 2x2\npiece A x3-1\n#", 2, "goes upwards"),
        ("board 100000x100000\npieces Y", 1, "1 to 100000 cells"),
        ("board 2x2\nboard 2x2", 2, "already a board"),
        ("pieces Y", 1, "no board"),
        ("4x4", None, "no pieces"),
        ("[0-1][1-0]\nA 00", 1, "goes downwards"),
        ("[0-1][0-1\nA 00", 1, "two coordinates"),
        ("00 01\nA 00\n2|A 00 01", 3, "another multiplicity"),
    ],
)
def test_bad_input(text, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        KIND.parse(text)
    assert error.value.line == line


A, B = {"piece": "A", "cells": [[0, 0], [1, 0], [1, 1]]}, {"piece": "B", "cells": [[0, 1], [0, 2]]}


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ([A], "B is used 0 times"),
        ([A, B, B], "covered twice"),
        ([A, {**B, "cells": [[0, 2], [1, 2]]}], "not on the board"),
        ([{**A, "cells": [[0, 0], [0, 1], [0, 2]]}], "does not have the shape"),
        ([{**A, "piece": ["A"]}], "no piece"),
        ([3], "expected"),
        ("A", "expected a list"),
    ],
)
def test_wrong_answers(answer, fault):
    assert KIND.check(KIND.parse(CLEAN), [A, B]) is None
    assert fault in KIND.check(KIND.parse(CLEAN), answer)


def test_a_one_sided_piece_may_not_be_flipped_and_no_cell_left_out():
    text = "board 2x3\npiece S one-sided\n.##\n##.\npieces monominoes any"
    assert "shape" in KIND.check(KIND.parse(text), [{"piece": "S", "cells": [[0, 0], [0, 1], [1, 1], [1, 2]]}])
    assert "not covered" in KIND.check(KIND.parse(text), [{"piece": "S", "cells": [[0, 1], [0, 2], [1, 0], [1, 1]]}])
