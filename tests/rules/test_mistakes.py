"""A mistake in the statement of a rule is an error that names the rule and the cause."""

from itertools import combinations

import numpy as np
import pytest

from encoders import kit

RULE = {"rule": "my rule"}


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (lambda m, x: m.table((x[0], x[1, :2]), min, **RULE), r"shapes are \(9,\) and \(2,\)"),
        (lambda m, x: m.table(x.groups([[0], [1, 2]]), min, **RULE), "one size, not 1 to 2"),
        (lambda m, x: m.table(x[0, :2], max, equals=[[1]], **RULE), "not a list"),
        (lambda m, x: m.table([1, 2], min, **RULE), "about an array of variables"),
        (lambda m, x: m.table(x.pairs(), lambda a, b, c: True, **RULE), "failed with TypeError"),
        (lambda m, x: m.table(x.pairs(), lambda a, b: a // (b - 1), **RULE), "ZeroDivisionError"),
        (lambda m, x: m.table((x[:, :2], x[:, 2:4]), lambda a, b: a != b, **RULE), "a sequence of values"),
        (lambda m, x: m.table(x.pairs(), [(1, 10)], **RULE), "10 is not among its variables' values, which are 1 to 9"),
        (lambda m, x: m.table(x.pairs(), [(1, 2, 3)], **RULE), "about 2 variables"),
        (lambda m, x: m.table(x.pairs(), [(1, kit.ANY), (kit.ANY, 2)], **RULE), "counted twice"),
        (lambda m, x: m.table(x.pairs(), 7, **RULE), "a function, or a list of rows"),
        (lambda m, x: m.table(x.pairs(), max, equals=[1], **RULE), "72 places, but has 1 results"),
        (lambda m, x: m.table(x.rows(), lambda *row: sum(row) == 45, **RULE), "too large to build"),
        (lambda m, x: m.table((x.rows(),), lambda row: sum(row) == 45, **RULE), "too large to build"),
        (lambda m, x: m.table((x[0], x[0]), min, **RULE), "one variable twice"),
        (lambda m, x: m.table(x.pairs(), max, clues=[None], **RULE), "72 places, but has 1 clues"),
        (lambda m, x: m.given(x[0, 0], 0, **RULE), "0 is not among"),
        (lambda m, x: m.given(x[0], [1, 2], **RULE), "9 places, but has 2 values"),
        (lambda m, x: m.restrict(x, [True, False], **RULE), "does not fit the shape"),
        (lambda m, x: m.count(x.rows(), [1, 2], **RULE), "9 places, but has 2 numbers"),
        (lambda m, x: m.count(x.rows(), 1, value=0, **RULE), "0 is not among"),
        (lambda m, x: m.count(x.rows(), -1, **RULE), "negative"),
        (lambda m, x: m.count(x.rows(), 1.5, **RULE), "whole numbers, not 1.5"),
        (lambda m, x: m.count(x.rows(), **RULE), "give either exactly"),
        (lambda m, x: m.count(x.rows(), 3, at_most=1, **RULE), "give either exactly"),
        (lambda m, x: m.restrict(x, {1, 2}, **RULE), "only True and False"),
        (lambda m, x: m.restrict(x, [3], **RULE), "only True and False"),
        (lambda m, x: m.given(x[:2, :3], [[1, 2]] * 3, **RULE), r"the shape \(3, 2\)"),
        (lambda m, x: m.different_sum(x[0], ["3"], **RULE), "not a str"),
        (lambda m, x: m.different_sum(x[0], 3, **RULE), "needs a list of totals"),
        (lambda m, x: m.scan(x[0], None, max, bool, **RULE), "cannot be None"),
        (lambda m, x: m.scan(x[0], 0, max, bool, equals=3, **RULE), "needs a list of results"),
        (lambda m, x: m.count([x[0, 0], x[0, 1]], 1, **RULE), "not a list"),
        (lambda m, x: m.all_different(x.groups([[0, 0]]), **RULE), "one variable twice"),
        (lambda m, x: m.all_different(kit.Model().digits(3, 3), **RULE), "another model"),
        (lambda m, x: m.different_sum(m.digits(3, 17), [6], **RULE), "too large to build"),
        (lambda m, x: m.different_sum(x.rows(), [45], **RULE), "9 places, but has 1 totals"),
        (lambda m, x: m.sum(x[0], 5, weights=[1, 2], **RULE), "has 2 weights"),
        (lambda m, x: m.sum(x[0], 0, weights=[(-10) ** k for k in range(9)], **RULE), "too large to build"),
        (lambda m, x: m.runs(x.rows(), [1] * 9, **RULE), "a list of lengths for each"),
        (lambda m, x: m.runs(x[0], [[0]], **RULE), "from 1 up"),
        (lambda m, x: m.scan(x[0], 0, lambda state, value: [state], bool, **RULE), "unhashable"),
        (lambda m, x: m.shape(m.shading((2, 2)), [(0, 0)], [[(0, 1)]], **RULE), "does not lie inside its region"),
        (lambda m, x: m.define(m.variables("h", 72), x.pairs(), max, **RULE), "is not among"),
        (lambda m, x: m.define(m.variables("h", 5), x.pairs(), max, **RULE), "do not fit 72 places"),
        (lambda m, x: m.loop([(1, 2)], **RULE).sides([(0, 0)]), "only a lattice"),
    ],
)
def test_the_error_names_the_rule(state, cause):
    model = kit.Model()
    digits = model.digits((9, 9), 9)
    with pytest.raises(kit.RuleError, match=f"the rule 'my rule'.*{cause}"):
        state(model, digits)
        model.encoding(digits)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (lambda m, x: x[[(0, -1)]], r"the digits have the shape \(9, 9\), and none is at \(0, -1\)"),
        (lambda m, x: m.shading((2, 2), where={(0, 0)}), "only True and False"),
        (lambda m, x: kit.Lattice(2, 2, where={(0, 0): 1}), "only True and False"),
        (lambda m, x: x.reshape(3), "cannot become"),
        (lambda m, x: x[9], "out of bounds"),
        (lambda m, x: x.groups([[(9, 0)]]), r"none is at \(9, 0\)"),
        (lambda m, x: x[0].columns(), "not that of a grid"),
        (lambda m, x: x.boxes(2, 2), "2x2 boxes do not fill"),
        (lambda m, x: x[0, 0] == 1, "have no values yet"),
        (lambda m, x: m.variables("y", 3, [-1, 0]), "the variables y need .* whole numbers from 0 up"),
        (lambda m, x: m.shading((2, 2), where=[True] * 3), "does not fit the shape"),
        (lambda m, x: m.loop(kit.Lattice(3, 3)).sides([(2, 2)]), r"faces of the lattice have the shape \(2, 2\)"),
        (lambda m, x: m.encoding(None), "the answer must be variables"),
    ],
)
def test_mistakes_in_picking_variables(state, cause):
    model = kit.Model()
    with pytest.raises(kit.RuleError, match=cause):
        state(model, model.digits((9, 9), 9))


def test_a_function_in_a_loop_sees_the_values_of_its_own_turn():
    model = kit.Model()
    shaded = model.shading((2, 3))
    for row, wanted in zip(shaded, [0, 1]):
        model.scan(row, 0, lambda so_far, value: so_far + value, lambda total: total == wanted, **RULE)  # noqa: B023
    assert model.encoding(shaded).problem.count() == 3


def test_an_array_of_cells_picks_cells():
    model = kit.Model()
    shaded = model.shading((3, 3))
    model.count(shaded[np.argwhere(np.eye(3))], 1, **RULE)
    assert model.encoding(shaded).problem.count() == 3 * 2**6


def test_an_explanation_names_a_rule_whose_groups_need_not_use_every_value():
    model = kit.Model()
    colours = model.variables("colour", 5, range(3))
    model.all_different(colours.groups([*combinations(range(4), 2), (3, 4)]), rule="neighbours differ")
    encoding = model.encoding(colours)
    named = [encoding.describe(item) for item in encoding.problem.explain()]
    assert named == [f"neighbours differ at colour[{k}]" for k in range(4)]


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"clue_types": kit.Digits()}, "needs a comma"),
        ({"clue_types": (kit.Rooms(), kit.Digits())}, "rooms after"),
        ({"clue_types": (kit.Numbers(0, 4), kit.Digits())}, "two types for the same place"),
        ({"genres": "akari"}, "needs a comma"),
    ],
)
def test_a_mistaken_declaration_is_refused_at_once(attributes, cause):
    with pytest.raises(TypeError, match=cause):
        type("Mistaken", (kit.GridKind,), attributes)
