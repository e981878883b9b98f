"""A `Builder` makes the problem that `Problem` would, and a call that fails changes nothing."""

import numpy as np
import pytest

from dlx_core import Builder, Problem, ProblemWarning
from encoders.kit import Encoding


@pytest.mark.parametrize(
    ("bounds", "count"), [((1, None), 15), ((0, None), 16), ((3, None), 5), ((5, None), 0), (2, 6), ((1, 2), 10)]
)
def test_bounds_mean_what_they_mean_in_a_problem(bounds, count):
    builder = Builder()
    item = builder.primary("x", 1, bounds=bounds)
    builder.add([item] * 4)
    assert builder.build().count() == Problem([["x"]] * 4, bounds={"x": bounds}).count() == count


def test_an_array_of_lower_bounds_with_no_upper_one():
    builder = Builder()
    items = builder.primary("x", 2, bounds=([1, 2], None))
    builder.add(np.repeat(items, 3)[:, None])
    assert builder.build().count() == 7 * 4


def test_bad_bounds_declare_nothing():
    builder = Builder()
    with pytest.raises(ValueError, match="bounds"):
        builder.primary("x", 2, bounds=(2, 1))
    builder.add([builder.primary("y", 1)])
    assert list(builder.build().primary) == ["y0"]


@pytest.mark.parametrize(
    "fail",
    [
        lambda builder: builder.add([[0, 1], [0, 99]]),
        lambda builder: builder.add([[0, 1], [0, 0]], costs=5),
        lambda builder: builder.add([[0, 1], [0, 1]], colours=[[-1, -1], [1, -1]]),
        lambda builder: builder.stamp([[0, 1], [0, 99]], [[-1, -1]]),
    ],
)
def test_a_call_that_fails_on_its_second_row_keeps_no_row(fail):
    builder = Builder()
    items = builder.primary("x", 2)
    with pytest.raises((ValueError, IndexError)):
        fail(builder)
    assert builder.add([items]) == range(1)
    problem = builder.build()
    assert (len(problem.options), problem.count(), problem.costs) == (1, 1, None)


def test_stems_that_spell_the_same_name_make_distinct_items():
    builder = Builder()
    items = np.concatenate([builder.primary("p", 12), builder.primary("p1", 2)])
    builder.add(items[:, None])
    problem = builder.build()
    assert len(set(problem.primary)) == 14
    assert Encoding(problem, tuple, chosen=[0]).standalone().problem.count() == 1


def test_a_naming_function_that_repeats_itself_makes_distinct_items(tmp_path):
    builder = Builder()
    builder.add(builder.primary("p", 3, name=lambda k: "same")[:, None])
    builder.build().write(tmp_path / "same.dlx")
    assert Problem.read(tmp_path / "same.dlx").first() == (0, 1, 2)


def test_true_and_false_are_not_items():
    builder = Builder()
    builder.primary("x", 2)
    with pytest.raises(TypeError, match="not True and False"):
        builder.add([[True, False]])


def test_an_option_without_a_primary_item_is_warned_of():
    builder = Builder()
    builder.add([builder.primary("x", 1), builder.secondary("y", 1)])
    with pytest.warns(ProblemWarning, match="option 1 has no primary item"):
        builder.build()
