"""Shards add up to the oracle's count, every machine derives the same split, and a shard can be resumed."""

import json
import pickle
import random
from collections import Counter
from contextlib import suppress
from itertools import product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import assumptions, cases
from planting import case_in_parts, planted, symmetric_case, symmetric_graph_case
from problems import dominoes, queens

from dlx_core import GaveUp, InputError, Problem, Solver, Stats, merge
from dlx_core._engines.links.search import KERNELS
from dlx_core._engines.settings import Settings
from dlx_core._questions.shards import planning
from dlx_core._runtime.parallel import dealing


def all_shards(asked, n, **keywords):
    return [asked.count(shard=(k, n), **keywords) for k in range(n)]


def side_by_side(*problems):
    def tagged(names):
        return [(k, item) for k, problem in enumerate(problems) for item in getattr(problem, names)]

    options = [[(k, item) for item in option] for k, problem in enumerate(problems) for option in problem.options]
    return Problem(options, primary=tagged("primary"), secondary=tagged("secondary"))


@pytest.mark.parametrize(
    ("problems", "scouts", "signs"),
    [
        (cases(), None, ["searched", "idle"]),
        (planted(symmetric_case, symmetric_case, symmetric_graph_case), ("symmetry",), ["searched", "cases"]),
        (planted(), ("parts", "tree"), ["whole"]),
    ],
    ids=["plain", "symmetric", "parts and trees"],
)
def test_shards_add_up_to_the_oracles_count(problems, scouts, signs, monkeypatch):
    reached = Counter()

    @settings(max_examples=100)
    @given(problems, st.integers(0, 999))
    def check(case, seed):
        rng, problem = random.Random(seed), case.problem()
        monkeypatch.setattr(dealing, "FEWEST_EACH", rng.choice([1, 1, 2, 128]))
        eager = Settings(scouts=scouts, scouts_from=0) if scouts else Settings()
        keywords, n, shards = rng.choice([{}, assumptions(case, rng)]), rng.choice([1, 2, 3, 3, 9]), []
        for k in range(n):  # each on a machine of its own
            solver, stats = Solver(problem, _settings=eager._replace(kernel=rng.choice([None, "off"]))), Stats()
            shards.append(solver.count(shard=(k, n), jobs=rng.choice([1, 2]), seed=k, stats=stats, **keywords))
            assert stats.count == shards[-1] and stats.complete
            reached.update(searched=stats.nodes > 0, idle=not stats.nodes, cases="cases" in stats.counters)
        reached["whole"] += shards[0].split == "whole"
        assert merge(shards) == sum(shards) == len(case.solutions(**keywords))

    check()
    assert all(reached[sign] >= 5 for sign in signs), reached


def test_the_one_hard_part_is_split_whichever_it_is(monkeypatch):
    trial, reached = planning._Planner._trial, Counter()

    @settings(max_examples=50)
    @given(planted(case_in_parts), st.integers(0, 999))
    def check(case, seed):
        def with_one_hard_part(planner, cache, *others):
            if cache.model.n_options % 3 == seed % 3:
                return None, ""
            return (yield from trial(planner, cache, *others))

        monkeypatch.setattr(planning._Planner, "_trial", with_one_hard_part)
        monkeypatch.setattr(dealing, "FEWEST_EACH", 1)
        scouts = ("parts", "symmetry") if seed % 5 < 2 else ("parts",)
        solver = Solver(case.problem(), _settings=Settings(scouts=scouts, scouts_from=0))
        keywords, stats = assumptions(case, random.Random(seed)) if seed % 2 else {}, Stats()
        assert merge(all_shards(solver, 2, stats=stats, **keywords)) == len(case.solutions(**keywords))
        reached["cases"] += "cases" in stats.counters

    check()
    assert reached["cases"] >= 5


def test_the_split_does_not_depend_on_the_machine(monkeypatch):
    problem, stats = queens(12), Stats()
    expected = problem.count(shard=(1, 3), stats=stats).json()
    assert stats.counters["cases"] > 1
    monkeypatch.setenv("DLX_CACHE_MB", "1")
    for kernel in "off", *KERNELS:
        monkeypatch.setenv("DLX_KERNEL", kernel)
        assert problem.count(shard="1/3", jobs=2, seed=7, progress=repr, timeout=100).json() == expected


def test_the_planning_is_sized_by_what_the_symmetries_leave(monkeypatch):
    plan, works = planning._Planner.plan, []

    def measured(planner, index):
        works.append(sum(plan(planner, index)))
        return plan(planner, index)

    monkeypatch.setattr(planning._Planner, "plan", measured)
    latin = Problem([[("p", r, c), ("r", r, d), ("c", c, d)] for r, c, d in product(range(7), repeat=3)])
    shards = all_shards(latin, 2)
    assert merge(shards) == 61_479_419_904_000 and all(shards)
    assert works[0] == works[1] < planning.LONGEST_TRIAL / 20


def test_a_lopsided_search_is_dealt_out_evenly():
    problem, nodes = Problem([["a", k] for k in range(24)], secondary=range(24), bounds={"a": (0, 6)}), []
    for k in range(5):
        problem.count(shard=(k, 5), engine="links", stats=(stats := Stats()))
        nodes.append(stats.nodes)
    assert sum(nodes) > comb(24, 6) and max(nodes) < 1.3 * sum(nodes) / 5


def test_the_first_shard_has_all_of_a_count_that_backtracking_could_not_finish():
    first, second = all_shards(dominoes(10, 10), 2)
    assert (first, second, first.split, second.split) == (258584046368, 0, "whole", "whole")


def test_the_first_shard_goes_on_alone_if_memo_is_far_ahead(monkeypatch, tmp_path):
    monkeypatch.setattr(planning, "LONGEST_TRIAL", 20_000_000)
    problem = dominoes(16, 16)
    assert problem.count(shard=(1, 2), max_nodes=1) == 0
    for checkpoint in None, tmp_path / "0":
        assert problem.count(shard=(0, 2), checkpoint=checkpoint, stats=(stats := Stats())) == problem.count()
        assert stats.nodes > 0


def test_easy_parts_multiply_the_shards_of_a_hard_one(tmp_path):
    problem = side_by_side(dominoes(4, 4), queens(12), dominoes(4, 4))
    shards = [problem.count(shard=(0, 2)), problem.count(shard=(1, 2), checkpoint=tmp_path / "1")]
    assert merge(shards) == 36 * 14200 * 36 and all(shards)
    assert all_shards(side_by_side(queens(12), queens(12)), 2)[1] == 0


def test_a_shard_resumes_from_its_own_checkpoint_only(tmp_path):
    problem, file, whole, stops = queens(12), tmp_path / "shard", tmp_path / "whole", 0
    while True:
        with suppress(GaveUp):
            shard = problem.count(shard=(1, 3), checkpoint=file, max_nodes=3000, jobs=1 + stops % 2)
            break
        stops += 1
    assert stops > 2
    assert shard.json() == problem.count(shard=(1, 3)).json() == problem.count(shard="1/3", checkpoint=file).json()
    queens(6).count(checkpoint=whole)
    saved = file.read_bytes()
    for asked, keywords, message in [
        (problem, {"shard": (2, 3)}, "of shard 1/3, and not of shard 2/3"),
        (problem, {"shard": (1, 4)}, "of shard 1/3, and not of shard 1/4"),
        (problem, {}, "of shard 1/3, and not of the whole count"),
        (queens(6), {"shard": (1, 3)}, "of another problem"),
        (queens(6), {"shard": (0, 1), "checkpoint": whole}, "of the whole count, and not of shard 0/1"),
    ]:
        with pytest.raises(InputError, match=message):
            asked.count(**{"checkpoint": file, **keywords})
    assert file.read_bytes() == saved
    assert json.loads(saved)["problem"] != shard.problem  # by which a release without shards refuses it


def test_a_shard_is_an_integer_that_survives_pickle_and_json():
    shards = all_shards(queens(8), 3)
    assert str(shards[1]) == f"<shard 1/3: {int(shards[1])}>"
    assert merge([shards[0], pickle.loads(pickle.dumps(shards[1])), json.loads(json.dumps(shards[2].json()))]) == 92
    with pytest.raises(TypeError, match="item 0 is of type int"):
        merge(map(int, shards))
    with pytest.raises(InputError, match="no shards"):
        merge([])


@pytest.mark.parametrize(
    ("question", "keywords", "message"),
    [
        ("count", {"shard": (3, 3)}, "numbered from 0 to 2"),
        ("count", {"shard": (-1, 3)}, "numbered from 0 to 2"),
        ("count", {"shard": (0, 0)}, "from 1 to 100,000"),
        ("count", {"shard": "1 of 3"}, "written I/N"),
        ("count", {"shard": (0, 3), "engine": "memo"}, "memo engine cannot count a shard"),
        ("count", {"shard": (0, 3), "engine": "learn"}, "learn engine cannot count a shard"),
        ("count", {"shard": (0, 3), "by": "size"}, "only a plain count"),
        ("count", {"shard": (0, 3), "up_to_symmetry": True}, "only a plain count"),
        ("first", {"shard": (0, 3)}, "only a plain count"),
        ("option_counts", {"shard": (0, 3)}, "only a plain count"),
    ],
)
def test_what_cannot_be_a_shard_is_refused(question, keywords, message):
    with pytest.raises(InputError, match=message):
        getattr(queens(4), question)(**keywords)
