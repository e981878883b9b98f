"""What makes a picture fit to print."""

from xml.etree import ElementTree

import pytest

import encoders
from encoders.kit import Picture


def elements(picture, name):
    return ElementTree.fromstring(picture.svg()).findall(f".//{{*}}{name}")


def texts(picture):
    return [node.text for node in elements(picture, "text")]


@pytest.mark.parametrize(("name", "symbol", "count"), [("queens", "♛", 8), ("starbattle", "★", 6)])
def test_queens_and_stars_need_no_font(name, symbol, count):
    picture = encoders.solve(name, encoders.kind(name).example).picture()
    assert texts(picture) == [] and picture.text().count(symbol) == count
    assert sum("transform" in path.attrib for path in elements(picture, "path")) == count


def test_an_arrow_is_a_shape_beside_its_number():
    picture = Picture(1, 1)
    picture.write(0, 0, "12→", given=True)
    assert texts(picture) == ["12"] and "transform" in elements(picture, "path")[-1].attrib


def test_each_piece_is_named_once_and_an_empty_board_shows_the_pieces():
    result = encoders.solve("polyomino", "2x4 I2 x2 + O4")
    assert sorted(texts(result.picture())) == ["I2", "I2", "O4"]
    assert texts(encoders.polyomino.render(result.puzzle)) == ["I2 x2", "O4"]


def test_tiles_are_large_and_named():
    result = encoders.solve("tiles", encoders.tiles.example)
    assert {rect.get("width") for rect in elements(result.picture(), "rect")[1:]} == {"16"}
    assert texts(encoders.tiles.render(result.puzzle)) == ["1377", "3636", "3961", "8112"]


def test_givens_are_bold_only_beside_answers():
    picture = Picture(1, 2)
    picture.write(0, 0, 1, given=True)
    assert "bold" not in picture.svg()
    picture.write(0, 1, 2)
    assert [node.get("font-weight") for node in elements(picture, "text")] == ["bold", None]


def test_a_nonogram_has_a_darker_line_after_five_columns():
    picture = encoders.nonogram.render(encoders.nonogram.parse("7x1:1/1/1/1/1/1/1/7"))
    (guides,) = (path.get("d") for path in elements(picture, "path") if path.get("stroke-width") == "1.6")
    assert guides.endswith("M32 0L32 64M192 0L192 64M256 0L256 64")


def test_a_long_caption_is_wrapped_and_a_stroke_has_its_tag():
    picture = Picture(1, 9, caption="word " * 20)
    picture.stroke([(0, 0), (0, 1)], tag="R")
    assert texts(picture) == ["R", *[" ".join(["word"] * n) for n in (8, 8, 4)]]
