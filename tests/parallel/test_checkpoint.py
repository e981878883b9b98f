"""A count that is stopped and resumed gives the exact total, and only its own checkpoint can resume it."""

import errno
import hashlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from fractions import Fraction
from itertools import repeat
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import AtMost, assumptions, cases
from problems import cycles, dominoes, grid_edges, queens

from dlx_core import Constraint, GaveUp, InputError, NoCycle, Problem, SingleLoop, Solver, Stats
from dlx_core._engines.settings import Settings
from dlx_core._runtime import race
from dlx_core._runtime.parallel import checkpoint as checkpoints
from dlx_core._runtime.parallel import walker
from dlx_core._runtime.parallel.fingerprint import fingerprint
from dlx_core._runtime.parallel.pool import Progress

DATA = Path(__file__).parent / "data"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.checkpoint"


def stopped(problem, file, nodes=2000, **keywords):
    """Counts for a while, and returns the checkpoint."""
    with pytest.raises(GaveUp):
        problem.count(checkpoint=file, max_nodes=nodes, engine="links", **keywords)
    return json.loads(file.read_text())


@settings(max_examples=60)
@given(cases(), st.integers(0, 99))
def test_resumes_with_any_jobs_seed_and_kernel(case, seed):
    rng, problem = random.Random(seed), case.problem()
    given_ = assumptions(case, rng) if seed % 2 else {}
    expected, total = len(case.solutions(**given_)), None
    with tempfile.TemporaryDirectory() as folder:
        while total is None:
            solver = Solver(problem, _settings=Settings(kernel=rng.choice([None, "off"]), slice=rng.choice([1, 10**6])))
            keywords = {"jobs": rng.randint(1, 3), "seed": rng.choice([None, seed]), "engine": "links", **given_}
            with suppress(GaveUp):
                total = solver.count(checkpoint=f"{folder}/c", max_nodes=rng.randint(1, 5 + expected), **keywords)
    assert total == expected


@pytest.mark.parametrize("name", ["run.json", "run.gz"])
def test_a_finished_checkpoint_answers_at_once(tmp_path, name):
    assert queens(9).count(checkpoint=tmp_path / name, engine="links") == 352
    stats = Stats()
    assert queens(9).count(checkpoint=tmp_path / name, max_nodes=0, stats=stats) == 352
    assert (stats.count, stats.nodes, stats.complete) == (352, 0, True) and stats.counters["earlier_nodes"] > 0
    assert os.listdir(tmp_path) == [name]


def test_a_rival_that_finishes_first_records_the_total(file, monkeypatch):
    problem = dominoes(12, 12)
    assert stopped(problem, file)["stacks"]
    monkeypatch.setattr(race, "for_counting", lambda team, stats, question: repeat((team.engine("memo"), 10**6)))
    assert problem.count(checkpoint=file, jobs=2) == 53_060_477_521_960_000
    assert problem.count(checkpoint=file, engine="links") == 53_060_477_521_960_000


def test_a_count_may_have_any_number_of_digits(file):
    saved = checkpoints.Saved(checkpoints.Label("hash"), Progress(7**9000, []), 0)
    checkpoints.write(str(file), saved)
    assert checkpoints.read(str(file), saved.label, queens(4)._model) == saved


def test_saving_at_every_chance_changes_nothing(file):
    totals, problem = set(), queens(14)

    def look(stats):
        record = json.loads(file.read_text())
        totals.add(record["count"])
        assert len(record["stacks"]) <= 3

    assert problem.count(checkpoint=file, checkpoint_every=0, jobs=3, engine="links", progress=look) == 365596
    assert len(totals) > 2


def test_a_subproblem_that_is_too_deep_to_resume_starts_again(file, monkeypatch):
    monkeypatch.setattr(walker, "STEP_COST", 10**12)
    record = stopped(queens(10), file)
    assert (record["count"], record["stacks"]) == ("0", [[]])
    assert queens(10).count(checkpoint=file, engine="links") == 724


def test_ctrl_c_may_strike_anywhere(file):
    """KeyboardInterrupt is raised in the asking thread after a random number of calls, until the count is done."""
    rng, total, strikes = random.Random(1), None, 0
    solver = Solver(queens(12), _settings=Settings(slice=100_000))

    def trace(frame, event, argument):
        nonlocal calls
        if "_runtime/parallel" not in frame.f_code.co_filename or frame.f_code.co_name in ("stop", "close", "leave"):
            return None
        if event == "call":  # Python looks for signals there
            calls -= 1
            if not calls:
                raise KeyboardInterrupt

    while total is None:
        calls, before = rng.randint(1, 150 + 4 * strikes), sys.gettrace()
        sys.settrace(trace)
        try:
            total = solver.count(checkpoint=file, checkpoint_every=0.01, jobs=2, engine="links")
        except KeyboardInterrupt:
            strikes += 1
        finally:
            sys.settrace(before)
    assert total == 14200 and strikes


def test_version_1_stays_readable(file):
    """Never write these two files again: they stand for the checkpoints that users have."""
    shutil.copy(DATA / "version-1.checkpoint", file)
    stats = Stats()
    problem = Problem.read(DATA / "version-1.dlx")
    assert problem.count(checkpoint=file, forbidden=[1], engine="links", stats=stats) == problem.count(forbidden=[1])
    assert stats.counters["earlier_nodes"] == 9000


def signed(record, **changes):
    record = {key: value for key, value in {**record, **changes}.items() if key != "checksum"}
    digest = hashlib.sha256(json.dumps(record, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    return json.dumps({**record, "checksum": digest})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda record: "", "is empty"),
        (lambda record: json.dumps(record)[:-20], "is damaged"),
        (lambda record: "\0\xff" * 50, "is damaged"),
        (lambda record: "[" * 100_000, "is damaged"),
        (lambda record: "[1, 2]", "is not a checkpoint"),
        (lambda record: json.dumps({**record, "count": "999"}), "checksum"),
        (lambda record: json.dumps({**record, "stacks": []}), "checksum"),
        (lambda record: signed(record, version=3), "version 3, which needs a newer dlx"),
        (lambda record: signed(record, version=2), "do not fit"),
        (lambda record: signed(record, version=2, cases=[[[100], [], "2"]], stacks=[[]]), "do not fit"),
        (lambda record: signed(record, version=2, cases=[[[1], [], 2]], stacks=[[]]), "do not fit"),
        (lambda record: signed(record, version=2, cases=[[[1], [], "2"]], stacks=[[[-2, 1, 1, []]]]), "do not fit"),
        (lambda record: signed(record, version=2, cases=[[[1], [], "2"]], stacks=[[[0, 0, 1, []]]]), "do not fit"),
        (lambda record: signed(record, stacks=[[[-2, 0, 1, []]]]), "do not fit"),
        (lambda record: signed(record, count="-1"), "do not fit"),
        (lambda record: signed(record, stacks=[[[0, 100, 2, []]]]), "do not fit"),
        (lambda record: signed(record, stacks=[[[0, 1, 0, []]]]), "do not fit"),
        (lambda record: signed(record, stacks=[[[0, 1, 2, ["3"]]]]), "do not fit"),
        (lambda record: signed(record, stacks={}), "do not fit"),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_left(file, damage, cause):
    data = damage(stopped(queens(10), file)).encode("latin-1")
    file.write_bytes(data)
    with pytest.raises(InputError, match=cause) as caught:
        queens(10).count(checkpoint=file)
    assert caught.value.file == str(file) and file.read_bytes() == data


def test_a_checkpoint_may_be_saved_again_by_an_editor(file):
    file.write_text(json.dumps(stopped(queens(10), file), indent=2), encoding="utf-16", newline="\r\n")
    assert queens(10).count(checkpoint=file) == 724


def test_another_questions_checkpoint_is_refused_and_left(file):
    stopped(queens(10), file)
    data = file.read_bytes()
    for problem, keywords in (queens(9), {}), (queens(10), {"chosen": [0]}), (queens(10), {"forbidden": [0]}):
        with pytest.raises(InputError, match="another problem"):
            problem.count(checkpoint=file, **keywords)
    assert file.read_bytes() == data


class Holding(Constraint):
    facts = ()

    def __init__(self, parameter):
        self.parameter = parameter


def closed_over(k):
    class Rule(Constraint):
        facts = ()

        def holds(self, true):
            return len(true) < k

    return Rule()


def hashed(*constraints, **keywords):
    problem = Problem(
        [{"p": None, "a": 1, "b": 1}, {"p": None, "c": 1}], secondary="abc", constraints=constraints, **keywords
    )
    return fingerprint(problem._model, problem._rules, (), ())


def variations():
    triangle = {"a": (0, 1), "b": (1, 2), "c": (2, 0)}
    cyclic = Holding(None)
    cyclic.parameter = cyclic
    parameters = [None, 1, 2, 1.5, "1", b"1", [1], [[1]], {1}, {1: 2}, {1: 3}, np.eye(2), np.eye(3), Fraction(1, 3)]
    return [
        hashed(),
        hashed(bounds={"p": (1, 2)}),
        hashed(costs=[1, 2]),
        hashed(SingleLoop(triangle)),
        hashed(SingleLoop({**triangle, "c": (2, 3)})),
        hashed(NoCycle(triangle)),
        *(hashed(AtMost([(item, 1)], k, "judge")) for item in "ab" for k in (0, 1)),
        *(hashed(Holding(parameter)) for parameter in [*parameters, Fraction(2, 3), min, max, queens, dominoes]),
        *(hashed(closed_over(k)) for k in (1, 2)),
        *(hashed(type("Rule", (Constraint,), {"facts": (), "k": k})()) for k in (1, 2)),
        hashed(cyclic),
    ]


def test_the_hash_tells_problems_apart():
    hashes = variations()
    assert len(set(hashes)) == len(hashes) and hashes == variations()


def test_the_hash_ignores_the_hash_seed():
    script = """
from dlx_core import *
from dlx_core._runtime.parallel.fingerprint import fingerprint
class Rule(Constraint):
    facts = [("s", "red")]
rule = Rule()
rule.words = {word: {*word} for word in {"one", "two", "three", "four"}}
problem = Problem([{*"abc"}, {*"def", Coloured("s", "red")}], secondary={*"stu"}, constraints=[rule])
print(fingerprint(problem._model, problem._rules, [1], ()))
"""
    hashes = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(hashes) == 1


def test_a_constraint_that_cannot_be_recognised_is_refused():
    class Stating(Holding):
        def __getstate__(self):
            return "at most two"

    for parameter in lambda true: len(true) < 3, (k for k in ()):
        with pytest.raises(InputError, match="__getstate__"):
            hashed(Holding(parameter))
        assert hashed(Stating(parameter)) == hashed(Stating(None))


def test_a_failing_constraint_leaves_the_last_checkpoint(file):
    class Fragile(Constraint):
        facts = ()

        def holds(self, true):
            return os.environ["DLX_TEST_VERDICT"] == "yes"

    problem = Problem(dominoes(4, 6).options, constraints=[Fragile()])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DLX_TEST_VERDICT", "yes")
        before = stopped(problem, file, 200)
        patch.delenv("DLX_TEST_VERDICT")
        with pytest.raises(KeyError):
            problem.count(checkpoint=file, engine="links")
        assert json.loads(file.read_text()) == before
        patch.setenv("DLX_TEST_VERDICT", "yes")
        assert problem.count(checkpoint=file, engine="links") == 281


@pytest.mark.parametrize(
    "ask",
    [
        lambda problem, **q: problem.first(**q),
        lambda problem, **q: problem.is_unique(**q),
        lambda problem, **q: [*problem.solutions(**q)],
        lambda problem, **q: problem.sample(1, **q),
        lambda problem, **q: problem.option_counts(**q),
        lambda problem, **q: problem.cheapest(**q),
        lambda problem, **q: problem.explain(**q),
        lambda problem, **q: problem.count(engine="memo", **q),
        lambda problem, **q: problem.count(engine="learn", **q),
        lambda problem, **q: problem.count(checkpoint_every=-1, **q),
    ],
)
def test_what_cannot_keep_a_checkpoint_says_so(ask, file):
    with pytest.raises(ValueError, match="checkpoint"):
        ask(cycles(grid_edges(3, 3)), checkpoint=file)
    assert not file.exists()


def test_a_full_disk_keeps_the_last_checkpoint_and_never_costs_the_answer(file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill(stats):
        monkeypatch.setattr(os, "fsync", full)

    before = stopped(queens(13), file)
    with pytest.raises(OSError, match="No space"):
        queens(13).count(checkpoint=file, checkpoint_every=0, engine="links", progress=fill)
    monkeypatch.undo()
    with pytest.warns(match="could not be saved"):
        assert queens(13).count(checkpoint=file, engine="links", progress=fill) == 73712
    assert json.loads(file.read_text()) == before and os.listdir(file.parent) == [file.name]


def test_a_bad_place_is_found_before_the_search(tmp_path):
    with pytest.raises(FileNotFoundError):
        queens(30).count(checkpoint=tmp_path / "no" / "file")
    for place in tmp_path, "-", "":
        with pytest.raises(InputError, match="checkpoint"):
            queens(30).count(checkpoint=place)


def saved_nodes(file):
    return json.loads(file.read_text())["nodes"] if file.exists() else -1


@posix_only
def test_twenty_kills(file, tmp_path):
    """Each run is killed at a random moment after a save that shows progress. A count that ends early starts again."""
    rng, kills = random.Random(6), 0
    queens(15).write(path := tmp_path / "queens.dlx")
    script = (
        "import sys, dlx_core; problem = dlx_core.Problem.read(sys.argv[1]);"
        "problem.count(checkpoint=sys.argv[2], checkpoint_every=0.002, jobs=int(sys.argv[3]), engine='links')"
    )
    while kills < 20:
        before = max(saved_nodes(file), 0)
        with subprocess.Popen([sys.executable, "-c", script, path, file, rng.choice("123")]) as process:
            try:
                while saved_nodes(file) <= before and process.poll() is None:
                    time.sleep(0.002)
                time.sleep(rng.uniform(0, 0.02))
            finally:
                process.kill()
        record = json.loads(file.read_text())
        if record["stacks"]:
            assert process.returncode == -signal.SIGKILL
            kills += 1
        else:
            assert record["count"] == "2279184"
            file.unlink()
    assert queens(15).count(checkpoint=file, jobs=2, engine="links") == 2_279_184


@posix_only
@pytest.mark.parametrize(("how", "number", "status"), [("cli", 2, 130), ("cli", 15, 130), ("python", 15, 143)])
def test_a_signal_saves(file, tmp_path, how, number, status):
    queens(30).write(path := tmp_path / "queens.dlx")
    script = "import sys, dlx_core; dlx_core.Problem.read(sys.argv[1]).count(checkpoint=sys.argv[2])"
    words = ["-c", script, path] if how == "python" else ["-m", "dlx_cli", "solve", path, "--count", "--checkpoint"]
    with subprocess.Popen(
        [sys.executable, *words, file], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            while not file.exists() and process.poll() is None:
                time.sleep(0.002)
            time.sleep(0.3)
            process.send_signal(number)
            assert process.wait(30) == status
        finally:
            process.kill()
    assert saved_nodes(file) > 0
    assert stopped(queens(30), file)["nodes"] > 2000
