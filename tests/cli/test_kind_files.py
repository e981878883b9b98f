"""A kind that is written in a Python file of its own, without a package."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import encoders
from dlx_core import InputError
from encoders._registry import kind_named

SOURCE = """\
from __future__ import annotations

from dataclasses import dataclass

from dlx_core import Problem
from encoders.kit import Clue, Encoding, Flag, Format, Picture, Setter, WrongAnswer


@dataclass(frozen=True)
class Bound:
    size: int


def read(text, extra):
    return Bound(int(text[1:]) + extra)  # reading


class Below(Setter):  # the class
    name, rules, example = "below", "Name a smaller number.", "<3"
    formats = (Format("grid", read, lambda text: text.startswith("<"), True, lambda puzzle: f"<{puzzle.size}\\n"),)
    flags = (Flag("extra", int, "Raise the bound.", 0),)

    def encode(self, puzzle):
        return Encoding(Problem([["x"]] * puzzle.size), min)  # encoding

    def verify(self, puzzle, answer):
        if answer[0] >= puzzle.size:
            raise WrongAnswer("too large")

    def draw(self, puzzle, answer):
        return Picture(1, 1)  # drawing

    def fully_clued(self, rows, cols, random, extra):
        return Bound(1)

    def switches(self, puzzle):
        return self.encode(puzzle), []

    def keep(self, puzzle, cells):
        return puzzle
"""


@pytest.fixture
def write(folder):
    def write_kind(old="", new="", name="my_kind.py"):
        assert old in SOURCE
        (folder / name).write_text(SOURCE.replace(old, new, 1) if old else SOURCE + new)
        return name

    return write_kind


def line_of(text):
    return SOURCE[: SOURCE.index(text)].count("\n") + 1


def test_every_command_that_takes_a_kind(dlx, write):
    file = "./" + write()
    assert dlx("puzzle", file, "<3", "--count", "--extra", 2).out == "5\n"
    assert dlx("puzzle", "--count", "--extra", 2, "--seed=1", file, "<3").out == "5\n"
    assert "Raise the bound" in dlx("puzzle", file, "--help").out
    assert dlx("check", file, "<3", "[7]") == (1, "wrong: too large\n", "")
    assert dlx("generate", file, "--seed", 1, "--size", 2).out == "<1\n"
    solved = dlx("solve", "-", stdin=dlx("encode", file, "<1").out).out
    assert dlx("decode", file, "<1", "--json", stdin=solved).json == [{"id": "1", "status": "solved", "answer": 0}]
    assert "INPUT is missing" in dlx("puzzle", file).err
    assert not Path("__pycache__").exists()


def test_python_takes_a_name_or_a_path_and_sees_changes(write):
    file = write()
    assert encoders.kind(file) is encoders.kind(Path(file))
    assert encoders.solve(Path(file), "<3", count=True, flags={"extra": 1}).count == 4
    assert encoders.solve(file, "<3", count=True, extra=2).count == 5
    write("+ extra", "* 2")
    assert encoders.solve(file, "<3", count=True).count == 6


@pytest.mark.parametrize("choice", ["Other()", "Other"])
def test_the_variable_kind_chooses_among_several(write, choice):
    assert encoders.kind(write(new=f"class Other(Below):\n    name = 'other'\nKIND = {choice}\n")).name == "other"


END = SOURCE.count("\n") + 1
CLASS = line_of("# the class")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("size: int", "size int", line_of("size: int"), "SyntaxError"),
        ("", "import no_such_module\n", END, "ModuleNotFoundError"),
        ("", "raise SystemExit(0)\n", END, "SystemExit"),
        ("", "class Other(Below): pass\n", END, "several kinds here (Below, Other)"),
        ("def verify", "def verfy", CLASS, "Below must still define verify"),
        ("    formats =", "    format_list =", CLASS, "must set the attribute formats"),
        ("+ extra", "// extra", line_of("# reading"), "ZeroDivisionError"),
        ("puzzle.size), min", "puzzle.side), min", line_of("# encoding"), "AttributeError"),
        ("Picture(1, 1)", "open('missing')", line_of("# drawing"), "FileNotFoundError"),
        ("return Encoding(", "Encoding(", CLASS, "Below gave a value that dlx cannot use"),
    ],
)
@pytest.mark.parametrize("puzzles", ["<3", "<3\n<4\n<5"])
def test_a_fault_is_one_line_with_its_place(dlx, write, old, new, line, cause, puzzles):
    done = dlx("puzzle", write(old, new), puzzles, "--extra", 0, "--jobs", 2)
    assert done.status == 2
    assert done.err.startswith(f"dlx: my_kind.py:{line}: ") and cause in done.err and done.err.count("\n") == 1


def test_files_without_a_kind(dlx, folder):
    assert dlx("puzzle", "none.py", "<3") == (2, "", "dlx: none.py: cannot be read: No such file or directory\n")
    for text, cause in ("from encoders.kit import Kind", "there is no kind here"), ("KIND = 3", "KIND must be"):
        (folder / "none.py").write_text(text)
        done = dlx("puzzle", "none.py", "--help")
        assert done.status == 2 and done.err.startswith(f"dlx: none.py: {cause}")


def test_the_traceback_can_be_shown(dlx, write, monkeypatch):
    monkeypatch.setenv("DLX_TRACEBACK", "1")
    assert "in read\n" in dlx("puzzle", write("+ extra", "// extra"), "<3").err


def test_a_pickle_opens_in_another_process(write):
    stored = pickle.dumps(encoders.solve(write(name="json.v2.py"), "<1"))
    script = "import pickle, sys; result = pickle.load(sys.stdin.buffer); print(result.kind, result.puzzle)"
    shown = subprocess.check_output([sys.executable, "-c", script], input=stored)
    assert shown.split() == [b"<kind", b"below>", b"Bound(size=1)"]


def test_a_file_is_run_only_where_a_kind_is_asked_for(dlx, write):
    file = write(new="open('ran', 'w').close()\n")
    with pytest.raises(InputError, match="unknown kind"):
        kind_named(file)
    with pytest.raises(InputError, match="which kind"):
        encoders.solve(file)
    assert not hasattr(encoders, file)
    assert dlx("puzzle", "--json", "sudoku", file).status == 2
    assert dlx("puzzle", "-o", file, "queens", "0x").status == 2
    assert not Path("ran").exists()


AQUARIUM = (Path(__file__).parents[2] / "examples/kinds/aquarium.py").read_text()
TANKS = "3 3\n2 2 1\n0 2 3\na a b\na a b\nc c b\n"
WRONG_FLAGS = [
    ('kit.Flag("depth", int, "x")', "flags must be a list"),
    ('["depth"]', "flags must be a list"),
    ('[kit.Flag("max-depth", int, "x")]', "max_depth becomes --max-depth"),
    ('[kit.Flag("in", int, "x")]', "a Python variable"),
    ('[kit.Flag("depth", "x", int)]', "Flag(name, type, help, default)"),
    ('[kit.Flag("depth", int, 1, "x")]', "Flag(name, type, help, default)"),
    ('[kit.Flag("depth", dict, "x")]', "Flag(name, type, help, default)"),
    ('[kit.Flag("depth", int, "x")] * 2', "listed twice"),
    ('[kit.Flag("output", str, "x")]', "needs another name"),
    ('[kit.Flag("seed", int, "x")]', "needs another name"),
]


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        *(("    clue_types", f"    flags = {flags}\n    clue_types", "flags =", cause) for flags, cause in WRONG_FLAGS),
        ("clue_types", "clue_type", "class Aquarium", "must set the attribute clue_types"),
        ("        return water\n", "", "def state_rules", "the answer must be variables"),
        ("lambda left, right:", "lambda left:", "lambda left:", "the rule 'the water in a tank is level'"),
        ("groups(beside)", "groups([[(9, 9)]])", "(9, 9)", "none is at (9, 9)"),
        ("totals.values,", "totals.values[:3],", "[:3]", "it holds in 6 places"),
    ],
)
@pytest.mark.parametrize(("command", "n_puzzles"), [("puzzle", 1), ("puzzle", 3), ("encode", 1)])
def test_a_mistake_in_flags_clues_or_rules_names_its_line(dlx, folder, command, n_puzzles, old, new, place, cause):
    source = AQUARIUM.replace(old, new)
    (folder / "mine.py").write_text(source)
    (folder / "tanks.txt").write_text("\n".join([TANKS] * n_puzzles))
    line = source[: source.index(place)].count("\n") + 1
    done = dlx(command, "mine.py", "tanks.txt")
    assert done.status == 2
    assert done.err.startswith(f"dlx: mine.py:{line}: ") and cause in done.err and done.err.count("\n") == 1


def test_a_mistake_in_a_rule_has_a_traceback(dlx, folder, monkeypatch):
    monkeypatch.setenv("DLX_TRACEBACK", "1")
    (folder / "mine.py").write_text(AQUARIUM.replace("lambda left, right:", "lambda left:"))
    assert "in state_rules\n" in dlx("puzzle", "mine.py", "-", stdin=TANKS).err
