"""The statements `sight` and `pieces`, in the cases that no built-in kind has."""

import pytest

from encoders import kit

DOMINO, BAR = [(0, 0), (0, 1)], [(0, 0), (0, 1), (0, 2)]


def test_a_view_ends_at_a_1_or_at_the_border_whatever_its_own_cell_is():
    model = kit.Model()
    cells = model.variables("x", (1, 4))
    model.sight(cells, [(0, 1)], 3, rule="three are seen")
    expected = [[[0, own, 0, 1]] for own in (0, 1)] + [[[1, own, 0, 0]] for own in (0, 1)]
    assert sorted(model.encoding(cells).answers()) == expected


@pytest.mark.parametrize(("alike_may_touch", "count"), [(True, 18), (False, 14)])
def test_pieces_leave_the_cells_of_no_region_free(alike_may_touch, count):
    model = kit.Model()
    cells = model.shading((1, 7))
    regions = [[(0, c) for c in range(start, start + 3)] for start in (0, 3)]
    model.pieces(cells, regions, [DOMINO, BAR], alike_may_touch=alike_may_touch, rule="one piece")
    assert model.encoding(cells).problem.count() == count


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (lambda model, x: model.sight(x, [(0, 0)], 0, rule="r"), "at least 1"),
        (lambda model, x: model.sight(model.digits((2, 2), 3), [(0, 0)], 1, rule="r"), "the values 0 and 1"),
        (lambda model, x: model.pieces(x, [DOMINO, BAR], [DOMINO], rule="r"), "regions overlap"),
        (lambda model, x: model.pieces(x, [BAR], [DOMINO, [(0, 0), (1, 0)]], rule="r"), "must differ"),
        (lambda model, x: model.pieces(x[1:], [BAR], [DOMINO], rule="r"), "a whole grid"),
    ],
)
def test_mistakes(state, message):
    model = kit.Model()
    with pytest.raises(kit.RuleError, match=message):
        state(model, model.shading((3, 3)))
