"""A file that is not a DLX file is named for what it is, and a DLX file with a slip is not mistaken for one."""

import bz2
import io
from pathlib import Path

import numpy as np
import pytest

from dlx_core import InputError, Problem, ProblemWarning

pytestmark = pytest.mark.filterwarnings("error")

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.txt"))
LINE = "..3.2.6..9..3.5..1" + "." * 63
FRAMED = "+---+---+\n|1 .|. .|\n|. .|2 .|\n+---+---+\n|. 3|. .|\n|. .|. 4|\n+---+---+\n"


def complaint(data):
    """The error, or the first warning."""
    with pytest.raises((InputError, ProblemWarning)) as caught:
        Problem.read(io.BytesIO(data.encode() if isinstance(data, str) else data))
    return str(caught.value)


@pytest.mark.parametrize(
    "puzzle",
    [
        *(path.read_text() for path in EXAMPLES),
        LINE,
        LINE.replace(".", "0").encode("utf-16"),
        f"puzzle,rating\n{LINE},3\n",
        "\n".join(LINE[k : k + 9] for k in range(0, 81, 9)),
        FRAMED,
        "https://puzz.link/p?slither/3/3/g3g\n",
        "5x5t0:a2b3u",
        "8x8",
        f'{{"id": 1, "puzzle": "{LINE}"}}',
        "1,,\n,,2\n,3,\n",
        "| masyu\n1..\n..0\n...\n",
    ],
    ids=lambda puzzle: repr(puzzle[:16]),
)
def test_a_puzzle(puzzle):
    assert "this looks like a puzzle" in complaint(puzzle) and "`dlx puzzle KIND FILE`" in complaint(puzzle)


def test_what_may_be_a_puzzle_keeps_the_cause():
    assert complaint("aa ab\nA 00 01\n").endswith("line 1; if this is a puzzle, use `dlx puzzle`")


def saved_array():
    np.save(stream := io.BytesIO(), np.eye(2))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("< a b c >\na b;\nc;\n", "miniexact"),
        ("// made by hand\n<a:1;2 b>\n[x]\na x:1 ;\n", "miniexact"),
        ("< a b > a; b;", "miniexact"),
        ("p xcc 2 1\n2 3 -1 0\n", "miniexact"),
        ("a:2;3 b\na b\n", "miniexact's syntax for bounds"),
        ("a b\na $1\nb $2\n", "miniexact's syntax for costs"),
        ("c a formula\nc\np cnf 2 1\n1 -2 0\n", "DIMACS CNF"),
        ("c a formula\n" * 200 + "p cnf 2 1\n1 -2 0\n", "DIMACS CNF"),
        ("p edge 2 1\ne 1 2\n", "DIMACS graph"),
        ("* #variable= 1 #constraint= 1\n+1 x1 = 1;\n", "OPB"),
        ("\\ model\nMinimize\n obj: x\n", "LP file"),
        ("NAME cover\nROWS\n N cost\n", "MPS"),
        ('<?xml version="1.0"?>\n<puzzle version="2">\n', "BurrTools"),
        ('{"items": ["a"], "options": [["a"]]}', "JSON"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (bz2.compress(b"a\na\n"), "bzip2"),
        (saved_array(), "NumPy"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_a_format_that_is_not_read(data, name):
    assert name in complaint(data) and "declared" not in complaint(data)


@pytest.mark.parametrize(
    "text",
    [
        "a b c\na b\nb d\n",
        "1 2 3\n1 2\n3 4\n",
        "0 1 2\n0 1\n1 3\n",
        "a00 a11 b22\na00\na11\nb22\nb33\n",
        "| see https://example.org\np q\np\nq\nr\n",
        "# see https://example.org\na b\na\nb\n",
    ],
)
def test_a_slip_in_a_dlx_file_is_told_as_it_is(text):
    assert "puzzle" not in complaint(text) and "matrix" not in complaint(text)


@pytest.mark.parametrize("text", ["0 1\n0 1\n", "p cnf 2 1\np cnf\n2 1\n", "< a >\n< a >\n", "a $1\na $1\n", "#\n#\n"])
def test_valid_files_that_resemble_others_are_read_in_silence(text):
    assert Problem.parse(text).count() == 1
