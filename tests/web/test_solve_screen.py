"""The gallery and the screen Solve, in a browser."""

import gzip
from pathlib import Path

import pytest
from browsing import dlx_serve

import encoders

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = "A link, a grid or a DLX file"


def paste(visit, text, kind=None):
    visit.open()
    visit.page.get_by_label(TEXT).fill(text)
    if kind:
        visit.page.get_by_label("Kind").select_option(kind)
    visit.click("Open")


def test_the_gallery_shows_every_kind_with_its_rules_and_example(visit):
    visit.open()
    for name in encoders.kinds():
        card = visit.page.locator(".card", has=visit.page.get_by_role("link", name=f"Solve {name}", exact=True))
        assert encoders.kind(name).rules in card.inner_text()
        assert card.locator(".thumbnail svg").count() == 1
    visit.click("Solve aquarium", "link")
    assert (visit.text("h1"), visit.verdict) == ("Aquarium", "unique")


@pytest.mark.parametrize("chosen", [None, "sudoku"])
def test_a_link_names_its_kind(visit, chosen):
    paste(visit, encoders.convert("masyu", EXAMPLES / "masyu.txt", "puzzlink"), chosen)
    assert (visit.text("h1"), visit.verdict) == ("Masyu", "unique")


def test_a_grid_that_fits_several_kinds_is_not_guessed(visit):
    paste(visit, "2 2\n3 3\n- -\n")
    assert "does not name its kind" in visit.text("form")
    visit.click("Slitherlink")
    assert (visit.text("h1"), visit.verdict) == ("Slitherlink", "unique")


@pytest.mark.parametrize(("text", "kind"), [("A B\nA\nB\n", "DLX file"), (encoders.sudoku.example, "Sudoku")])
def test_a_text_of_a_telling_format_opens_even_from_another_kinds_screen(visit, text, kind):
    visit.open("heyawake")
    visit.unfold("Open a text")
    visit.page.get_by_label(TEXT).fill(text)
    visit.click("Open")
    assert (visit.text("h1"), visit.verdict) == (kind, "unique")


def test_a_problem_with_costs_offers_its_cheapest_solution(visit):
    visit.open("dlx", text="A\nA |5\nA |7\nA |3\n")
    visit.click("Find the cheapest")
    assert visit.text(".listing") == "A |3\n| cost: 3"


def test_an_error_stands_by_the_form_and_keeps_the_text(visit):
    paste(visit, "2 2\n3 7\n- -\n", "slitherlink")
    assert visit.text("form .error") == "Line 2: row 1, column 2: expected a number from 0 to 4, not '7'"
    assert visit.page.get_by_label(TEXT).input_value() == "2 2\n3 7\n- -\n"


@pytest.mark.parametrize("encode", [lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode())])
def test_a_file_can_be_dropped(visit, encode):
    visit.open()
    transfer = visit.page.evaluate_handle(
        """(bytes) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], "options.dlx"));
          return transfer;
        }""",
        list(encode("A B C\r\nA B\r\nC\r\nB C\r\n")),
    )
    visit.page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    visit.page.wait_for_selector(".listing")
    assert (visit.settle().verdict, visit.text(".listing")) == ("unique", "A B\nC")


def test_two_answers_are_marked_where_they_differ_and_can_be_counted(visit):
    visit.open("sudoku", text="12..34........21")
    assert (visit.verdict, visit.page.locator(".art").count()) == ("several", 2)
    assert "#e02020" in visit.picture
    visit.click("Count the answers")
    assert f"{encoders.solve('sudoku', '12..34........21', count=True).count} answers" in visit.text(".actions")


def test_clues_that_clash_are_named(visit):
    visit.open("sudoku", text="1..1" + "." * 12)
    assert visit.verdict == "none"
    assert visit.text(".actions li") == "the 1 at row 1, column 1\nthe 1 at row 1, column 4"


def test_a_problem_shows_the_options_that_differ_or_the_items_that_clash(visit):
    visit.open("dlx", text="A B C\nA B\nA\nB\nC\n")
    assert (visit.verdict, sorted(visit.text("mark").split())) == ("several", ["A", "A", "B", "B"])
    visit.open("dlx", text="A B C\nA B\nB C\n")
    assert visit.verdict == "none"
    assert "cannot be covered together: A C" in visit.text(".actions")


def test_a_batch_is_leafed_through_even_past_a_bad_puzzle(visit):
    good = encoders.sudoku.example
    paste(visit, f"{good}\n{good[:-1]}\n{good.replace('7', '.')}\n", "sudoku")
    assert ("Puzzle 1 of 3" in visit.text(".batch"), visit.verdict) == (True, "unique")
    visit.click("Next")
    assert visit.text(".news .error").startswith("Line 2: ")
    visit.click("Next")
    assert "Puzzle 3 of 3" in visit.text(".batch")


def test_options_apply_and_a_bad_one_is_refused_beside_its_field(visit):
    visit.open("sudoku")
    visit.unfold("Options")
    visit.page.get_by_label("Box").fill("2x2")
    visit.click("Apply")
    assert "2x2" in visit.text("details .error")
    visit.page.get_by_label("Box").fill("")
    visit.page.get_by_label("Diagonals").check()
    visit.click("Apply")
    assert (visit.verdict, visit.stored("flags")) == ("none", {"diagonals": True})


def test_a_warning_of_the_reader_is_shown(visit):
    visit.open("polyomino", text="3x3 pentominoes")
    assert "area of 60 cells" in visit.text(".warnings")


def test_long_work_shows_progress_and_can_be_stopped(visit):
    visit.open("queens", text="22")
    visit.click("Count the answers", wait=False)
    visit.page.locator(".actions .busy", has_text="found").wait_for()
    visit.click("Stop")
    assert visit.text(".actions .error") == "Stopped"


@pytest.mark.parametrize("fragment", ["kind=sudoku&draft=%7B", "kind=nonesuch", "long"])
def test_a_damaged_address_leads_to_the_gallery(visit, fragment):
    visit.page.goto(f"{visit.address}#{fragment}")
    assert visit.page.locator(".home > .error").inner_text()


def test_the_page_says_when_the_server_is_gone_and_goes_on_when_it_is_back(visiting):
    with dlx_serve() as (_, address):
        visit = visiting(address).open("sudoku", "play")
    visit.tap((0, 0))
    visit.press("5")
    assert "not answering" in visit.text("#gone")
    assert visit.errors and all("ERR_CONNECTION" in error for error in visit.errors)
    visit.errors.clear()
    with dlx_serve("--port", address.split(":")[2].strip("/")):
        visit.click("Try again")
        assert visit.page.locator("#gone").is_hidden()
        assert (visit.stored("work"), visit.text(".news .error")) == ({"0.0": {"value": 5}}, "")
