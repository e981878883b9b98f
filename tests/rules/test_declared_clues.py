"""Reading, writing, removing and drawing all follow from a declaration of clues."""

import json
import pickle
from dataclasses import replace
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import InputError
from encoders import kit
from encoders.kit import puzzlink

AQUARIUM = Path(__file__).parents[2] / "examples" / "kinds" / "aquarium.py"


class Unchecked(kit.GridKind):
    def verify(self, puzzle, answer):
        raise NotImplementedError("these kinds are compared with known answers")


class Nonogram(Unchecked):
    name, genres = "nonogram", ("nonogram",)
    clue_types = (RUNS := kit.Outside(["top", "left"], kit.Numbers(1, 99), lists=True),)

    def state_rules(self, puzzle, model):
        shaded, runs = model.shading((puzzle.rows, puzzle.cols)), self.RUNS.on(puzzle)
        lines = shaded.groups(self.RUNS.line(puzzle, cell) for cell in runs.cells)
        model.runs(lines, runs.values, rule="runs", clues=runs)
        return shaded


class Skyscrapers(Unchecked):
    name, genres = "skyscrapers", ("skyscrapers",)
    clue_types = (
        SEEN := kit.Outside(["top", "bottom", "left", "right"], kit.Numbers(1, 9)),
        GIVENS := kit.Numbers(1, 9),
    )

    def state_rules(self, puzzle, model):
        heights = model.digits((puzzle.rows, puzzle.cols), puzzle.rows)
        givens, seen = self.GIVENS.on(puzzle), self.SEEN.on(puzzle)
        model.given(heights[givens.cells], givens.values, clues=givens)
        model.all_different(heights.rows(), rule="rows")
        model.all_different(heights.columns(), rule="columns")
        model.scan(
            heights.groups(self.SEEN.line(puzzle, cell) for cell in seen.cells),
            (0, 0),
            lambda state, height: (height, state[1] + 1) if height > state[0] else state,
            lambda state: state[1],
            equals=seen.values,
            rule="seen",
            clues=seen,
        )
        return heights


class OneTetromino(Unchecked):
    """LITS without its rules about connection and about equal shapes."""

    name, genres, clue_types = "lits", ("lits",), (kit.Rooms("region"),)
    SHAPES = ("####", "###/#", "###/.#", "##/.##")

    def state_rules(self, puzzle, model):
        shaded = model.shading((puzzle.rows, puzzle.cols))
        for room in puzzle.rooms:
            drawn = (shape.split("/") for shape in self.SHAPES)
            shapes = ([(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x == "#"] for rows in drawn)
            model.shape(shaded, room, [cells for shape in shapes for cells in kit.placings(shape, room)], rule="one")
        model.count(shaded.windows(2, 2), at_most=3, rule="no 2x2")
        return shaded


class NumberedRooms(Unchecked):
    """Heyawake without its rules about connection and about runs."""

    name, genres = "heyawake", ("heyawake",)
    clue_types = (ROOMS := kit.Rooms("room", kit.Numbers(0, 999)),)

    def state_rules(self, puzzle, model):
        shaded, numbers = model.shading((puzzle.rows, puzzle.cols)), self.ROOMS.on(puzzle)
        model.count(shaded.groups(self.ROOMS.rooms_with(puzzle, numbers)), numbers.values, rule="rooms", clues=numbers)
        model.table(shaded.dominoes(), lambda a, b: not (a and b), rule="shaded cells do not touch")
        return shaded


def published(shared, kind, most):
    lines = (shared / "data" / "genres" / f"{kind.name}.jsonl").read_text().splitlines()
    return list(map(json.loads, lines[:most]))


@pytest.mark.parametrize("kind", [Nonogram(), Skyscrapers(), OneTetromino(), NumberedRooms()], ids=repr)
def test_published_texts_and_urls_are_read_and_written(shared, kind):
    for case in published(shared, kind, 60):
        puzzle = kind.parse(case["puzzle"])
        assert kind.parse(case["url"]) == puzzle == kind.parse(kind.write(puzzle))
        assert kind.write(puzzle, "puzzlink").strip() == case["url"]


@pytest.mark.parametrize("kind", [Nonogram(), Skyscrapers()], ids=repr)
def test_published_puzzles_are_solved(shared, kind):
    for case in published(shared, kind, 12):
        result = encoders.solve(kind, case["puzzle"], unique=True)
        assert (result.answer, result.unique) == (case["answer"], True)


@pytest.mark.parametrize("kind", [OneTetromino(), NumberedRooms()], ids=repr)
def test_published_answers_obey_some_of_their_rules(shared, kind):
    for case in published(shared, kind, 6):
        model, puzzle = kit.Model(), kind.parse(case["puzzle"])
        shaded = kind.state_rules(puzzle, model)
        model.given(shaded, kit.mask(puzzle.rows, puzzle.cols, case["answer"]))
        assert list(model.encoding(shaded).answers()) == [case["answer"]]


def test_outside_clues_are_drawn_named_and_removed():
    kind, text = Nonogram(), "2 3\n2\n0\n1\n1 1\n1\n"
    assert encoders.solve(kind, text).picture().text().split("\n") == [
        "          2   0   1",
        "        ┌───────────┐",
        "  1   1 │███  ·  ███│",
        "        │           │",
        "      1 │███  ·   · │",
        "        └───────────┘",
    ]
    result = encoders.solve(kind, text.replace("\n0\n", "\n2\n"), explain=True)
    assert result.clash == ["the 2 above column 2", "the 1 1 left of row 1"]
    assert "[2]" in result.picture().text() and ElementTree.fromstring(result.picture().svg()) is not None
    assert kind.write(kind.keep(result.puzzle, [(-1, 1), (0, -1)])) == "2 3\n-\n2\n-\n1 1\n-\n"


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (Nonogram(), "1 1\n1\n", "line 2: expected 2 lines of outside clues, not 1"),
        (Nonogram(), "1 1\n1\n1\n1\n", "line 4: the clues of a 1x1 grid end before this line"),
        (Nonogram(), "1 1\n1\n1 a\n", "line 3: expected a number from 1 to 99, in '1 a'"),
        (Nonogram(), "1\n1\n", "line 1: .* starts with a header"),
        (Skyscrapers(), "2 2\n1 2\n1\n- -\n- -\n- -\n- -\n", "line 3: expected 2 clues"),
        (Skyscrapers(), "2 2\n1 2\n- -\n- -\n- -\n- -\n- a\n", "line 7: row 2, column 2: expected a number"),
        (NumberedRooms(), "1 3\n1 2 -\na a b\n", "line 2: the room at row 1, column 1 has 2 numbers, not one"),
        (NumberedRooms(), "1 3\n1 - -\na - b\n", "line 3: row 1, column 2: this cell has no room label"),
    ],
)
def test_faults_are_named_with_their_lines(kind, text, cause):
    with pytest.raises(InputError, match=cause):
        kind.parse(text)


def test_a_url_refuses_what_it_cannot_hold():
    with pytest.raises(InputError, match="several pieces"):
        NumberedRooms().write(NumberedRooms().parse("1 3\n- - -\na b a\n"), "puzzlink")
    with pytest.raises(InputError, match="more numbers than"):
        Nonogram().write(Nonogram().parse("1 1\n1 1\n1\n"), "puzzlink")


DECLARED = [name for name in encoders.kinds() if isinstance(encoders.kind(name), kit.BoardKind)]


@pytest.mark.parametrize("name", DECLARED)
def test_a_built_in_kind_tells_what_goes_where_and_reads_what_it_writes(name):
    kind = encoders.kind(name)
    puzzle = kind.parse(kind.example)
    board = kind.board(puzzle)
    for clue_type in kind.clue_types:
        clues = clue_type.on(board)
        assert set(clues.cells) <= set(clue_type.places(board))
        assert not clue_type.values or all(value in clue_type.values for value in clues.values)
    assert kind.assemble(board, **kind.settings({})) == puzzle
    for known in kind.formats:
        if known.write:
            assert kind.essence(kind.parse(known.write(puzzle))) == kind.essence(puzzle)
    assert pickle.loads(pickle.dumps(kind)).parse(kind.example) == puzzle


def test_only_two_kinds_are_not_on_a_grid_of_clues():
    assert set(encoders.kinds()) - set(DECLARED) == {"tiles", "bigrams"}


@pytest.mark.parametrize("name", ["kakuro", "killer-sudoku", "jigsaw-sudoku", "blockparty", "starbattle", "yajilin"])
def test_published_puzzles_come_back_from_each_format(shared, name):
    kind = encoders.kind(name)
    for line in (shared / "data" / "puzzles" / f"{name}.jsonl").read_text().splitlines()[::8]:
        puzzle = kind.parse(json.loads(line)["puzzle"])
        assert kind.parse(kind.write(puzzle)) == puzzle
        if name in ("kakuro", "yajilin"):
            assert kind.parse(kind.write(puzzle, "puzzlink")) == puzzle


def test_an_editor_puts_and_takes_clues():
    (pearls,) = encoders.masyu.clue_types
    board = pearls.put(pearls.put(kit.Board(3, 3), (2, 2), 2), (0, 0), 2)
    assert encoders.solve("masyu", encoders.masyu.assemble(board), unique=True).unique
    assert pearls.put(board, (0, 0), None) == replace(board, clues={(2, 2): 2})


@pytest.mark.parametrize("name", ["slitherlink", "masyu", "simpleloop", "yajilin", "kakuro", "shikaku"])
def test_a_code_reads_what_it_writes(name):
    (clue_type,) = encoders.kind(name).clue_types

    @settings(max_examples=40)
    @given(st.lists(st.none() | st.sampled_from(clue_type.values), min_size=1, max_size=45))
    def check(cells):
        link = puzzlink.Link(1, len(cells), "", clue_type.code.write(cells))
        assert link.read(clue_type.code, len(cells), whole=True) == cells and not link.more()

    check()


@settings(max_examples=40)
@given(
    st.lists(st.integers(0, 2), min_size=6, max_size=6), st.lists(st.none() | st.integers(0, 2), min_size=5, max_size=5)
)
def test_the_example_kind_agrees_with_its_verify(labels, totals):
    kind = encoders.kind(AQUARIUM)
    rows = [totals[:3], totals[3:], labels[:3], labels[3:]]
    puzzle = kind.parse("2 3\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows).replace("None", "-"))
    cells = list(product(range(2), range(3)))
    tries = ([list(cell) for cell, wet in zip(cells, water) if wet] for water in product((0, 1), repeat=6))
    assert sorted(kind.encode(puzzle).answers()) == sorted(a for a in tries if kind.check(puzzle, a) is None)


def test_a_grid_refuses_what_it_cannot_hold():
    with_a_hole = encoders.jigsaw_sudoku.parse("...\n.#.\n...\n", "knuth")
    with pytest.raises(InputError, match="divide the whole grid"):
        encoders.jigsaw_sudoku.write(with_a_hole)
    killer = encoders.killer_sudoku.parse(encoders.killer_sudoku.example)
    with pytest.raises(InputError, match="with givens"):
        encoders.killer_sudoku.write(replace(killer, givens=(1, *killer.givens[1:])))


def test_a_url_has_its_sides_in_the_sites_order_whatever_the_text_has():
    sides = kit.Outside(["left", "right", "top", "bottom"], kit.Numbers(1, 9))
    other = type("Other", (Skyscrapers,), {"clue_types": (sides, Skyscrapers.GIVENS)})()
    url = "https://puzz.link/p?skyscrapers/4/4/g3i2j21h22\n"
    assert other.parse(url) == Skyscrapers().parse(url) and other.write(other.parse(url), "puzzlink") == url
