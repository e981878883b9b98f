from itertools import islice, permutations, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError, ProblemWarning

KIND = encoders.kind("polyomino")
FLAT = ["#", "##", "###", "#.#", "##/#.", "#./#./##", ".#/.#/##", "##./.##", ".##/##.", "##/##", "#./.#"]
SOLID = ["#", "##", "##/#.", "#./.#", "#.|#./##|..", "#.|../##|.#", "#.|../##|#."]
FLAT_BOARDS = ["####/####", "###/###/###", "###/#.#/###", "###/###", "####", "##./###/.##", "..#/###/###", ".##/.##"]
SOLID_BOARDS = ["##|##/##|##", "##|##/#.|#.", "##|#./##|..", "#|#|#/#|#|#"]
COUNTS = {"": (1, 1), "optional": (0, 1), "any": (0, 99), "x2": (2, 2), "x4": (4, 4)}
COUNTS |= {"x1-3": (1, 3), "x0-2": (0, 2), "x0-4": (0, 4)}
NAMES = "abcdefghijklm"

pytestmark = pytest.mark.filterwarnings("ignore:.*the pieces ha:dlx_core.ProblemWarning")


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

    return extend(frozenset(board), [])


def moved_by(move, tiling):
    to, to_piece = move
    return frozenset((to_piece[k], frozenset(map(to.get, cells))) for k, cells in tiling)


def classes(found, board, forms, counts, solid, placed):
    """Each tiling's class under the motions that keep the board, the set of pieces and the placed pieces."""
    kinds = list(zip(forms, counts))
    moves = []
    for matrix, _ in matrices(solid):
        moved = np.array(board) @ matrix
        to = dict(zip(board, map(tuple, (moved - moved.min(axis=0) + np.min(board, axis=0)).tolist())))
        images = [({cornered(np.array(list(shape)) @ matrix) for shape in shapes}, count) for shapes, count in kinds]
        if set(to.values()) == set(board) and all(kinds.count(a) == kinds.count(b) for a, b in zip(kinds, images)):
            twins = [[j for j, kind in enumerate(kinds) if kind == image] for image in images]
            moves.append((to, [twins[k][kinds[:k].count(kind)] for k, kind in enumerate(kinds)]))
    moves = [move for move in moves if moved_by(move, placed) == placed]
    return {tiling: frozenset(moved_by(move, tiling) for move in moves) for tiling in found}


def forms_of(shape, sides, solid):
    cells = np.array(cells_of(shape))
    if sides == "fixed":
        return {cornered(cells)}
    return {cornered(cells @ matrix) for matrix, reflects in matrices(solid) if sides == "two-sided" or not reflects}


def drawing_of(marks):
    """Rows that end in a slash, from the mark of each cell."""
    layers, rows, cols = (range(side + 1) for side in np.max(list(marks), axis=0))
    return "/".join("|".join("".join(marks.get((z, y, x), ".") for x in cols) for z in layers) for y in rows)


def compare(solid, board, pieces, choose_placed=lambda found: frozenset()):
    """Check the answers and their classes, for pieces (drawing, count, sides) that are named a, b, c and so on."""
    forms = [forms_of(shape, sides, solid) for shape, _, sides in pieces]
    counts = [COUNTS[count] for _, count, _ in pieces]
    expected = set(islice(tilings(cells_of(board), forms, counts), 401))
    assume(len(expected) <= 400)
    placed = choose_placed(expected)
    expected = {tiling for tiling in expected if placed <= tiling}

    marks, spare = dict.fromkeys(cells_of(board), "#"), iter("ABCDEFGHI")
    for k, cells in sorted(placed, key=lambda piece: min(piece[1])):
        mark = next(spare) if NAMES[k] in marks.values() else NAMES[k]
        assume(mark == NAMES[k] or sum(cornered(list(cells)) in shapes for shapes in forms) == 1)
        marks.update(dict.fromkeys(cells, mark))
    text = f"board/{drawing_of(marks)}/" + "".join(
        f"piece {name} {count} {sides}/{shape}/" for name, (shape, count, sides) in zip(NAMES, pieces)
    )

    class_of = classes(expected, cells_of(board), forms, counts, solid, placed)
    for up_to_symmetry, key in ((False, lambda tiling: tiling), (True, class_of.get)):
        puzzle = KIND.parse(text.replace("/", "\n"), up_to_symmetry=up_to_symmetry)
        answers = [result.answer for result in encoders.results(KIND, puzzle, limit=None) if result.answer]
        assert all(KIND.check(puzzle, answer) is None for answer in answers[:20])
        found = [
            key(frozenset((NAMES.index(p["piece"]), frozenset((0, *c)[-3:] for c in p["cells"])) for p in answer))
            for answer in answers
        ]
        assert set(found) == set(map(key, expected))
        assert len(found) == len(set(found)) == encoders.solve(KIND, puzzle, count=True).count


@st.composite
def puzzles(draw):
    solid = draw(st.booleans())
    board = draw(st.sampled_from(SOLID_BOARDS if solid else FLAT_BOARDS))
    sides = st.sampled_from(["two-sided", "one-sided", "fixed"])
    piece = st.tuples(st.sampled_from(SOLID if solid else FLAT), st.sampled_from(list(COUNTS)), sides)
    fillers = [[], [("#", "any", "two-sided")], [("#", "x0-4", "two-sided")], [("##", "any", "two-sided")]]
    return solid, board, draw(st.lists(piece, min_size=1, max_size=3 - solid)) + draw(st.sampled_from(fillers))


@settings(max_examples=80)
@given(puzzles())
def test_answers_and_classes_are_those_of_brute_force(case):
    compare(*case)


@st.composite
def puzzles_with_answers(draw):
    """A shape that may turn, or its turns as fixed pieces, which a symmetry permutes; and monominoes for the rest."""
    solid = draw(st.booleans())
    board = draw(st.sampled_from(SOLID_BOARDS if solid else FLAT_BOARDS))
    shape = draw(st.sampled_from(["##", "##/#."] if solid else ["##", "##/#.", "###", "##./.##", "#./.#"]))
    count, sides = draw(st.sampled_from(["optional", "any", "x0-2"])), draw(st.sampled_from(["one-sided", "two-sided"]))
    pieces = [(shape, count, sides)]
    if draw(st.booleans()):
        forms = sorted(map(sorted, forms_of(shape, sides, solid)))
        pieces = [(drawing_of(dict.fromkeys(form, "#")), count, "fixed") for form in forms]
    return solid, board, [*pieces, ("#", "any", "fixed")]


@settings(max_examples=80)
@given(puzzles_with_answers(), st.integers(0, 3), st.randoms(use_true_random=False))
def test_fixed_and_placed_pieces_against_brute_force(case, most_placed, random):
    def choose_placed(found):
        tiling = random.choice(sorted(sorted((k, sorted(cells)) for k, cells in tiling) for tiling in found))
        return frozenset((k, frozenset(cells)) for k, cells in random.sample(tiling, min(most_placed, len(tiling))))

    compare(*case, choose_placed)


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
        ("3x4 J4 one-sided + L4 one-sided + O4", 1),
        ("4x4 fixed tetrominoes any", 22),
        ("4x4 I2 fixed any", 1),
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
        ("fixed tetrominoes", 19),
        ("fixed pentominoes", 63),
        ("one-sided I4 J4 L4 O4 S4 T4 Z4", 7),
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
        ("ab ac\nD 00 01\n", 1),
        ("2024\nab ac abs\nD 00 01\n", 1),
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
        *(f"{title}\n{CLEAN}" for title in ("2024", "#7", "No. 5", "3x2", "v2\n==", "####\n# Mine\n####", "ABC")),
        *(f"{title}\n{CLEAN[6:]}" for title in ("2024", "Ann", "Mine\n----", "#comment", "#TODO")),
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
        ("##\n##\nboard 2x2", 3, "already a board"),
        ("board 2x2\npieces Y fixed two-sided", 2, "must not disagree"),
        ("board\n####\n#x##\npieces Y", 3, "row 2, column 2: the cells marked x have the shape of no piece"),
        ("board\n####\n#YYY\npieces Y", 3, "no way for that piece to lie"),
        ("board\n####\n#YYYY\npieces Y", 3, "row 2 has 5 cells"),
        ("board\nab#\nab#\npieces I2 + I1 any", 2, "one copy too many of the piece I2"),
        ("board\na#\na#\npieces I2 fixed x2", 2, "shape of no piece"),
        ("board\n#aaa\n###a\npieces L4 J4", 2, "could be the piece L4 or J4"),
        ("board 2x2\npiece A\nAA", 3, "expected # for a cell"),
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


def test_the_tetris_pieces_are_mirror_images():
    for name, drawing in ("J4", ".#\n.#\n##"), ("Z4", "##.\n.##"):
        other = {"J4": "L4", "Z4": "S4"}[name]
        assert encoders.solve(KIND, drawing, pieces=f"{name} one-sided").status == "solved"
        assert encoders.solve(KIND, drawing, pieces=f"{other} one-sided").status == "no-solution"


def test_a_fixed_piece_may_not_be_turned():
    puzzle = KIND.parse("board 2x2\npiece D x2 fixed\n##")
    assert encoders.solve(KIND, puzzle, count=True).count == 1
    upright = [{"piece": "D", "cells": [[0, c], [1, c]]} for c in (0, 1)]
    assert "shape" in KIND.check(puzzle, upright)


@pytest.mark.parametrize(
    "board",
    [
        "board\n####\n#LLL\n###L",
        "board\n####\n# a comment\n#aaa\n###a",
        "board\n# # # #\n# 1 1 1\n# # # 1",
        "board\n#,#,#,#\n#,L,L,L\n#,#,#,L",
        "Title\n####\n#LLL\n###L",
    ],
)
def test_ways_to_draw_a_placed_piece(board):
    puzzle = KIND.parse(board, pieces="L4 + I2 any")
    assert puzzle.placed == ((0, ((0, 1, 1, ""), (0, 1, 2, ""), (0, 1, 3, ""), (0, 2, 3, ""))),)
    assert len(puzzle.board) == 12
    assert "L4" in KIND.render(puzzle).text()


@pytest.mark.parametrize("keyword", ["board\n", ""])
def test_a_row_that_a_placed_piece_fills_is_no_title(keyword):
    result = encoders.solve(KIND, keyword + "IIIII\n#####\n#####\npieces I + P x2", count=True)
    assert (len(result.puzzle.board), result.count) == (15, 2)


def test_an_answer_must_have_the_placed_pieces():
    puzzle = KIND.parse("board\na#\na#\npieces I2 x2")
    across = [{"piece": "I2", "cells": [[r, 0], [r, 1]]} for r in (0, 1)]
    assert KIND.check(puzzle, across) == "the piece I2 does not lie where it is placed, at row 1, column 1"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("8x8 pentominoes", "only 60 cells, but the board has 64; to leave cells empty.*I1 any"),
        ("4x5 pentominoes", "60 cells, but the board has only 20; .*optional"),
        ("3x3 dominoes any", "no choice of the pieces has the board's area of 9 cells; to leave cells empty"),
        ("0[0-4]\nP 00\nP 00 01", r"only 2 cells, but the board has 5; .*0:5\|empty 00"),
    ],
)
def test_a_wrong_area_is_told_unasked(text, warning):
    with pytest.warns(ProblemWarning, match=warning) as caught:
        assert encoders.solve(KIND, text, count=True).count == 0
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["3x3 dominoes any + I1 any", "0[0-4]\nP 00\nP 00 01\n0:5|empty 00"])
def test_the_advice_on_empty_cells_works(text):
    assert encoders.solve(KIND, text).status == "solved"


@pytest.mark.parametrize(
    ("pieces", "count"),
    [("dominoes fixed any", 36), ("domino fixed any", 36), ("I2 fixed any", 1), ("monominoes fixed any", 1)],
)
def test_a_fixed_set_of_one_shape_has_every_orientation(pieces, count):
    assert encoders.solve(KIND, f"4x4 {pieces}", count=True).count == count


@pytest.mark.parametrize("layout", ["{0}{1}", "{0}\n{1}", "Puzzle 1\n{0}\nPuzzle 2\n{1}"])
def test_a_file_of_several_boards_is_a_batch(layout):
    text = layout.format("board\n###\n###\npieces L3 x2\n", "board 4x4\npieces dominoes any\n")
    assert [result.count for result in encoders.results(KIND, text, count=True)] == [2, 36]


def test_several_boards_share_the_pieces_of_the_flag():
    results = encoders.results(KIND, "board 2x3\nboard 4x4\n", pieces="dominoes any", count=True)
    assert [result.count for result in results] == [3, 36]
