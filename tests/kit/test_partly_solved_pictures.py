"""The marks of a partly solved puzzle show in the terminal, in ASCII and in SVG."""

import pickle
from xml.etree import ElementTree

from encoders.kit import Picture


def svg_texts(picture):
    nodes = ElementTree.fromstring(picture.svg()).findall(".//{*}text")
    return [(node.text, float(node.get("x")), float(node.get("y"))) for node in nodes]


def test_crosses_between_corners_and_between_cells():
    picture = Picture(1, 1, "dots")
    picture.cross((0, 1), (0, 0))
    picture.cross((0, 0), (1, 0))
    picture.marked_lines.add(((0, 0), (1, 0)))
    assert picture.text().splitlines() == ["· × ·", "X", "·   ·"]
    assert picture.svg().count("#e02020") == 1
    picture = Picture(2, 1)
    picture.cross((0, 0), (1, 0))
    assert picture.text(ascii=True).splitlines() == ["+---+", "| . |", "| x |", "| . |", "+---+"]


def test_a_dot_is_no_undecided_cell_and_leaves_text_alone():
    picture = Picture(1, 3)
    picture.write(0, 0, 5)
    before = picture.svg()
    picture.dot(0, 0)
    assert picture.svg() == before
    picture.dot(0, 1)
    assert picture.svg() != before
    assert picture.text().splitlines()[1] == "│ 5   •   · │"
    assert picture.text(ascii=True).splitlines()[1] == "| 5   o   . |"


def test_candidates_keep_their_places():
    picture = Picture(1, 2)
    picture.candidates(0, 0, [1, 5, 9])
    picture.candidates(0, 1, ["2", "5"])
    assert picture.text().splitlines()[1] == "│159 25 │"
    one, five, nine, two, other_five = svg_texts(picture)
    assert one[1] < five[1] < nine[1] and one[2] == two[2] < five[2] == other_five[2] < nine[2]


def test_many_candidates_take_several_lines():
    picture = Picture(1, 2)
    picture.candidates(0, 0, [1, 2, 10, 11, 12, 16])
    assert picture.text().splitlines()[1:3] == ["┃1 2 10 11│    ·    ┃", "┃  12 16  │         ┃"]


def test_walls_and_lights_beside_the_grid():
    picture = Picture(1, 2)
    picture.wall((0, 1), (0, 0))
    picture.write(0, -1, 3, given=True)
    picture.light(0, -1)
    picture.mark(0, 1)
    assert picture.text().splitlines()[1] == " «3»│ · ┃[·]│"
    assert picture.text(ascii=True).splitlines()[1] == " *3*| . |[.]|"
    assert "M64 0L64 32" in picture.svg() and "#ffd633" in picture.svg()


def test_a_pickle_without_these_fields_is_drawn():
    picture = Picture(1, 1)
    del picture.crosses, picture.dots, picture.pencil_marks, picture.walls, picture.lit_cells
    assert pickle.loads(pickle.dumps(picture)).svg() == Picture(1, 1).svg()
