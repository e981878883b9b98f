"""The screen Play, in a browser, and a walk through the three screens of every kind."""

import pytest

import encoders
from encoders.kit import BoardKind

WITHOUT_MARKS = ("bigrams", "tiles")


def test_every_kind_can_be_solved_set_and_played(visit):
    visit.open()
    for name in [*encoders.kinds(), "aquarium"]:
        visit.page.evaluate("(address) => location.hash = address", f"#kind={name}")
        visit.page.wait_for_function("(name) => document.title.includes(` ${name} `)", arg=name)
        assert visit.settle().verdict in ("unique", "several"), name
        if name in WITHOUT_MARKS:
            assert not isinstance(encoders.kind(name), BoardKind) and visit.text("nav") == "Solve"
            continue
        if name == "polyomino":  # what the twelve pentominoes force takes long to find
            visit.open(name, text="2x3 I2 any")
        visit.click("Play", "link")
        empty = visit.picture
        visit.click("Hint")
        if name not in ("queens", "polyomino"):  # they have many answers, so nothing follows
            visit.click("Write it in")
            assert visit.stored("work"), name
            visit.click("Check")
            assert "No mistakes" in visit.text(".actions"), name
            visit.click("Undo")
        assert visit.picture == empty, name
        visit.click("Set", "link")
        before = visit.verdict, visit.picture
        visit.page.get_by_role("application").focus()
        visit.press("ArrowDown")  # to the first place
        for key in "Enter", "1", "2":
            if visit.stored("draft") is None:
                visit.press(key)
        assert visit.stored("draft") and visit.verdict, name
        visit.press("Control+z")
        assert (visit.verdict, visit.picture) == before, name
        assert visit.text(".error") == "", name


def test_a_sudoku_is_filled_in_with_pencil_marks_checked_and_solved(visit):
    visit.open("sudoku", "play", text="..34341221434321")
    visit.tap((0, 0))
    visit.click("Pencil")
    visit.press("3", "4")
    visit.click("Check")
    assert (visit.stored("work"), "No mistakes" in visit.text(".actions")) == ({"0.0": {"notes": [3, 4]}}, True)
    visit.tap((3, 3))  # on a given, where nothing can be written
    visit.press("1")
    assert visit.stored("work") == {"0.0": {"notes": [3, 4]}}
    visit.tap((0, 0))
    visit.press("Space", "2", "ArrowRight", "1", "ArrowRight", "1")
    assert (visit.verdict, "not right" in visit.text(".note"), "0.2" in visit.stored("work")) == ("", True, False)
    visit.click("Check")
    assert visit.text(".actions li") == "row 1, column 1 is 2\nrow 1, column 2 is 1"
    visit.tap((0, 0))
    visit.click("1")
    visit.click("Hint")
    assert visit.text(".actions li") == "row 1, column 2 is 1" and "mistake" in visit.text(".note")
    visit.tap((0, 1))
    visit.click("Erase")
    visit.click("Hint")
    assert "Row 1, column 2 is 2" in visit.text(".actions")
    assert "#ffd633" in visit.picture  # its clues are lit
    pointed_out = visit.page.locator('.art [fill="#e02020"]').first
    assert pointed_out.evaluate("(mark) => getComputedStyle(mark).fill") == "rgb(18, 135, 60)"  # not a mistake's red
    visit.click("Write it in")
    assert visit.verdict == "solved"


def test_lines_are_dragged_tapped_and_crossed(visit):
    visit.open("slitherlink", "play", text="2 2\n3 3\n- -\n")
    visit.drag((-0.5, -0.5), (-0.5, 1.5), (0.5, 1.5), (0.5, -0.5))
    visit.tap((1.5, 0), button="right")
    assert (visit.verdict, visit.stored("work")["2.0.2.1"]) == ("", {"value": 0})
    visit.tap((0, -0.5))
    assert visit.verdict == "solved"
    visit.drag((-0.5, -0.5), (-0.5, 0.5))
    assert (visit.verdict, "0.0.0.1" in visit.stored("work")) == ("", False)


@pytest.mark.parametrize(
    ("kind", "text", "strokes"),
    [
        ("hashi", "1 3\n2 - 2\n", [[(0, 0), (0, 2)], [(0, 2), (0, 0)]]),
        ("shikaku", "2 3\n4 - 2\n- - -\n", [[(0, 0), (1, 1)], [(1, 2), (0, 2)]]),
        ("galaxies", "1 3\n- 0 -\n", [[(0, 1), (0, 2)]]),
        ("polyomino", "2x2 I2 any", [[(0, 0), (0, 1)], [(1, 0), (1, 1)]]),
        ("polyomino", "board\n###\n.#.\npieces T4", [[(0, 0), (0, 2), (0, 1), (1, 1)]]),
        ("nonogram", "1 3\n1\n1\n0\n2\n", [[(0, 0), (0, 1)]]),
        ("yajilin", "2 2\n- -\n- -\n", [[(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]]),
    ],
)
def test_strokes_solve_a_puzzle(visit, kind, text, strokes):
    visit.open(kind, "play", text=text)
    for stroke in strokes:
        assert visit.verdict == ""
        visit.drag(*stroke)
    assert visit.verdict == "solved"


def test_a_number_above_the_largest_given_is_typed_and_checked_exactly(visit):
    visit.open("fillomino", "play", text="1 12\n1" + " -" * 11 + "\n")
    visit.tap((0, 1))
    visit.press("1", "2")
    visit.click("Check")
    assert visit.text(".actions li") == "row 1, column 2 is 12"
    visit.tap((0, 1))
    visit.press(*["1", "1", "ArrowRight"] * 11)
    assert visit.verdict == "solved"


def test_a_puzzle_of_a_level_is_generated(visit):
    visit.open("masyu", "play")
    visit.unfold("New puzzle")
    visit.page.get_by_label("Level").select_option("easy")
    visit.page.get_by_label("Rows", exact=True).fill("6")
    visit.page.get_by_label("Symmetry").select_option("quarter")
    visit.click("Generate")
    assert "needs a square grid" in visit.text("details .error")
    visit.page.get_by_label("Symmetry").select_option("none")
    visit.click("Generate")
    visit.click("Set", "link")
    visit.click("Grade")
    assert (visit.verdict, "Easy (" in visit.text(".actions")) == ("unique", True)
