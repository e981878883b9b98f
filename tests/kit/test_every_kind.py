"""What every built-in kind promises."""

import copy
import json
from functools import cache
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders

NAMES = [
    "slitherlink",
    "masyu",
    "simpleloop",
    "yajilin",
    "numberlink",
    "sudoku",
    "jigsaw-sudoku",
    "killer-sudoku",
    "kakuro",
    "shikaku",
    "starbattle",
    "polyomino",
    "queens",
    "tiles",
    "blockparty",
    "bigrams",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.sampled_from([10**30, 1.0, "", "ab"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["loop", "shaded"]), inner),
    max_leaves=8,
)


@cache
def solved(name):
    return encoders.solve(name, encoders.kind(name).example)


def test_the_catalogue():
    assert set(NAMES) <= set(encoders.kinds())
    assert encoders.jigsaw_sudoku is encoders.kind("jigsaw-sudoku")
    assert not hasattr(encoders, "chess")


@pytest.mark.parametrize("name", encoders.kinds())
def test_the_example_is_solved_checked_and_drawn(name):
    kind, result = encoders.kind(name), solved(name)
    assert (kind.name, result.status) == (name, "solved")
    assert kind.check(result.puzzle, json.loads(json.dumps(result.json()))["answer"]) is None
    assert ElementTree.fromstring(result._repr_svg_()).tag.endswith("svg")
    assert str(kind.render(result.puzzle)) != str(result.picture())


@pytest.mark.parametrize("name", encoders.kinds())
@pytest.mark.filterwarnings("error", "ignore:this is the puzzle's first problem")
def test_the_steps_of_the_manual(name):
    kind = encoders.kind(name)
    puzzle = kind.parse("3x3" if name == "bigrams" else kind.example)  # without its attempts, a 5x5 takes a minute
    solution = kind.encode(puzzle).problem.first()
    assert kind.check(puzzle, kind.decode(puzzle, solution)) is None
    answer = next(answer for part in kind.parts(puzzle) for answer in part.answers())
    assert kind.check(puzzle, answer) is None


@pytest.mark.parametrize("name", ["sudoku", "jigsaw-sudoku"])
def test_a_sudokus_problem_holds_its_givens(name):
    kind = encoders.kind(name)
    assert kind.encode(kind.parse(kind.example)).problem.is_unique()


@pytest.mark.parametrize("name", encoders.kinds())
def test_check_survives_any_json(name):
    result = solved(name)

    @settings(max_examples=30)
    @given(JSON, st.lists(st.integers(0, 20), max_size=4))
    def damage(value, path):
        holder, key = (root := [copy.deepcopy(result.answer)]), 0
        for step in path:
            inner = holder[key]
            if inner and isinstance(inner, list | dict):
                keys = list(inner) if isinstance(inner, dict) else range(len(inner))
                holder, key = inner, keys[step % len(keys)]
        holder[key] = value
        fault = result.kind.check(result.puzzle, root[0])
        assert fault or result.kind.render(result.puzzle, root[0])

    damage()
