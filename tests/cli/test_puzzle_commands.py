"""The commands on puzzles."""

import json
import shlex
from xml.etree import ElementTree

import pytest

import encoders

LOOP = "examples/slitherlink.txt"
OPEN, CLASH = "1 2\n- -\n", "2 2\n3 0\n- -\n"
UNIT = [[[0, 0], [0, 1]], [[0, 0], [1, 0]], [[0, 1], [1, 1]], [[1, 0], [1, 1]]]


def batch(*texts):
    return "".join(json.dumps({"id": f"p{k}", "puzzle": text}) + "\n" for k, text in enumerate(texts))


@pytest.mark.parametrize(
    ("text", "flags", "status", "fields"),
    [
        ("1 1\n4\n", "", 0, {"status": "solved", "answer": UNIT}),
        ("1 1\n4\n", "--unique", 0, {"status": "solved", "answer": UNIT, "unique": True}),
        (OPEN, "--count", 0, {"status": "solved", "count": 3}),
        (CLASH, "--count", 0, {"status": "no-solution", "count": 0}),
        (CLASH, "", 1, {"status": "no-solution"}),
        (OPEN, "--max-nodes 0", 3, {"status": "gave-up"}),
    ],
)
def test_json_shapes(dlx, text, flags, status, fields):
    done = dlx("puzzle", "slitherlink", "-", "--json", *flags.split(), stdin=text)
    assert (done.status, done.json) == (status, [{"id": "1", **fields}])


def test_several_answers(dlx):
    done = dlx("puzzle", "slitherlink", "-", "--json", "--unique", stdin=OPEN)
    assert (done.status, done.json[0]["unique"]) == (1, False)
    assert done.json[0]["answer"] != done.json[0]["other_answer"]
    assert len(dlx("puzzle", "queens", 6, "--all", "--json").json) == 4
    assert len(dlx("puzzle", "queens", 6, "--sample", 9, "--json").json) == 9


def test_a_bad_puzzle_is_an_error_in_both_outputs(dlx):
    plain, machine = (dlx("puzzle", "slitherlink", "-", *flags, stdin="1 1\n7\n") for flags in ([], ["--json"]))
    assert plain[:2] == (2, "") and plain.err.startswith("dlx: <stdin>:2: ")
    assert machine.json == [{"id": "1", "status": "error", "message": plain.err[5:-1]}]
    assert "did you mean sudoku" in dlx("puzzle", "soduku", "-").err


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_batch_goes_on_in_order_and_returns_the_highest_status(dlx, jobs):
    done = dlx("puzzle", "slitherlink", "-", "--json", "--jobs", jobs, stdin=batch(CLASH, "junk", *[OPEN] * 30))
    assert done.status == 2
    assert [line["id"] for line in done.json] == [f"p{k}" for k in range(32)]
    assert [line["status"] for line in done.json] == ["no-solution", "error", *["solved"] * 30]


def test_a_plain_batch_of_sudokus_has_a_line_each(dlx, folder):
    first = next(line for line in (folder / "examples/sudokus.txt").read_text().split() if len(line) == 81)
    answer = "".join(str(digit) for row in encoders.solve("sudoku", first).answer for digit in row)
    done = dlx("puzzle", "sudoku", "-", "--unique", stdin=f"{first}\n{first[:70]}\n{'.' * 81}\n")
    solved, error, twofold = done.out.splitlines()
    assert (solved, error, twofold[81:93]) == (f"{answer} unique", "error", " not unique ")
    assert done.err.startswith("dlx: <stdin>:2: ")


def test_a_plain_batch_of_counts_has_a_line_each(dlx):
    done = dlx("puzzle", "slitherlink", "-", "--count", stdin=batch(CLASH, "junk", "1 1\n4\n"))
    assert done.out.splitlines() == ["0", "error", "1"]


def test_explain_names_the_clues(dlx):
    done = dlx("puzzle", "--explain", "slitherlink", "-", stdin=CLASH)
    assert done.status == 1
    assert done.out.endswith("  the 3 at row 1, column 1\n  the 0 at row 1, column 2\n")


def test_a_kind_has_flags_of_its_own(dlx):
    assert dlx("puzzle", "polyomino", "3x20 pentominoes", "--count", "--up-to-symmetry").out == "2\n"
    assert dlx("puzzle", "--up-to-symmetry", "--count", "polyomino", "3x20 pentominoes").out == "2\n"
    assert "--dictionary" in dlx("puzzle", "bigrams", "--help").out
    assert dlx("puzzle", "queens", 4, "--dictionary", "words").status == 2


def test_svg(dlx, folder):
    assert dlx("puzzle", "queens", 6, "--all", "--svg", "all.svg").status == 0
    one, four = ElementTree.fromstring(dlx("puzzle", "queens", 6, "--svg", "-").out), ElementTree.parse("all.svg")
    assert len(list(four.iter())) > 3 * len(list(one.iter())) > 30
    before = (folder / "all.svg").read_text(encoding="utf-8")
    assert dlx("puzzle", "queens", "missing.txt", "--svg", "all.svg").status == 2
    assert dlx("puzzle", "queens", "missing.txt", "--svg", "new.svg", "-o", "new.txt").status == 2
    assert (folder / "all.svg").read_text(encoding="utf-8") == before
    assert sorted(path.name for path in folder.iterdir()) == ["all.svg", "examples"]


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize(
    ("kind", "puzzle", "flags"),
    [
        ("slitherlink", LOOP, "--unique"),
        ("slitherlink", CLASH, ""),
        ("slitherlink", OPEN, "--all"),
        ("slitherlink", OPEN, "--count"),
        ("queens", "9", "--max-nodes 1"),
        ("queens", "4", "--unique"),
        ("sudoku", "examples/sudoku.txt", ""),
        ("blockparty", "examples/blockparty.txt", "--unique"),
        ("numberlink", "examples/numberlink.txt", "--count"),
    ],
)
def test_the_pipeline_gives_what_puzzle_gives(dlx, kind, puzzle, flags, form):
    solved = dlx("solve", "-", *flags.split(), *form, stdin=dlx("encode", kind, puzzle).out)
    piped, direct = (
        dlx("decode", kind, puzzle, "--json", stdin=solved.out),
        dlx("puzzle", kind, puzzle, "--json", *flags.split()),
    )
    assert piped.status == direct.status
    assert sorted(map(_unordered, piped.json)) == sorted(map(_unordered, direct.json))


def _unordered(line):
    answers = sorted(json.dumps(line.pop(key, None)) for key in ("answer", "other_answer"))
    return json.dumps([answers, line], sort_keys=True)


def test_decode_reads_what_windows_saves(dlx):
    solved = dlx("solve", "-", stdin=dlx("encode", "slitherlink", LOOP).out).out
    for encoding in ("utf-16", "utf-8-sig"):
        saved = solved.replace("\n", "\r\n").encode(encoding)
        assert dlx("decode", "slitherlink", LOOP, stdin=saved) == dlx("puzzle", "slitherlink", LOOP)


@pytest.mark.parametrize(
    "text", ["", "junk\n", '{"options": [0]}', '{"options": [-1]}', '{"options": [true]}', '{"options": 3}', "{", "{}"]
)
def test_decode_refuses_anything_else(dlx, text):
    done = dlx("decode", "slitherlink", LOOP, stdin=text)
    assert done[:2] == (2, "") and done.err.startswith("dlx: <stdin>")


def test_check(dlx):
    assert dlx("check", "slitherlink", "1 1\n4\n", json.dumps(UNIT)) == (0, "right\n", "")
    assert dlx("check", "slitherlink", "1 1\n4\n", "-", stdin=json.dumps({"answer": UNIT}, indent=2)).status == 0
    wrong = dlx("check", "slitherlink", "1 1\n3\n", json.dumps(UNIT))
    assert wrong.status == 1 and wrong.out.startswith("wrong: ") and "row 1, column 1" in wrong.out
    for text in ("", "[1,", "[" * 100_000, '{"status": "no-solution"}'):
        assert dlx("check", "slitherlink", LOOP, "-", stdin=text)[:2] == (2, "")


def test_check_pairs_a_batch_by_id(dlx, folder):
    (folder / "batch.jsonl").write_text(batch("1 1\n4\n", "1 2\n3 3\n"))
    lines = dlx("puzzle", "slitherlink", "batch.jsonl", "--json").out.splitlines()
    assert dlx("check", "slitherlink", "batch.jsonl", "-", stdin="\n".join(lines[::-1])).out == "p0: right\np1: right\n"


@pytest.mark.parametrize("flags", ["", "--symmetric --format puzzlink", "--json"])
def test_generate(dlx, flags):
    first, again = (dlx("generate", "slitherlink", "--size", "4x5", "--seed", 7, *flags.split()) for _ in "12")
    assert first == again and (flags or first.out.startswith("4 5\n"))
    assert dlx("puzzle", "slitherlink", "-", "--unique", stdin=first.out).status == 0


def test_generate_tells_its_seed_and_draws(dlx):
    done = dlx("generate", "masyu", "--size", 5, "--svg", "new.svg")
    assert dlx("generate", "masyu", "--size", 5, "--seed", done.err.split()[-1]).out == done.out
    assert ElementTree.parse("new.svg").getroot().tag.endswith("svg")
    for words in ("queens", "masyu --size big", "masyu --size 100000x100000", "masyu --format nothing"):
        assert dlx("generate", *words.split())[:2] == (2, "")


def test_every_kind_has_an_example_that_runs(dlx, folder):
    (folder / "words").write_text("word\n")
    listed = dlx("kinds", "--json").json
    assert [line["kind"] for line in listed] == encoders.kinds()
    for line in listed:
        words = shlex.split(line["example"])
        stdin = words[words.index("|") - 1].replace("\\n", "\n") if "|" in words else ""
        wordy = line["kind"] == "bigrams"  # not every system has a dictionary, and this one is too small
        done = dlx(*words[words.index("dlx") + 1 :], *["--dictionary", "words"] * wordy, stdin=stdin)
        assert done.status == wordy, done


@pytest.mark.parametrize(
    "words",
    ["kenken", "nonogram", "slant", "starbattle", "kakuro", "akari --json", "masyu --format pzprv3"]
    + [f"sudoku --format {name}" for name in ("line81", "knuth", "knuth-general", "sdk", "ss")],
)
def test_a_generated_batch_is_read_back(dlx, words):
    kind, *flags = words.split()
    batch = dlx("generate", kind, "--size", 9 if kind == "sudoku" else 5, "--count", 3, "--seed", 1, *flags).out
    results = dlx("puzzle", kind, "-", "--unique", "--json", stdin=batch).json
    assert [result["unique"] for result in results] == [True] * 3
    assert len({result["id"] for result in results}) == 3


def test_generate_keeps_the_finished_puzzles_when_it_stops_early(dlx, folder):
    done = dlx("generate", "slitherlink", "--size", 2, "--count", 1000, "--seed", 1, "-o", "few.txt")
    assert done.status == 2
    found = len(list(encoders.results("slitherlink", folder / "few.txt")))
    assert found > 1 and f"found only {found} different" in done.err


def test_an_interrupted_generate_writes_beside_an_earlier_file(dlx, folder, monkeypatch):
    def two_puzzles(self, count):
        yield from (encoders.masyu.parse(text) for text in ("b - -\n- - -\n- - b", "- - b\n- - -\nb - -"))
        raise KeyboardInterrupt

    monkeypatch.setattr("encoders._service.generate.Generator.puzzles", two_puzzles)
    (folder / "old.txt").write_text("earlier")
    done = dlx("generate", "masyu", "--count", 5, "--seed", 1, "-o", "old.txt")
    assert done.status == 130 and "partial1-old.txt" in done.err and (folder / "old.txt").read_text() == "earlier"
    assert (folder / "partial1-old.txt").read_text().count("3 3") == 2


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("sudoku --diagonals", "the format 'grid' does not hold --diagonals"),
        ("sudoku --size 6 --box 3x2", "the format 'grid' does not hold --box"),
        ("numberlink --size 5 --fill --format puzzlink", "does not hold --fill"),
        ("sudoku --diagonals --format tatham", None),
        ("sudoku --size 6 --box 2x3", None),
        ("sudoku -o new.pdf", "-o writes text to new.pdf; for a picture of that type, use --svg new.pdf"),
        ("sudoku --format svg -o new.png", "-o writes SVG to new.png"),
        ("sudoku --format svg -o new.svg", None),
    ],
)
def test_generate_warns_if_its_output_is_not_what_it_seems(dlx, words, warning):
    done = dlx("generate", *words.split(), "--seed", 1)
    assert done.status == 0 and (warning in done.err if warning else done.err == "")


def test_an_answer_in_a_file_with_a_pictures_name_gets_a_warning(dlx):
    assert "use --svg answer.svg" in dlx("puzzle", "queens", 4, "-o", "answer.svg").err
    assert dlx("puzzle", "queens", 4, "--svg", "-", "-o", "answer.svg").err == ""


def test_a_picture_cannot_hold_a_generated_batch(dlx):
    done = dlx("generate", "akari", "--count", 2, "--format", "svg")
    assert (done.status, done.out) == (2, "") and "dlx draw" in done.err


@pytest.mark.parametrize("flags", [[], ["--level", "easy"]])
def test_generate_tells_the_level_that_grade_gives(dlx, flags):
    made = dlx("generate", "masyu", "--size", 6, "--count", 2, "--seed", 1, "--json", *flags)
    graded = dlx("grade", "masyu", "-", "--json", stdin=made.out).json
    assert [(line["id"], line["level"]) for line in made.json] == [(line["id"], line["level"]) for line in graded]
    assert len(graded) == 2 and (not flags or {line["level"] for line in graded} == {"easy"})
