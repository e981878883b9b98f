"""`Regions` and `UnequalRegions` agree with brute force under every engine, and travel in files and checkpoints."""

import io
import pickle
from itertools import combinations, compress, product

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import free, grid_edges

from dlx_core import Builder, GaveUp, InputError, Problem, Regions, UnequalRegions, check_constraint

ENGINES = ("auto", "links", "memo", "learn")


def subsets(members):
    return (list(compress(members, kept)) for kept in product((0, 1), repeat=len(members)))


def random_edges(random, n):
    density = random.choice([0.2, 0.3, 0.5])
    return [edge for edge in combinations(range(n), 2) if random.random() < density]


@settings(max_examples=120)
@given(st.randoms(), st.integers(1, 8), st.integers(1, 5), st.sampled_from([0, 0, 2, None]), st.integers(0, 2))
def test_regions_on_random_graphs(random, n, least, slack, mode):
    edges, most = random_edges(random, n), None if slack is None else least + slack
    graph, expected = networkx.empty_graph(n), 0
    graph.add_edges_from(edges)
    for on in subsets(range(n)):
        parts = list(networkx.connected_components(graph.subgraph(on)))
        is_placed = [True, len(parts) <= 1, all(0 in part for part in parts)][mode]
        expected += is_placed and all(least <= len(part) <= (most or n) for part in parts)
    problem = free(range(n), Regions(graph, (least, most), single=mode == 1, root=0 if mode == 2 else None))
    assert [problem.count(engine=engine) for engine in ENGINES] == [expected] * 4


def unequal(n, edges, least):
    return UnequalRegions([(f"v{v}", 1) for v in range(n)], [(f"e{u}-{v}", 1) for u, v in edges], edges, least)


@settings(max_examples=40)
@given(st.randoms(), st.integers(2, 5), st.integers(1, 2))
def test_unequal_regions_on_random_graphs(random, n, least):
    edges, expected = random_edges(random, n)[:5], 0
    for on, cut in product(subsets(range(n)), subsets(edges)):
        graph = networkx.empty_graph(on)
        graph.add_edges_from(edge for edge in edges if edge not in cut and set(edge) <= set(on))
        size = {vertex: len(part) for part in networkx.connected_components(graph) for vertex in part}
        expected += all(least <= size.get(u, 0) != size.get(v, 0) >= least for u, v in cut)
    rule = unequal(n, edges, least)
    problem = free([item for item, _ in rule.facts], rule)
    assert [problem.count(engine=engine) for engine in ENGINES] == [expected] * 4


def test_the_propagators_keep_their_promises():
    def regions(random):
        n, least = random.randint(1, 10), random.randint(1, 6)
        size = random.choice([least, least, (least, None), (least, least + 2)])
        placing = random.choice([{}, {"single": True}, {"root": 0}])
        return Regions(random_edges(random, n), size, vertices=range(n), **placing)

    assert check_constraint(regions, cases=120) is None
    assert check_constraint(lambda random: unequal(6, random_edges(random, 6)[:6], random.randint(1, 2))) is None


@pytest.mark.parametrize("engine", ["links", "learn"])
def test_a_single_region_has_the_places_of_the_63_fixed_pentominoes(engine):
    """A pentomino whose bounding box is r by c has (7 - r)(7 - c) places in a 6x6 grid."""
    in_a_box = {(1, 5): 2, (2, 3): 12, (2, 4): 24, (3, 3): 25}
    places = sum(count * (7 - r) * (7 - c) for (r, c), count in in_a_box.items())
    rule = Regions(grid_edges(6, 6), 5, single=True)
    assert free([item for item, _ in rule.facts], rule).count(engine=engine) == 1 + places


SIDES = [(f"v{r}{c}", f"v{y}{x}") for (r, c), (y, x) in grid_edges(4, 4)]
PATH = [(k, k + 1) for k in range(6)]


@pytest.mark.parametrize(
    ("rule", "other"),
    [
        (Regions(SIDES, (3, None)), Regions(SIDES, (4, None))),
        (Regions(SIDES, 8, single=True), Regions(SIDES, 8)),
        (Regions(SIDES, 8, root="v11"), Regions(SIDES, 8, root="v12")),
        (unequal(7, PATH, 1), unequal(7, PATH, 2)),
    ],
)
def test_they_travel_in_files_pickles_and_checkpoints(tmp_path, rule, other):
    items = [item for item, _ in rule.facts]
    problem, text, checkpoint = free(items, rule), io.BytesIO(), tmp_path / "count"
    expected = sum(rule.holds(set(true)) for true in subsets(range(len(items))))
    problem.write(text)
    assert Problem.parse(text.getvalue().decode()).count() == expected
    with pytest.raises(GaveUp):
        problem.count(engine="links", max_nodes=100, checkpoint=checkpoint)
    with pytest.raises(InputError):
        free(items, other).count(checkpoint=checkpoint)
    assert pickle.loads(pickle.dumps(problem)).count(engine="links", jobs=2, checkpoint=checkpoint) == expected


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ("regions 2", "expected '| dlx: regions LEAST MOST'"),
        ("regions 0 1\n| dlx: + x:1", "a number from 1 up"),
        ("regions 1 1 1\n| dlx: + x:1", "the root 1 is not a vertex"),
        ("unequal-regions\n| dlx: + x:1", "expected '| dlx: unequal-regions LEAST'"),
        ("unequal-regions 1\n| dlx: + x:1\n| dlx: + y:1 0 1", "two vertices from 0 to 0"),
        ("unequal-regions 1\n| dlx: + z:1", "'z'"),
    ],
)
def test_a_bad_directive(directive, cause):
    with pytest.raises(InputError) as caught:
        Problem.parse(f"| dlx: {directive}\na | x y\na x:1 y:1\n")
    assert cause in caught.value.cause


def test_edges_in_columns_are_refused():
    with pytest.raises(ValueError, match=r"its shape is \(2, 3\)"):
        Regions.from_arrays([(k, 1) for k in range(4)], [[0, 1, 2], [1, 2, 3]], 2)


def test_unequal_regions_keep_a_builders_facts_as_numbers():
    builder = Builder()
    on, cut = builder.secondary("on", 2), builder.secondary("cut", 1)
    vertices, cuts = builder.facts(on, 0), builder.facts(cut, 1)
    facts = UnequalRegions(vertices, cuts, [(0, 1)]).facts
    assert type(facts) is type(cuts) and list(facts) == [*vertices, *cuts]
