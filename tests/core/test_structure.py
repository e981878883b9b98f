"""The scouts give the oracle's answers on problems with planted structure, and the counters show that they did."""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import combinations, permutations, product, repeat
from math import factorial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import AtMost, assumptions, cases
from planting import (
    SymmetricAtMost,
    case_in_parts,
    case_with_sums,
    nearly_symmetric_case,
    planted,
    symmetric_case,
    symmetric_graph_case,
)
from problems import cycles, dominoes, grid_edges, queens

from dlx_core import Coloured, Connected, GaveUp, Problem, Regions, Solver, Stats
from dlx_core._engines.settings import Settings
from dlx_core._engines.symmetry import splitting
from dlx_core._engines.symmetry.group import Group
from dlx_core._questions import parts
from dlx_core._runtime import race, scouting

SYMMETRIC = planted(symmetric_case, symmetric_case, nearly_symmetric_case, symmetric_graph_case)
EVERY_SCOUT = Settings().scouts


def eager(problem, *scouts, **others):
    """A solver whose scouts run to their end before any engine starts."""
    return Solver(problem, _settings=Settings(scouts=scouts or EVERY_SCOUT, scouts_from=0, **others))


def check_every_question(solver, case, rng, reached):
    for keywords in {}, assumptions(case, rng):
        expected, counting, listing = case.solutions(**keywords), Stats(), Stats()
        assert solver.count(**keywords, stats=counting) == counting.count == len(expected)
        assert sorted(solver.solutions(**keywords, stats=listing)) == expected
        assert counting.complete and listing.complete
        assert solver.first(**keywords) in (expected or [None])
        assert solver.is_unique(**keywords) == (len(expected) == 1)
        drawn = solver.sample(5, seed=1, **keywords)
        assert len(drawn) == (5 if expected else 0) and set(drawn) <= set(expected)
        uses = Counter(option for solution in expected for option in solution)
        assert solver.option_counts(**keywords) == [uses[option] for option in range(len(case.options))]
        if case.costs:
            costs = sorted(sum(case.costs[option] for option in solution) for solution in expected)
            assert [sum(case.costs[o] for o in found) for found in solver.cheapest(2, **keywords)] == costs[:2]
        reached.update(name for name, value in counting.counters.items() if value)
        reached.update(f"listing {name}" for name, value in listing.counters.items() if value)
        reached[f"won by {counting.engine}"] += 1


@pytest.mark.parametrize(
    ("scouts", "problems", "signs"),
    [
        (["symmetry"], SYMMETRIC, ["symmetries", "cases", "listing cases"]),
        (["parts"], planted(case_in_parts), ["parts", "won by parts"]),
        (["sums"], planted(case_with_sums), ["refutations by sums", "listing refutations by sums", "linear programs"]),
        (["tree"], cases(constraints=False) | planted(symmetric_case, case_with_sums), ["won by tree"]),
        (EVERY_SCOUT, planted() | cases(costs=True), ["parts", "won by sums", "won by tree", "cases"]),
    ],
    ids=["symmetry", "parts", "sums", "tree", "all"],
)
def test_every_answer_is_the_oracles(scouts, problems, signs):
    reached = Counter()

    @settings(max_examples=200)
    @given(problems, st.integers(0, 99))
    def check(case, seed):
        rng = random.Random(seed)
        solver = eager(case.problem(), *scouts, slice=rng.choice([1, 10**6]), kernel=rng.choice([None, "off"]))
        check_every_question(solver, case, rng, reached)

    check()
    assert all(reached[sign] >= 5 for sign in signs), reached


@settings(max_examples=100)
@given(SYMMETRIC, st.integers(0, 99))
def test_large_orbits_are_split_by_one_option_each(case, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "MOST_SETS", 0)
        keywords = assumptions(case, random.Random(seed))
        assert eager(case.problem(), "symmetry").count(**keywords) == len(case.solutions(**keywords))


@pytest.mark.parametrize("engine", ["learn", "memo"])
def test_a_rival_of_links_may_win_after_the_cases_are_taken_up(engine, monkeypatch):
    monkeypatch.setattr(scouting, "CASES_HEAD_START", 0)
    for schedule in "_race_to_count", "_race_to_list":
        monkeypatch.setattr(race, schedule, lambda team, stats: ((team.engine(engine), 1000) for _ in repeat(None)))
    reached = Counter()

    @settings(max_examples=80)
    @given(SYMMETRIC, st.integers(0, 99))
    def check(case, seed):
        check_every_question(eager(case.problem(), "symmetry"), case, random.Random(seed), reached)

    check()
    assert min(reached["cases"], reached["listing cases"], reached[f"won by {engine}"]) >= 20


def test_cases_on_threads_and_in_checkpoints():
    reached = Counter()

    @settings(max_examples=80)
    @given(SYMMETRIC, st.integers(0, 99))
    def check(case, seed):
        rng, problem, expected, total = random.Random(seed), case.problem(), case.solutions(), None
        assert sorted(eager(problem, "symmetry", slice=1).solutions(jobs=2)) == expected
        with tempfile.TemporaryDirectory() as folder:
            while total is None:
                solver, stats = eager(problem, "symmetry", slice=1, kernel=rng.choice([None, "off"])), Stats()
                keywords = {"jobs": rng.randint(1, 3), "engine": rng.choice(["auto", "auto", "links"]), "stats": stats}
                with suppress(GaveUp):
                    total = solver.count(checkpoint=f"{folder}/c", max_nodes=rng.randint(1, 6), **keywords)
                reached["resumed"] += bool(stats.counters.get("cases") and stats.counters["earlier_nodes"])
        assert total == len(expected)

    check()
    assert reached["resumed"] >= 10


@pytest.mark.parametrize("scout", ["parts", "tree"])
def test_samples_are_uniform(scout):
    options = [[(part, item) for item in option] for part in (2, 4) for option in dominoes(2, part).options]
    problem, stats = Problem([*options, options[0]]), Stats()
    drawn = Counter(eager(problem, scout).sample(15_000, seed=1, stats=stats))
    assert stats.engine == scout
    assert set(drawn) == set(problem.solutions()) and len(drawn) == stats.count == 15
    assert sum((n - 1000) ** 2 / 1000 for n in drawn.values()) < 36  # chi-squared, at one in a thousand


def latin_squares(n):
    return Problem([[("p", r, c), ("r", r, d), ("c", c, d)] for r, c, d in product(range(n), repeat=3)])


def pigeons(n):
    return Problem(
        [[p, ("hole", h)] for p in range(n + 1) for h in range(n)], secondary=[("hole", h) for h in range(n)]
    )


def matchings(edges):
    vertices = {vertex for edge in edges for vertex in edge}
    return Problem([list(edge) for edge in edges], bounds=dict.fromkeys(vertices, (0, 1)))


def test_default_settings_find_a_large_group():
    stats = Stats()
    assert latin_squares(7).count(stats=stats) == 61_479_419_904_000
    assert stats.counters["symmetries"] == 6 * factorial(7) ** 3 and stats.counters["cases"] > 1


def test_a_listing_looks_for_symmetry_although_links_has_its_end_within_reach():
    """A cycle of 18 edges has no graceful labelling."""
    n, stats = 18, Stats()
    options = [
        {("edge", u): None, abs(a - b): None, ("v", u): a, ("v", (u + 1) % n): b, ("l", a): u, ("l", b): (u + 1) % n}
        for u in range(n)
        for a, b in permutations(range(n + 1), 2)
    ]
    problem = Problem(options, secondary=list(product("vl", range(n + 1))))
    assert problem.first(max_nodes=40_000_000, stats=stats) is None
    assert stats.counters["symmetries"] == 4 * n and stats.counters["cases"]


@pytest.mark.skipif(not hasattr(sys, "set_int_max_str_digits"), reason="this Python has no limit on digits")
def test_a_group_too_large_to_write_down_is_still_used(request):
    request.addfinalizer(partial(sys.set_int_max_str_digits, sys.get_int_max_str_digits()))
    sys.set_int_max_str_digits(640)
    stats = Stats()
    assert eager(Problem([["a"]] * 400), "symmetry").count(stats=stats) == 400
    assert stats.counters["cases"] == 1 and "symmetries" not in stats.counters


def test_links_stays_the_plain_search():
    stats = Stats()
    assert eager(queens(8)).count(engine="links", stats=stats) == 92
    assert not stats.counters.keys() & {"symmetries", "cases"}


def test_default_settings_refute_by_sums():
    stats = Stats()
    assert pigeons(20).first(stats=stats) is None
    assert stats.complete and stats.counters["refutations by sums"] == 1


def test_the_linear_program_is_hurried_on_a_board_where_the_scaling_settles_slowly():
    """Each black cell needs a white one, and two of those are gone."""
    edges = [edge for edge in grid_edges(30, 30) if not {(0, 1), (29, 28)} & set(edge)]
    problem, stats = Problem(edges, secondary={cell for edge in edges for cell in edge if sum(cell) % 2}), Stats()
    assert problem.first(max_nodes=3_000_000, stats=stats) is None
    assert stats.engine == "sums" and stats.counters["linear programs"] == 1


def test_default_settings_count_a_tree():
    """The matchings of a complete ternary tree. A vertex is either left free or matched to one of its children."""
    free = every = 1
    for _ in range(7):
        free, every = every**3, every**3 + 3 * free * every**2
    assert matchings([((v - 1) // 3, v) for v in range(1, (3**8 - 1) // 2)]).count(timeout=60) == every


def test_a_part_without_solutions_is_found_before_an_endless_one_is_counted():
    endless = [[("a", item) for item in option] for option in queens(30).options]
    secondary = [("a", item) for item in queens(30).secondary]
    problem = Problem([*endless, *combinations(range(7), 2)], secondary=secondary)
    assert eager(problem, "parts").count(timeout=60) == 0


def side_by_side(*problems):
    options = [[(k, item) for item in option] for k, part in enumerate(problems) for option in part.options]
    return Problem(options, secondary=[(k, item) for k, part in enumerate(problems) for item in part.secondary])


def test_a_hard_part_does_not_hide_a_larger_one_without_solutions(monkeypatch):
    monkeypatch.setattr(parts, "FIRST_TRY", 10)
    hard, larger = pigeons(20), Problem([*combinations(range(3), 2)] * 200)
    assert eager(side_by_side(hard, larger), "parts").count(max_nodes=10**7) == 0


def test_parts_that_need_several_turns_are_counted(monkeypatch):
    monkeypatch.setattr(parts, "FIRST_TRY", 1)
    assert eager(side_by_side(queens(6), queens(8), queens(7), queens(8)), "parts").count() == 4 * 92 * 40 * 92


def test_parts_do_not_report_the_progress_of_the_search_that_they_replaced():
    with pytest.raises(GaveUp) as caught:
        side_by_side(queens(20), queens(12)).count(max_nodes=2_000_000, progress=lambda stats: None)
    assert caught.value.stats.counters["parts"] == 2 and caught.value.stats.done is None


def test_bliss_is_spared_a_graph_on_which_it_would_take_seconds():
    steps = Group(latin_squares(40)._engine_cache().model, []).likely(probe_if_small=True)
    with pytest.raises(StopIteration) as stop:
        while True:
            next(steps)
    assert stop.value.value is False


def test_the_counters_of_the_parts_are_added_up():
    options = [[(part, item) for item in option] for part in (3, 4) for option in dominoes(4, part).options]
    stats = Stats()
    assert eager(Problem(options), "parts", "tree").count(stats=stats) == 11 * 36
    assert stats.counters["parts"] == 2 and stats.counters["tree width"] > 0


def test_a_limit_stops_the_count_of_a_part():
    problem = side_by_side(queens(30), queens(30))
    with pytest.raises(GaveUp, match="gave up after 5,000 nodes"):
        eager(problem, "parts").count(max_nodes=5000)


def test_the_tree_gives_way_when_its_tables_do_not_fit():
    stats = Stats()
    assert eager(dominoes(6, 6), "tree", cache=2000).count(stats=stats) == 6728
    assert stats.engine != "tree"


def shadings(n, constraint):
    cells = list(product(range(n), repeat=2))
    options = [[("p", cell), Coloured(cell, on)] for cell in cells for on in (0, 1)]
    return Problem(options, secondary=cells, constraints=[constraint])


class ConnectedWithCorner(Connected):
    only_adds = True

    def holds(self, true):
        return 0 in true and super().holds(true)


CELLS = [(cell, 1) for cell in product(range(3), repeat=2)]
SIDES = [(u, v) for (u, _), (v, _) in combinations(CELLS, 2) if abs(u[0] - v[0]) + abs(u[1] - v[1]) == 1]


@pytest.mark.parametrize(
    ("make", "symmetries"),
    [
        (lambda: queens(6), 8),
        (lambda: cycles(grid_edges(4, 4)), 8),
        (lambda: shadings(3, Connected(SIDES)), 8),
        (lambda: shadings(3, Regions(SIDES, 3)), 8),
        (lambda: shadings(3, Regions(SIDES, 3, root=(0, 1))), 2),
        (lambda: shadings(3, ConnectedWithCorner(SIDES)), None),
        (lambda: shadings(3, AtMost(CELLS, 2, "prune")), None),
        (lambda: shadings(3, SymmetricAtMost(CELLS, 2, "prune")), factorial(9)),
        (lambda: Problem(queens(6).options, secondary=queens(6).secondary, costs=range(36)), None),
    ],
)
def test_the_symmetries_respect_constraints_and_costs(make, symmetries):
    problem, stats = make(), Stats()
    assert eager(problem, "symmetry").count(stats=stats) == problem.count(engine="links")
    assert stats.counters.get("symmetries") == symmetries


def test_a_pattern_with_an_unknown_fact_is_refused():
    class Mistaken(AtMost):
        def symmetry_pattern(self):
            return [("row", [0, 9])]

    with pytest.raises(ValueError, match=r"Mistaken.symmetry_pattern\(\) names a fact that it does not have"):
        eager(shadings(3, Mistaken(CELLS, 2, "judge")), "symmetry").count()


def imports_of(program):
    watched = ["dlx_core._runtime.scouting", "highspy", "matplotlib", "numpy"]
    program = f"import sys\nfrom dlx_core import Problem\n{program}\nprint(*[m for m in {watched} if m in sys.modules])"
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()


def test_a_short_search_imports_no_scout_and_a_symmetric_one_no_slow_library():
    latin = "Problem([[(0, r, c), (1, r, d), (2, c, d)] for r in R for c in R for d in R]).count()"
    assert imports_of(f"R = range(4)\n{latin}") == []
    assert imports_of(f"R = range(6)\n{latin}") == ["dlx_core._runtime.scouting"]


@pytest.mark.parametrize("order", ["import igraph; count()", "count(); import igraph"])
def test_igraph_still_works_for_the_caller(order):
    latin = "Problem([[(0, r, c), (1, r, d), (2, c, d)] for r in R for c in R for d in R]).count()"
    imports_of(
        f"R = range(6)\ncount = lambda: {latin}\n{order}\nassert igraph.Graph.Ring(5).count_automorphisms() == 10"
    )
