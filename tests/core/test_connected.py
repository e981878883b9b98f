"""`Connected` agrees with brute force under every engine, and travels in files, pickles and checkpoints."""

import io
import pickle
from itertools import combinations, product

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import free, grid_edges

from dlx_core import Builder, Connected, GaveUp, InputError, Problem, SingleLoop, Stats

ENGINES = ("auto", "links", "memo", "learn")


def grid(rows, cols):
    cells = list(product(range(rows), range(cols)))
    return free(cells, Connected(grid_edges(rows, cols), vertices=cells))


@settings(max_examples=150)
@given(st.data(), st.integers(1, 9), st.booleans())
def test_random_graphs_whose_vertices_are_set_in_bunches(data, n, may_be_empty):
    pairs = list(combinations(range(n), 2))
    edges = data.draw(st.lists(st.sampled_from(pairs), min_size=n - 1, max_size=2 * n)) if pairs else []
    bunch = st.dictionaries(st.integers(0, n - 1), st.sampled_from([0, 1, 1]), max_size=3)
    groups = data.draw(st.lists(st.lists(bunch, min_size=2, max_size=3), min_size=2, max_size=6))
    groups[0][0][0] = 1  # so that one of the facts occurs
    options = [{f"p{k}": None, **bunch} for k, group in enumerate(groups) for bunch in group]
    rule = Connected(edges, vertices=range(n), may_be_empty=may_be_empty)
    problem = Problem(options, secondary=range(n), constraints=[rule])

    graph, expected = networkx.Graph(edges), 0
    graph.add_nodes_from(range(n))
    for choice in product(*groups):
        facts = {fact for bunch in choice for fact in bunch.items()}
        on = [vertex for vertex, colour in facts if colour == 1]
        if len(facts) == len(dict(facts)):
            expected += networkx.is_connected(graph.subgraph(on)) if on else may_be_empty
    assert [problem.count(engine=engine) for engine in ENGINES] == [expected] * 4
    assert all(map(problem.verify, problem.solutions(engine="learn")))


@pytest.mark.parametrize("engine", ENGINES)
def test_the_connected_sets_of_cells_in_small_grids(engine):
    assert [grid(n, n).count(engine=engine) for n in range(1, 5)] == [1, 13, 218, 11506]


def test_memo_counts_those_of_a_large_grid():
    assert grid(8, 8).count() == 51016818604894742


def test_learning_from_many_conflicts_loses_nothing():
    """No two cells that are off touch, as in heyawake, and two in each row are off."""
    builder = Builder()
    cells = builder.secondary("cell", (6, 7))
    rows = [[int(c not in off) for c in range(7)] for off in combinations(range(7), 2) if off[1] - off[0] > 1]
    builder.stamp(np.column_stack([builder.primary("row", 6), cells]), np.insert(rows, 0, Builder.PLAIN, axis=1))
    pairs = np.column_stack([builder.primary("pair", 35), cells[:-1].ravel(), cells[1:].ravel()])
    builder.stamp(pairs, [[Builder.PLAIN, 0, 1], [Builder.PLAIN, 1, Builder.SKIP]])
    ends = [[7 * r + c, 7 * y + x] for (r, c), (y, x) in grid_edges(6, 7)]
    problem, stats = builder.build([Connected.from_arrays(builder.facts(cells, 1), ends)]), Stats()
    assert problem.count(engine="learn", stats=stats) == problem.count(engine="memo") == problem.count(engine="links")
    assert stats.count > 0 and stats.counters["conflicts"] > 100


def test_a_networkx_graph_brings_its_lone_vertices():
    graph = networkx.path_graph(3)
    graph.add_node(3)
    assert free(range(4), Connected(graph)).count() == 6 + 1


@pytest.mark.parametrize("may_be_empty", [False, True])
def test_it_travels_in_files_pickles_and_checkpoints(tmp_path, may_be_empty):
    edges = [(f"v{r}{c}", f"v{y}{x}") for (r, c), (y, x) in grid_edges(4, 4)]
    problem = free(sorted({v for edge in edges for v in edge}), Connected(edges, may_be_empty=may_be_empty))
    text, expected = io.BytesIO(), 11506 + may_be_empty
    problem.write(text)
    assert Problem.parse(text.getvalue().decode()).count() == expected

    checkpoint = tmp_path / "count"
    with pytest.raises(GaveUp):
        problem.count(engine="links", max_nodes=2000, checkpoint=checkpoint)
    other = free(problem.secondary, Connected(edges, may_be_empty=not may_be_empty))
    with pytest.raises(InputError):
        other.count(checkpoint=checkpoint)
    assert pickle.loads(pickle.dumps(problem)).count(engine="links", jobs=2, checkpoint=checkpoint) == expected


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ("connected all", "line 1: expected '| dlx: connected'"),
        ("connected\n| dlx: + x", "line 2: a vertex is written as"),
        ("connected\n| dlx: + a:1", "line 2: the vertex 'a' is not a secondary item"),
        ("connected\n| dlx: + x:1\n| dlx: + y:1 2", "line 3: a neighbour is the number of another vertex, from 0 to 1"),
        ("connected\n| dlx: + x:1 0", "line 2: a neighbour is"),
    ],
)
def test_a_bad_directive(directive, cause):
    with pytest.raises(InputError) as caught:
        Problem.parse(f"| dlx: {directive}\na | x y\na x:1 y:1\n")
    assert cause in f"line {caught.value.line}: {caught.value.cause}"


def test_lists_of_neighbours_and_directed_graphs_are_refused():
    with pytest.raises(TypeError, match="pairs of vertices"):
        Connected({0: (1, 2), 1: (0, 2)})
    with pytest.raises(TypeError, match="directed"):
        Connected(networkx.DiGraph([(0, 1)]))


@pytest.mark.parametrize("constraint", [Connected, SingleLoop])
def test_ends_in_two_rows_are_not_taken_for_pairs(constraint):
    with pytest.raises(ValueError, match=r"its shape is \(2, 3\)"):
        constraint.from_arrays([(k, 1) for k in range(3)], [[0, 1, 2], [1, 2, 0]])
