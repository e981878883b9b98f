"""Strokes and badges, in both sorts of picture."""

from xml.etree import ElementTree

from encoders import kit


def test_the_terminal_shows_strokes_and_badges_between_the_cells():
    picture = kit.Picture(2, 2)
    picture.stroke([(0, 0), (0, 1), (1, 0)], arrow=True)
    picture.badge((0, 0))
    picture.badge((1, 0.5), colour="black")
    assert picture.text().split("\n")[1:4] == ["│(·)- · │", "│   ↙   │", "│ · ● · │"]
    assert picture.text(ascii=True).split("\n")[2] == "|   /   |"


def test_overlays_move_with_a_margin():
    picture = kit.Picture(1, 1)
    picture.badge((0, 0))
    picture.write(-1, 0, 5)
    assert 'cx="16" cy="48"' in picture.svg()


def test_text_and_colours_stay_text():
    picture = kit.Picture(1, 2)
    picture.stroke([(0, 0), (0, 1)], '"/><b/>')
    picture.badge((0, 0.5), colour='"/><b/>', text="<b/>\x1b")
    assert not ElementTree.fromstring(picture.svg()).findall(".//{*}b")
    assert "\x1b" not in picture.text()
