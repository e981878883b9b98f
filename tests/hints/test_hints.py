"""Each hint follows from what it names, work is read in all its forms, and grades agree with a generator's levels."""

import json
from dataclasses import replace
from itertools import islice, product
from random import Random

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loosened import KINDS_WITH_MARKS, loosened, marks_of

import encoders
from dlx_core import InputError
from encoders._service.grading import LEVELS, grade
from encoders._service.marks import walk
from encoders._service.search import Search

SUDOKU = encoders.kind("sudoku").example
ANSWER = encoders.solve("sudoku", SUDOKU).answer
SLITHERLINK = encoders.kind("slitherlink").example


def obeys(values, mark):
    """`values` has the value of each variable, by its layer and spot."""
    spot = next(mark[name] for name in ("cell", "edge", "spot") if name in mark)
    value = values[mark.get("layer"), json.dumps(spot)]
    return value == mark["value"] if "value" in mark else value != mark["not"]


def values_of(layers, answer):
    pairs = ((layer, pair) for layer in layers for pair in zip(layer.spots, marks_of(layer, answer)))
    return {(layer.key, json.dumps(spot)): value for layer, (spot, value) in pairs}


@pytest.mark.parametrize("name", KINDS_WITH_MARKS)
@settings(max_examples=2)
@given(st.integers(0, 999))
def test_the_walk_is_right_and_ends_at_what_is_forced(name, seed):
    kind, puzzle = loosened(name, Random(seed))
    layers, written = kind.worksheet(puzzle, True).layers, []
    answers = [result.answer for result in encoders.results(kind, puzzle, limit=20)]
    for step in encoders.hints(kind, puzzle):
        assert all(mark in written for mark in step.extras.get("uses", ())) and step.extras["because"]
        assert not any("[" in words for words in step.extras["because"] if name != "polyomino")
        written += step.extras["marks"]
    for values in (values_of(layers, answer) for answer in answers):
        assert all(obeys(values, mark) for mark in written)
    (last,) = encoders.hint(kind, puzzle, work=written).extras["because"]
    assert last == "the puzzle is solved" if len(answers) == 1 else last.startswith(("nothing more", "the puzzle is"))
    assert encoders.hint(kind, puzzle, work=answers[0]).status == "solved"


@pytest.mark.parametrize("searching", [False, True])
@pytest.mark.parametrize(("name", "side"), [("sudoku", 4), ("slitherlink", 3), ("masyu", 4)])
@settings(max_examples=6)
@given(st.integers(0, 999))
def test_each_hint_follows_from_the_clues_and_marks_that_it_names(name, side, searching, seed):
    """It is checked against all the answers of the empty grid."""
    kind = encoders.kind(name)
    puzzle = encoders.generate(kind, side, seed=seed)
    empty = kind.keep(puzzle, [])
    layers = kind.worksheet(empty, False).layers
    grids = [(result.answer, values_of(layers, result.answer)) for result in encoders.results(kind, empty, limit=None)]
    with pytest.MonkeyPatch.context() as patch:
        if searching:
            patch.setattr(walk, "GENERATIONS", ())
        steps = [result.extras for result in encoders.hints(kind, puzzle)]
    for step in steps:
        named = kind.keep(puzzle, map(tuple, step["clues"]))
        for answer, values in grids:
            if all(obeys(values, mark) for mark in step["uses"]) and not all(obeys(values, m) for m in step["marks"]):
                assert kind.check(named, answer) is not None, step


def test_a_rule_that_works_only_through_its_own_colours_is_named():
    """The 2 at the bottom forbids a 2 above it by the rule of distance, although that cell is in another region."""
    puzzle = "3 4\n- 2 - -\n- - - -\n- - - 2\n1 1 1 2\n1 3 4 4\n5 5 5 5\n"
    steps = [result.extras for result in encoders.hints("blockparty", puzzle)]
    (step,) = (step for step in steps if step["marks"] == [{"cell": [1, 3], "value": 1}])
    assert "the nearest K to each K is at distance K" in step["because"]


@pytest.mark.parametrize("name", ["heyawake", "kenken", "skyscrapers"])
def test_work_that_has_rooms_or_outside_clues_is_told_what_to_leave_out(name):
    kind = encoders.kind(name)
    with pytest.raises(InputError, match="without rooms or outside clues"):
        encoders.hint(kind, kind.example, work=kind.write(kind.parse(kind.example)))


def test_a_hint_by_search_names_no_more_than_it_needs(monkeypatch):
    monkeypatch.setattr(walk, "GENERATIONS", ())
    kind = encoders.kind("sudoku")
    step = next(result.extras for result in encoders.hints(kind, SUDOKU) if result.extras["way"] == "search")
    assert step["difficulty"] > 150 and step["because"]


def test_the_first_hint_in_words(dlx):
    done = dlx("hint", "sudoku", SUDOKU)
    assert done.status == 0 and "[2]" in done.out and "\nrow 2, column 1 is 2\nbecause:\n  the 1 at row 2" in done.out
    (line,) = dlx("hint", "sudoku", SUDOKU, "--json").json
    assert line["marks"] == [{"cell": [1, 0], "value": 2}] and line["because"][-3].endswith("column 9 needs a 2")


@pytest.mark.parametrize(
    "work",
    [
        SUDOKU[:9] + "2" + SUDOKU[10:],
        "." * 9 + "2" + "." * 71 + "\r\n",
        "- - - - - - - - -\n2 - - - - - - - -\n" + "- - - - - - - - -\n" * 7,
        json.dumps([[0] * 9, [2] + [None] * 8]),
        json.dumps({"candidates": [[[]], [[2]]]}, indent=1),
        '[{"cell": [1, 0], "value": 2}]',
        '```json\n[{"cell": [1, 0], "value": 2}]\n```\n',
        '# so far\n[ // one mark\n{"cell": [1, 0], /* sure */ "value": 2, "note": "# //"}]',
        '{"marks": []}\n{"id": "1", "marks": [{"cell": [1, 0], "value": 2}]}\n',
    ],
)
def test_every_form_of_work_gives_the_second_hint(dlx, work):
    second = dlx("hint", "sudoku", SUDOKU, "--json", "--work", '[{"cell": [1, 0], "value": 2}]').json[0]["marks"]
    assert second != [{"cell": [1, 0], "value": 2}]
    assert dlx("hint", "sudoku", SUDOKU, "--json", "--work", "-", stdin="\ufeff" + work).json[0]["marks"] == second


def test_digits_that_start_at_0_keep_their_symbols():
    rows = ["".join(f"{(4 * r + r // 4 + c) % 16:X}" for c in range(16)) for r in range(16)]
    puzzle = "\n".join(["-" + rows[0][1:], *rows[1:]])
    result = encoders.hint("sudoku", puzzle)
    assert result.extras["marks"] == [{"cell": [0, 0], "value": 1}] and result.remarks[0] == "row 1, column 1 is 0"
    assert "[0]" in result.picture().text()
    assert encoders.hint("sudoku", puzzle, work="\n".join(rows)).remarks == ["the puzzle is solved"]
    assert encoders.hint("sudoku", puzzle, work="1" + puzzle[1:]).remarks[1:] == ["  row 1, column 1 is 1"]
    rng = Random(0)
    sparse = "".join("-" if mark != "\n" and rng.random() < 0.5 else mark for mark in puzzle)
    steps = islice(encoders.hints("sudoku", sparse), 20)
    needs = {words.split()[-1] for step in steps for words in step.extras["because"] if ", so the one from" in words}
    assert needs and needs <= set(rows[0])
    forced = encoders.solve("sudoku", puzzle.replace("1", "-").replace("2", "-"), forced=True).picture()
    assert forced.pencil_marks[0, 1] == ("1", "2") and forced.texts[0, 0].text == "0"


def test_a_grid_of_work_may_have_regions_larger_than_any_given():
    puzzle = "3 3\n1 - -\n- - -\n- - -"
    assert encoders.hint("fillomino", puzzle, work="1 8 8\n8 8 8\n8 8 8").remarks == ["the puzzle is solved"]
    assert encoders.hint("fillomino", puzzle, work="8 - -\n- - -\n- - -").status == "wrong"


@pytest.mark.parametrize("text", ["2 3\n1 - -\n- - -", "2 3\n- 2 -\n- - -", "2 4\n3 - - -\n- - - -"])
def test_a_written_size_is_a_mistake_just_if_no_answer_has_it(text):
    answers = [result.answer for result in encoders.results("fillomino", text, limit=None)]
    for size in [*range(1, 10), 10**8]:
        mark = {"cell": [1, 2], "value": size}
        expected = None if any(answer[1][2] == size for answer in answers) else [mark]
        assert encoders.hint("fillomino", text, work=[mark]).extras.get("mistakes") == expected
    for first, second in product(range(3, 7), repeat=2):
        result = encoders.hint("fillomino", text, work=[[], [first, 0, second]])
        assert (result.status == "solved") == any(answer[1][:3:2] == [first, second] for answer in answers)


def test_a_wrong_large_size_is_shown_as_it_was_written():
    result = encoders.hint("fillomino", "3 3\n1 - -\n- - -\n- - -", work="1 8 8\n8 9 8\n8 8 8")
    assert result.remarks[1:] == ["  row 2, column 2 is 9"] and "[9]" in result.picture().text()


@pytest.mark.parametrize(("name", "start"), [("x.png", b"\x89PNG"), ("x.PDF", b"%PDF"), ("x.txt", b"<")])
@pytest.mark.parametrize(
    "command", [("hint", SLITHERLINK), ("puzzle", SLITHERLINK), ("generate", "sudoku", "--size=4")]
)
def test_the_type_of_a_picture_follows_its_name(dlx, tmp_path, command, name, start):
    pytest.importorskip("typst")
    assert dlx(*command, "--svg", str(tmp_path / name)).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("name", ["akari", "nurikabe", "starbattle"])
def test_every_hint_names_a_rule(name):
    for step in (result.extras for result in encoders.hints(name, encoders.kind(name).example)):
        assert step["way"] == "search" or len(step["because"]) > len(step["clues"]) + len(step["uses"]), step


def test_the_rule_of_a_clue_is_placed_at_that_clue():
    because = encoders.hint("tapa", "3 3\n- - -\n- 8 -\n- - -").extras["because"]
    assert because[-1] == "a clue lists the shaded runs around it, for the 8 at row 2, column 2"


def first_hint(name, text=None):
    return encoders.hint(name, text or encoders.kind(name).example)


@pytest.mark.parametrize("name", ["shikaku", "lits", "galaxies", "numberlink", "starbattle", "nurikabe", "slant"])
def test_a_hint_lists_and_lights_its_clues(name):
    result = first_hint(name)
    assert result.extras["clues"] and result.extras["because"][0].startswith("the ")
    assert result.picture().lit_cells == set(map(tuple, result.extras["lit"])) != set()


def test_a_clue_is_lit_wherever_it_is():
    shikaku = first_hint("shikaku").extras
    assert shikaku["because"][0] == "the 2 at row 2, column 7" and shikaku["lit"] == [[1, 6]]
    assert first_hint("galaxies").extras["lit"] == [[2, 3], [3, 3]]
    slant = first_hint("slant").extras
    assert slant["because"][0] == "the 0 at the top left corner of row 2, column 1" and slant["lit"] == [[0, 0], [1, 0]]
    for name in "lits", "norinori":
        result = first_hint(name)
        assert set(map(tuple, result.extras["lit"])) in map(set, result.puzzle.rooms)
    assert first_hint("nonogram").extras["because"][-1].endswith("in column 5")


@pytest.mark.parametrize("name", ["slitherlink", "masyu", "hashi"])
def test_earlier_edges_are_lit(name):
    result = next(step for step in encoders.hints(name, encoders.kind(name).example) if step.extras["uses"])
    picture = result.picture()
    assert picture.lit_lines == {tuple(map(tuple, mark["edge"])) for mark in result.extras["uses"]}
    assert sum(map(picture.text().count, "◆◇")) == len(picture.lit_lines) and "?" not in picture.text(ascii=True)
    assert picture.svg() != replace(picture, lit_lines=set()).svg()


@pytest.mark.parametrize("name", ["nurikabe", "cave", "kurodoko", "nurimisaki", "tapa", "akari", "yajilin"])
def test_no_hint_marks_a_clue(name):
    for step in encoders.hints(name, encoders.kind(name).example):
        assert step.puzzle.clues.keys().isdisjoint(tuple(mark.get("cell", ())) for mark in step.extras["marks"])


@pytest.mark.parametrize("symbols", ["123456789ABCDEFG", "123456789abcdefg", "ABCDEFGHIJKLMNOP"])
def test_work_may_have_the_letters_of_its_puzzle(dlx, symbols):
    full = "".join(symbols[(4 * r + r // 4 + c) % 16] for r in range(16) for c in range(16))
    puzzle = full[:15] + "." + full[16:]
    assert dlx("hint", "sudoku", puzzle, "--work", full).out == "the puzzle is solved\n"
    wrong = encoders.hint("sudoku", puzzle, work=puzzle.replace(".", symbols[10]))
    assert wrong.extras["mistakes"] == [{"cell": [0, 15], "value": 11}]
    assert (
        encoders.hint("sudoku", puzzle, work="." * 9 + symbols[9] + "." * 5 + symbols[15] + "." * 240).status
        == "solved"
    )
    with pytest.raises(InputError, match="A may stand for 1 or for 10"):
        encoders.hint("sudoku", puzzle, work="." * 15 + "G" + "." * 240)


def test_a_grid_on_one_line_needs_no_file(dlx):
    done = dlx("hint", "sudoku", SUDOKU, "--json", "--work", "7" + SUDOKU[1:])
    assert done.json[0]["mistakes"] == [{"cell": [0, 0], "value": 7}]
    assert "cannot be read" in dlx("hint", "sudoku", SUDOKU, "--work", "missing-work.txt").err


def test_mistakes_come_first(dlx):
    wrong = ANSWER[0][0] % 9 + 1
    done = dlx("hint", "sudoku", SUDOKU, "--json", "--work", json.dumps([[wrong], [2]]))
    assert done.status == 1 and done.json[0]["mistakes"] == [{"cell": [0, 0], "value": wrong}]
    crossed_out = encoders.hint("sudoku", SUDOKU, work={"candidates": [[[]], [[5, 8]]]})
    assert crossed_out.extras == {"mistakes": [{"cell": [1, 0], "not": 2}]}
    line = encoders.solve("slitherlink", SLITHERLINK).answer[0]
    assert encoders.hint(SLITHERLINK, work={"off": [line[::-1]]}).extras["mistakes"] == [{"edge": line, "value": 0}]


def test_marks_from_different_answers_are_mistakes_together():
    result = encoders.hint("sudoku", "." * 81, work=[[1, 2, 1]])
    assert [mark["cell"] for mark in result.extras["mistakes"]] == [[0, 0], [0, 2]]


def test_a_grid_of_shaded_cells():
    text = encoders.kind("nurikabe").example
    shaded = encoders.solve("nurikabe", text).answer
    rows = ["".join("#" if [r, c] in shaded else "x" for c in range(7)) for r in range(7)]
    assert encoders.hint("nurikabe", text, work="\n".join(rows)).remarks == ["the puzzle is solved"]


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ("[[1, 2", "<work>:1: this is not JSON"),
        ('{"marks": []}\n[[12]]', r"<work>:2: the value at \[0, 0\] cannot be 12"),
        ("```\n/* two\nlines */ [[12]]\n```", "<work>:3: the value at"),
        ("[] /* open\n[[7]]", "<work>:1: this is not JSON"),
        ('[{"cell": [9, 0], "value": 1}]', r"nothing can be marked at \[9, 0\]"),
        ('{"on": [[0, 0]]}', "sudoku has candidates"),
        ('{"marks": 3}', "this is no work on a sudoku"),
        ("[3]", "this is no work on a sudoku"),
        ("1 2 3\n3 4 5", "the work is 2x3, but the puzzle is 9x9"),
        ("z" + "." * 80, "row 1, column 1: expected one of 1, 2"),
    ],
)
def test_bad_work_is_refused(work, message):
    with pytest.raises(InputError, match=message):
        encoders.hint("sudoku", SUDOKU, work=work)


def test_kinds_without_marks_and_puzzles_without_one_answer(dlx):
    assert "has no marks to make" in dlx("hint", "bigrams", encoders.kind("bigrams").example).err
    assert dlx("hint", "sudoku", "2" + SUDOKU[1:])[:2] == (1, "no solution\n")
    assert dlx("grade", "sudoku", "." * 81)[:2] == (1, "not unique, so it has no grade\n")
    assert dlx("hint", "sudoku", "." * 81)[:2] == (1, "nothing more follows, as there are several answers\n")
    assert dlx("grade", "sudoku", SUDOKU, "--timeout", "0").status == 3


def test_a_batch_is_graded_a_line_a_puzzle(dlx):
    done = dlx("grade", "sudoku", "-", stdin=f"{SUDOKU}\n{SUDOKU}\n")
    assert done == (0, "1: hard (difficulty 22.6)\n2: hard (difficulty 22.6)\n", "")


def test_grading_can_stop_early():
    kind = encoders.kind("sudoku")
    grades = [grade(kind, kind.parse(SUDOKU), Search({}, 0), at_most=level) for level in LEVELS]
    assert [found and found.level for found in grades] == [None, None, "hard", "hard"]


def test_grades_follow_the_levels_of_another_generator(shared):
    table = pandas.read_json(shared / "data/grades/graded.jsonl", lines=True)
    table["difficulty"] = [encoders.grade(*each).extras["difficulty"] for each in zip(table["kind"], table["puzzle"])]
    for name, least in {"sudoku": 0.8, "slitherlink": 0.6, "masyu": 0.5}.items():
        ranks = table[table["kind"] == name][["level", "difficulty"]].rank()
        assert ranks["level"].corr(ranks["difficulty"]) >= least, name
