"""Grids that are drawn in a frame or written as a program's lists, and formats that are only named."""

import json

import numpy as np
import pytest

import encoders
from dlx_core import InputError

SUDOKU = encoders.sudoku.example
DIGITS = [[int(mark) for mark in SUDOKU.replace(".", "0")[k : k + 9]] for k in range(0, 81, 9)]
LOOP = [["3", "", "3", ""], ["", "", "", "0"], ["", "2", "", "1"]]


def boxed(empty, rule="+-------+-------+-------+", bar="|", closed=True):
    """The sudoku with bars between its boxes and a rule between its bands."""
    lines = []
    for r, row in enumerate(DIGITS):
        boxes = f" {bar} ".join(" ".join(str(digit or empty) for digit in row[k : k + 3]) for k in (0, 3, 6))
        if r % 3 == 0 and (closed or r):
            lines.append(rule)
        lines.append(f"{bar} {boxes} {bar}" if closed else boxes)
    return "\n".join([*lines, rule] if closed else lines) + "\n"


def barred(rows):
    """A line for each row, with a bar on both sides of each cell."""
    return ["|" + "|".join(f" {cell or ' '} " for cell in row) + "|\n" for row in rows]


def ruled(rows):
    rule = "+---" * len(rows[0]) + "+\n"
    return rule + rule.join(barred(rows)) + rule


def markdown(rows):
    heading, *body = barred(rows)
    return heading + "|---" * len(rows[0]) + "|\n" + "".join(body)


SUDOKUS = {
    "dots": boxed("."),
    "zeros": boxed("0"),
    "dashes": boxed("-"),
    "spaces": boxed(" "),
    "open": boxed(".", "------+-------+------", closed=False),
    "box-drawing": boxed(" ", "├───────┼───────┼───────┤", "│"),
    "titled": "Sunday's puzzle\n" + boxed(" "),
    "dated": "2024-01-02\n\nDaily puzzle\n" + boxed("."),
    "ruled": ruled(DIGITS),
    "markdown": markdown(DIGITS),
    "markdown-heading": markdown([list("ABCDEFGHI"), *DIGITS]),
    "drawn-by-dlx": encoders.sudoku.render(encoders.sudoku.parse(SUDOKU)).text(),
    "json": json.dumps(DIGITS),
    "json-indented": json.dumps(DIGITS, indent=2),
    "null": json.dumps([[digit or None for digit in row] for row in DIGITS]),
    "minus-one": str([[digit or -1 for digit in row] for row in DIGITS]),
    "strings": str([[str(digit or ".") for digit in row] for row in DIGITS]),
    "rows-as-strings": json.dumps([SUDOKU[k : k + 9] for k in range(0, 81, 9)], indent=1),
    "python": "board = [  # easy\n" + "".join(f"    {row},\n" for row in DIGITS) + "]\n",
    "tuples": str(tuple(map(tuple, DIGITS))),
    "a-list-a-line": "\n".join(map(str, DIGITS)),
    "numpy": str(np.array(DIGITS)),
    "numpy-repr": repr(np.array(DIGITS, float)),
    "c": "int grid[9][9] = " + str(DIGITS).replace("[", "{").replace("]", "}") + ";\n",
}


@pytest.mark.parametrize("form", SUDOKUS)
def test_a_sudoku_in_any_form(form):
    assert encoders.solve("sudoku", SUDOKUS[form]).puzzle == encoders.sudoku.parse(SUDOKU)


@pytest.mark.parametrize("form", [form for form in SUDOKUS if form != "dated"])
def test_two_sudokus_in_any_form(form):
    results = encoders.results("sudoku", SUDOKUS[form].rstrip("\n") + "\n\n" + SUDOKUS[form])
    assert [result.puzzle for result in results] == [encoders.sudoku.parse(SUDOKU)] * 2


@pytest.mark.parametrize(
    "text",
    [ruled(LOOP), "".join(barred(LOOP)), markdown(LOOP), json.dumps(LOOP), "[[3,-1,3,-1],[-1,-1,-1,0],[-1,2,-1,1]]"],
)
def test_an_oblong_grid_keeps_its_zero(text):
    assert encoders.slitherlink.write(encoders.slitherlink.parse(text)) == "3 4\n3 - 3 -\n- - - 0\n- 2 - 1\n"


def test_a_zero_in_a_list_is_empty_where_it_is_no_clue():
    assert encoders.shikaku.parse("[[4, 0, 0], [0, 0, 2]]") == encoders.shikaku.parse("4 - -\n- - 2")


def test_two_blocks_are_two_lists():
    assert encoders.blockparty.parse('[[[0, 2], [0, 0]], [["a", "a"], ["b", "b"]]]') == encoders.blockparty.parse(
        "2 2\n- 2\n- -\na a\nb b"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[1, 2, 3],\n [1, 2, 3],\n [1, 2", "line 3: the list that starts here is never closed"),
        ("[[1, 2, 3],\n [1, 2],\n [1, 2, 3]]", "line 2: row 2 has 2 cells, not 3"),
        ("[[1, 2], 3]", "both cells and lists"),
        ("[[1, 2],\n [1, [2]]]", "line 2: a cell is a number or a string"),
        ("[" * 50, "nested too deeply"),
        ("| 1   |   2 |\n|   |   3 |\n| 2 1 |     |\n", "line 2: the bars of this row are not below"),
        (markdown([["", "1", "2"], ["1", "3", ""], ["2", "", "3"]]), "look like labels"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        encoders.slitherlink.parse(text)


@pytest.mark.parametrize("kind", ["sudoku", "slitherlink", "polyomino", "tiles"])
@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b'<?xml version="1.0"?>\n<puzzle version="2">\n<gridType type="0"/>\n</puzzle>\n', "BurrTools"),
        (b"https://swaroopg92.github.io/penpa-edit/#m=solve&p=7VRNb9swDL3nVxQ68\n", "Penpa"),
        (b"SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nVERSION :1:1\n", "saved game"),
        (b"2 2\n\n3.\n.3\n\n--\n..\n--\n\n|.|\n|.|\n", r"\.slk"),
        (b"<!DOCTYPE html>\n<html><body>1 2 3</body></html>\n", "web page"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"></svg>\n', "SVG"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"a b c d e f g\nc e\na d g\nb c f\na d f\nb g\nd e g\n", "dlx solve"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(tmp_path, kind, data, name):
    (tmp_path / "saved").write_bytes(data)
    with pytest.raises(InputError, match=name) as error:
        encoders.solve(kind, tmp_path / "saved")
    assert error.value.file == str(tmp_path / "saved")
