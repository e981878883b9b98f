"""Every strategy, kernel and setting gives exactly the oracle's solutions."""

import random
from contextlib import suppress
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import assumptions, cases
from problems import cycles, dominoes, grid_edges, queens

from dlx_core import GaveUp, Problem, Solver, Stats
from dlx_core._engines.links.search import KERNELS
from dlx_core._engines.settings import Settings

VARIANTS = {
    **{f"links-{kernel}": ("links", Settings(kernel=kernel)) for kernel in (*KERNELS, "off")},
    "links-tiny-slices": ("links", Settings(slice=1)),
    "links-off-tiny-slices": ("links", Settings(kernel="off", slice=1)),
    "learn": ("learn", Settings()),
    "learn-no-tables": ("learn", Settings(tables=False)),
    "learn-restless": ("learn", Settings(restart_conflicts=1, first_reduction=1, slice=1)),
    "memo": ("memo", Settings()),
    "memo-tiny-cache-and-slices": ("memo", Settings(cache=300, slice=1)),
    "auto": ("auto", Settings()),
}


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=150)
@given(cases(), st.integers(0, 99))
def test_matches_oracle(variant, case, seed):
    """One solver answers all the questions, some of them abandoned midway."""
    engine, chosen_settings = VARIANTS[variant]
    problem, rng = case.problem(), random.Random(seed)
    solver = Solver(problem, _settings=chosen_settings)
    everything = case.solutions()
    for keywords in {}, assumptions(case, rng), assumptions(case, rng), {}:
        chosen, forbidden = set(keywords.get("chosen", ())), set(keywords.get("forbidden", ()))
        expected = [s for s in everything if chosen <= set(s) and not forbidden & set(s)]
        keywords = {**keywords, "engine": engine, "seed": rng.choice([None, None, seed])}
        assert set(islice(solver.solutions(**keywords), 2)) <= set(expected)
        assert sorted(solver.solutions(**keywords)) == expected
        assert solver.is_unique(**keywords) == (len(expected) == 1)
        assert solver.count(**keywords) == len(expected)
        assert solver.first(**keywords) in (expected or [None])
    assert all(map(problem.verify, everything[:20]))


def planted(rng, n_items, n_options, length, n_colours):
    """Too large for the oracle, but wide enough for every width of frame."""
    colours = [rng.randrange(n_colours) for _ in range(20)]
    options = []
    while len(options) < n_options:
        items = rng.sample(range(n_items), n_items)
        for k in range(0, n_items, length):
            tints = {
                f"s{x}": rng.choice([colours[x], colours[x], rng.randrange(n_colours)])
                for x in rng.sample(range(20), 2)
            }
            options.append({**dict.fromkeys(items[k : k + length]), **tints})
    return Problem(options, secondary=[f"s{x}" for x in range(20)])


@pytest.mark.parametrize(
    "make",
    [
        lambda: queens(9),
        lambda: dominoes(4, 9),
        lambda: dominoes(2, 40),
        *(
            lambda size=size: planted(random.Random(1), *size)
            for size in [
                (24, 150, 3, 2),
                (32, 350, 4, 3),
                (40, 700, 5, 3),
                (48, 1400, 6, 4),
                (56, 3000, 8, 3),
                (90, 100, 3, 1),
            ]
        ),
    ],
)
def test_kernels_agree_on_order_and_work(make):
    problem, results = make(), {}
    for kernel in (*KERNELS, "off"):
        stats, found = Stats(), []
        solver = Solver(problem, _settings=Settings(kernel=kernel))
        with suppress(GaveUp):
            found.extend(solver.solutions(5000, engine="links", stats=stats, max_nodes=200_000))
        results[kernel] = found, stats.nodes, stats.counters
    plain = results.pop("off")[0]
    assert all(result == results["portable"] for result in results.values())
    assert plain and all(a == b for a, b in zip(results["portable"][0], plain))
    assert len(set(plain)) == len(plain) and all(map(problem.verify, plain[::50]))


@pytest.mark.parametrize("engine", ["links", "learn", "auto"])
@pytest.mark.parametrize(
    ("make", "count"),
    [
        (lambda: queens(8), 92),
        (lambda: dominoes(6, 6), 6728),
        (lambda: cycles(grid_edges(5, 5)), 9349),
        (lambda: cycles(grid_edges(6, 6), (2,)), 1072),
    ],
)
def test_known_counts(make, count, engine):
    assert make().count(engine=engine) == count


def test_links_hand_over_to_the_bitset_kernel():
    """Too many options for the bitset kernel at the root; few once `top` is covered."""
    small = [list(option) for option in dominoes(4, 4).options]
    padding = [["top", (0, 0), "x"]] * 40_000
    problem = Problem([["top"], *small, ["top", "x"], *padding], secondary=["x"])
    stats = Stats()
    found = list(problem.solutions(engine="links", stats=stats))
    assert len(found) == len(set(found)) == 2 * 36 and all(map(problem.verify, found))
    assert stats.counters["updates"] > 0


@pytest.mark.parametrize("kernel", [KERNELS[-1], "off"])
@settings(max_examples=150)
@given(cases(), st.integers(1, 12))
def test_frontier_is_exactly_the_work_left(kernel, case, nodes):
    cache = Solver(case.problem(), _settings=Settings(kernel=kernel))._engine_cache()
    engine, found, paths = cache.take("links", nodes % 2 or None), [], [[]]
    while paths:
        path = paths.pop()
        engine.start(path=path)
        if not engine.advance(10**9, nodes, 10**9, True):
            for column, option, _, rest in engine.frontier():
                paths += [[*path, (column, other)] for other in rest]
                path = [*path, (column, option)]
        found += engine.take()
    assert sorted(found) == case.solutions()
