"""The benchmark runs, enforces its caps and notices wrong answers; and its peers are right."""

import json
import subprocess
import sys
from importlib import import_module
from random import Random

import pytest
from manual import ROOT
from oracle import random_case

import encoders

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs POSIX")


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: import_module(f"benchmarks.{name}")


def benchmark(*words):
    return subprocess.run([sys.executable, "-m", "benchmarks", *words], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("right", [True, False])
def test_puzzles_are_checked_against_the_record(tmp_path, right):
    text = (ROOT / "examples/masyu.txt").read_text()
    answer = encoders.solve("masyu", text).answer
    case = {"id": "one", "puzzle": text, "unique": True, "answer": answer if right else answer[1:]}
    (tmp_path / "data/puzzles").mkdir(parents=True)
    (tmp_path / "data/puzzles/masyu.jsonl").write_text(json.dumps(case))
    done = benchmark("puzzles", "--shared", tmp_path, "--kinds", "masyu", "--peers", "cadical")
    assert done.returncode == (0 if right else 1), done.stderr
    assert done.stdout.count("not the recorded answer") == (0 if right else 2)
    assert done.stdout.count(" 1/1 |") == 2


def test_counts_are_checked(tmp_path):
    for folder in ("data", "bench"):
        (tmp_path / folder).mkdir()
    (tmp_path / "bench/counts.json").write_text('{"twins": 2}')
    (tmp_path / "bench/instances.py").write_text("import sys; open(sys.argv[1] + '/twins.dlx', 'w').write('a\\na\\na')")
    done = benchmark("enumeration", "--shared", tmp_path, "--peers", "--programs", "echo Altogether 3 solutions")
    assert done.returncode == 1, done.stderr
    assert [line for line in done.stdout.splitlines() if "WRONG" in line] == ["WRONG: echo on twins gave 3, not 2"]


def test_a_run_that_breaks_a_cap_does_not_stop_the_others(load):
    runs = load("harness.runs")
    calls = [
        ["1"],
        ["__import__('time').sleep(99)"],
        ["len(bytearray(2 * 10**9))"],
        ["__import__('os')._exit(9)"],
        ["2"],
    ]
    results = runs.call_each(eval, calls, runs.Caps(2, 1000, {}), ["0"])
    memory = "out of memory" if sys.platform == "linux" else 2 * 10**9
    assert [run.failure or run.value for run in results] == [1, "timeout", memory, "crashed", 2]


@pytest.mark.parametrize("peer", ["CaDiCaL", "CP-SAT"])
def test_the_peers_on_exact_covers_agree_with_the_oracle(load, peer):
    pytest.importorskip("ortools")
    solve = load("peers.covers").SOLVERS[peer]
    for seed in range(60):
        case = random_case(Random(seed), bounds=seed % 2)
        case.options = [option for option in case.options if set(option) & set(case.primary)]
        if case.options:
            assert solve(case.problem(), None) == len(case.solutions())
            assert solve(case.problem(), 1) == min(len(case.solutions()), 1)


def test_cpsat_agrees_with_dlx_on_the_examples(load):
    pytest.importorskip("ortools")
    cpsat = load("peers.cpsat")
    for name in ("slitherlink", "masyu", "simpleloop", "yajilin", "jigsaw-sudoku", "killer-sudoku", "kakuro"):
        text = (ROOT / f"examples/{name}.txt").read_text()
        assert json.dumps(cpsat.solve(name, text)) == json.dumps([encoders.solve(name, text).answer]), name


def test_cpsat_agrees_with_dlx_on_the_variant_sudoku(load):
    pytest.importorskip("ortools")
    link = (ROOT / "examples/variant-sudoku.txt").read_text()
    assert load("peers.variants").solve(link, None) == [encoders.solve("sudoku", link).answer]
