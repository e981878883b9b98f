"""The search keywords are known to type checkers, to help() and at run time."""

import os
import pydoc
import subprocess
import sys
from pathlib import Path

import pytest

import dlx_core
from dlx_core import Problem, Solver
from dlx_core._runtime.keywords import MEANINGS, CountKeywords, names

LOCAL = {"chosen", "forbidden", "engine", "seed", "timeout", "max_nodes", "stats", "progress", "jobs"}
TAKEN = {
    **dict.fromkeys(["sample", "option_counts", "estimate", "explain"], LOCAL),
    **dict.fromkeys(["solutions", "first", "is_unique", "cheapest"], LOCAL | {"cluster"}),
    "count": LOCAL | {"cluster", "checkpoint", "checkpoint_every", "shard"},
}

GOOD = """\
from dlx_core import Problem, Solver, Stats, merge

problem = Problem(["ab", "a", "b"])
total: int = problem.count(timeout=1.5, jobs=2, checkpoint="count.json", stats=Stats(), progress=print)
Solver(problem).solutions(2, chosen=[0], engine="links", max_nodes=None)
problem.sample(3, seed=1, forbidden={1})
total = merge([problem.count(shard=(0, 2), jobs=2), problem.count(shard="1/2").json()])
"""
MISTAKES = {
    "problem.count(timout=1)": 'Unexpected keyword argument "timout"',
    "Solver(problem).solutions(2, choosen=[0])": 'Unexpected keyword argument "choosen"',
    "problem.first(checkpoint='count.json')": 'Unexpected keyword argument "checkpoint"',
    "problem.explain(cluster='somewhere')": 'Unexpected keyword argument "cluster"',
    "problem.is_unique(jobs='2')": 'Argument "jobs" to "is_unique"',
}


def test_every_keyword_has_a_meaning():
    assert names(CountKeywords) == set(MEANINGS) == TAKEN["count"]


@pytest.mark.parametrize("question", TAKEN)
@pytest.mark.parametrize("cls", [Problem, Solver])
def test_help_names_the_keywords_that_a_question_takes(cls, question):
    text = pydoc.render_doc(getattr(cls, question), renderer=pydoc.plaintext)
    listed = {line.split()[0] for line in text.partition("Search keywords:")[2].strip().splitlines()}
    assert listed == TAKEN[question] - ({"seed"} if question == "sample" else set())


@pytest.mark.parametrize("question", TAKEN)
def test_a_misspelt_keyword_is_a_type_error_that_names_the_question(question):
    problem = Problem(["ab", "a", "b"])
    message = rf"^{question}\(\) got an unexpected keyword argument 'timout'. Did you mean 'timeout'\?$"
    for asked in problem, Solver(problem):
        with pytest.raises(TypeError, match=message):
            getattr(asked, question)(timout=1)


def test_mypy_accepts_good_keywords_and_rejects_the_others(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "good.py").write_text(GOOD)
    (tmp_path / "bad.py").write_text(GOOD + "\n".join(MISTAKES))
    environment = {**os.environ, "PYTHONPATH": str(Path(dlx_core.__file__).parents[1])}
    command = [sys.executable, "-m", "mypy", "--strict", "good.py", "bad.py"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error:" in line]
    assert len(errors) == len(MISTAKES), done.stdout + done.stderr
    for error, expected in zip(errors, MISTAKES.values()):
        assert error.startswith("bad.py") and expected in error
