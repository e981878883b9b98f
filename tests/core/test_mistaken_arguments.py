"""Arguments that can be iterated over, but would silently make another problem."""

from pathlib import Path

import numpy as np
import pytest

from dlx_core import Problem


@pytest.mark.parametrize(
    ("options", "keywords", "advice"),
    [
        ({"A": [1, 2], "B": [3]}, {}, r"options.values\(\)"),
        ("options.dlx", {}, "Problem.read"),
        (Path("options.dlx"), {}, "Problem.read"),
        (["c", "a b"], {}, r"'a b'.split\(\)"),
        ([["a", "xy"], ["b", "xy"]], {"secondary": "xy"}, r"write \['xy'\]"),
        ([["a"], ["a"]], {"costs": {0: 5, 1: 2}}, "costs must be a list"),
        ([["a"], ["a"]], {"costs": {5, 2}}, "costs must be a list"),
        ([["a"], ["a"]], {"labels": {0: "p", 1: "q"}}, "labels must be a list"),
    ],
)
def test_the_error_says_what_to_write(options, keywords, advice):
    with pytest.raises(TypeError, match=advice):
        Problem(options, **keywords)


def test_the_advice_works_and_strings_of_letters_remain_items():
    options = {"A": [1, 2], "B": [3]}
    assert Problem(options.values(), labels=options.keys()).labels == ("A", "B")
    assert Problem(["ax", "by"], secondary="xy").first() == (0, 1)


@pytest.mark.parametrize("mask", [[False, True], np.array([False, True])])
def test_a_mask_is_not_taken_for_column_numbers(mask):
    with pytest.raises(ValueError, match="column numbers"):
        Problem.from_matrix([[1, 0], [1, 1]], secondary=mask)
