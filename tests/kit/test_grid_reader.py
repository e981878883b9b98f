"""A grid as people save it is the clean grid, or an error that names the place."""

import pytest

from dlx_core import InputError
from encoders.kit import EMPTY, decode_text, read_grid

CLEAN = "3 4\n1 - 2 -\n- - - -\n- 3 - a\n"
CELLS = [["1", None, "2", None], [None] * 4, [None, "3", None, "a"]]
BODY = CLEAN.partition("\n")[2]


def cells(text, block=0, **settings):
    return read_grid(decode_text(text), **settings).cells(lambda token: None if token in EMPTY else token, block)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n", " \n", "\n\n"])
def test_encodings_and_line_ends(encoding, newline):
    assert cells(("Rätsel 7\n" + CLEAN).replace("\n", newline).encode(encoding)) == CELLS


@pytest.mark.parametrize("header", ["", "3 4\n", "3x4\n", "Sunday's puzzle\n", "# by Ann\n\nNo. 12\n3 4\n"])
@pytest.mark.parametrize(
    "body",
    [
        BODY,
        BODY.upper().rstrip(),
        BODY.replace("1", "１") + "```\n",
        BODY.replace("-", "–").replace(" ", "\u00a0"),
        BODY.replace(" ", "").replace("-", "."),
        BODY.replace("\n", "\n# a remark\n", 1),
        *(BODY.replace(" ", mark) for mark in ("\t", ",", ";", ", ", "   ")),
        *(BODY.replace(" ", mark).replace("-", "") for mark in "\t,;"),
        '"1","","2",""\n"","","",""\n"","3","","a"\n',
        "1,-,2,-,\n-,-,-,-,\n-,3,-,a,\n,,,,\n",
    ],
)
def test_layouts(header, body):
    assert cells(header + body) == CELLS


@pytest.mark.parametrize(
    "text",
    [
        "3,4,,\n1,,2,\n,,,\n,3,,a\n",
        "Title,,,\n,,,\n3,4,,\n1,,2,\n,,,\n,3,,a\n,,,\n",
        "sep=;\n3;4;;\n1;-;2;-\n;;;\n-;-;-;-\n-;3;-;a\n",
        "My puzzle,,,\n1,,2,\n,,,\n,3,,a\n",
    ],
)
def test_spreadsheets_pad_their_lines(text):
    assert cells(text) == CELLS


def test_numbered_rows_and_columns_are_not_taken_for_cells():
    table = ",0,1,2\n0,3,,\n1,,,1\n"
    with pytest.raises(InputError, match="labels"):
        cells(table)
    assert cells("3 4\n" + table)[0] == [None, "0", "1", "2"]


def test_a_row_of_cells_that_looks_like_a_header():
    assert cells("3,2,,\n,,1,\n,,,2\n") == [["3", "2", None, None], [None, None, "1", None], [None, None, None, "2"]]
    assert cells("1 3\n- -\n") == [["1", "3"], [None, None]]


def test_a_slip_does_not_make_a_row_a_title():
    assert cells("1 abc 2\n- - -\n") == [["1", "abc", "2"], [None] * 3]
    assert cells("Star battle\naabb\naabb\nccdd")[0] == ["a", "a", "b", "b"]


def test_blocks_extra_numbers_and_tokens_with_commas():
    assert cells("1 -\n- 2\n\nred red\nblue blue\n", 1, blocks=2) == [["red", "red"], ["blue", "blue"]]
    assert read_grid("2 2 1\na a\nb b", extra=1).extra == (1,)
    for text in "- 3, 4,5\n,7 0 0", "-;3,;4,5\n,7;0;0", '-,"3,","4,5"\n",7",0,0':
        assert cells(text, commas=False) == [[None, "3,", "4,5"], [",7", "0", "0"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 4\n1 - 2 -\n- - -\n- 3 - a", "line 3: row 2 has 3 cells, not 4: column 4 is missing"),
        ("2 2\n1 -\n-", "line 3: row 2 has 1 cell, not 2"),
        ("1 3\n1\n-\n2", "the header says 1 row of 3 cells, but there are 3 rows of 1"),
        ("1 - 2\n- - - -\n- 3 -", "line 2: row 2 has 4 cells, not 3: column 4 is one too many"),
        ("4 4\n" + BODY, "expected 4 rows, but there are 3"),
        ("2 4\n" + BODY, "line 4: expected 2 rows, but there are 3"),
        ("4 3\n" + BODY, "rows come first"),
        ("3 2\n- -\n1 -", "either a header"),
        ("100000 100000\n-", "line 1: a grid has 1 to 500 rows"),
        ("wbw.\n..w..\n.....", "row 1 has 4 cells"),
        (",,\n1,,2\n,3,\n,,1", "line 1: this is either a blank line"),
        ("1,,\n,2,\n", "spare separator"),
        ("```\n\n", "no cells"),
        ("0 0", "not 0x0"),
        ("3 4", "no rows"),
        (",,\n", "no cells"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
)
def test_errors(text, message):
    with pytest.raises(InputError, match=message):
        cells(text)
