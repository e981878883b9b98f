"""`dlx convert` gives the same puzzle in another format, or refuses."""

import json
import warnings
from collections import Counter

import pytest

import encoders
from dlx_core import InputError
from encoders._source import Source

SUDOKU = encoders.sudoku.example
HEX = "0123456789ABCDE." + "." * 240
PLACED = "board\nLLL#\nL###\nbb##\npieces L4 x1-2 + I2 any\n"
FOLDERS = ("puzzles", "genres", "variants", "grades", "forced")


def writers(kind):
    return [known.name for known in kind.formats if known.write]


def there_and_back(kind, puzzle, to):
    """The text is read with no flag and no name of its format, as a user's would be."""
    return encoders.parse(kind, Source(encoders.convert(kind, puzzle, to)))


def shared_puzzles(shared):
    for path in sorted(path for folder in FOLDERS for path in (shared / "data" / folder).glob("*.jsonl")):
        for record in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            kind = encoders.kind("sudoku" if path.parent.name == "variants" else record.get("kind", path.stem))
            text = record.get("puzzle") or record.get("text") or record["url"]
            if "/v:" not in text and "layout" not in record:  # no format holds those
                yield kind, kind.parse(text, record.get("format")), record


@pytest.mark.filterwarnings("ignore::dlx_core.ProblemWarning")
def test_all_shared_puzzles_come_back_from_every_format_that_takes_them(shared):
    tried, held = Counter(), Counter()
    for kind, puzzle, record in shared_puzzles(shared):
        formats = 0
        for to in writers(kind):
            tried[kind.name, to] += 1
            try:
                text = encoders.convert(kind, puzzle, to)
            except InputError as error:
                assert "hold" in str(error) or "only" in str(error)
                assert "would be wrong" not in str(error)
                continue
            back = encoders.parse(kind, Source(text))
            assert kind.essence(back) == kind.essence(puzzle)
            if back != puzzle and "answer" in record:  # the kind calls them the same, so its rules must agree
                assert kind.check(back, record["answer"]) is None
            held[kind.name, to] += 1
            formats += 1
        assert formats, record
    assert sum(held.values()) > 11_000
    assert [pair for pair in tried if held[pair] < (0.5 if pair[0] == "sudoku" else 0.85) * tried[pair]] == []


@pytest.mark.parametrize("name", [name for name in encoders.kinds() if name != "bigrams"])
def test_a_kind_writes_its_example_in_all_its_formats(name):
    kind = encoders.kind(name)
    puzzle = kind.parse(kind.example)
    assert {known.name for known in kind.formats} - set(writers(kind)) <= {"opensudoku", "qqwing"}
    for to in writers(kind):
        assert kind.essence(there_and_back(kind, puzzle, to)) == kind.essence(puzzle)


@pytest.mark.parametrize(
    ("kind", "text", "to", "expected"),
    [
        ("slitherlink", "2 3\n0 - -\n- 2 3", "tatham", "3x2t0:0c23\n"),
        ("slitherlink", "1 60\n" + "- " * 59 + "3", "tatham", "60x1t0:zzg3\n"),
        ("slitherlink", "2 3\n0 - -\n- 2 3", "knuth", "0..\n.23\n"),
        ("masyu", "2 2\nw -\n- b", "knuth", "0.\n.1\n"),
        ("masyu", "2 2\nw -\n- b", "pzprv3", "pzprv3\nmashu\n2\n2\n1 . \n. 2 \n"),
        ("kakuro", "2 2\n- 3,\n,3 0", "pzprv3", "pzprv3\nkakuro\n1\n1\n0 3 \n3 . \n"),
        ("shikaku", "2 2\n2 2\n- -", "tatham", "2x2:2_2b\n"),
        ("sudoku", "3x2x:1_2zh", "tatham", "3x2x:1_2zh\n"),
        ("sudoku", HEX, "line81", HEX + "\n"),
        ("polyomino", "3x30 pentominoes one-sided", "size", "3x30 pentominoes one-sided\n"),
        ("polyomino", "2x2 I2 x2", "knuth", "00 01 10 11\n2|I2 00 01\n"),
        ("polyomino", "2x2x2 I2 any", "drawing", "board 2x2x2\npiece I2 any\n##\n"),
    ],
)
def test_the_texts(kind, text, to, expected):
    assert encoders.convert(kind, text, to) == expected


@pytest.mark.parametrize(
    ("kind", "text", "flags", "to"),
    [
        ("sudoku", SUDOKU, {"diagonals": True}, "fpuzzles"),
        ("sudoku", "3x2:1_2zh", {}, "fpuzzles"),
        ("sudoku", "#..\n.1.\n...\n.aa\n.a.\n...", {}, "knuth-general"),
        ("sudoku", HEX, {}, "grid"),
        ("killer-sudoku", encoders.killer_sudoku.example, {"diagonals": True}, "fpuzzles"),
        ("polyomino", PLACED, {}, "drawing"),
        ("polyomino", "3x3x3 soma", {}, "drawing"),
        ("polyomino", "4x5 tetrominoes fixed optional + I1 any", {}, "size"),
    ],
)
def test_rarer_puzzles_come_back(kind, text, flags, to):
    kind = encoders.kind(kind)
    puzzle = kind.parse(text, **flags)
    assert kind.essence(there_and_back(kind, puzzle, to)) == kind.essence(puzzle)


@pytest.mark.parametrize(
    ("kind", "text", "flags", "to", "cause"),
    [
        ("sudoku", SUDOKU, {"diagonals": True}, "line81", "its diagonals would be lost; .* fpuzzles or tatham$"),
        ("sudoku", "3x2:1_2zh", {}, "grid", "its boxes would be lost"),
        ("sudoku", HEX, {}, "puzzlink", "its digits, which start at 0 would be lost"),
        ("sudoku", ("- " * 21 + "\n") * 21, {"layout": "samurai"}, "grid", "overlapping grids"),
        ("killer-sudoku", encoders.killer_sudoku.example, {"diagonals": True}, "grid", "its diagonals"),
        ("numberlink", "1 3\n1 - 1", {"fill": True}, "puzzlink", "every cell is used"),
        ("numberlink", "1 3\nA - A", {}, "puzzlink", "its labels"),
        ("hashi", "1 3\n1 - ?", {}, "tatham", r"the clue \?"),
        ("queens", "2 2\nQ -\n- -", {}, "size", "placed queens"),
        ("polyomino", "6x10", {"up_to_symmetry": True}, "size", "--up-to-symmetry"),
        ("polyomino", PLACED, {}, "knuth", "placed already"),
        ("polyomino", "board 1x2\npiece D\n##", {}, "size", "can be written as knuth or drawing"),
        ("sudoku", SUDOKU, {}, "svg", "formats for writing are pzprv3, puzzlink"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(kind, text, flags, to, cause):
    with pytest.raises(InputError, match=cause):
        encoders.convert(kind, text, to, **flags)


def test_a_link_needs_no_kind(dlx):
    link = "https://puzz.link/p?slither/3/2/ag23\n"
    assert dlx("convert", link.strip(), "--to", "tatham") == (0, "3x2t0:0c23\n", "")
    assert encoders.convert(link, to="tatham") == "3x2t0:0c23\n"
    assert encoders.convert([link, link], to="tatham") == "3x2t0:0c23\n" * 2


@pytest.mark.parametrize("to", writers(encoders.sudoku))
def test_a_batch_comes_back_as_the_same_batch(dlx, to):
    puzzles = [SUDOKU, SUDOKU[::-1]]
    batch = "".join(json.dumps({"id": name, "puzzle": text}) + "\n" for name, text in zip(["a", 7], puzzles))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        done = dlx("convert", "sudoku", "-", "--to", to, stdin=batch)
    assert (done.status, done.out.count("\n"), done.err) == (0, 2, "")
    back = dlx("convert", "sudoku", "-", "--to", "line81", "--json", stdin=done.out).json
    ids = ["1", "2"] if encoders.sudoku.format(to).one_line else ["a", 7]
    assert back == [{"id": name, "puzzle": text + "\n"} for name, text in zip(ids, puzzles)]


def test_a_bad_puzzle_keeps_its_line_in_a_batch(dlx):
    batch = f"{SUDOKU}\n3x2:1_2zh\n{SUDOKU[1:]}\n{SUDOKU}\n"
    done = dlx("convert", "sudoku", "-", "--to", "line81", stdin=batch)
    assert done.status == 2 and [line[0] for line in done.out.splitlines()] == [".", "#", "#", "."]
    assert "<stdin>:2: " in done.err and "<stdin>:3: this line has 80 cells" in done.err
    records = dlx("convert", "sudoku", "-", "--to", "grid", stdin=batch).json
    assert [record.get("status") for record in records] == [None, "error", "error", None]
