"""Each way of writing a puzzle gives the same puzzle, and each fault a message that places it."""

from pathlib import Path

import pytest

import encoders
from dlx_core import InputError
from encoders import sudoku

EXAMPLES = Path(__file__).parents[2] / "examples"
LINE = sudoku.example
ROWS = [LINE[k : k + 9] for k in range(0, 81, 9)]
SOLUTION = sudoku.brief(encoders.solve("sudoku", LINE).answer)


def boxed(bar, rule, gap="", rows=ROWS, frame=""):
    lines = [frame + bar.join(gap.join(row[k : k + 3]) for k in (0, 3, 6)) + frame for row in rows]
    return "\n".join([*lines[:3], rule, *lines[3:6], rule, *lines[6:]])


SPELLINGS = {
    "zeros": LINE.replace(".", "0"),
    "dashes": LINE.replace(".", "-"),
    "name and rating": f"00015097c6c3 {LINE}  7.2",
    "beside its solution": f"quizzes,solutions\n{LINE},{SOLUTION}\n",
    "after its solution": f"{SOLUTION};{LINE}",
    "row by row": " ".join(ROWS),
    "a spreadsheet's row": ",".join(LINE).replace(".", ""),
    "knuth": "\n".join(ROWS),
    "knuth with any blanks": "\n".join(ROWS).replace(".", "*", 3).replace(".", "+", 3),
    "knuth with a title": "Monday's puzzle\n\n" + "\n".join(ROWS),
    "old ss": "\n".join(ROWS).replace(".", "X"),
    "ss": boxed("|", "-" * 11),
    "ss in a frame": " *-----------*\n" + boxed("|", "|---+---+---|", frame="|") + "\n *-----------*\n",
    "spaced ss": boxed(" | ", "------+-------+------", " "),
    "spaced ss with dashes": boxed(" | ", "-" * 21, " ", [row.replace(".", "-") for row in ROWS]),
    "box drawing": boxed(" │ ", "──────┼───────┼──────", " "),
    "triples": boxed(" ", ""),
    "sdk": "#A 4 of us\n#B 01-02-2003\n[Puzzle]\n" + "\n".join(ROWS) + "\n[State]\n" + "123456789\n" * 9,
    "csv": "\n".join(",".join(row).replace(".", "") for row in ROWS),
    "grid with zeros": "9 9\n" + "\n".join(" ".join(row).replace(".", "0") for row in ROWS),
    "url": sudoku.write(sudoku.parse(LINE), "puzzlink"),
    "example": (EXAMPLES / "sudoku.txt").read_text(),
}


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_spellings_of_a_sudoku(name, encoding):
    data = SPELLINGS[name].replace("\n", "\r\n").encode(encoding)
    assert encoders.solve("sudoku", data).puzzle == sudoku.parse(LINE)


def test_a_row_of_empty_dashes_is_not_a_rule():
    rows = ["-" * 9, *(row.replace(".", "-") for row in ROWS[1:])]
    for text in boxed("|", "---+---+---", rows=rows), boxed(" | ", "-" * 21, " ", rows), "\n".join(rows):
        assert sudoku.parse(text) == sudoku.parse("." * 9 + LINE[9:])


@pytest.mark.parametrize("first", ["123456789ABCDEFG", "123456789abcdefg", "ABCDEFGHIJKLMNOP"])
def test_letters_are_digits_past_nine(first):
    for text in first + "." * 240, "\n".join([first] + ["." * 16] * 15):
        assert next(encoders.results("sudoku", text)).puzzle.givens == (*range(1, 17), *[0] * 240)


@pytest.mark.parametrize("name", ["jigsaw-sudoku", "killer-sudoku", "kakuro", "blockparty"])
def test_example_files_are_the_built_in_examples(name):
    kind = encoders.kind(name)
    result = encoders.solve(kind, EXAMPLES / f"{name}.txt", unique=True)
    assert result.unique and result.puzzle == kind.parse(kind.example)
    assert str(result.answer[1][1]) in result.picture().text() and "<svg" in kind.render(result.puzzle).svg()


@pytest.mark.parametrize(
    ("name", "text", "box", "diagonals"),
    [
        ("sudoku", "3x2:2a3_1c3b1_4l4_1b5c6_4a1", (3, 2), False),
        ("sudoku", "2x3x:a4d1_5_6g4b2g5_3_6d1a", (2, 3), True),
        ("jigsaw-sudoku", "6jx:a2e4e6a5d3a1e3e6a,_caa_baa_aaa_abbbac_caace", None, True),
        ("killer-sudoku", "2x2xk:p,__a_____acaaa_a_,6_6_3c7_7a8d3a", (2, 2), True),
        ("killer-sudoku", "4jk:p,a_a__abab_bc,b______aaa_a_aaa,9b3_4_6_4d9_5c", None, False),
    ],
)
def test_game_ids_that_solo_generated(name, text, box, diagonals):
    result = encoders.solve(name, text, unique=True)
    assert (result.unique, result.puzzle.box, result.puzzle.diagonals) == (True, box, diagonals)


def test_knuths_general_form_has_holes_and_overlapping_boxes():
    puzzle = sudoku.parse("1.#\n...\n#..\n" + "0..\n0..\n...\n" + "...\n11.\n..0")
    assert puzzle.holes == {2, 6} and puzzle.box is None
    assert [region.cells for region in puzzle.regions] == [(0, 3, 8), (3, 4)]


def test_kakuro_clues_may_have_backslashes():
    text = (EXAMPLES / "kakuro.txt").read_text()
    assert encoders.kakuro.parse(text.replace(",", "\\").replace("-", "X")) == encoders.kakuro.parse(text)


EMPTY4 = "- - - -\n" * 4


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("sudoku", LINE[:80], "80 cells, not 81"),
        ("sudoku", LINE[:10] + "l" + LINE[11:], "row 2, column 2"),
        ("sudoku", "\n".join(ROWS).replace("7", "l", 1), "row 1, column 2"),
        ("sudoku", "\n".join([ROWS[0], ROWS[1][:8], *ROWS[2:]]), "row 2 has 8 cells"),
        ("sudoku", "\n".join(ROWS * 2), "18 rows and 9 columns"),
        ("sudoku", f"{LINE} {'123456789' * 9}", "second grid"),
        ("sudoku", "4 4\n- - - -\n- - 5 -\n- - - -\n- - - -", "row 2, column 3: expected a number from 1 to 4"),
        ("sudoku", "0123456789ABCDE0" + "." * 240, "0 may be a digit or an empty cell"),
        ("sudoku", "- - - - -\n" * 5, "--box 1x5"),
        ("sudoku", "4j:2f4_3f2,dbda_a_a_a_", "of the kind jigsaw-sudoku"),
        ("sudoku", "2x2k:p,aaa__baa__a__a__,3a8a4_6c9_6c4a", "of the kind killer-sudoku"),
        ("sudoku", "2x2:5o", "row 1, column 1"),
        ("sudoku", "999x999:a", "1 to 64 rows"),
        ("sudoku", "https://puzz.link/p?sudoku/v:/4/4/v", "variant"),
        ("sudoku", "https://puzz.link/p?sudoku/4/4/g5t", "row 1, column 2"),
        ("jigsaw-sudoku", EMPTY4 + "a a a a\na b b b\nc c c c\nd d d d", "row 1, column 1 has 5 cells, not 4"),
        ("jigsaw-sudoku", "4j:2f4_3f2,dbda", "do not fit"),
        ("killer-sudoku", EMPTY4 + "a a - -\n" + EMPTY4[8:], "has no sum"),
        ("killer-sudoku", "8 - - -\n" + EMPTY4[8:] + "a a - -\n" + EMPTY4[8:], "from 3 to 7, not 8"),
        ("killer-sudoku", "3 - - -\n" + EMPTY4[8:] + EMPTY4, "in no cage"),
        ("kakuro", "2 3\n- - -\n,18 0 0", "across from row 2, column 1 has 2 cells, so its sum is from 3 to 17"),
        ("kakuro", "2 3\n4, - -\n,8 0 0", "down from row 1, column 1 has the sum 4, but no cells"),
        ("kakuro", "2 3\n- - -\n8 0 0", "row 2, column 1: expected 0"),
        ("kakuro", "1 10\n" + "0 " * 10, "only 9 digits"),
        ("kakuro", "https://puzz.link/p?kakuro/5/5/lE0J", "cut short"),
        ("blockparty", "1 3\n- 3 -\na a b", "row 1, column 2: its region holds 1 to 2"),
        ("blockparty", "1 3\n- - -\na - b", "row 1, column 2: this cell has no region label"),
    ],
)
def test_faults_are_named(name, text, message):
    with pytest.raises(InputError, match=message):
        encoders.solve(name, text)
