"""One description, drawn for the terminal and as SVG."""

import re
from xml.etree import ElementTree

import pytest

import encoders
from encoders.kit import Picture


def test_a_loop_round_its_clues():
    assert str(encoders.solve("slitherlink", "1 3\n3 3 -").picture()).splitlines() == [
        "┏━━━━━━━┓   ·",
        "┃ 3   3 ┃",
        "┗━━━━━━━┛   ·",
    ]


def test_regions_in_unicode_ascii_and_colour():
    picture = Picture(2, 2)
    picture.regions(["ab", "aa"])
    picture.write(0, 1, 12)
    picture.fill(1, 0, "black")
    assert picture.text().splitlines() == [
        "┌───┬───┐",
        "│ · │12 │",
        "│   └───┤",
        "│███  · │",
        "└───────┘",
    ]
    assert picture.text(ascii=True).splitlines()[3] == "|###  . |"
    assert re.sub("\x1b.*?m", "", picture.text(colour=True)) == picture.text() != picture.text(colour=True)


def test_two_answers_are_marked_where_they_differ():
    result = encoders.solve("slitherlink", "1 3\n3 - -", unique=True)
    first, second = result.pictures()
    assert first.marked_lines | second.marked_lines == first.lines.keys() ^ second.lines.keys()
    assert "║" in first.text() and "#e02020" in first.svg()
    assert result._repr_svg_().count("<g ") == 2


def test_differing_cells_are_marked():
    first, second = Picture(1, 2), Picture(1, 2)
    first.write(0, 1, 5)
    second.write(0, 1, 6)
    first.mark_differences(second)
    assert first.marked_cells == {(0, 1)}
    assert "[5]" in first.text()


def test_text_stays_text():
    picture = Picture(1, 1, caption="Tom & <b>Ann</b>\x1b")
    picture.write(0, 0, '"</text>')
    picture.note(0, 0, "<i>")
    root = ElementTree.fromstring(picture.svg())
    assert [node.text for node in root.iter() if node.text and node.text.strip()] == [
        '"</text>',
        "<i>",
        "Tom & <b>Ann</b>?",
    ]
    assert "\x1b" not in picture.text()


@pytest.mark.parametrize(
    ("shade", "text", "marked", "row"),
    [
        ("black", "3", False, "│█3█│"),
        ("grey", "2↑", False, "│2↑▒│"),
        ("grey", "12↑", False, "│▒12↑▒│"),
        ("black", "3", True, "│[█3█]│"),
    ],
)
def test_a_shaded_cell_with_text_keeps_its_shade(shade, text, marked, row):
    picture = Picture(1, 1)
    picture.fill(0, 0, shade)
    picture.write(0, 0, text)
    if marked:
        picture.mark(0, 0)
    assert picture.text().splitlines()[1] == row


def test_notes_circles_and_marks_leave_the_shade_too():
    picture = Picture(1, 3)
    picture.fills.update({(0, 0): "grey", (0, 1): "black", (0, 2): 0})
    picture.note(0, 0, 5, "sw")
    picture.circle(0, 1)
    assert picture.text(ascii=True).splitlines()[1] == "|:5\\::|##O##|  .  |"
    picture.mark(0, 2)
    assert "48;5;" in picture.text(colour=True)
