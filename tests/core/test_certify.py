"""The evidence that `certify` writes, and the folder that it leaves."""

import json
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from oracle import AtMost, cases
from problems import queens
from proofs import check_proof, clauses_in, refutes
from pysat.solvers import Solver

from dlx_core import GaveUp, InputError, Problem, ProblemWarning, Stats

UNIQUE = Problem([["a", "b"], ["b", "c"], ["c"]])
TWINS = Problem([["a"], ["a"]])
PIGEONS = Problem([[pigeon, hole] for pigeon in "abc" for hole in "XY"], secondary="XY")
PROOF = ["formula.cnf", "proof.drat"]


def check_weights(case, folder):
    evidence = json.loads((folder / "weights.json").read_text())
    weights, modulus = evidence["weights"], evidence["modulus"]
    assert list(weights) == case.primary + case.secondary
    uses = {x: case.bounds.get(x, (1, 1)) for x in case.primary} | dict.fromkeys(case.secondary, (0, 1))
    least = sum(min(weights[x] * n for n in uses[x]) for x in uses)
    options = [option for option in case.options if set(option) & set(case.primary)]
    totals = [sum(weights[x] for x, colour in option.items() if colour is None) for option in options]
    if modulus:
        assert least % modulus and not any(total % modulus for total in totals)
        assert all(lower == upper for x, (lower, upper) in uses.items() if weights[x])
    else:
        assert sum(total for total in totals if total > 0) < least


@settings(max_examples=40)
@given(case=cases())
def test_the_evidence_agrees_with_the_oracle(tmp_path_factory, case):
    case, folder = replace(case, at_most=None), tmp_path_factory.mktemp("evidence")
    solutions, found = case.solutions(), case.problem().certify(folder)
    assert found.count == len(set(found.solutions) & set(solutions)) == min(len(solutions), 2)
    assert sorted(map(str, folder.iterdir())) == found.files
    if found.method == "weights":
        check_weights(case, folder)
    elif found.count < 2:
        clauses = check_proof(folder)
        if found.count:
            with Solver(name="glucose4", bootstrap_with=clauses[:-1]) as solver:
                assert solver.solve([k + 1 if k in solutions[0] else -k - 1 for k in range(len(case.options))])


def test_the_manuals_checker_of_weights_reads_a_file_as_dlx_does(tmp_path):
    page, program = (Path(__file__).parents[2] / "docs/certificates.md").read_text("utf-8"), {}
    exec(page[page.index("import json") : page.index("assert check_weights")], program)
    file, spaced = tmp_path / "triangle.dlx", "a\N{NO-BREAK SPACE}z".encode()
    text = b"\xef\xbb\xbf| caf\xe9\r\nA b c | x\r\nA b x:\xff\r\nb c\r\nc A\r\n".replace(b"A", spaced)
    file.write_bytes(text)
    (weights,) = Problem.read(file).certify(tmp_path).files
    assert program["check_weights"](file, weights)
    file.write_bytes(text + b"c\r\n")  # now there is a solution
    assert not program["check_weights"](file, weights)


def test_the_checker_of_proofs_rejects_a_wrong_one():
    clauses = [[1, 2], [-1, 2], [1, -2], [-1, -2]]
    assert refutes(clauses, "2 0\n0\n")
    assert not any([refutes(clauses, "0\n"), refutes(clauses, "2 0\n"), refutes(clauses[1:], "2 0\n0\n")])


@pytest.mark.parametrize(
    ("problem", "count"),
    [
        (Problem([]), 1),
        (Problem([["a"]]), 1),
        (Problem([{"a": None, "x": 0}, {"b": None, "x": 1}], secondary="x"), 0),
        (queens(4), 2),
    ],
)
def test_trivial_formulas_have_proofs_too(tmp_path, problem, count):
    assert problem.certify(tmp_path)[:2] == (count, "drat" if count < 2 else None)
    if count < 2:
        check_proof(tmp_path)


def test_the_last_clause_does_not_block_a_larger_solution(tmp_path):
    options = [{"a": None, "x": 0}, {"b": None, "x": 1}]
    Problem(options, secondary="x", bounds={"b": (0, 1)}).certify(tmp_path)
    assert check_proof(tmp_path)[-1] == [-1, 2]


def test_earlier_evidence_goes_and_all_else_stays(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / ".dlx-drafts-of-a-killed-run").mkdir()
    for problem, names in (UNIQUE, PROOF), (PIGEONS, ["weights.json"]), (UNIQUE, PROOF), (TWINS, []):
        problem.certify(tmp_path)
        assert sorted(os.listdir(tmp_path)) == sorted([*names, "notes.txt"])


@pytest.mark.parametrize("name", [*PROOF, "weights.json"])
def test_a_users_file_of_the_same_name_is_kept(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.warns(ProblemWarning, match=f"it is now .*kept1-{name}"):
        UNIQUE.certify(tmp_path)
    assert sorted(os.listdir(tmp_path)) == sorted([*PROOF, f"kept1-{name}"])
    assert (tmp_path / f"kept1-{name}").read_text() == "mine"


def test_giving_up_keeps_only_a_proof_about_the_same_problem(tmp_path):
    UNIQUE.certify(tmp_path)
    for problem, names in (UNIQUE, PROOF), (TWINS, []):
        with pytest.raises(GaveUp):
            problem.certify(tmp_path, max_nodes=0)
        assert sorted(os.listdir(tmp_path)) == names


@pytest.mark.parametrize("stop", [GaveUp, KeyboardInterrupt])
def test_cadical_is_stopped(tmp_path, monkeypatch, stop):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    monkeypatch.setattr("dlx_core._certify.evidence._weights", lambda *_: None)  # resolution would take years
    problem = Problem([[-1 - pigeon, hole] for pigeon in range(21) for hole in range(20)], secondary=range(20))
    searched = Stats()
    assert problem.first(stats=searched) is None

    def interrupt(stats):
        if stop is KeyboardInterrupt and stats.engine == "cadical":
            raise KeyboardInterrupt

    with pytest.raises(stop):
        problem.certify(tmp_path / "new", max_nodes=searched.nodes + 50_000, progress=interrupt)
    assert [process.returncode is not None for process in started] == [True]
    assert not os.listdir(tmp_path)


def test_a_proof_has_no_time_left_until_it_ends(tmp_path):
    seen, stats = set(), Stats()
    UNIQUE.certify(tmp_path, stats=stats, progress=lambda now: seen.add((now.engine, now.done, now.seconds_left)))
    assert ("cadical", None, None) in seen and ("cadical", None, 0) not in seen
    assert (stats.done, stats.seconds_left) == (1, 0)


def test_a_constraint_without_clauses_is_refused_unless_there_are_weights(tmp_path):
    def problem(options):
        return Problem([*options, {"z": None, "x": 1}], secondary="x", constraints=[AtMost([("x", 1)], 1, "judge")])

    with pytest.raises(InputError, match="AtMost"):
        problem([["a"]]).certify(tmp_path)
    assert problem(["ab", "bc", "ca"]).certify(tmp_path).method == "weights"


@pytest.mark.parametrize(("k", "allowed", "words"), [(0, 1, "did not find"), (1, 0, "rejects the solution")])
def test_wrong_clauses_give_no_evidence(tmp_path, k, allowed, words):
    class Wrong(AtMost):
        def write_clauses(self, formula, literals):
            formula.between(literals, 0, allowed)

    with pytest.raises(InputError, match=words):
        Problem([{"a": None, "x": 1}], secondary="x", constraints=[Wrong([("x", 1)], k, "judge")]).certify(tmp_path)
    assert not os.listdir(tmp_path)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("dlx_core._certify.proof.find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"dlx-core\[certify\]"):
        UNIQUE.certify(tmp_path)
    assert PIGEONS.certify(tmp_path).method == "weights"


def test_the_formula_is_the_export_and_one_more_clause(tmp_path):
    UNIQUE.certify(tmp_path)
    UNIQUE.write_cnf(tmp_path / "export.cnf")
    assert clauses_in(tmp_path / "formula.cnf") == [*clauses_in(tmp_path / "export.cnf"), [-1, -3]]
