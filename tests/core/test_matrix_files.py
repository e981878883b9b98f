"""Reading rows of 0 and 1."""

import gzip
import io
import json
import pickle

import numpy as np
import pytest

from dlx_core import InputError, Problem, ProblemWarning

MATRIX = [[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]]
PLAIN = "1 1 0\n0 0 1\n1 0 0\n0 1 1\n"


def saved_by_numpy(matrix, **keywords):
    np.savetxt(stream := io.StringIO(), matrix, **keywords)
    return stream.getvalue()


SAVED = [
    *(PLAIN.replace(" ", gap) for gap in [" ", "", ",", ", ", ";", "\t", "   ", "\u00a0"]),
    *(PLAIN.replace("\n", end) for end in ["\r\n", "\r", "\n\n", ";\n", ",\n"]),
    "My matrix\n\n# a comment\n" + PLAIN,
    '"1","1","0"\n"0","0","1"\n,,\n"1","0","0"\n"0","1","1"',
    ",1,1,0,\n,0,0,1,\n,1,0,0,\n,0,1,1,\n",
    PLAIN.replace("1", "TRUE").replace("0", "FALSE").replace(" ", ","),
    "[1 1 0; 0 0 1\n 1 0 0; 0 1 1]",
    "A = " + str(MATRIX).replace("[", "{").replace("]", "}") + ";",
    "\n".join(map(str, MATRIX)),
    ",\n".join(str(tuple(row)) for row in MATRIX),
    json.dumps(MATRIX),
    json.dumps(MATRIX, indent="\t"),
    str(np.array(MATRIX)),
    str(np.array(MATRIX, float)),
    str(np.array(MATRIX, bool)),
    repr(np.array(MATRIX, np.int8)),
    saved_by_numpy(MATRIX, header="4 rows"),
]


@pytest.mark.parametrize("text", SAVED, ids=lambda text: repr(text[:16]))
def test_ways_of_writing(text):
    for data in text.encode(), text.encode("utf-8-sig"), gzip.compress(text.encode("utf-16")):
        problem = Problem.read(io.BytesIO(data), format="matrix")
        assert (list(problem.primary), list(problem.options)) == ([0, 1, 2], [(0, 1), (2,), (0,), (1, 2)])


def test_rows_that_numpy_wraps():
    matrix = np.eye(3, 90, dtype=int) | np.eye(3, 90, 50, dtype=int)
    with pytest.warns(ProblemWarning, match="no option covers 3, 4"):
        problem = Problem.parse(str(matrix), format="matrix")
    assert list(problem.options) == [(0, 50), (1, 51), (2, 52)] and len(problem.primary) == 90


def test_a_heading_names_the_items():
    problem = pickle.loads(pickle.dumps(Problem.parse("left side,b,c\n" + PLAIN.replace(" ", ","), format="matrix")))
    assert list(problem.primary) == ["left side", "b", "c"]
    assert (problem.option_text(0), problem.count()) == ("left_side b", 2)


def test_a_row_of_zeros_keeps_its_number():
    with pytest.warns(ProblemWarning, match="<input>:2: .* dropped"):
        assert list(Problem.parse("10\n00\n01\n", format="matrix").solutions()) == [(0, 2)]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no row"),
        ("a b\na\n", 1, "no row"),
        ("1 0 1\n\n0 1\n", 3, "has 2 entries, but the one on line 1 has 3"),
        ("1 0\n0 2\n", 2, "entry 2 of this row is '2'"),
        ("2 3\n1 0 0\n0 1 1\n", 1, "'2'"),
        ("1 0\nx y\n", 2, "'x'"),
        ("1,,1\n", 1, "entry 2 of this row is empty"),
        ("1\t\n\t1\n", 2, "empty cell"),
        ("1,0;0,0\n", 1, "'1,0'"),
        ("1 0\n#REF! 1\n", 2, "'#REF!'"),
        ("1O01\n0110\n", 1, "'1O01'"),
        ("10 01\n", 1, "'10'"),
        (",a,b\n0,1,0\n1,0,1\n", 2, "number the rows"),
        (",0,1\n0,1,0\n1,0,1\n", 2, "empty cell"),
        ("[[1, 0],\n [0, 1],", 2, "ends before"),
        ("[[1, 0],\n 0, 1]]", 2, "outside the brackets"),
        ("[1, 0]\n0, 1", 2, "outside the brackets"),
        ("[[1, 0], []]", 1, "empty"),
        ("[[1, 0]]\n[[0, 1]]", 1, "more follows"),
        ("[[[1, 0]]]", 1, "two dimensions"),
        ("[[1, 0)]", 1, "closes no bracket"),
        ("[[1 0 ... 0 1]]", 1, "'...'"),
        ("1 0\n0\0", 2, "not text"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n2 2\n", 2, "Matrix Market"),
    ],
)
def test_errors_name_the_line_and_the_cause(text, line, cause):
    with pytest.raises(InputError) as caught:
        Problem.parse(text, format="matrix")
    assert str(caught.value).startswith(f"<input>:{line}: ") and cause in str(caught.value)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text", [*SAVED, "1 0\n0 1\n", "1011\n", str([[1, 0] * 300] * 300)], ids=lambda t: repr(t[:16])
)
def test_a_matrix_read_as_a_dlx_file_gets_a_pointer(text):
    with pytest.raises((InputError, ProblemWarning), match="--format matrix"):
        Problem.parse(text)


def test_an_unknown_format():
    with pytest.raises(ValueError, match="choose from dlx, matrix"):
        Problem.parse(PLAIN, format="csv")
