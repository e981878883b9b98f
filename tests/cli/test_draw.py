"""`dlx draw` makes a picture or a booklet, of the type that the file's name asks for."""

import json
import re
import struct
import sys
from xml.etree import ElementTree

import pypdfium2
import pytest

import encoders
from dlx_core import InputError, ProblemWarning

SUDOKU = encoders.sudoku.example
TWELVE = [SUDOKU.translate(str.maketrans("123456789", ("123456789" * 3)[k : k + 9])) for k in range(12)]


def pages(path):
    return [(page.get_size(), page.get_textpage().get_text_range()) for page in pypdfium2.PdfDocument(path)]


def digits(text):
    return "".join(re.findall("[0-9]", text))


def svg_texts(path):
    return [node.text for node in ElementTree.parse(path).findall(".//{*}text")]


def test_a_booklet_of_twelve_sudokus_with_answers(dlx, folder):
    assert dlx("draw", "sudoku", "-", "--answers", "-o", "b.pdf", stdin="\n".join(TWELVE)) == (0, "", "")
    (size, first), (_, second), (_, back) = pages("b.pdf")
    assert size == pytest.approx((595.28, 841.89), abs=0.01)
    assert "Fill the grid with 1 to 9" in first and back.startswith("Sudoku: answers")
    for k, puzzle in enumerate(TWELVE):
        assert f"{k + 1}{digits(puzzle)}" in digits(first if k < 6 else second)
        answer = digits(str(encoders.solve("sudoku", puzzle).answer))
        assert f"{k + 1}{answer}" in digits(back) and answer not in digits(first + second)
    assert set(re.findall(rb"/BaseFont ?/\w+\+([A-Za-z]+)", (folder / "b.pdf").read_bytes())) == {b"Roboto"}


def test_the_paper_and_the_puzzles_on_a_page(folder):
    encoders.draw("sudoku", TWELVE, "b.pdf", paper="Letter", per_page=4)
    assert [size for size, _ in pages("b.pdf")] == [(612, 792)] * 3
    encoders.draw("queens", [22, 22, 22], "b.pdf")
    assert len(pages("b.pdf")) == 3


def test_one_puzzle_is_a_bare_picture(dlx, folder):
    link = "https://puzz.link/p?slither/3/2/ag23"
    picture = encoders.slitherlink.render(encoders.slitherlink.parse(link)).svg()
    assert dlx("draw", link, "-o", "-") == (0, picture, "")
    assert dlx("draw", link, "-o", "p.PNG").status == 0
    png = (folder / "p.PNG").read_bytes()
    assert png.startswith(b"\x89PNG") and struct.unpack(">II", png[16:24]) == (290, 210)


def test_the_same_input_gives_the_same_file(folder):
    for name in "a.pdf", "b.pdf":
        encoders.draw("sudoku", TWELVE[:2], name)
    assert (folder / "a.pdf").read_bytes() == (folder / "b.pdf").read_bytes()


def test_text_stays_text(folder):
    title, name = '#read("x") <b>&amp; $x$ \\', "</text>*a*"
    batch = json.dumps({"id": name, "puzzle": SUDOKU})
    encoders.draw("sudoku", batch, "b.pdf", title=title)
    encoders.draw("sudoku", batch, "b.svg", title=title)
    ((_, text),) = pages("b.pdf")
    assert title in text and name in text and {title, name} <= set(svg_texts("b.svg"))
    with pytest.warns(ProblemWarning, match="may lack '数'"):
        encoders.draw("sudoku", batch, "b.pdf", title="数独")


def test_a_rule_that_not_all_puzzles_have_stands_by_its_puzzle(folder):
    encoders.draw("sudoku", [SUDOKU, "3x3x:zzzc"], "b.svg")
    texts = svg_texts("b.svg")
    assert texts[-3:-1] == ["2", "No digit repeats on either long diagonal."]
    encoders.draw("numberlink", "1 3\n1 - 1", "b.svg", title="", fill=True)
    assert "every cell is used" in " ".join(filter(None, svg_texts("b.svg")))


def test_doubtful_answers_are_told(dlx, folder):
    done = dlx("draw", "queens", "-", "--answers", "-o", "b.svg", stdin="1\n3\n4\n")
    assert done.status == 1
    assert done.err.splitlines() == [
        "dlx: warning: <stdin>:2: this puzzle has no answer",
        "dlx: warning: <stdin>:3: there are other answers too",
    ]
    assert {"this puzzle has no answer", "there are other answers too"} <= set(svg_texts("b.svg"))
    assert dlx("draw", "queens", "8", "--answers", "--timeout", "0", "-o", "b.svg").status == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("4 -o b.jpg", "must end in .svg, .png or .pdf"),
        ("4 -o b.pdf --paper a9", "a4 or letter"),
        ("4 -o b.pdf --per-page 100", "1 to 48"),
        ("4 -o nowhere/b.pdf", "nowhere/b.pdf: No such file"),
        ("- -o b.pdf", "<stdin>:2: the board is square"),
    ],
)
def test_bad_input_writes_nothing(dlx, folder, words, cause):
    done = dlx("draw", "queens", *words.split(), stdin="4\n4x5\n")
    assert done.status == 2 and cause in done.err
    assert [path.name for path in folder.iterdir()] == ["examples"]


def test_a_missing_library_names_its_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(InputError, match=r"pip install 'dlx-core\[print\]'"):
        encoders.draw("queens", 4, "b.png")
    encoders.draw("queens", [4, 5], "b.svg")
    assert svg_texts("b.svg")[0] == "Queens"


@pytest.mark.filterwarnings("ignore:there are other answers")
def test_every_kind_is_printed_in_the_one_font(folder):
    for name in set(encoders.kinds()) - {"bigrams"}:
        encoders.draw(name, encoders.kind(name).example, "b.pdf", answers=True)
        assert len(pages("b.pdf")) == 2
        fonts = set(re.findall(rb"/BaseFont ?/\w+\+([A-Za-z]+)", (folder / "b.pdf").read_bytes()))
        assert fonts == {b"Roboto"}, name
