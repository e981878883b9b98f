"""Editors and type checkers know every keyword of the functions of `encoders`."""

import inspect
import os
import re
from pathlib import Path
from typing import get_args

import pytest

import encoders
from dlx_core import Builder, Problem
from dlx_core._runtime.keywords import SearchKeywords, names
from encoders import canon
from encoders._keywords import BuiltInFlags, ResultsKeywords, SolveKeywords
from encoders._kinds import MODULES

GOOD = """\
from pathlib import Path
import encoders
from encoders import canon, kit
source = encoders.load(encoders.sudoku, "a.txt")
encoders.solve("sudoku", source, unique=True, timeout=1.5, box="2x3", format="grid").json()
encoders.solve(Path("my_kind.py"), "text", flags={"colours": 3}, checkpoint=Path("saved"))
next(encoders.results(encoders.bigrams, "text", limit=None, jobs=2, dictionary=Path("words"))).json()
encoders.generate("sudoku", 9, seed=1, diagonals=True)
encoders.parse(encoders.sudoku, source, box="2x3")
encoders.entries(encoders.sudoku, source, flags={"box": "2x3"})
canon.canonical("text", timeout=1, engine="learn")
from dlx_core import Problem
encoding = kit.Encoding(Problem.from_matrix([[1]], costs=[1], bounds={0: (0, None)}), list)
encoding.answers(2, timeout=1, seed=3)
"""
BAD = [
    'encoders.solve("sudoku", source, uniqe=True)',
    'encoders.solve("sudoku", source, timeout="1")',
    'encoders.solve("starbattle", source, stars="2")',
    'encoders.results("sudoku", source, max_node=1)',
    'encoders.generate("sudoku", 9, diagonal=True)',
    'encoders.parse(encoders.sudoku, source, boxes="2x3")',
    'encoders.entries(encoders.sudoku, source, boxes="2x3")',
    'canon.canonical("text", time_out=1)',
    "encoding.answers(timeuot=1)",
    "Problem.from_matrix([[1]], cots=[1])",
]


def test_mypy_rejects_exactly_the_wrong_keywords(tmp_path, monkeypatch):
    api = pytest.importorskip("mypy.api")
    (tmp_path / "program.py").write_text(GOOD + "\n".join(BAD) + "\n")
    monkeypatch.chdir(tmp_path)
    packages = Path(encoders.__file__).parents[1]
    if packages.name == "src":  # mypy finds an installed package by itself
        monkeypatch.setenv("MYPYPATH", str(packages))
    report, _, _ = api.run(["program.py", "--follow-imports=silent", f"--cache-dir={os.devnull}"])
    lines = {int(line) for line in re.findall(r"program\.py:(\d+): error", report)}
    first_bad = GOOD.count("\n") + 1
    assert lines == set(range(first_bad, first_bad + len(BAD))), report


def test_the_typed_flags_are_those_of_the_built_in_kinds():
    declared = {(flag.name, flag.type) for name in MODULES for flag in encoders.kind(name).flags}
    assert {name for name, _ in declared} == names(BuiltInFlags)
    for name, type in declared:
        assert (os.PathLike[str] if type is Path else type) in get_args(BuiltInFlags.__annotations__[name])


def keyword_only(function):
    parameters = inspect.signature(function).parameters.values()
    return {parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}


def test_solve_has_the_keywords_of_results():
    assert names(SolveKeywords) == names(ResultsKeywords) | keyword_only(encoders.results)


@pytest.mark.parametrize(
    ("function", "keywords"),
    [
        (encoders.solve, SolveKeywords),
        (encoders.results, ResultsKeywords),
        (encoders.generate, BuiltInFlags),
        (encoders.parse, BuiltInFlags),
        (encoders.entries, BuiltInFlags),
        (canon.canonical, SearchKeywords),
    ],
)
def test_docstrings_name_each_keyword(function, keywords):
    assert names(keywords) | keyword_only(function) <= set(re.findall(r"\w+", function.__doc__))


@pytest.mark.parametrize("owner", [Problem, Builder])
def test_docstrings_name_each_optional_parameter_that_makes_a_problem(owner):
    for name in vars(owner):
        if name == "__init__" or not name.startswith("_"):
            method = getattr(owner, name)
            parameters = inspect.signature(method).parameters.values() if callable(method) else ()
            optional = {parameter.name for parameter in parameters if parameter.default is not parameter.empty}
            assert optional <= set(re.findall(r"\w+", method.__doc__ or "")), name
