"""Bridges, triangles and slashes show in both kinds of picture."""

import pickle
from xml.etree import ElementTree

from encoders import kit


def test_bridges_in_a_plain_picture():
    picture = kit.Picture(2, 2, "plain")
    picture.bridge((0, 1), (0, 0), double=True)
    picture.bridge((0, 1), (1, 1))
    assert picture.text().strip("\n") == "  ═════\n      │\n      │"
    (bridges,) = ElementTree.fromstring(picture.svg()).findall("{*}g")
    assert [path.get("d").count("M") for path in bridges] == [2, 1]


def test_halves_of_cells():
    picture = kit.Picture(1, 2)
    picture.triangle(0, 0, "nw")
    picture.slash(0, 1, rising=False)
    assert picture.text(ascii=True) == "+-------+\n|#F   \\ |\n+-------+"
    assert "M0 0h32l-32 32z" in picture.svg()


def test_differences_are_marked():
    first, second = kit.Picture(1, 3), kit.Picture(1, 3)
    first.slash(0, 0, rising=True)
    second.slash(0, 0, rising=False)
    first.bridge((0, 1), (0, 2))
    second.bridge((0, 1), (0, 2), double=True)
    first.mark_differences(second)
    assert (first.marked_cells, first.marked_lines) == ({(0, 0)}, {((0, 1), (0, 2))})


def test_a_pickle_without_these_fields_is_drawn():
    picture = kit.Picture(1, 1)
    del picture.bridges, picture.triangles, picture.slashes
    assert pickle.loads(pickle.dumps(picture)).text() == kit.Picture(1, 1).text()
