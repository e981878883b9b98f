"""Problems beyond the brute-force oracle, on which the counters prove that the engines' heavier machinery runs."""

import random
from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from oracle import Case, cases

from dlx_core import Solver, Stats
from dlx_core._engines.links.search import KERNELS
from dlx_core._engines.settings import Settings

SEEDS = range(3)


def swept_count(case):
    """The number of solutions, by a sweep over the primary items that merges partial solutions of equal effect.

    It shares no logic with the engines. A state is a pair of integers: the uses of each primary item, in four bits
    that overflow into their highest one past the upper bound, and the set of secondary entries that are ruled out.
    """
    place = {x: 4 * k for k, x in enumerate(case.primary)}
    limits = {x: case.bounds.get(x, (1, 1)) for x in case.primary}
    overflow = sum(8 << place[x] for x in place)
    entries = dict.fromkeys(entry for option in case.options for entry in option.items() if entry[0] not in place)
    bit = {entry: 1 << k for k, entry in enumerate(entries)}
    states = Counter({(sum(7 - limits[x][1] << place[x] for x in place), 0): 1})
    left = case.options
    for item in case.primary:
        for option in (option for option in left if item in option):
            uses = sum(1 << place[x] for x in option if x in place)
            needs = sum(bit.get(entry, 0) for entry in option.items())
            bans = sum(bit[x, c] for x, c in bit if x in option and (c is None or c != option[x]))
            for (used, banned), ways in list(states.items()):
                if not (used + uses) & overflow and not banned & needs:
                    states[used + uses, banned | bans] += ways
        left = [option for option in left if item not in option]
        enough = 7 - limits[item][1] + limits[item][0]
        states = Counter({state: ways for state, ways in states.items() if state[0] >> place[item] & 7 >= enough})
    return sum(states.values())


@given(cases(constraints=False))
def test_the_sweep_agrees_with_brute_force(case):
    assert swept_count(case) == len(case.solutions())


def planted(rng, n_items, n_partitions, length):
    """The parts of random partitions of the items. Some also use a secondary item."""
    case = Case([f"p{k}" for k in range(n_items)], ["s0", "s1", "s2"], [])
    for _ in range(n_partitions):
        items, colours = rng.sample(case.primary, n_items), {x: rng.choice([0, 1]) for x in case.secondary}
        for start in range(0, n_items, length):
            option = dict.fromkeys(items[start : start + length])
            if rng.random() < 0.15:
                x = rng.choice(case.secondary)
                option[x] = rng.choice([colours[x], colours[x], None])
            case.options.append(option)
    return case


def wide(rng):
    """The bitset of its options has many words, and few are left after a choice or two."""
    case = planted(rng, 20, 100, 4)
    return case, swept_count(case)


def many_items(rng):
    """It has too many items for the bitset kernel until p0 is covered, along with the 2,100 that go with it."""
    case, ballast = planted(rng, 18, 25, 3), dict.fromkeys(range(2100))
    options = [{**option, **ballast} if "p0" in option else option for option in case.options]
    return Case([*case.primary, *ballast], case.secondary, options), swept_count(case)


def many_bounded_options(rng):
    """It has too many options for the bitset kernel with bounds, until a choice rules out most of the long ones."""
    case = planted(rng, 14, 15, 3)
    case.bounds = {"p12": (1, 2), "p13": (0, 2)}
    case.options += [dict.fromkeys(["p0", *rng.sample(case.primary[1:], 8)]) for _ in range(4200)]
    return case, swept_count(case)


def scarce(rng):
    """It has few solutions among many dead ends."""
    case = planted(rng, 28, 22, 4)
    case.bounds = {"p26": (1, 2), "p27": (0, 1)}
    return case, swept_count(case)


@cache
def counted(make, seed):
    case, count = make(random.Random(seed))
    assert count > 0
    return case.problem(), count


def counters_of_a_right_answer(make, seed, engine, settings):
    problem, count = counted(make, seed)
    solver, stats = Solver(problem, _settings=settings), Stats()
    assert solver.count(engine=engine, stats=stats) == count
    found = list(solver.solutions(engine=engine, seed=seed))
    assert len(found) == len(set(found)) == count
    assert all(map(problem.verify, found[:: count // 20 + 1]))
    return stats.counters


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_repacking(kernel, seed):
    assert counters_of_a_right_answer(wide, seed, "links", Settings(kernel=kernel))["repacks"] >= 10


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("make", [many_items, many_bounded_options])
def test_hand_overs_to_the_bitset_kernel(make, kernel, seed):
    counters = counters_of_a_right_answer(make, seed, "links", Settings(kernel=kernel))
    assert counters["hand-overs"] >= 5 and counters["updates"] > 0


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "settings", [Settings(), Settings(tables=False, first_reduction=100)], ids=["usual", "forgetful"]
)
def test_many_conflicts(settings, seed):
    counters = counters_of_a_right_answer(scarce, seed, "learn", settings)
    assert counters["conflicts"] >= 1000 and counters["restarts"] >= 3


@pytest.mark.parametrize("make", [wide, many_items, many_bounded_options, scarce])
def test_restarts(make):
    problem, count = counted(make, 0)
    engine = Solver(problem, _settings=Settings(restart_dead_ends=1))._engine_cache().take("restart", None)
    engine.start()
    assert engine.advance(10**12, 10**12, 10**12, True)
    found = engine.take()
    assert len(found) == len(set(found)) == count
    assert all(map(problem.verify, found[:: count // 20 + 1]))


@pytest.mark.parametrize("engine", ["auto", "memo"])
@pytest.mark.parametrize("make", [wide, many_items, many_bounded_options, scarce])
def test_the_other_strategies(make, engine):
    problem, count = counted(make, 0)
    assert problem.count(engine=engine) == problem.count(engine=engine, jobs=2) == count
