"""Counts by cost and by size, and weighted sums, are the oracle's under every engine and scout."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import Case, assumptions, cases
from planting import case_in_parts, case_with_sums, nearly_symmetric_case, planted, symmetric_case, symmetric_graph_case
from problems import dominoes, grid_edges, pigeons, queens

from dlx_core import GaveUp, InputError, Problem, Solver, Stats
from dlx_core._engines.settings import Settings

COSTS = [
    lambda rng: rng.randint(0, 1),
    lambda rng: rng.randint(-5, 5),
    lambda rng: rng.randint(-(2**33), 2**33),
    lambda rng: rng.choice([-1, 1, 1]) * (2**63 - rng.randint(1, 2)),
]
WEIGHTS = [
    lambda rng: rng.choice([-1, 1]),
    lambda rng: rng.randint(-3, 6),
    lambda rng: rng.choice([-1, 1]) * (2 ** rng.choice([0, 31, 32, 64, 96]) - rng.randint(0, 1)),
    lambda rng: Fraction(rng.randint(-4, 6), rng.randint(1, 6)),
    lambda rng: rng.choice([1, Fraction(-(3**30), 2**40)]),
]


def values(case, rng, kinds):
    """One for each option: all alike, or alike but for one, or going by its length, or unrelated."""
    draw, n = rng.choice(kinds), len(case.options)
    keys = rng.choice([[0] * n, [k == 0 for k in range(n)], list(map(len, case.options)), range(n), range(n)])
    drawn = {key: draw(rng) for key in keys}
    return [drawn[key] for key in keys]


def check(case, seed, chosen_settings, **keywords):
    """Returns the names of the engines that won, and of the counters that were not 0."""
    rng, signs = random.Random(seed), set()
    case = replace(case, costs=values(case, rng, COSTS))
    weights, solver = values(case, rng, WEIGHTS), Solver(case.problem(), _settings=chosen_settings)
    for assumed in {}, assumptions(case, rng):
        expected, stats = case.solutions(**assumed), Stats()
        asked = {**assumed, **keywords, "seed": rng.choice([None, seed]), "stats": stats}
        for by, measure in ("size", len), ("cost", lambda solution: sum(case.costs[o] for o in solution)):
            assert list(solver.count(by=by, **asked).items()) == sorted(Counter(map(measure, expected)).items())
            assert stats.complete and stats.count == len(expected)
            signs |= {stats.engine, *(name for name, value in stats.counters.items() if value)}
        total = solver.weighted_count(weights, **asked)
        assert total == sum(prod(weights[o] for o in solution) for solution in expected)
        assert type(total) is (Fraction if Fraction in map(type, weights) else int)
        assert stats.count == sum(all(weights[o] for o in solution) for solution in expected)
    return signs


VARIANTS = {
    "links": ("links", Settings(), 1),
    "links-off": ("links", Settings(kernel="off"), 1),
    "links-threads": ("links", Settings(slice=100), 2),
    "learn": ("learn", Settings(), 1),
    "memo": ("memo", Settings(), 1),
    "memo-tiny-cache-and-slices": ("memo", Settings(cache=600, slice=1), 1),
    "auto": ("auto", Settings(), 1),
}


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=50)
@given(cases(), st.integers(0, 9999))
def test_engines_match_the_oracle(variant, case, seed):
    engine, chosen_settings, jobs = VARIANTS[variant]
    check(case, seed, chosen_settings, engine=engine, jobs=jobs)


def case_with_hubs(seed):
    """Many options share an item that can be used several times. Often they have no other primary item."""
    rng = random.Random(seed)
    others, mixing = [f"x{k}" for k in range(rng.randint(5, 7))], rng.choice([0, 0, 0.2])
    bounds = {"hub": (rng.randint(0, 2), rng.choice([2, 2, 3, 99])), "p": rng.choice([(0, 1), (1, 1), (0, 2)])}
    case = Case(rng.sample(list(bounds), 2), [*others, "tint"], [], bounds)
    for k in range(rng.randint(36, 40)):
        primary = ["p"] if k % 10 == 5 else ["hub", "p"] if rng.random() < mixing else ["hub"]
        items = primary + rng.sample(others, rng.randint(2, 4))
        case.options.append({**dict.fromkeys(items), **({"tint": rng.randint(0, 1)} if rng.random() < 0.3 else {})})
    return case


@settings(max_examples=40)
@given(st.integers(0, 2**48).map(case_with_hubs), st.integers(0, 9999))
def test_memo_matches_the_oracle_on_hubs(case, seed):
    check(case, seed, Settings(), engine="memo")


SYMMETRIC = planted(symmetric_case, symmetric_case, nearly_symmetric_case, symmetric_graph_case)


@pytest.mark.parametrize(
    ("scouts", "jobs", "problems", "sign"),
    [
        (["symmetry"], 1, SYMMETRIC, "cases"),
        (["symmetry"], 2, SYMMETRIC, "cases"),
        (["parts", "tree", "symmetry"], 1, planted(case_in_parts), "parts"),
        (["sums"], 1, planted(case_with_sums), "refutations by sums"),
        (["tree"], 1, cases(constraints=False), "tree"),
    ],
)
def test_scouts_match_the_oracle(scouts, jobs, problems, sign):
    signs = set()

    @settings(max_examples=40)
    @given(problems, st.integers(0, 9999))
    def run(case, seed):
        signs.update(check(case, seed, Settings(scouts=tuple(scouts), scouts_from=0), jobs=jobs))

    run()
    assert sign in signs


@pytest.mark.parametrize("with_hub", [False, True])
def test_matchings_of_a_grid_by_size(with_hub):
    cells, edges = list(product(range(10), repeat=2)), random.Random(1).sample(grid_edges(10, 10), 180)
    if with_hub:
        problem = Problem([["edge", *edge] for edge in edges], secondary=cells, bounds={"edge": (0, 50)})
    else:
        problem = Problem(edges, bounds=dict.fromkeys(cells, (0, 1)))
    counts = problem.count(by="size", engine="memo", max_nodes=200_000)
    assert (list(counts), counts[0], counts[1], counts[50]) == (list(range(51)), 1, 180, 258_584_046_368)
    assert sum(counts.values()) == 2_172_138_783_673_094_193_937_750_015


def test_parts_that_differ_only_in_weight_are_told_apart():
    n = 60
    coins = Problem([[k] for k in range(n) for _ in "HT"], costs=[k % 2 * up for k in range(n) for up in (0, 1)])
    solver, stats = Solver(coins, _settings=Settings(scouts=("parts",), scouts_from=0)), Stats()
    assert solver.count(by="cost", stats=stats) == {k: 2**30 * comb(30, k) for k in range(31)}
    assert stats.engine == "parts"


def binary(n):
    """Its solutions have all the costs below 2**n, once each."""
    return Problem([[k] for k in range(n)], bounds=dict.fromkeys(range(n), (0, 1)), costs=[2**k for k in range(n)])


@pytest.mark.parametrize("engine", ["links", "memo", "auto"])
def test_a_distribution_of_many_costs(engine):
    assert binary(15).count(by="cost", engine=engine) == dict.fromkeys(range(2**15), 1)


def test_memo_stores_a_tally_that_is_larger_than_a_shard_of_its_cache():
    stats = Stats()
    assert len(binary(19).count(by="cost", engine="memo", stats=stats, max_nodes=100)) == 2**19
    assert stats.counters["cache hits"] == 18


@pytest.mark.parametrize(("engine", "jobs"), [("links", 1), ("links", 2), ("memo", 1), ("learn", 1), ("auto", 1)])
def test_a_distribution_that_is_too_large_is_given_up(engine, jobs):
    solver = Solver(binary(62), _settings=Settings(cache=10**7))
    with pytest.raises(GaveUp, match=r"count by cost has outgrown the 0\.31 MB .* DLX_CACHE_MB") as caught:
        solver.count(by="cost", engine=engine, jobs=jobs)
    assert not caught.value.stats.complete


def test_threads_share_a_weighted_count():
    board, stats = queens(11), Stats()
    weights = [k % 5 - 1 or 7 for k in range(121)]
    expected = sum(prod(weights[o] for o in solution) for solution in board.solutions())
    solver = Solver(board, _settings=Settings(slice=50_000))
    assert solver.weighted_count(weights, engine="links", jobs=3, stats=stats) == expected
    assert stats.counters["threads"] > 1


def test_a_solver_answers_plain_and_refined_questions_in_any_order():
    solver = Solver(dominoes(4, 4))
    for engine in "memo", "links", "learn", "memo":
        assert solver.count(engine=engine) == 36
        assert solver.count(by="size", engine=engine) == {8: 36}
        assert solver.count(by="cost", engine=engine) == {0: 36}
        assert solver.weighted_count([2] * 24, engine=engine) == 36 * 2**8


def test_limits_are_kept():
    with pytest.raises(GaveUp, match="nodes"):
        pigeons(14).count(by="size", engine="links", max_nodes=1000)
    with pytest.raises(GaveUp, match="0 s"):
        queens(20).weighted_count([2] * 400, timeout=0)


@pytest.mark.parametrize("engine", ["links", "memo"])
def test_a_long_product_of_weights_can_be_stopped(engine):
    """Its one solution is found in the first slice, so only the multiplication can report progress twenty times."""
    reports = iter(range(20))
    with pytest.raises(StopIteration):
        Problem([[k] for k in range(200)]).weighted_count(
            [3**10_000] * 200, engine=engine, progress=lambda _: next(reports)
        )


def test_numpy_weights_do_not_overflow():
    numpy = pytest.importorskip("numpy")
    assert dominoes(4, 4).weighted_count(numpy.full(24, 2**40)) == 36 * 2**320


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda p: p.count(by="weight"), ValueError, '"cost" or "size"'),
        (lambda p: p.count(by="size", checkpoint="unused"), InputError, "count by size cannot use a checkpoint"),
        (lambda p: p.count(by="cost", cluster=object()), InputError, "count by cost cannot use a cluster"),
        (lambda p: p.weighted_count([1] * 4, checkpoint="unused"), InputError, "cannot use a checkpoint"),
        (lambda p: p.weighted_count([1] * 3), ValueError, "4 options, but only 3"),
        (lambda p: p.weighted_count([1] * 5), ValueError, "more weights than the 4"),
        (lambda p: p.weighted_count([1, 0.5, 1, 1]), TypeError, "option 1 has the weight 0.5"),
        (lambda p: p.weighted_count(dict.fromkeys(range(4), 2)), TypeError, "not a dict"),
    ],
)
def test_mistakes_are_refused(ask, error, message):
    with pytest.raises(error, match=message):
        ask(dominoes(2, 2))
