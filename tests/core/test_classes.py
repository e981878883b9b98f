"""Counts up to symmetry, against published numbers and against orbits that are found by brute force."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations, product
from math import factorial, prod

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from oracle import AtMost, Case
from planting import Described, SymmetricAtMost, nearly_symmetric_case, random_permutation, symmetric_case
from problems import cycles, dominoes, free, grid_edges, pigeons, queens

from dlx_core import Coloured, Connected, GaveUp, InputError, Problem, Solver, Stats
from dlx_core._engines.symmetry.whole import WholeGroup
from dlx_core._questions import acting_group


def classes(problem, **keywords):
    stats = Stats()
    count = problem.count(up_to_symmetry=True, stats=stats, **keywords)
    assert (stats.count, stats.complete) == (count, True)
    return count, stats.counters["symmetries"]


def latin(n):
    return Problem([[("cell", r, c), ("row", r, d), ("column", c, d)] for r, c, d in product(range(n), repeat=3)])


def langford(n):
    return Problem([[("digit", d), p, p + d + 1] for d in range(1, n + 1) for p in range(2 * n - d - 1)])


def graphs(n, degree):
    return Problem(list(combinations(range(n), 2)), bounds=dict.fromkeys(range(n), degree))


def triple_systems(v, times):
    triples = [list(combinations(triple, 2)) for triple in combinations(range(v), 3)]
    return Problem(triples * times, bounds=dict.fromkeys(combinations(range(v), 2), times))


def beads(n, colours):
    return Problem(
        [[(bead,), (bead, colour)] for bead in range(n) for colour in range(colours)],
        secondary=[(bead, colour) for bead in range(n) for colour in range(colours)],
    )


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: queens(6), (1, 8)),  # OEIS A002562
        (lambda: queens(12), (1787, 8)),
        (lambda: langford(8), (150, 2)),  # A014552
        (lambda: cycles(grid_edges(6, 6), (2,)), (149, 8)),  # A209077
        (lambda: latin(4), (2, 6 * 24**3)),  # main classes, A003090
        (lambda: graphs(8, 3), (6, factorial(8))),  # cubic graphs, A005638
        (lambda: graphs(10, (0, 9)), (12_005_168, factorial(10))),  # A000088
        (lambda: triple_systems(9, 1), (1, factorial(9))),
        (lambda: triple_systems(7, 2), (4, factorial(7) * 2**35)),  # the 2-(7,3,2) designs, whose blocks may repeat
        (lambda: pigeons(5), (0, 120 * 24)),
        (lambda: Problem([]), (1, 1)),
    ],
)
def test_published_numbers(make, expected):
    assert classes(make()) == expected


def symmetries_by_brute_force(case, chosen=(), forbidden=()):
    """The permutations of the options that come from renaming the items, and the colours of each."""
    usable = [k for k, option in enumerate(case.options) if set(option) & set(case.primary)]
    facts = sorted({(x, c) for k in usable for x, c in case.options[k].items() if c is not None})
    colours = {x: [c for item, c in facts if item == x] for x in case.primary + case.secondary}

    def sort(x):
        return x in case.primary, case.bounds.get(x, (1, 1)), len(colours[x])

    def marks(k):
        return k in chosen, k in forbidden, case.costs and case.costs[k]

    def renamings(left, name):
        """`name` has the images of the entries so far, and the options must still match in those."""
        reached = set(name.values())
        before = {k: (marks(k), frozenset(name[e] for e in case.options[k].items() if e in name)) for k in usable}
        after = {k: (marks(k), frozenset(e for e in case.options[k].items() if e in reached)) for k in usable}
        if Counter(before.values()) != Counter(after.values()):
            return
        if not left:
            yield name, before, after
        for x, y in product(left[:1], colours):
            if sort(x) == sort(y) and (y, None) not in reached:
                for order in permutations(colours[y]):
                    more = {(x, c): (y, d) for c, d in zip([None, *colours[x]], [None, *order])}
                    yield from renamings(left[1:], name | more)

    watched = Counter(fact for fact in (case.at_most[0] if case.at_most else ()) if fact in facts)
    found = set()
    for name, before, after in renamings([x for x in colours if any(x in case.options[k] for k in usable)], {}):
        if all(watched[name[f]] == n if isinstance(case, Described) else name[f] == f for f, n in watched.items()):
            places = {key: [k for k in usable if after[k] == key] for key in after.values()}
            image = {k: places[before[k]].pop(0) for k in usable}
            found.add(tuple(image.get(k, k) for k in range(len(case.options))))
    twins = [[j for j in usable if (case.options[j], marks(j)) == (case.options[k], marks(k))] for k in usable]
    twins = {tuple(each) for each in twins}
    swaps = [
        tuple({a: b, b: a}.get(k, k) for k in range(len(case.options))) for t in twins for a, b in combinations(t, 2)
    ]
    return sorted(found) + swaps, len(found) * prod(factorial(len(each)) for each in twins)


def orbits(things, generators, moved):
    left, found = set(things), []
    while left:
        orbit = [left.pop()]
        for thing in orbit:
            for generator in generators:
                if (image := moved(thing, generator)) in left:
                    left.remove(image)
                    orbit.append(image)
        found.append(orbit)
    return found


def count_orbits(solutions, generators):
    return len(orbits(map(frozenset, solutions), generators, lambda s, g: frozenset(g[k] for k in s)))


def loose_case(rng):
    """It has wide bounds, and so many solutions that are symmetric themselves."""
    primary, secondary = [f"p{k}" for k in range(rng.randint(1, 5))], [f"s{k}" for k in range(rng.randint(0, 4))]
    move, options = random_permutation(rng, primary) | random_permutation(rng, secondary), []
    while len(options) < 7:
        option = dict.fromkeys(rng.sample(primary, rng.randint(1, min(3, len(primary)))))
        option |= {x: rng.choice([None, 0, 0, 1]) for x in secondary if rng.random() < 0.3}
        images = []
        while option not in images:
            images.append(option)
            option = {move[x]: colour for x, colour in option.items()}
        options += images
    lower = rng.randint(0, 3)
    case = Described(primary, secondary, options[:10], dict.fromkeys(primary, (lower, lower + rng.randint(1, 3))))
    if secondary and rng.random() < 0.4:
        case.at_most = [(x, 0) for x in secondary], rng.randint(0, 2), rng.choice(["judge", "prune", "explain"])
    return case


def drawn(seed):
    """A problem with planted symmetries, perhaps with twins, dropped options and costs, and some assumptions."""
    rng = random.Random(seed)
    case = rng.choice([symmetric_case, nearly_symmetric_case, loose_case, loose_case])(rng)
    assume(len(case.primary) <= 6 and len(case.secondary) <= 4)
    if case.options and not case.costs:
        twins = rng.choices(case.options, k=rng.choice([0, 0, 1, 2]))
        dropped = [{x: rng.choice([None, 0, 7])} for x in case.secondary[: rng.choice([0, 0, 1])]]
        case = replace(case, options=case.options + twins + dropped)
        if rng.random() < 0.25:
            case.costs = [len(option) % 2 - (rng.random() < 0.1) for option in case.options]
    some = range(len(case.options))
    keys = ("chosen", "forbidden") if some and rng.random() < 0.4 else ()
    return rng, case, {key: rng.choices(some, k=rng.randint(0, 2)) for key in keys}


@settings(max_examples=120)
@given(st.integers(0, 2**48))
def test_classes_are_the_orbits(seed):
    rng, case, assumed = drawn(seed)
    symmetries, size = symmetries_by_brute_force(case, **assumed)
    solutions, problem = case.solutions(**assumed), case.problem()
    engine = rng.choice(["auto", "links", "memo", "learn"])
    with pytest.MonkeyPatch.context() as patch:
        if size > 1 and rng.random() < 0.3:  # as for a large group
            patch.setattr(acting_group, "MOST_LISTED", 1)
        assert classes(problem, engine=engine, **assumed) == (count_orbits(solutions, symmetries), size)
    by = rng.choice(["cost", "size"])
    measure = len if by == "size" else problem.cost
    alike = {total: [each for each in solutions if measure(each) == total] for total in map(measure, solutions)}
    expected = {total: count_orbits(each, symmetries) for total, each in alike.items()}
    assert problem.count(up_to_symmetry=True, by=by, engine=engine, **assumed) == expected
    some = rng.choices(symmetries, k=rng.randint(0, 2))
    group = [tuple(range(len(case.options)))]
    for member in group:
        group += {tuple(generator[k] for k in member) for generator in some} - set(group)
    assert classes(problem, generators=some, **assumed) == (count_orbits(solutions, some), len(group))


@settings(max_examples=60)
@given(st.integers(0, 2**48))
def test_only_a_symmetry_passes_as_a_generator(seed):
    rng, case, assumed = drawn(seed)
    symmetries, _ = symmetries_by_brute_force(case, **assumed)
    usable = [k for k, option in enumerate(case.options) if set(option) & set(case.primary)]
    assume(len(usable) > 1)
    generator, (a, b) = list(rng.choice(symmetries)), rng.sample(usable, 2)
    generator[a], generator[b] = generator[b], generator[a]

    def look(k):
        return case.options[k], case.costs and case.costs[k], [k in options for options in assumed.values()]

    if any([*map(look, generator)] == [*map(look, symmetry)] for symmetry in symmetries):
        classes(case.problem(), generators=[generator], **assumed)
    else:
        with pytest.raises(InputError, match="generator 0"):
            classes(case.problem(), generators=[generator], **assumed)


@pytest.mark.parametrize("rule", ["loop", "paths"])
def test_a_graph_constraint_keeps_the_symmetries_of_its_graph(rule):
    ends = [(k, (k + 1) % 4) for k in range(4)] + [(k, 4) for k in range(4)]
    graph = {f"e{k}": pair for k, pair in enumerate(ends)}
    options = [{"any": None, edge: 1} for edge in graph]
    case = Case(["any"], list(graph), options, {"any": (0, 8)}, graph=graph, rule=rule)
    edges = [{*pair} for pair in ends]
    moved = [[{p[u], p[v]} for u, v in ends] for p in permutations(range(5))]
    symmetries = [[*map(edges.index, each)] for each in moved if all(edge in edges for edge in each)]
    assert classes(case.problem()) == (count_orbits(case.solutions(), symmetries), 8)


def test_connected_vertices_keep_their_symmetries_though_an_edge_comes_twice():
    ring = [(k, (k + 1) % 7) for k in range(7)]
    assert classes(free(range(7), Connected([*ring, (1, 0)]))) == (7, 14)  # an arc of each length


def test_equal_constraints_may_change_places():
    """A ring of six is cut into two arcs, of 1 and 5, 2 and 4, or 3 and 3."""
    ring = [(k, (k + 1) % 6) for k in range(6)]
    options = [{("choose", k): None, k: colour} for k in range(6) for colour in (0, 1)]
    for may_be_empty, expected in (False, (3, 24)), (True, (6, 12)):
        constraints = [Connected(ring, 0), Connected(ring, 1, may_be_empty=may_be_empty)]
        assert classes(Problem(options, secondary=range(6), constraints=constraints)) == expected


def test_graphs_by_their_number_of_edges():
    counts = graphs(5, (0, 4)).count(up_to_symmetry=True, by="size")
    assert counts == dict(enumerate([1, 1, 2, 4, 6, 6, 6, 4, 2, 1, 1]))  # A008406


def test_a_constraint_without_a_pattern_keeps_its_facts_in_place():
    facts = [(k, 1) for k in range(5)]
    assert classes(free(range(5), AtMost(facts, 2, "prune"))) == (1 + 5 + 10, 1)
    assert classes(free(range(5), SymmetricAtMost(facts, 2, "prune"))) == (3, 120)


def test_twin_and_unused_items_add_no_symmetries():
    board = dominoes(4, 4)
    options = [[*option, *((cell, k) for cell in option for k in range(3))] for option in board.options]
    assert classes(Problem(options, secondary=range(3000))) == classes(board) == (9, 8)


def test_generators_may_rename_items_and_colours():
    n = 12
    ring = Problem(
        [{k: None, ("bead", k): c} for k in range(n) for c in "rb"], secondary=[("bead", k) for k in range(n)]
    )

    def moving(to):
        return {k: to(k) for k in range(n)} | {("bead", k): ("bead", to(k)) for k in range(n)}

    turn, flip = moving(lambda k: (k + 1) % n), moving(lambda k: -k % n)
    swap = {Coloured(("bead", k), c): Coloured(("bead", k), d) for k in range(n) for c, d in ("rb", "br")}
    assert classes(ring, generators=[]) == (4096, 1)
    assert classes(ring, generators=[turn]) == (352, 12)  # necklaces, A000031
    assert classes(ring, generators=[turn, flip]) == (224, 24)  # bracelets, A000029
    assert classes(Solver(ring), generators=iter([turn, swap])) == (180, 24)  # A000013


def test_a_group_from_generators_need_not_be_listed(monkeypatch):
    """The isotopy classes of Latin squares, A040082."""
    monkeypatch.setattr(acting_group, "MOST_LISTED", 1000)
    triples = list(product(range(4), repeat=3))
    generators = [
        [triples.index((*t[:axis], order[t[axis]], *t[axis + 1 :])) for t in triples]
        for axis in range(3)
        for order in ([1, 0, 2, 3], [1, 2, 3, 0])
    ]
    assert classes(latin(4), generators=generators) == (2, 24**3)


def test_the_largest_conjugacy_classes_are_not_left_to_the_last(monkeypatch):
    """The permutations of 16 things have 231 classes. A cycle of 15 or 16 commutes only with its own powers."""
    class_key, draws = WholeGroup.class_key, []
    monkeypatch.setattr(WholeGroup, "class_key", lambda group, member: draws.append(1) or class_key(group, member))
    assert classes(graphs(16, 1)) == (1, factorial(16))
    assert 231 <= len(draws) < 3000


SMALL = Problem.parse("a b 2|c | x y\na x:1\nb y:1\nc |1\nc |1\nc |2\na y:2\nb x:2\n")


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        ([0, 1], "has 2 images, but the problem has 7 options"),
        ([0, 0, 2, 3, 4, 5, 6], "no permutation: it takes no option to option 1"),
        (["a", "b"], "must list the numbers of options"),
        ([0, 1, 4, 3, 2, 5, 6], "takes option 2, which costs 1, to option 4, which costs 2"),
        ([1, 0, 2, 3, 4, 5, 6], "breaks the item 'a': it takes its options 0, 5 to 1, 5"),
        ({"a": "b"}, "no permutation: it takes no item to 'a'"),
        ({0: 1, 1: 0}, "names 0, which is no item"),
        ({"a": "c", "c": "a"}, r"takes 'a', which has the bounds \(1, 1\), to 'c', which has the bounds \(2, 2\)"),
        ({"a": "x", "x": "a"}, "to 'x', which is secondary"),
        ({"a": "b", "b": "a"}, r"takes option 0, \['a', .*\], to \['b', .*\], which is no option"),
        ({Coloured("x", "1"): Coloured("y", "1")}, "does not take the item 'x' to 'y'"),
    ],
)
def test_a_wrong_generator_is_told_what_it_breaks(generator, message):
    with pytest.raises(InputError, match=f"generator 1 .*{message}"):
        SMALL.count(up_to_symmetry=True, generators=[{"a": "b", "b": "a", "x": "y", "y": "x"}, generator])


def test_a_generator_must_keep_assumptions_and_constraints():
    with pytest.raises(InputError, match="takes option 2, which is chosen, to option 3, which is free"):
        SMALL.count(up_to_symmetry=True, generators=[[0, 1, 3, 2, 4, 5, 6]], chosen=[2])
    path = free(range(3), Connected([(0, 1), (1, 2)]))
    assert classes(path, generators=[[4, 5, 2, 3, 0, 1]]) == (4, 2)
    with pytest.raises(InputError, match="generator 0 breaks constraint 0, Connected"):
        classes(path, generators=[[2, 3, 0, 1, 4, 5]])


def test_mistaken_arguments():
    with pytest.raises(TypeError, match="generator 0 is 1, but each generator is a list"):
        SMALL.count(up_to_symmetry=True, generators=[1, 0, 2, 3, 4, 6, 5])
    with pytest.raises(TypeError, match=r"write \[permutation\]"):
        SMALL.count(up_to_symmetry=True, generators={"a": "b", "b": "a"})
    with pytest.raises(TypeError, match="give permutations as generators="):
        SMALL.count(up_to_symmetry=[{"a": "b", "b": "a"}])
    with pytest.raises(ValueError, match="needs up_to_symmetry=True"):
        SMALL.count(generators=[])


def test_a_group_that_is_too_large_is_refused_before_any_search():
    switches = Problem(beads(30, 2).options, secondary=beads(30, 2).secondary, costs=[k // 2 for k in range(60)])
    for problem, cause in (beads(2000, 1), "after 100"), (graphs(30, 1), r"10\^32"), (switches, "conjugacy classes"):
        stats = Stats()
        with pytest.raises(InputError, match=f"too symmetric.*{cause}"):
            problem.count(up_to_symmetry=True, stats=stats)
        assert stats.nodes == 0
    even = [[1, 2, 0, *range(3, 10)], [0, *range(2, 10), 1]]
    with pytest.raises(InputError, match="the generators make over 250,000 symmetries"):
        beads(10, 1).count(up_to_symmetry=True, generators=even)


def test_one_budget_covers_all_terms():
    plain, whole = Stats(), Stats()
    queens(8).count(engine="links", stats=plain)
    queens(8).count(engine="links", stats=whole, up_to_symmetry=True)
    assert whole.nodes > plain.nodes + 1
    with pytest.raises(GaveUp) as stop:
        queens(8).count(engine="links", up_to_symmetry=True, max_nodes=plain.nodes + 1)
    assert stop.value.count == 12  # 92 solutions are in at least that many classes
    with pytest.raises(GaveUp, match=r"0\.01 s"):
        latin(7).count(up_to_symmetry=True, timeout=0.01)


def test_a_checkpoint_keeps_the_plain_count(tmp_path):
    file = tmp_path / "queens.checkpoint"
    with pytest.raises(GaveUp):
        queens(10).count(up_to_symmetry=True, checkpoint=file, max_nodes=3000)
    assert classes(queens(10), checkpoint=file, jobs=2) == (92, 8)
    stats = Stats()
    assert (queens(10).count(checkpoint=file, stats=stats), stats.nodes) == (724, 0)
