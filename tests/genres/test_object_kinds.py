"""Akari, shakashaka, hashi, slant, galaxies, skyscrapers and kenken: their rules, game IDs and bad input."""

from itertools import combinations, permutations, product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_puzzles import blocks, compare, engines, in_one_piece, shadings, sizes

import encoders
from dlx_core import InputError
from encoders import kit

NAMES = ["akari", "shakashaka", "hashi", "slant", "galaxies", "skyscrapers", "kenken"]
few = settings(max_examples=30)


def latin_squares(side):
    squares = permutations(permutations(range(1, side + 1)), side)
    return [list(map(list, rows)) for rows in squares if all(len(set(column)) == side for column in zip(*rows))]


@few
@given(sizes(9), engines, st.data())
def test_akari_against_brute_force(size, engine, data):
    text = "{} {}\n".format(*size) + data.draw(blocks(*size, "------xx012"))
    compare("akari", text, shadings(*size), engine)


@few
@given(st.sampled_from([(1, 1), (1, 3), (2, 2), (2, 3)]), engines, st.data())
def test_shakashaka_against_brute_force(size, engine, data):
    text = "{} {}\n".format(*size) + data.draw(blocks(*size, "-------x012"))
    white = sorted(kit.all_cells(*size) - encoders.kind("shakashaka").parse(text).clues.keys())
    ways = product([None, "nw", "ne", "sw", "se"], repeat=len(white))
    compare("shakashaka", text, ([[*cell, c] for cell, c in zip(white, way) if c] for way in ways), engine)


def test_shakashaka_accepts_only_rectangles_in_a_larger_grid():
    results = list(encoders.results("shakashaka", "5 5\n" + "- - - - -\n" * 5, limit=None))
    assert len(results) > 10 and not any(each.kind.check(each.puzzle, each.answer) for each in results)


@few
@given(st.sets(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=5), engines, st.data())
def test_hashi_against_brute_force(islands, engine, data):
    numbers = {cell: data.draw(st.sampled_from("???123")) for cell in sorted(islands)}
    pairs = [(a, b) for a, b in combinations(numbers, 2) if a[0] == b[0] or a[1] == b[1]]
    ways = product(range(3), repeat=len(pairs))
    answers = ([[[*a], [*b], n] for (a, b), n in zip(pairs, way) if n] for way in ways)
    compare("hashi", kit.write_grid(kit.Board(3, 3).table(numbers)), answers, engine)


def test_hashi_bridges_do_not_cross():
    assert encoders.solve("hashi", "? ? -\n2 - 1\n- 1 -\n", count=True).count == 0


@few
@given(sizes(9), engines, st.data())
def test_slant_against_brute_force(size, engine, data):
    rows, cols = size
    text = f"{rows} {cols}\n" + data.draw(blocks(rows + 1, cols + 1, "-" * 14 + "0112"))
    lines = ["".join(line) for line in product("/\\", repeat=cols)]
    compare("slant", text, map(list, product(lines, repeat=rows)), engine)


@few
@given(sizes(8), engines, st.data())
def test_galaxies_against_brute_force(size, engine, data):
    rows, cols = size
    dots = {}
    for position in data.draw(
        st.lists(st.tuples(st.integers(0, 2 * rows - 2), st.integers(0, 2 * cols - 2)), max_size=3)
    ):
        if dots.keys().isdisjoint(kit.Dots.touched(position)):
            dots |= dict.fromkeys(kit.Dots.touched(position), position)
    positions = sorted(set(dots.values()))
    answers = product(product(range(len(positions)), repeat=cols), repeat=rows)
    text = encoders.kind("galaxies").write(kit.Dots.board(rows, cols, positions))
    compare("galaxies", text, (list(map(list, answer)) for answer in answers), engine)


@few
@given(st.integers(1, 3), engines, st.data())
def test_skyscrapers_against_brute_force(side, engine, data):
    text = f"{side} {side}\n" + data.draw(blocks(4 + side, side, "-" * 15 + "123"[:side]))
    compare("skyscrapers", text, latin_squares(side), engine)


@few
@given(st.integers(1, 3), engines, st.data())
def test_kenken_against_brute_force(side, engine, data):
    labels = in_one_piece(data.draw(blocks(side, side, "abcd")))
    squares, targets = latin_squares(side), {}
    square = data.draw(st.sampled_from(squares))
    for cage in kit.rooms_of(labels):
        digits = [square[r][c] for r, c in cage]
        some = [None, f"{sum(digits)}+", f"{prod(digits)}*", "4+"]
        targets[cage[-1]] = data.draw(st.sampled_from(some + {1: ["1"], 2: ["1-", "2/"]}.get(len(cage), [])))
    compare("kenken", kit.write_grid(kit.Board(side, side).table(targets), labels), squares, engine)


def test_galaxies_names_a_cell_that_is_out_of_reach():
    result = encoders.solve("galaxies", "0 - -\n- - 0\n", explain=True)
    assert result.clash == ["row 1, column 2 is in a galaxy, though none can reach it"]
    assert result.clash_cells == [(0, 1)]


def test_galaxies_names_the_dots_that_contend_for_a_cell():
    assert encoders.solve("galaxies", "- 0 - 0 -\n", explain=True).clash == [
        "row 1, column 1 is in the galaxy of the dot at row 1, column 2",
        "row 1, column 5 is in the galaxy of the dot at row 1, column 4",
        "row 1, column 3 is in the galaxy of just one of the dots at row 1, column 2 and row 1, column 4",
    ]


def test_kenken_with_cages_too_large_to_list():
    text = kit.write_grid(
        [[f"{prod(range(1, 9))}*" if r else "36+", *[None] * 7] for r in range(8)], [[r] * 8 for r in range(8)]
    )
    result = encoders.solve("kenken", text)
    assert result.kind.check(result.puzzle, result.answer) is None


@pytest.mark.parametrize("name", NAMES)
def test_the_example_is_unique(name):
    assert encoders.solve(name, encoders.kind(name).example, unique=True).unique


@pytest.mark.parametrize(
    ("game", "game_id", "name", "text"),
    [
        ("lightup", "3x2b20s4d0:aBb1a", "akari", "- x -\n- 1 -"),
        ("bridges", "3x2m2:2a3b1", "hashi", "2 - 3\n- - 1"),
        ("slant", "2x1dh:a2c1", "slant", "1 2\n- 2 -\n- - 1"),
        ("galaxies", "6x3dn:bza", "galaxies", "1 - - - - -\n- - 1 - - -\n- - - - - -"),
        ("towers", "3de:3//1//2/////1//,d2d", "skyscrapers", "3 3\n3 - 1\n- 2 -\n- - -\n1 - -\n- - -\n- 2 -\n- - -"),
        ("keen", "2de:a_3,s1a2m1", "kenken", "1- -\n2 1*\na a\nb c"),
    ],
)
def test_game_ids(game, game_id, name, text):
    kind = encoders.kind(name)
    assert kind.parse(game_id) == kind.parse(text)
    result = encoders.solve(f"https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/{game}.html#{game_id}")
    assert (result.kind, result.puzzle) == (kind, kind.parse(text))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("lightup", "- 5 -\n- - -", "expected x for a wall"),
        ("shakashaka", "- 6 -\n- - -", "expected x for a wall"),
        ("bridges", "3x1m3:3a3", "not the parameters of Bridges"),
        ("bridges", "3x1m2L:2a2", "not the parameters of Bridges"),
        ("hashi", "9 - 1\n- - -", "from 1 to 8"),
        ("slant", "2 2\n- - -\n- - -\n", "2x2 cells have 3x3 points"),
        ("slant", "2 2\n- -\n- -\n", "2x2 cells have 3x3 points"),
        ("slant", "2×3\n- - -\n- - -\n", "2x3 cells have 3x4 points"),
        ("slant", "0 0\n- -\n", "not 0x0"),
        ("slant", "https://puzz.link/p?gokigen/f/1/1/j", "flag"),
        ("galaxies", "- - 1\n- - -", "not inside the grid"),
        ("galaxies", "3 - -\n- 0 -", "touches two dots"),
        ("galaxies", "2x2:zzb", "not inside the grid"),
        ("skyscrapers", "2 2\n3 -\n- -\n- -\n- -\n- -\n- -", "the 3 above column 1 is not a number from 1 to 2"),
        ("skyscrapers", "2:1/2", "8 places for clues"),
        ("kenken", "1- - -\n- - -\n- - -\na a a\nb b b\nc c c", "needs two cells"),
        ("kenken", "3 -\n- -\na a\nb b", "needs an operator"),
        ("kenken", "3% -\n- -\na a\nb b", "expected a number from 1 up"),
        ("kenken", "2:a_3,s1a2", "2 targets for 3 cages"),
    ],
)
def test_bad_input(name, text, message):
    with pytest.raises(InputError, match=message):
        encoders.kind(name).parse(text)


@pytest.mark.parametrize("head", ["", "1×2\n", '"1","2"\n', "1.0;2.0;\n", "Monday\nby Ann\n1 2\n", "# easy\n\n1 x 2\n"])
def test_any_header_of_a_slant_counts_cells(head):
    assert encoders.kind("slant").parse(head + "0;1;-\n1;-;-\n") == kit.Board(1, 2, {(0, 0): 0, (0, 1): 1, (1, 0): 1})


@pytest.mark.parametrize("head", ["2×2", "2 X 2"])
def test_a_header_with_a_multiplication_sign_before_outside_clues(head):
    assert encoders.solve("skyscrapers", head + "\n2 -\n" + "- -\n" * 5).answer == [[1, 2], [2, 1]]


def test_a_graphs_vertices_are_connected():
    model = kit.Model()
    path = model.variables("on", 4, where=[True, True, True, False])
    model.connected_vertices(path, [(0, 1), (1, 2), (0, 3), (2, 3)], rule="they are connected")
    words = path.answering(lambda values: "".join(map(str, values[:3])))
    assert sorted(model.encoding(words).answers()) == ["000", "001", "010", "011", "100", "110", "111"]
    with pytest.raises(kit.RuleError, match="two numbers below 4"):
        (other := kit.Model()).connected_vertices(other.variables("on", 4), [(0, 4)], rule="they are connected")


@pytest.mark.parametrize(("header", "gap"), [("500 500\n", " "), ("500,500\n", ","), ("", " ")])
def test_the_limit_on_a_slant_counts_cells(header, gap):
    puzzle = encoders.kind("slant").parse(header + (gap.join("-" * 501) + "\n") * 501)
    assert (puzzle.rows, puzzle.cols) == (500, 500)
    with pytest.raises(InputError, match="rows and columns"):
        encoders.kind("slant").parse(header.replace("500", "501") + (gap.join("-" * 502) + "\n") * 502)


@pytest.mark.parametrize("head", ["1 1\n\n", "Monday\n1x1\n\n\n\n", "1 1\n"])
def test_a_blank_line_after_a_header_does_not_end_a_puzzle(head):
    batch = f"{head}- 0\n0 1\n\n{head}0 1\n1 0\n"
    assert [result.answer for result in encoders.results("slant", batch)] == [["\\"], ["/"]]


@pytest.mark.parametrize("statement", ["spanning", "connected_vertices"])
def test_ends_in_two_rows_are_refused(statement):
    model = kit.Model()
    points = [3] if statement == "spanning" else []
    with pytest.raises(kit.RuleError, match="a row of two numbers for each edge"):
        getattr(model, statement)(model.variables("on", 3), [[0, 1, 2], [1, 2, 0]], *points, rule="connected")


def test_an_outside_clue_that_is_too_large_is_named_with_its_line():
    with pytest.raises(InputError, match="line 4: the 3 left of row 2 is not a number from 1 to 2"):
        encoders.solve("skyscrapers", "2 2\n- -\n- -\n- 3\n- -\n- -\n- -\n")
