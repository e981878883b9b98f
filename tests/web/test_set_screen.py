"""The screen Set, and keeping and sharing a puzzle, in a browser."""

from pathlib import Path

import encoders

EXAMPLES = Path(__file__).parents[2] / "examples"


def empty(visit, kind, rows, cols):
    visit.open(kind, "set")
    visit.unfold("New puzzle")
    visit.page.get_by_label("Rows", exact=True).fill(str(rows))
    visit.page.get_by_label("Columns", exact=True).fill(str(cols))
    visit.click("Empty grid")


def write(visit, point, *keys):
    visit.tap(point)
    visit.press(*keys)


def exported(visit, format):
    visit.unfold("Keep and share")
    visit.page.get_by_label("Format").select_option(format)
    return visit.page.locator("textarea[readonly]").input_value()


def test_each_edit_shows_what_is_forced_and_can_be_undone(visit):
    empty(visit, "slitherlink", 2, 2)
    write(visit, (0, 0), "3")
    verdict, picture = visit.verdict, visit.picture
    visit.press("ArrowRight", "3")
    assert (verdict, visit.verdict) == ("several", "unique")
    assert "#1f66c1" in visit.picture
    visit.press("ArrowDown", "0")
    assert visit.verdict == "none"
    assert "the 0 at row 2, column 2" in visit.text(".actions li")
    visit.press("Control+z")
    visit.click("Undo")
    assert (visit.verdict, visit.picture) == (verdict, picture)
    visit.press("Control+y")
    assert exported(visit, "grid") == "2 2\n3 3\n- -\n"
    assert exported(visit, "puzzlink") == encoders.convert("slitherlink", "2 2\n3 3\n- -\n", "puzzlink")


def test_a_bad_clue_is_named_and_kept(visit):
    empty(visit, "kenken", 3, 3)
    visit.drag((0, 0), (0, 1))
    visit.press("3", "q")
    assert (visit.verdict, "'3q'" in visit.text(".note")) == ("draft", True)
    assert visit.page.get_by_label("Target").input_value() == "3q"
    visit.press("Backspace", "+")
    assert visit.verdict == "several"


def test_rooms_are_drawn_by_mouse_and_by_keyboard(visit):
    empty(visit, "heyawake", 3, 3)
    visit.page.get_by_label("Rectangle").check()
    visit.drag((0, 0), (1, 1))
    visit.press("2")
    visit.page.get_by_label("New room").check()
    visit.tap((0, 2))
    visit.page.keyboard.down("Shift")
    visit.press("ArrowDown", "ArrowDown")
    visit.page.keyboard.up("Shift")
    visit.settle()
    assert exported(visit, "grid") == "3 3\n2 - -\n- - -\n- - -\n1 1 2\n1 1 2\n3 3 2\n"
    visit.drag((0, 0), (0, 2), (0, 1), (1, 1))  # a room that branches, over a clue
    assert exported(visit, "grid") == "3 3\n2 - -\n- - -\n- - -\n1 1 1\n2 1 3\n4 4 3\n"
    visit.press("Enter")
    assert exported(visit, "grid") == "3 3\n2 - -\n- - -\n- - -\n1 1 1\n2 3 4\n5 5 4\n"


def test_cages_are_drawn_grown_and_removed(visit):
    empty(visit, "killer-sudoku", 4, 4)
    visit.drag((0, 0), (0, 1))
    assert (visit.verdict, visit.text(".note")) == ("draft", "The cage at row 1, column 1 has no sum")
    visit.press("1", "0")
    visit.page.get_by_label("Grow a cage").check()
    visit.drag((0, 1), (0, 3), (1, 3))
    visit.page.get_by_label("Remove").check()
    visit.tap((1, 3))
    (cage,) = encoders.killer_sudoku.parse(exported(visit, "grid")).cages
    assert (cage.cells, cage.total) == ((0, 1, 2, 3), 10)


def test_a_large_number_is_put_together_on_the_keypad(visit):
    empty(visit, "shikaku", 5, 6)
    visit.tap((0, 0))
    visit.click("3")
    visit.click("0")
    assert (visit.verdict, visit.stored("draft")["clues"]) == ("unique", {"cell": {"0,0": "30"}})


def test_clues_beside_the_grid_on_its_lines_and_holes_in_a_board(visit):
    empty(visit, "nonogram", 1, 3)
    write(visit, (0, -1), "1", "Space", "1")
    assert (visit.verdict, visit.stored("draft")["clues"]) == ("unique", {"outside": {"0,-1": "1 1"}})
    empty(visit, "galaxies", 2, 2)
    visit.tap((0.5, 0.5))
    assert (visit.verdict, exported(visit, "grid")) == ("unique", "2 2\n3 -\n- -\n")
    empty(visit, "slant", 1, 1)
    write(visit, (0.5, 0.5), "1")
    assert (visit.verdict, visit.stored("draft")["clues"]) == ("unique", {"cell": {"1,1": "1"}})
    visit.open("polyomino", "set", text="3x3 I2 any")
    assert visit.verdict == "none"
    visit.tap((1, 1))
    assert (visit.verdict, "#.#" in exported(visit, "drawing")) == ("several", True)


def test_touch_works_at_a_phones_width(visiting):
    visit = visiting(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    empty(visit, "masyu", 3, 3)
    for point in (0, 0), (0, 0), (2, 2), (2, 2):  # the second tap turns a pearl black
        visit.page.touchscreen.tap(*visit.on_screen(point))
    assert (visit.settle().verdict, exported(visit, "grid")) == ("unique", "3 3\nb - -\n- - -\n- - b\n")
    for kind, mode in (None, None), ("killer-sudoku", "set"), ("sudoku", "play"), ("queens", "solve"):
        visit.open(kind, mode, **({"text": "40"} if kind == "queens" else {}))
        assert visit.page.evaluate("document.documentElement.scrollWidth") == 360
    assert visit.page.locator(".frame").first.bounding_box()["width"] > 40 * 17  # it scrolls, and stays legible


def test_a_variant_keeps_its_rules_while_its_givens_are_edited(visit):
    text = (EXAMPLES / "variant-sudoku.txt").read_text()
    before = encoders.sudoku.parse(text)
    r, c = min(before.cells - before.givens.keys())
    digit = encoders.solve("sudoku", before).answer[r][c]
    visit.open("sudoku", "set", text=text)
    write(visit, (r, c), str(digit))
    after = encoders.sudoku.parse(exported(visit, "fpuzzles"))
    assert (after.givens, after.rules) == ({**before.givens, (r, c): digit}, before.rules)
    visit.page.get_by_label("Format").select_option("grid")
    assert "cannot hold a variant" in visit.text("details .error")


def test_redundant_clues_and_the_grade(visit):
    visit.open("sudoku", "set")
    visit.click("Redundant clues")
    assert visit.page.locator(".actions li").count() == 5
    visit.click("Grade")
    assert encoders.grade("sudoku", encoders.sudoku.example).remarks[0] in visit.text(".actions").lower()


def test_reloading_and_going_back_lose_nothing(visit):
    visit.open("sudoku", "play")
    write(visit, (0, 0), "5")
    played = visit.picture
    visit.click("Set", "link")
    write(visit, (0, 1), "Delete")
    edited = visit.picture
    assert visit.stored("work") == {"0.0": {"value": 5}}
    visit.reload()
    assert visit.picture == edited
    visit.page.go_back()
    visit.page.wait_for_selector("a[aria-current]:text('Play')")
    assert visit.settle().picture != played  # the clue is still gone
    assert visit.stored("work") == {"0.0": {"value": 5}} and visit.stored("draft")
    write(visit, (0, 3), "2")
    visit.click("Set", "link")
    assert visit.picture == edited
    visit.click("Solve", "link")
    visit.page.go_back()
    visit.page.go_back()
    visit.page.wait_for_selector("a[aria-current]:text('Play')")
    assert visit.settle().stored("work") == {"0.0": {"value": 5}, "0.3": {"value": 2}}


def test_work_survives_going_back_to_a_screen_from_before_it(visit):
    visit.open("sudoku")
    visit.click("Play", "link")
    write(visit, (0, 0), "5")
    visit.page.go_back()
    visit.page.wait_for_selector("a[aria-current]:text('Solve')")
    visit.click("Play", "link")
    assert visit.stored("work") == {"0.0": {"value": 5}}


def test_each_puzzle_of_a_batch_keeps_its_work_through_a_reload(visit):
    visit.open("sudoku", "play", text=f"{encoders.sudoku.example}\n" * 2)
    write(visit, (0, 0), "5")
    visit.click("Next")
    assert "work" not in visit.page.url
    visit.reload()
    visit.click("Previous")
    assert visit.stored("work") == {"0.0": {"value": 5}}


def test_a_text_too_long_for_an_address_survives_a_reload(visit):
    visit.open()
    visit.page.locator("textarea").evaluate("(area) => area.value = 'A\\n' + `|${'+'.repeat(400_000)}\\nA\\n`")
    visit.page.get_by_label("Kind").select_option("dlx")
    visit.click("Open")
    visit.reload()
    assert (visit.verdict, "too long for a bookmark" in visit.text(".warnings")) == ("unique", True)


def test_a_picture_is_saved_with_or_without_the_answer(visit):
    visit.open("masyu")
    visit.unfold("Keep and share")

    def saved():
        with visit.page.expect_download() as download:
            visit.click("Save the picture")
        return Path(download.value.path()).read_bytes()

    result = encoders.solve("masyu", encoders.masyu.example)
    assert saved().decode() == encoders.masyu.render(result.puzzle).svg()
    visit.page.get_by_label("With the answer").check()
    assert saved().decode() == result.picture().svg()
    visit.page.get_by_label("Picture").select_option("png")
    assert saved().startswith(b"\x89PNG")


def test_every_control_has_a_name(visit):
    for kind, mode in (None, None), ("killer-sudoku", "set"), ("sudoku", "play"), ("polyomino", "solve"):
        visit.open(kind, mode)
        for title in visit.page.locator("summary").all_inner_texts():
            visit.unfold(title)
        nameless = visit.page.locator("button, input:not([hidden]), select, textarea, [tabindex='0']").evaluate_all(
            "(all) => all.filter((each) => !(each.labels?.length || each.ariaLabel || (each.type && each.innerText)))"
        )
        assert nameless == []
