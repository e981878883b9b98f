"""The rules of the shading puzzles agree with their checks on tiny grids, and their readers refuse bad input."""

from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_puzzles import blocks, compare, engines, in_one_piece, shadings, sizes

import encoders
from dlx_core import InputError
from encoders import kit

TOKENS = {
    "hitori": list("1234-"),
    "kurodoko": list("-" * 16 + "12345?"),
    "cave": list("-" * 16 + "12345?"),
    "nurimisaki": list("-" * 12 + "23???"),
    "tapa": [*"-" * 30, "0", "1", "2", "3", "5", "?", "1,1", "2,1", "?,?", "?,1"],
}


@pytest.mark.parametrize("name", TOKENS)
@settings(max_examples=40)
@given(size=sizes(10), engine=engines, data=st.data())
def test_clues_in_cells_against_brute_force(name, size, engine, data):
    compare(name, f"{size[0]} {size[1]}\n{data.draw(blocks(*size, TOKENS[name]))}", shadings(*size), engine)


@settings(max_examples=40)
@given(sizes(10), engines, st.data())
def test_norinori_against_brute_force(size, engine, data):
    text = kit.write_grid(kit.Board(*size).table({}), in_one_piece(data.draw(blocks(*size, "ab"))))
    compare("norinori", text, shadings(*size), engine)


@settings(max_examples=25)
@given(st.sampled_from([(3, 4), (4, 3), (2, 6), (2, 5)]), engines, st.data())
def test_lits_against_brute_force(size, engine, data):
    """Each row has one room on its left and another on its right, so that most rooms can hold a tetromino."""
    rows, cols = size
    cuts = [data.draw(st.integers(cols // 2 - 1, cols // 2 + 1)) for _ in range(rows)]
    labels = "".join(" ".join("a" * cut + "b" * (cols - cut)) + "\n" for cut in cuts)
    text = kit.write_grid(in_one_piece(labels))
    compare("lits", text, (cells for cells in shadings(*size) if len(cells) % 4 == 0), engine)


@settings(max_examples=40)
@given(sizes(10), engines, st.data())
def test_nonogram_against_brute_force(size, engine, data):
    picture = [line.split() for line in data.draw(blocks(*size, "#.")).splitlines()]
    runs = [[len(list(run)) for mark, run in groupby(line) if mark == "#"] for line in [*zip(*picture), *picture]]
    clues = [data.draw(st.sampled_from([" ".join(map(str, some or [0]))] * 8 + ["-", "1 1", "7"])) for some in runs]
    compare("nonogram", f"{size[0]} {size[1]}\n" + "\n".join(clues), shadings(*size), engine)


@pytest.mark.parametrize("name", [*TOKENS, "norinori", "lits", "nonogram"])
def test_the_example_has_one_answer(name):
    assert encoders.solve(name, encoders.kind(name).example, unique=True).unique


@pytest.mark.parametrize(
    ("name", "game", "game_id", "text"),
    [
        ("hitori", "singles", "3x2de:121332", "2 3\n1 2 1\n3 3 2\n"),
        ("kurodoko", "range", "3x2:a3_4b2", "2 3\n- 3 4\n- - 2\n"),
        ("nonogram", "pattern", "3x2:2//1/1.1/1", "2 3\n2\n0\n1\n1 1\n1\n"),
    ],
)
def test_game_ids(name, game, game_id, text):
    kind = encoders.kind(name)
    assert kind.write(kind.parse(game_id)) == text
    result = encoders.solve(f"https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/{game}.html#{game_id}")
    assert (result.kind, result.puzzle) == (kind, kind.parse(text))


@pytest.mark.parametrize(
    ("name", "text", "body"),
    [("hitori", "1 3\n35 36 -\n", "z-10."), ("tapa", "1 5\n? 3,? 1,1,1,1 - ?,?,?,?\n", ".a39gcs")],
)
def test_rare_spellings_in_urls(name, text, body):
    kind = encoders.kind(name)
    url = kind.write(kind.parse(text), "puzzlink")
    assert url.endswith(f"/{body}\n") and kind.write(kind.parse(url)) == text


def test_no_tetromino_crosses_a_border_inside_its_room():
    kind, top_row = encoders.kind("lits"), [[0, c] for c in range(4)]
    plain, walled = (kind.parse(f"https://puzz.link/p?lits/4/2/{body}") for body in ("000", "800"))
    assert top_row in kind.encode(plain).answers() and top_row not in kind.encode(walled).answers()
    assert len(walled.rooms) == 1 and "crosses a border" in kind.check(walled, top_row)


def test_a_tapa_clue_is_drawn_as_a_cluster():
    kind = encoders.kind("tapa")
    picture = kind.render(kind.parse("1 2\n1,3,1 -\n"))
    assert "3,1,1" in picture.text() and picture.svg().count("<text") == 3


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("hitori", "2x2:121", "describes 3 cells, not 4"),
        ("hitori", "2x2:1213", "'3' .* is not a number from 1 to 2"),
        ("kurodoko", "2x2:a4b", "row 1, column 2: expected a number from 1 to 3, not 4"),
        ("kurodoko", "2 2\n0 -\n- -\n", "expected a number from 1"),
        ("nonogram", "2x2:1/1/1", "clues for 3 rows and columns, not 4"),
        ("nonogram", "2x2:1/1/1/1..1", "not a list of lengths"),
        ("nonogram", "2x2:1/1/1/999", "more than 500 cells"),
        ("nonogram", "2x2:1/1/1/1,Ad", "filled in already"),
        ("norinori", "1 2\n- 2\na a\n", "only empty cells"),
        ("tapa", "1 2\n4,4 -\n", "runs that fit around a cell"),
        ("tapa", "1 2\n1,0 -\n", "runs that fit around a cell"),
        ("tapa", "https://puzz.link/p?tapa/2/1/azg", "runs that fit around a cell"),
        ("lits", "https://puzz.link/p?lits/d/4/4/9q02jg", "the flag 'd'"),
    ],
)
def test_bad_input(name, text, message):
    with pytest.raises(InputError, match=message):
        encoders.kind(name).parse(text)


@pytest.mark.parametrize("header", ["", "2 4\n"])
@pytest.mark.parametrize("empty_block", ["", "- - - -\n- - - -\n", "....\n....\n"])
def test_norinori_needs_no_empty_block(header, empty_block):
    labels = "aabb\naabb\n" if "." in empty_block else "a a b b\na a b b\n"
    result = encoders.solve("norinori", header + empty_block + labels, count=True)
    assert (result.puzzle.rows, len(result.puzzle.rooms), result.count) == (2, 2, 9)


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("2 3\n- - -\n- - -\na a b\na a\n", "row 2 has 2 cells", 5),
        ("2 3\n- 1 -\n- - -\na a b\na a b\n", "only empty cells", 2),
        ("2 3\na a b\n- a b\n", "no room label", 3),
        ("3 3\na a b\na a b\n", "expected 3 rows", 3),
    ],
)
def test_norinori_names_the_faulty_line_with_or_without_its_empty_block(text, message, line):
    with pytest.raises(InputError, match=message) as raised:
        encoders.kind("norinori").parse(text)
    assert raised.value.line == line


def test_lits_names_the_rooms_that_clash():
    result = encoders.solve("lits", "a a a a\nb b b b\nc c c c\nc c c c\nc c c c\n", explain=True)
    assert result.clash == [f"the room at row {row}, column 1 has one tetromino" for row in (1, 2)]
    assert result.clash_cells == [(0, 0), (1, 0)]


@pytest.mark.parametrize(
    ("name", "blocks_above", "line"),
    [("lits", 0, 3), ("norinori", 0, 3), ("norinori", 1, 6), ("heyawake", 1, 6), ("kenken", 1, 6)],
)
def test_a_room_in_pieces_is_refused(name, blocks_above, line):
    text = "3 3\n" + "- - -\n" * 3 * blocks_above + "a b b\na b a\nc c a\n"
    cause = "row 2, column 3: the (room|cage) with the label 'a' is in 2 pieces; .* not joined to row 1, column 1"
    with pytest.raises(InputError, match=f"line {line}: {cause}"):
        encoders.solve(name, text)


@pytest.mark.parametrize(
    ("body", "cells"),
    [
        ("1231%3123", "1231-3123"),
        ("1%2312312", "1-2312312"),
        ("1%2512312/", "1-2512312"),
        ("%%%40%123", "---40-123"),
        ("1231%253123", "1231-3123"),
        ("12312312%25", "12312312-"),
        ("1231%403123", "1231-3123"),
        ("123123%2E%2E%2E", "123123---"),
        ("123123%25..", "123123---"),
        ("1231231%25%25", "1231231--"),
        ("123123%25%25%25", "123123---"),
    ],
)
def test_a_percent_sign_in_a_hitori_is_a_cell_unless_there_would_be_too_many(body, cells):
    puzzle = encoders.kind("hitori").parse(f"https://puzz.link/p?hitori/3/3/{body}")
    assert puzzle.cells() == [None if mark == "-" else int(mark) for mark in cells]


@pytest.mark.parametrize("text", ["2 2\n1\n\n1\n\n", "2 3\n1\n\n1\n1 1\n\n"])
def test_a_blank_line_for_an_empty_line_of_a_nonogram_is_one_error(text):
    with pytest.raises(InputError, match=r"line 3: .* write 0, not a blank line"):
        encoders.solve("nonogram", text)
    whole = "1 1\n1\n1\n"
    results = encoders.results("nonogram", f"{whole}\n{text}\n{whole}")
    assert [result.status for result in results] == ["solved", "error", "solved"]
