"""What Python users have at hand gives the right number, or an error that names the cause."""

from itertools import combinations, pairwise

import networkx
import numpy as np
import pandas
import pytest
from oracle import AtMost
from problems import queens

from dlx_core import NoCycle, Problem, ProblemWarning, SingleLoop, Solver, Stats

ENGINES = ["auto", "links", "memo", "learn"]
TWINS = [["a"], ["b"], ["a", "b"], ["b"]]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_stats_that_two_questions_share_steers_neither(engine):
    problem, stats, found = queens(8), Stats(), []
    for solution in problem.solutions(10, stats=stats, engine=engine):
        found.append(solution)
        assert queens(4).count(stats=stats) == 2
    assert len(set(found)) == len(found) == 10


def test_a_progress_function_that_changes_its_stats_steers_nothing():
    def meddle(stats):
        stats.count, stats.nodes = 10**9, 10**12

    assert queens(11).count(progress=meddle, max_nodes=10**9, engine="links") == 2680


def lamps(n, rule):
    options = [{("lamp", k): None, k: state} for k in range(n) for state in ("on", "off")]
    return Problem(options, secondary=range(n), constraints=[rule([(k, "on") for k in range(n)], 3, "explain")])


class Spaced(AtMost):
    def holds(self, true):
        return super().holds(true) and all(b - a > 1 for a, b in pairwise(sorted(true)))


class OrFive(AtMost):
    def holds(self, true):
        return super().holds(true) or len(true) == 5


class HandsOn(Spaced):
    def propagator(self):
        return super().propagator()


class Promises(Spaced):
    only_adds = True


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.filterwarnings("error")
def test_a_subclass_may_add_to_a_rule_or_take_from_it(engine):
    for rule in Spaced, HandsOn:
        with pytest.warns(ProblemWarning, match="only_adds"):
            assert lamps(26, rule).count(engine=engine) == 2351
    assert lamps(26, Promises).count(engine=engine) == 2351
    assert lamps(8, OrFive).count(engine=engine) == 1 + 8 + 28 + 56 + 56


def tours(edges, rule, colour=int):
    """The ways to give each vertex two of its edges."""
    vertices = sorted({vertex for edge in edges for vertex in edge[:2]})
    around = {vertex: [edge for edge in edges if vertex in edge[:2]] for vertex in vertices}
    options = [
        {("vertex", vertex): None, **{edge: colour(int(edge in pair)) for edge in near}}
        for vertex, near in around.items()
        for pair in combinations(near, 2)
    ]
    return Problem(options, secondary=edges, constraints=[rule])


def test_a_colour_of_the_wrong_type_is_named():
    edges = list(combinations(range(4), 2))
    with pytest.raises(ValueError, match=r"none of the facts of SingleLoop occurs.*the colour 1.*use '1'"):
        tours(edges, SingleLoop({edge: edge for edge in edges}), colour=str)
    with pytest.warns(ProblemWarning, match="none of the facts of NoCycle occurs"):
        tours(edges, NoCycle({edge: edge for edge in edges}, colour="on"))


@pytest.mark.parametrize("form", [lambda graph: graph, lambda graph: graph.edges, lambda graph: list(graph.edges)])
def test_a_loop_on_a_networkx_graph(form):
    graph = networkx.complete_graph(6)
    networkx.set_edge_attributes(graph, 1, "weight")
    assert tours(list(graph.edges), SingleLoop(form(graph))).count() == 60


def test_a_directed_graph_is_refused():
    graph = networkx.DiGraph([(0, 1), (1, 2), (0, 2)])
    for edges in graph, graph.edges:
        with pytest.raises(TypeError, match="directed"):
            SingleLoop(edges)


def test_a_loop_on_a_multigraph():
    graph = networkx.MultiGraph([(0, 1), (0, 1), (1, 2), (0, 2)])
    assert tours(list(graph.edges), SingleLoop(graph)).count() == 2


@pytest.mark.parametrize("subject", [Problem(TWINS), Solver(Problem(TWINS))])
@pytest.mark.parametrize("form", [list, np.array, pandas.Series])
def test_true_and_false_are_a_mask(subject, form):
    mask = form([False, False, False, True])
    assert sorted(subject.solutions(forbidden=mask)) == [(0, 1), (2,)]
    assert list(subject.solutions(chosen=mask)) == [(0, 3)]


def test_a_solution_may_be_a_mask_too():
    problem, mask = Problem(TWINS, costs=[1, 2, 4, 8]), [True, False, False, True]
    assert problem.verify(mask) and problem.cost(mask) == 9


def test_masks_that_are_in_doubt():
    problem = Problem(TWINS)
    with pytest.raises(ValueError, match="each of the 4 options"):
        problem.count(chosen=[False, True])
    with pytest.raises(TypeError, match="mixture"):
        problem.count(chosen=[True, 2])
    with pytest.warns(ProblemWarning, match="for a mask, use True and False"):
        problem.count(forbidden=[0, 0, 0, 1])


FRAME = pandas.DataFrame([[1, 0, 1], [0, 1, 1], [0, 1, 0]], columns=["a", "b", "c"])


@pytest.mark.parametrize("matrix", [FRAME, FRAME.to_numpy(), FRAME.to_numpy(bool), FRAME.to_numpy().tolist()])
def test_a_matrix_is_not_taken_for_options(matrix):
    with pytest.raises((TypeError, ValueError), match="from_matrix"):
        Problem(matrix)


@pytest.mark.parametrize("column", ["c", 2])
def test_the_columns_of_a_data_frame_are_its_items(column):
    problem = Problem.from_matrix(FRAME, secondary=[column])
    assert (list(problem.primary), list(problem.secondary)) == (["a", "b"], ["c"])
    assert list(problem.solutions()) == [(0, 2)]
    assert Problem.from_matrix(FRAME, bounds={column: (1, 2)}).count() == 2


def test_columns_that_are_labelled_with_numbers_are_known_by_their_places():
    problem = Problem.from_matrix(FRAME.set_axis([1, 2, 3], axis=1), secondary=[2])
    assert (list(problem.primary), list(problem.solutions())) == ([0, 1], [(0, 2)])
