"""Several puzzles in one file, for every kind."""

import json
import shlex
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from command import DLX
from hypothesis import given
from hypothesis import strategies as st

import encoders
from dlx_core import InputError, ProblemWarning
from dlx_core.polling import Watcher
from encoders import kit
from encoders._kinds.placing.polyomino.text import split_boards
from encoders._source import Source

EXAMPLES = Path(__file__).parents[2] / "examples"
GRID_KINDS = [
    *("blockparty", "jigsaw-sudoku", "kakuro", "killer-sudoku", "masyu", "numberlink", "queens"),
    *("shikaku", "simpleloop", "slitherlink", "starbattle", "sudoku", "yajilin"),
]
OTHER_TEXTS = {
    "queens": "4 4\n- Q - -\n- - - -\n- - - -\n- - - -\n",
    "polyomino": "board\n###\n###\npieces L3 x2\n",
    "bigrams": "2x2\n",
}
LOOP = "3 - 3 - -\n- - - - -\n- 2 - - 1\n- - - - -\n- - 0 - -\n"
SUDOKU = encoders.sudoku.example


def example(name):
    return OTHER_TEXTS.get(name) or (EXAMPLES / f"{name}.txt").read_text()


def headless(name):
    """The example's rows alone, where it can do without a header."""
    kind = encoders.kind(name)
    text = kind.write(kind.parse(example(name))) if name == "sudoku" else example(name)
    return text.partition("\n")[2]


def puzzles(name, text):
    kind = encoders.kind(name)
    return [kind.parse(entry.text) for entry in encoders.entries(kind, Source(text))]


@pytest.mark.parametrize("name", GRID_KINDS)
@pytest.mark.parametrize("layout", ["{0}{0}{0}", "{0}\n{0}\n{0}", "Puzzle 1\n{0}\nPuzzle 2\n{0}\nPuzzle 3\n{0}"])
def test_puzzles_with_headers(name, layout):
    kind = encoders.kind(name)
    text = kind.write(kind.parse(example(name))) if name == "sudoku" else example(name)
    assert puzzles(name, layout.format(text)) == [kind.parse(text)] * 3


@pytest.mark.parametrize("name", GRID_KINDS)
@pytest.mark.parametrize(
    "layout",
    [
        "{0}\n{0}",
        "{0}\n\n\n{0}\n",
        "Grid 01\n{0}Grid 02\n{0}",
        "# an easy one\n{0}# a hard one\n{0}",
        "{0}========\n{0}",
        "1.\n{0}\n2.\n{0}",
    ],
)
def test_grids_without_headers(name, layout):
    assert puzzles(name, layout.format(headless(name))) == [encoders.kind(name).parse(headless(name))] * 2


def test_sets_of_tiles_and_lists_of_sizes():
    tiles = encoders.tiles.example
    assert [result.status for result in encoders.results("tiles", f"{tiles}\n\n{tiles}")] == ["solved"] * 2
    assert [result.count for result in encoders.results("queens", "4\n5\n6\n", count=True)] == [2, 10, 4]
    words = ["care", "mend", "came", "rend"]
    assert len(list(encoders.results("bigrams", "2x2\n2x3\n", dictionary=words, max_blanks=0))) == 2


def test_gaps_between_the_bands_of_a_sudoku_do_not_part_it():
    rows = [SUDOKU[k : k + 9] + "\n" for k in range(0, 81, 9)]
    banded = "\n".join("".join(rows[k : k + 3]) for k in (0, 3, 6))
    assert puzzles("sudoku", banded) == [encoders.sudoku.parse(SUDOKU)]
    assert puzzles("sudoku", f"{banded}\n\n{banded}") == [encoders.sudoku.parse(SUDOKU)] * 2


def test_a_bad_grid_has_its_own_error_with_the_line_in_the_file(dlx, folder):
    Path("three.txt").write_text("\n".join([LOOP, LOOP.replace("2", "7"), LOOP]))
    done = dlx("puzzle", "slitherlink", "three.txt", "--json")
    assert [record["status"] == "error" for record in done.json] == [False, True, False]
    assert "three.txt:9: row 3, column 2" in done.out + done.err


@st.composite
def masyu_grids(draw):
    rows, cols = draw(st.integers(3, 7)), draw(st.integers(3, 7))
    random = draw(st.randoms(use_true_random=False))
    return [[random.choice("wb....") for _ in range(cols)] for _ in range(rows)]


@given(
    st.lists(masyu_grids(), min_size=2, max_size=4),
    st.sampled_from([" ", "", ",", ";", "\t"]),
    st.sampled_from(["{rows} {cols}\n", "\n{rows}x{cols}\n", "Puzzle {k}\n", "\nNo. {k}\n{rows} {cols}\n"]),
)
def test_grids_that_are_written_one_after_another_are_read_back(grids, separator, heading):
    text, expected = "", []
    for k, grid in enumerate(grids, 1):
        text += heading.format(k=k, rows=len(grid), cols=len(grid[0]))
        text += "".join(separator.join(row) + "\n" for row in grid)
        expected.append(encoders.masyu.parse(encoders.kit.write_grid(grid)))
    assert puzzles("masyu", text) == expected


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        SUDOKU,
        {"puzzle": SUDOKU},
        [[int(mark) for mark in SUDOKU.replace(".", "0")[k : k + 9]] for k in range(0, 81, 9)],
    ],
    ids=["string", "object", "lists"],
)
def test_json_arrays(value, indent):
    assert puzzles("sudoku", json.dumps([value] * 3, indent=indent)) == [encoders.sudoku.parse(SUDOKU)] * 3


@pytest.mark.parametrize("name", [*GRID_KINDS, "polyomino"])
def test_a_json_array_of_texts_for_every_kind(name):
    assert puzzles(name, json.dumps([example(name)] * 2)) == [encoders.kind(name).parse(example(name))] * 2


def test_a_json_array_keeps_its_ids_and_names_its_faults():
    text = json.dumps([{"id": "a", "puzzle": SUDOKU}, {"id": 7, "grid": SUDOKU}, {"puzzle": SUDOKU}], indent=1)
    found = list(encoders.entries(encoders.sudoku, Source(text.removesuffix("]"))))
    assert [(entry.id, entry.line) for entry in found[:3]] == [("a", 2), (7, 6), ("3", 10)]
    assert 'the key "puzzle"' in found[1].fault
    assert "cut short" in found[3].fault


def test_a_title_above_a_batch_of_lines_is_skipped_with_a_warning():
    with pytest.warns(ProblemWarning, match="skipped the title 'Easy ones'"):
        assert len(puzzles("sudoku", f"Easy ones\n{SUDOKU}\n{SUDOKU}\n")) == 2


def test_a_batch_is_refused_where_one_puzzle_is_needed():
    with pytest.raises(InputError, match=r"two\.txt:7: this is a batch"):
        encoders.parse(encoders.slitherlink, Source(f"{LOOP}\n{LOOP}", "two.txt"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce ulimit -v")
def test_memory_follows_the_size_of_a_batch(tmp_path):
    batch = tmp_path / "batch.txt"
    batch.write_text(f"{SUDOKU}\n" * 1000)
    command = shlex.join([*DLX, "puzzle", "sudoku", str(batch), "--jobs", "1"])
    done = subprocess.run(["sh", "-c", f"ulimit -v 400000 && exec {command}"], capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.splitlines()) == 1000


def test_polyomino_puzzles_are_parted_at_their_boards():
    text = OTHER_TEXTS["polyomino"]
    assert [line for line, _ in split_boards(f"{text}\n{text}")] == [1, 6]
    assert [line for line, _ in split_boards(f"Puzzle 1\n{text}Puzzle 2\n{text}")] == [1, 6]
    assert len(list(split_boards("board 6x10\nboard 5x12\npieces dominoes any\n"))) == 1
    assert len(list(split_boards("pieces L3 x2\nboard 2x3\npieces I2 x3\nboard 2x3\n"))) == 1


WIDE = [["3", "", "", "2", ""], ["", "", "", "", "1"], ["", "2", "", "", ""], ["", "", "0", "", "3"]]


@pytest.mark.parametrize(
    "grid",
    [
        "".join("| " + " | ".join(cell or " " for cell in row) + " |\n" for row in WIDE),
        "+-----+\n" + "".join("|" + "".join(cell or "." for cell in row) + "|\n" for row in WIDE) + "+-----+\n",
        "".join(f"{row}\n" for row in WIDE),
        "".join(";".join(row) + "\n" for row in WIDE),
    ],
    ids=["bars", "frame", "lists", "csv"],
)
@pytest.mark.parametrize("layout", ["{0}\n{0}", "Puzzle 1 (hard)\n{0}Puzzle 2 (hard)\n{0}", "4 5\n{0}4 5\n{0}"])
def test_grids_of_one_width_are_not_read_as_one_tall_grid(grid, layout):
    expected = encoders.slitherlink.parse(encoders.kit.write_grid([[cell or None for cell in row] for row in WIDE]))
    assert puzzles("slitherlink", layout.format(grid)) == [expected] * 2


def test_comments_part_grids_of_different_heights():
    found = puzzles("slitherlink", f"# one\n{LOOP[10:]}# two\n{LOOP[20:]}")
    assert found == [encoders.slitherlink.parse(LOOP[10:]), encoders.slitherlink.parse(LOOP[20:])]


def test_a_spreadsheet_row_with_one_clue_is_not_the_number_of_a_puzzle():
    grid = ";;4;\n2;;;2\n;4;;\n;;;4\n"
    assert puzzles("shikaku", f"{grid}\n{grid}") == [encoders.shikaku.parse("4 4\n" + grid)] * 2


CLUES = [["1", "-", "-"], ["-", "-", "-"], ["-", "-", "2"]]
LABELS = [["a", "a", "b"], ["c", "c", "b"], ["c", "d", "d"]]


def spaced(rows, separator=" ", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def framed(rows):
    rule = "+---" * len(rows[0]) + "+\n"
    return rule + "".join("| " + " | ".join(row).replace("-", " ") + " |\n" + rule for row in rows)


def boxed(rows):
    rule = "+-" + "--" * len(rows[0]) + "+\n"
    return rule + "".join("| " + " ".join(row) + " |\n" for row in rows) + rule


def listed(rows):
    return "".join(f"{row}\n" for row in rows)


@given(
    st.integers(1, 24),
    st.integers(1, 12),
    st.randoms(use_true_random=False),
    st.sampled_from([" ", "", ",", ";", "\t"]),
    st.sampled_from(["\n", "\n\n", "\n\n\n"]),
    st.booleans(),
)
def test_one_grid_is_read_as_that_grid(rows, cols, random, separator, end, headed):
    grid = [[random.choice("0123--") for _ in range(cols)] for _ in range(rows)]
    grid[0][0] = "-"  # a first row of numbers alone may be a header
    text = (f"{rows} {cols}{end}" if headed else "") + spaced(grid, separator, end)
    assert puzzles("slitherlink", text) == [encoders.slitherlink.parse(kit.write_grid(grid))]


def test_a_tall_double_spaced_grid_is_not_cut_into_squares():
    assert encoders.solve("simpleloop", "- - - -\n\n" * 8, count=True).count == 236


@pytest.mark.parametrize("heading", ["4 4\n", "A title\n"])
def test_rows_of_dashes_alone_are_no_rules(heading):
    assert encoders.solve("simpleloop", heading + "----\n" * 4, count=True).count == 6


@pytest.mark.parametrize("end", ["\n", "\n\n"])
def test_two_tall_blocks_are_one_grid(end):
    text = spaced(CLUES * 2, end=end) + "\n" + spaced(LABELS * 2, end=end)
    assert puzzles("blockparty", text) == [encoders.blockparty.parse(kit.write_grid(CLUES * 2, LABELS * 2))]


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("3,,\n,1,\n,,2\n,,\n,,3\n,1,\n2,,\n", (7, 3)),
        ("3,,,,,,3\n,1,,,,1,\n,,2,,2,,\n", (3, 7)),
        ("3,.,.,,.,.,3\n.,1,.,,.,1,.\n.,.,2,,2,.,.\n", (3, 7)),
        ("3,,,,,,3\n,1,,,,1,\n,,2,,2,,\n,,,,,,\n3,,,,,,3\n,1,,,,1,\n,,2,,2,,\n", (7, 7)),
        ("3 . .     . . 3\n. . .     . . .\n. . 2     2 . .\n", (3, 6)),
        ("3 . .\t. . 3\n. . .\t. . .\n. . 2\t2 . .\n", (3, 6)),
    ],
)
def test_what_may_be_several_grids_on_a_sheet_is_one_with_a_warning(text, size):
    header = "{} {}".format(*size)
    with pytest.warns(ProblemWarning, match=f"add the header '{header}'"):
        found = puzzles("slitherlink", text)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert found == puzzles("slitherlink", f"{header}\n{text}")


@pytest.mark.filterwarnings("error")
def test_boxes_and_padded_columns_give_no_warning():
    boxes = [" ".join(SUDOKU[k : k + 3]) for k in range(0, 81, 3)]
    text = spaced([boxes[k : k + 3] for k in range(0, 27, 3)], "    ")
    assert puzzles("sudoku", text) == [encoders.sudoku.parse(SUDOKU)]
    assert kit.read_grid("1000 -    -    1000 -\n-    1000 -    -    1000\n").cols == 5


@pytest.mark.parametrize(
    ("name", "number"),
    [
        (name, number)
        for name in GRID_KINDS
        for number in ("{}.", "{}", "({})", "#{}")
        if (name, number) != ("queens", "{}")  # there a bare number is a puzzle
    ],
)
@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("count", [1, 3])
def test_numbered_grids_with_headers(name, number, gap, count):
    kind = encoders.kind(name)
    text = kind.write(kind.parse(example(name))) if name == "sudoku" else example(name)
    numbered = gap.join(f"{number.format(k + 1)}\n{text}" for k in range(count))
    assert puzzles(name, numbered) == [kind.parse(text)] * count


@pytest.mark.parametrize("name", GRID_KINDS)
def test_a_single_numbered_grid(name):
    assert puzzles(name, "1.\n" + headless(name)) == [encoders.kind(name).parse(headless(name))]


@pytest.mark.parametrize("write", [spaced, framed, boxed, listed])
@pytest.mark.parametrize("read", [kit.read_grid, lambda text: list(kit.split_grids(text))], ids=["read", "split"])
def test_readers_poll_for_each_row(write, read):
    polls = []
    with Watcher(lambda: polls.append(None)):
        read(write([["1", "."] * 25] * 50))
    assert len(polls) >= 50


@pytest.mark.parametrize("write", [framed, boxed, listed])
@pytest.mark.parametrize("header", ["", "{} 3\n"])
@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("rows", [2, 3, 6])
@pytest.mark.parametrize("count", [1, 2])
def test_two_blocks_in_frames_or_lists(write, header, gap, rows, count):
    clues, labels = (CLUES * 2)[:rows], (LABELS * 2)[:rows]
    text = header.format(rows) + write(clues) + gap + write(labels)
    expected = encoders.blockparty.parse(kit.write_grid(clues, labels))
    several = "".join(f"Puzzle {k}\n{text}\n" for k in range(count))
    assert puzzles("blockparty", text if count == 1 else several) == [expected] * count
