"""Reading and writing DLX files."""

import gzip
import io
import json
import pickle
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import AtMost, cases, writable
from problems import cycles, grid_edges

from dlx_core import Coloured, InputError, Problem, ProblemWarning, SingleLoop

pytestmark = pytest.mark.filterwarnings("ignore::dlx_core.ProblemWarning")

TEXT = "| a comment\n2:3|a b | x y\na x:1\nb a x:1 |4\n\na y\nb y:é\n"
SQUARE = "00 02 20 22 | 01 10 12 21\n00 01:1 10:1\n02 01:1 12:1\n20 10:1 21:1\n22 12:1 21:1\n"


def written(problem, **keywords):
    stream = io.BytesIO()
    problem.write(stream, **keywords)
    return stream.getvalue().decode()


def contents(problem):
    return list(problem.primary), list(problem.secondary), list(problem.options), dict(problem.bounds), problem.costs


def test_all_of_the_syntax():
    assert contents(Problem.parse(TEXT)) == (
        ["a", "b"],
        ["x", "y"],
        [("a", ("x", "1")), ("b", "a", ("x", "1")), ("a", "y"), ("b", ("y", "é"))],
        {"a": (2, 3)},
        (0, 4, 0, 0),
    )
    odd = Problem.parse(":2|# 003|// |x\n# x::\n// x:|:1")
    assert contents(odd)[2:4] == ([("#", ("x", ":")), ("//", ("x", "|:1"))], {"#": (0, 2), "//": (3, 3)})


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.replace("\n", " \r\n").replace(" ", "\t ").encode(),
        TEXT.rstrip().encode(),
        gzip.compress(TEXT.encode()),
        "| café\n".encode("latin-1") + TEXT.encode(),
        b"| " + b"long " * 200_000 + b"\n" + TEXT.encode(),
    ],
    ids=lambda data: str(len(data)),
)
def test_ways_of_saving(data):
    assert contents(Problem.read(io.BytesIO(data))) == contents(Problem.parse(TEXT))


def test_any_single_byte_is_a_colour():
    problem = Problem.read(io.BytesIO(b"a b | x\na x:\xe9\nb x:\xe9\nb x:\xe8\n"))
    assert list(problem.solutions()) == [(0, 1)]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no item line"),
        ("| a b\n\n", 2, "no item line"),
        ("a a", 1, "'a' is declared twice"),
        ("a | x | y", 1, "second '|'"),
        ("a| x", 1, "needs a space"),
        ("2:a", 1, "2:5|name"),
        ("0|a", 1, "at least 1"),
        ("3:2|a", 1, "above the upper"),
        ("-1:2|a", 1, "bounds are written"),
        ("2|", 1, "no name"),
        ("9" * 5000 + "|a", 1, "at most"),
        ("a | 2|x", 1, "secondary item cannot have bounds"),
        ("a\n\nb", 3, "'b' is not declared"),
        ("a\na a", 2, "twice"),
        ("a\na:1", 2, "primary item cannot have a colour"),
        ("a | x\na x:", 2, "colour is missing"),
        ("a | x\na :1", 2, "name is missing"),
        ("a\na|3", 2, "space before"),
        ("a\na | 3", 2, "a cost is"),
        ("a\na |-", 2, "a cost is"),
        ("a\na |--3", 2, "a cost is"),
        ("a\na |-9223372036854775807 |-1", 2, "must cost at least"),
        ("a\na |-99999999999999999999", 2, "must cost at least"),
        ("a\na |1.5", 2, "a cost is"),
        (f"a\na |{2**63}", 2, "at most"),
        (f"a\na |{2**62} |{2**62}", 2, "at most"),
        ("# title\na b\na b", 2, "comments start with"),
        ("a b\ra b\r", 1, "CR alone"),
        ("a\na\n\0", 3, "not text"),
        ("caf\udce9", 1, "not UTF-8"),
        ("a\n| dlx: knot", 2, "unknown directive 'knot'"),
        ("| dlx:\na", 1, "no name"),
        ("| dlx: + x\na", 1, "none came before"),
        ("| dlx: loop\na\na", 1, "no edges"),
        ("| dlx: loop\nab", 1, "must be secondary"),
        ("| dlx: loop\n00 | 01", 1, "not declared"),
        ("| dlx: loop round\na", 1, "loop edges"),
        ("| dlx: loop edges\n| dlx: + x:1 u v\n|\n| dlx: + y:1 u v\na | x", 4, "'y' is not a secondary item"),
        ("| dlx: loop edges\n| dlx: + x u v\na | x", 2, "ITEM:COLOUR U V"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_errors_name_the_line_and_the_cause(text, line, cause, tmp_path):
    path = tmp_path / "bad.dlx"
    path.write_bytes(text.encode("utf-8", "surrogateescape"))
    with pytest.raises(InputError) as caught:
        Problem.read(path)
    assert str(caught.value).startswith(f"{path}:{line}: ") and cause in str(caught.value)


def test_unreadable_files(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(TEXT.encode())[:-9])
    for name in "missing.dlx", "cut.gz", ".":
        with pytest.raises(InputError, match="cannot be read"):
            Problem.read(tmp_path / name)


def test_warnings():
    with pytest.warns(ProblemWarning) as caught:
        problem = Problem.parse("a b | x\na\nx\nx:1\n")
    assert [str(warning.message) for warning in caught] == [
        "<input>:3: the option has no primary item and is dropped, and so is 1 more",
        "<input>:1: no option covers 'b', so there is no solution",
    ]
    assert len(problem.options) == 3
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        Problem.parse("a 0:1|b\na\n")


def test_options_read_back_as_they_were_written():
    lines = ["x:1 a", "a |3", "a |0", "a |1 x |02", "a"]
    problem = Problem.parse("\n".join(["a | x", *lines]))
    assert [problem.option_text(k) for k in range(5)] == lines
    assert problem.costs == (0, 3, 0, 3, 0)


@given(cases(costs=True).map(writable))
def test_writing_then_reading_changes_nothing(case):
    text = written(case.problem())
    for problem in Problem.parse(text), pickle.loads(pickle.dumps(Problem.parse(text))):
        assert sorted(problem.solutions()) == case.solutions()
        assert list(problem.costs or ()) == case.costs
        assert written(problem) == text


@pytest.mark.parametrize("options", [[], [["a"], []]])
def test_what_a_file_cannot_hold(options):
    with pytest.raises(ValueError, match="cannot hold"):
        written(Problem(options))


names = st.text(max_size=3) | st.sampled_from(["1", "a b", "a_b", "\ufeffa", "|", "1,2", 1, (1, 2), None])


@given(st.lists(names, min_size=2, max_size=6, unique=True), st.lists(names, min_size=1, max_size=4, unique=True))
def test_any_names_can_be_written(items, colours):
    secondary, *primary = items
    problem = Problem([[x, Coloured(secondary, c)] for x in primary for c in colours], secondary=[secondary])
    copy = Problem.parse(written(problem, comments=["dlx: not a directive\n  dlx: nor this"]))
    assert sorted(copy.solutions()) == sorted(problem.solutions())


def test_a_loop_travels_in_the_file(tmp_path):
    cycles(grid_edges(3, 3)).write(tmp_path / "loop.dlx.gz")
    assert Problem.read(tmp_path / "loop.dlx.gz").count() == 13
    square = Problem.parse(SQUARE, loop=True)
    assert square.describe(square.first()) == {"loop": ["00", "02", "22", "20"]}
    assert written(square) == "| dlx: loop\n" + SQUARE
    assert len(Problem.parse(written(square), loop=True).constraints) == 1


def test_an_edge_colour_that_no_option_gives_stays_off():
    problem = Problem([{"a": None, "x": "1", "y": 1}], secondary="xy", constraints=[SingleLoop({"x": "uv", "y": "uv"})])
    assert problem.count() == Problem.parse(written(problem)).count() == 0


def test_a_rule_never_vanishes(tmp_path):
    class Short(SingleLoop):
        def holds(self, true):
            return len(true) < 5 and super().holds(true)

    path = tmp_path / "kept.dlx"
    path.write_text("old")
    for constraint in AtMost([("x", 1)], 0, "judge"), Short({"x": "uv"}):
        with pytest.raises(ValueError, match="no directive"):
            Problem([{"a": None, "x": 1}], secondary="x", constraints=[constraint]).write(path)
    assert path.read_text() == "old" and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("engine", ["auto", "links", "learn", "memo"])
def test_conformance_cases(shared, engine):
    folder = shared / "data" / "dlx" / "cases"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if "error_line" in expected:
            with pytest.raises(InputError) as caught:
                Problem.read(folder / name)
            assert caught.value.line == expected["error_line"], name
            continue
        problem = Problem.read(folder / name, loop=expected.get("loop", False))
        if engine == "auto" or problem._model.n_entries < 1000 or engine == "links":
            assert problem.count(engine=engine) == expected["count"], name
        if "min_cost" in expected:
            assert problem.cost(problem.cheapest(1, engine=engine)[0]) == expected["min_cost"], name
