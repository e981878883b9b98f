"""A batch that is solved in bulk gives what its lines give one by one, for sudoku and for a user's kind."""

import random
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import encoders
from dlx_core import GaveUp, Problem, Stats
from encoders import kit
from encoders._service import Block, Request, serve, solving_question
from encoders._source import line_batch

USERS_KIND = """
import re

import numpy as np

from dlx_core import InputError, Problem
from encoders import kit

SYMBOLS, VALUES = "abc0", {values}


def read(text):
    if not re.fullmatch("[abc0_]+", line := text.strip()) or len(line) not in (9, 16):
        raise InputError("this is no square")
    return line


def square(n):
    moves = [(r, c, d) for r in range(n) for c in range(n) for d in range(n)]
    options = [{{f"p{{r}},{{c}}": None, f"r{{r}},{{d}}": None, f"c{{c}},{{d}}": None, {more}}} for r, c, d in moves]
    return Problem(options, secondary=[f"s{{k}}" for k in range(16)])


class Square(kit.Kind):
    name, rules, example = "square", "Fill in a Latin square.", "ab_______"
    formats = [kit.Format("line", read, re.compile("[abc0_?]+$").match, one_line=True)]

    def encode(self, puzzle):
        n = round(len(puzzle) ** 0.5)
        chosen = [n * cell + SYMBOLS.index(symbol) for cell, symbol in enumerate(puzzle) if symbol != "_"]
        rows = lambda found: [[VALUES[option % n] for option in found[k : k + n]] for k in range(0, n * n, n)]
        return kit.Encoding(square(n), rows, chosen)

    def line_table(self, length, flags):
        if n := {{9: 3, 16: 4}}.get(length):
            return kit.LineTable(square(n), np.arange(n**3).reshape(n, n, n), SYMBOLS[:n], "_", VALUES[:n])

    def brief(self, answer):
        return {brief}

    def verify(self, puzzle, answer):
        raise NotImplementedError

    def draw(self, puzzle, answer):
        picture = kit.Picture(len(answer), len(answer))
        picture.write(0, 0, answer[0][0])
        return picture


KIND = Square()
"""
SPELLED = '"".join(SYMBOLS[VALUES.index(value)] for row in answer for value in row)'
SOLVED = "".join(str(digit) for row in encoders.solve("sudoku", encoders.sudoku.example).answer for digit in row)


def sudoku_line(rng):
    """Most have one answer. The others have several or none, are written in another way, or cannot be read."""
    digits = "".join(rng.sample("123456789", 9))
    line = encoders.sudoku.example.translate(str.maketrans("123456789", digits))
    if rng.random() < 0.75:
        return line if rng.random() < 0.8 else line.replace(".", "0")
    k = rng.randrange(81)
    changed = [line[:k] + text + line[k + 1 :] for text in (digits[0], "0", "", "55", "?", "é", "ı", " ")]
    others = [line + " 7.2", line.replace("9", "0"), "12.4.4.1.1.3.3.2", "# a comment", "", "no sudoku", SOLVED]
    return rng.choice([*changed, *others, *["." * 30 + line[30:]] * 4])


def square_line(rng, n):
    symbols, order = rng.sample("abc0"[:n], n), rng.sample(range(n), n)
    cells = [symbols[(order[r] + c) % n] for r in range(n) for c in range(n)]
    for k in rng.sample(range(n * n), rng.choice([2, 3, 3, 4, 4, 4, n * n - 1])):
        cells[k] = rng.choice(["_"] * 40 + ["a", "a", "?"])
    return "".join(cells)


def both_ways(dlx, monkeypatch, kind, text, *flags):
    """The command's output in bulk, and with each line solved on its own."""
    in_bulk = dlx("puzzle", kind, "-", *flags, stdin=text)
    with monkeypatch.context() as patched:
        patched.setattr(kit.Kind, "_line_solver", lambda *arguments: None)
        alone = dlx("puzzle", kind, "-", *flags, "--engine", "links", stdin=text)
    return [(done.status, done.json if "--json" in flags else done.out, done.err) for done in (in_bulk, alone)]


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--unique",
        "--json",
        "--unique --json --jobs 1",
        "--unique --jobs 3 --timeout 60",
        "--unique --seed 5",
        "--unique --max-nodes 60",
        "--diagonals",
        "--svg -",
    ],
)
def test_sudokus_give_the_same_output_and_messages(dlx, monkeypatch, flags):
    rng = random.Random(flags)
    lines = [encoders.sudoku.example] * 3 + [sudoku_line(rng) for _ in range(30 if "svg" in flags else 200)]
    in_bulk, alone = both_ways(dlx, monkeypatch, "sudoku", "\n".join(lines), *flags.split())
    assert in_bulk == alone and alone[2].count("<stdin>:") > 1


def test_the_ids_of_a_json_batch_are_kept(dlx, monkeypatch):
    ids = ['"a"', "7", '"\\u00e9\\"\\n"', "[1, 2]", '"b"'] * 4
    text = "".join(f'{{"id": {name}, "puzzle": "{encoders.sudoku.example}"}}\n' for name in ids)
    in_bulk, alone = both_ways(dlx, monkeypatch, "sudoku", text, "--json", "--jobs", 1)
    assert in_bulk == alone and len(alone[1]) == 20


@pytest.mark.parametrize(
    ("values", "brief", "more"),
    [
        ("[0, 1, 2, 3]", SPELLED, ""),
        ("[5, 10, -1, 7]", "str(answer)", ""),
        ("[1, 2, 3, 4]", "None", ""),
        ("[1, 2, 3, 4]", SPELLED, 'f"s{n * r + c}": d'),
    ],
)
def test_a_users_kind_gives_the_same_output_and_messages(dlx, monkeypatch, folder, values, brief, more):
    Path("square.py").write_text(USERS_KIND.format(values=values, brief=brief, more=more))
    rng = random.Random(1)
    text = "\n".join(square_line(rng, n) for n in [3] * 30 + [3, 4, 4] * 5 + [4] * 30)
    for flags in ["--jobs", 1], ["--unique", "--json", "--jobs", 1]:
        in_bulk, alone = both_ways(dlx, monkeypatch, "square.py", text, *flags)
        assert in_bulk == alone and "this is no square" in alone[2]
    request = Request(
        encoders.kind("square.py"), encoders.load(None, text), solving_question(1, True, 0, None, None, 0)
    )
    assert any(isinstance(outcome, Block) for outcome in serve(request).outcomes)


@settings(max_examples=10)
@given(st.integers(), st.booleans())
def test_python_gets_the_same_results_with_their_puzzles(seed, unique):
    rng = random.Random(seed)
    text = "\n".join([encoders.sudoku.example] * 8 + [sudoku_line(rng) for _ in range(40)])
    in_bulk, alone = (
        [({**result.json(), "seconds": 0}, result.puzzle) for result in results]
        for results in (
            encoders.results("sudoku", text, unique=unique),
            encoders.results("sudoku", text, unique=unique, engine="links", stats=Stats()),
        )
    )
    assert in_bulk == alone


def test_published_sudokus_are_all_settled_in_blocks(shared):
    for name in ("17clue", "top1465", "hardest1106"):
        source = encoders.load(encoders.sudoku, shared / f"data/sudoku/{name}.txt")
        blocks = list(serve(Request(encoders.sudoku, source, solving_question(1, True, 0, None, None, 0))).outcomes)
        found = [encoders.sudoku.brief(result.answer) for block in blocks for result in block.results()]
        assert found == (shared / f"data/sudoku/{name}.solutions.txt").read_text().split()


def test_the_shortcut_of_a_kind_with_a_table_solves_one_line():
    solve = encoders.sudoku.shortcut(2, encoders.sudoku.settings({}), {})
    assert list(map(encoders.sudoku.brief, solve(encoders.sudoku.example))) == [SOLVED]
    assert (len(solve("." * 81)), solve("1" * 81), solve("?" * 81), solve("")) == (2, [], None, None)
    assert encoders.kind("masyu").shortcut(1, {}, {}) is None


def test_a_kinds_own_shortcut_still_gets_the_lines():
    def solve(line):
        if line == SOLVED:
            raise GaveUp("too hard", None)
        return [[[0]]] if line == "." * 81 else None

    kind = type("Own", (type(encoders.sudoku),), {"shortcut": lambda *arguments: solve})()
    own, usual, given_up = encoders.results(kind, "\n".join(["." * 81, kind.example, SOLVED]))
    assert (own.answer, kind.brief(usual.answer), given_up.status) == ([[0]], SOLVED, "gave-up")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, 1]], "aa"), "must be different"),
        (([[0, 1]], "aé"), "printable ASCII"),
        (([0, 1], "ab"), "for each cell and each symbol"),
        (([[0.0, 1.0]], "ab"), "for each cell and each symbol"),
        (([[0, 1]], "abc"), "for each cell and each symbol"),
        (([[0, 1]], "ab", ".", [1]), "a value for each symbol"),
        (([[0, 2]], "ab"), "options of its problem"),
        (([[0, 0]], "ab"), "only once"),
    ],
)
def test_a_faulty_table_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        kit.LineTable(Problem([["x"], ["x"]]), *arguments)


def test_a_table_that_leaves_a_cell_without_a_symbol_is_noticed():
    table = kit.LineTable(Problem([["x"], ["x"]]), np.array([[-1, 1]]), "ab")
    kind = type("Own", (type(encoders.sudoku),), {"line_table": lambda *arguments: table})()
    solve = kind.shortcut(1, {}, {})
    assert (solve("a"), solve("b")) == (None, [[2]])
    with pytest.raises(ValueError, match="none of a line table's options"):
        solve(".")


@pytest.mark.parametrize("piece", [1, 2, 7])
@given(text=st.text("a #/\n", max_size=30))
def test_lines_keep_their_numbers_wherever_a_text_is_cut_into_pieces(piece, text):
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    with patch.object(line_batch, "_PIECE", piece):
        found = list(line_batch.significant_lines(text))
    assert found == [(n, line) for n, line in lines if line[0] != "#" and line[:2] != "//"]
