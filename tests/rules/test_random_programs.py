"""Random programs of rules have the same answers as brute force over their variables, under every engine.

Each statement is drawn together with a plain Python test of the same rule, which knows nothing of the rules layer.
"""

from collections import Counter
from itertools import combinations, groupby, product
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import AtMost

from dlx_core import Problem
from encoders import kit

ENGINES = ("auto", "links", "memo", "learn")


class Statement(NamedTuple):
    name: str
    state: object  # (model, variables, clue or None)
    holds: object  # (values) -> bool
    unswitched: object = None  # what is left of the rule when its clue is off, if anything is


class Space(NamedTuple):
    """A row of variables. A missing one has the domain (0,)."""

    values: tuple
    domains: list
    present: list


@st.composite
def spaces(draw):
    values = draw(st.sampled_from([(0, 1), (0, 1), (1, 2, 3), (0, 1, 2), (0, 2, 5), (1, 2, 3, 4)]))
    size = draw(st.integers(2, {2: 7, 3: 5, 4: 4}[len(values)]))
    missing = draw(st.sets(st.integers(2, size), max_size=1))
    narrowed = draw(st.dictionaries(st.integers(0, size - 1), st.sets(st.sampled_from(values), min_size=1), max_size=1))
    domains = [(0,) if k in missing else tuple(sorted(narrowed.get(k, values))) for k in range(size)]
    return Space(values, domains, [k for k in range(size) if k not in missing])


def members(space, low=0, high=4):
    everyone = range(len(space.domains))
    return st.lists(st.sampled_from(everyone), min_size=min(low, len(everyone)), max_size=high, unique=True)


@st.composite
def scopes(draw, space, square=False):
    """Some groups, and a function that picks them out in one of the ways that the layer offers."""
    form = "array" if square else draw(st.sampled_from(["array", "groups", "labels"]))
    width = draw(st.integers(1, min(3, len(space.domains))))
    groups = draw(st.lists(members(space, width, width) if form == "array" else members(space), min_size=1, max_size=2))
    if form == "array":
        return groups, lambda x: x[np.array(groups)]
    if form == "groups":
        return groups, lambda x: x.groups(groups)
    labels = [[k if place in group else -1 for k, group in enumerate(groups)] for place in range(len(space.domains))]
    return [sorted(group) for group in groups], lambda x: x.labelled(labels, len(groups))


def each(groups, test):
    return lambda values: all(test(k, [values[place] for place in group]) for k, group in enumerate(groups))


def numbers(groups, high):
    return st.lists(st.integers(0, high), min_size=len(groups), max_size=len(groups))


@st.composite
def tables(draw, space):
    groups, pick = draw(scopes(space, square=True))
    salt, form = draw(st.integers(0, 99)), draw(st.sampled_from(["eager", "lazy", "equals", "rows", "loose rows"]))

    def colour(row):
        """It looks at the later values only if the first is odd."""
        return (salt + row[0] + (sum(v * (k + salt) for k, v in enumerate(row[1:])) if row[0] % 2 else 0)) % 4

    if form == "equals":
        wanted = draw(numbers(groups, 3))
        return Statement(
            form,
            lambda model, x, clue: model.table((pick(x),), colour, equals=wanted, rule=form, clues=clue),
            each(groups, lambda k, row: colour(row) == wanted[k]),
        )
    known = space.values if all(place in space.present for group in groups for place in group) else (0, *space.values)
    rows = [row for row in product(known, repeat=len(groups[0])) if colour(row)]
    if form == "loose rows":
        rows = [row if row[0] % 2 else (row[0], *[kit.ANY] * len(row[1:])) for row in rows]

    def state(model, x, clue):
        scope = {"lazy": (pick(x),), "eager": x.groups(groups)}.get(form, pick(x))
        holds = {"eager": lambda *row: colour(row), "lazy": colour}.get(form, rows)
        model.table(scope, holds, rule=form, clues=clue)

    return Statement(form, state, each(groups, lambda k, row: colour(row)))


@st.composite
def counts(draw, space):
    (groups, pick), value = draw(scopes(space)), draw(st.sampled_from(space.values))
    low, high = draw(numbers(groups, 2)), draw(numbers(groups, 3))
    bounds = draw(st.sampled_from([{"exactly": low}, {"at_least": low, "at_most": high}, {"at_least": low}]))
    high = bounds.get("exactly", bounds.get("at_most", [99] * len(groups)))
    return Statement(
        "count",
        lambda model, x, clue: model.count(pick(x), **bounds, value=value, rule="count", clues=clue),
        each(groups, lambda k, row: low[k] <= row.count(value) <= high[k]),
    )


@st.composite
def differences(draw, space):
    groups, pick = draw(scopes(space))
    real = [[place for place in group if place in space.present] for group in groups]
    differ = each(real, lambda k, row: len(set(row)) == len(row))
    if draw(st.booleans()):
        return Statement("different", lambda model, x, clue: model.all_different(pick(x), rule="d", clues=clue), differ)
    totals = [draw(st.none() | st.just(sum(draw(st.permutations(space.values))[: len(group)]))) for group in real]
    pencil = draw(st.booleans())
    return Statement(
        "different sum",
        lambda model, x, clue: model.different_sum(pick(x), totals, rule="s", clues=clue, pencil_marks=pencil),
        lambda values: differ(values) and each(real, lambda k, row: totals[k] in (None, sum(row)))(values),
        unswitched=differ,
    )


@st.composite
def sums(draw, space):
    groups, pick = draw(scopes(space, square=True))
    weights = draw(st.lists(st.integers(-1, 2), min_size=len(groups[0]), max_size=len(groups[0])))
    totals = [int(np.dot(weights, [draw(st.sampled_from(space.domains[k])) for k in group])) for group in groups]
    return Statement(
        "sum",
        lambda model, x, clue: model.sum(pick(x), totals, weights=weights, rule="sum", clues=clue),
        each(groups, lambda k, row: np.dot(weights, row) == totals[k]),
    )


def runs_in(row):
    return [len(list(run)) for filled, run in groupby(row, bool) if filled]


@st.composite
def runs(draw, space):
    groups, pick = draw(scopes(space))
    lengths = [runs_in([draw(st.sampled_from((0, *space.domains[k]))) for k in group]) for group in groups]
    return Statement(
        "runs",
        lambda model, x, clue: model.runs(pick(x), lengths, rule="runs", clues=clue),
        each(groups, lambda k, row: runs_in(row) == lengths[k]),
    )


@st.composite
def scans(draw, space):
    """How many values exceed all before them, as in skyscrapers."""
    groups, pick = draw(scopes(space))
    seen = draw(numbers(groups, 2))

    def step(state, value):
        return (value, state[1] + 1) if value > state[0] else state

    return Statement(
        "scan",
        lambda model, x, clue: model.scan(pick(x), (0, 0), step, lambda s: s[1], equals=seen, rule="scan", clues=clue),
        each(groups, lambda k, row: sum(v > max(row[:j], default=0) for j, v in enumerate(row)) == seen[k]),
    )


@st.composite
def givens(draw, space):
    place, value = draw(st.sampled_from(space.present)), draw(st.sampled_from(space.values))
    return Statement(
        "given", lambda model, x, clue: model.given(x[place], value, clues=clue), lambda values: values[place] == value
    )


@st.composite
def definitions(draw, space):
    """A helper variable, and a rule about it. It may share its scope with a table, into which it is then merged."""
    groups, pick = draw(scopes(space, square=True))
    with_table, odd = draw(st.booleans()), draw(st.integers(0, len(groups)))

    def state(model, x, clue):
        if with_table:
            model.table(pick(x), lambda *row: True, rule="anything")
        parity = model.variables("parity", len(groups))
        model.define(parity, pick(x), lambda *row: sum(row) % 2, rule="parity")
        model.count(parity, odd, rule="odd groups", clues=clue)

    return Statement("define", state, lambda values: sum(sum(values[k] for k in group) % 2 for group in groups) == odd)


@st.composite
def shapes(draw, space):
    region = [(0, place) for place in draw(members(space, 1))]
    some = draw(st.lists(st.sets(st.sampled_from(region)), min_size=1, max_size=4))
    return Statement(
        "shape",
        lambda model, x, clue: model.shape(x.reshape(1, -1), region, some, rule="shape", clues=clue),
        lambda values: all(values[c] < 2 for _, c in region) and {cell for cell in region if values[cell[1]]} in some,
    )


@st.composite
def connections(draw, space):
    """The row of variables is folded into a grid, which leaves out the last if their number is odd."""
    cols, value, outside = len(space.domains) // 2, draw(st.sampled_from(space.values)), draw(st.booleans())

    def holds(values):
        cells = [divmod(k, cols) for k in range(2 * cols) if values[k] == value]
        sides = [(a, b) for a in cells for b in cells if abs(a[0] - b[0]) + abs(a[1] - b[1]) <= 1]
        return outside or len(parts_of(sides)) <= 1  # in two rows, every cell is on the border

    def state(model, x, clue):
        model.connected(x[: 2 * cols].reshape(2, cols), value=value, through_outside=outside, rule="connected")

    return Statement("connected", state, holds, unswitched=holds)


@st.composite
def spans(draw, space):
    ends = [draw(st.lists(st.integers(0, 2), min_size=2, max_size=2, unique=True)) for _ in space.domains]

    def holds(values):
        return parts_of([edge for edge, value in zip(ends, values) if value == 1]) == [{0, 1, 2}]

    return Statement("spanning", lambda model, x, clue: model.spanning(x, ends, 3, rule="s"), holds, unswitched=holds)


@st.composite
def programs(draw):
    space = draw(spaces())
    kinds = [tables, counts, differences, sums, runs, scans, givens, definitions, connections]
    if {0, 1} <= set(space.values):
        kinds += shapes, spans
    return space, draw(st.lists(st.one_of([kind(space) for kind in kinds]), min_size=1, max_size=3))


def compiled(space, statements, switching):
    model = kit.Model(switching)
    where = [k in space.present for k in range(len(space.domains))]
    allowed = [[value in domain for value in space.values] for domain in space.domains]
    x = model.variables("x", len(where), space.values, where=where, allowed=allowed)
    for k, statement in enumerate(statements):
        statement.state(model, x, kit.Clue(str(k), (0, k)))
    return model.encoding(x), model.switches()


def brute_force(space, tests):
    return [list(values) for values in product(*space.domains) if all(test(values) for test in tests if test)]


def answers(encoding, **keywords):
    return sorted(map(encoding.decode, encoding.problem.solutions(**keywords)))


def test_every_engine_finds_each_answer_once():
    reached = Counter()

    @settings(max_examples=600)
    @given(programs())
    def check(program):
        space, statements = program
        expected = brute_force(space, [statement.holds for statement in statements])
        encoding, _ = compiled(space, statements, switching=False)
        assert answers(encoding) == expected
        assert {encoding.problem.count(engine=engine) for engine in ENGINES} == {len(expected)}
        reached.update(statement.name for statement in statements if expected)

    check()
    assert len(reached) == 16 and min(reached.values()) >= 3, reached


@settings(max_examples=300)
@given(programs(), st.sets(st.integers(0, 2)))
def test_a_switch_turns_its_rule_on_or_demands_that_it_is_broken(program, on):
    space, statements = program
    encoding, clues = compiled(space, statements, switching=True)
    tests = [statement.holds if k in on else statement.unswitched for k, statement in enumerate(statements)]
    forbidden = [option for clue in clues if int(clue.name) in on for option in clue.disagree]
    assert answers(encoding, forbidden=forbidden) == brute_force(space, tests)

    parts = [clue for clue in clues if clue.name == "0"]
    broken = {tuple(answer) for part in parts for answer in answers(encoding, forbidden=part.agree)}
    tests = [lambda values: not statements[0].holds(values), *(statement.unswitched for statement in statements)]
    assert sorted(map(list, broken)) == brute_force(space, tests)


@settings(max_examples=50)
@given(programs())
@pytest.mark.filterwarnings("ignore:.*no option covers")
def test_the_problem_survives_a_file_and_every_item_has_words(tmp_path_factory, program):
    encoding, _ = compiled(*program, switching=False)
    path = tmp_path_factory.getbasetemp() / "program.dlx"
    encoding.problem.write(path)
    assert Problem.read(path).count() == encoding.problem.count()
    assert all(isinstance(encoding.describe(item), str | None) for item in encoding.problem.primary)


def parts_of(edges):
    """The connected parts that some edges form, each as its set of points."""
    parts = []
    for edge in edges:
        touching = [part for part in parts if part & set(edge)]
        parts = [part for part in parts if part not in touching] + [set(edge).union(*touching)]
    return parts


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(list(combinations("abcde", 2))), min_size=1, max_size=9, unique=True),
    st.booleans(),
    st.data(),
)
def test_loops_and_paths_on_any_graph(edges, closed, data):
    points = sorted({point for edge in edges for point in edge})
    degrees = data.draw(st.lists(st.tuples(st.sampled_from(points), st.integers(0, 2)), max_size=2))
    model = kit.Model()
    lines = model.loop(edges) if closed else model.paths(edges)
    for point, degree in degrees:
        model.count(lines.spokes([point]), degree, rule="degree")

    def holds(used):
        degree, parts = Counter(point for edge in used for point in edge), parts_of(used)
        is_loop = len(parts) == 1 and set(degree.values()) == {2}
        are_paths = max(degree.values(), default=0) <= 2 and len(used) == len(degree) - len(parts)
        return (is_loop if closed else are_paths) and all(degree[point] == wanted for point, wanted in degrees)

    subsets = (used for size in range(len(edges) + 1) for used in combinations(edges, size))
    expected = sorted([list(edge) for edge in used] for used in subsets if holds(used))
    encoding = model.encoding(lines)
    assert answers(encoding) == expected
    assert {encoding.problem.count(engine=engine) for engine in ENGINES} == {len(expected)}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_at_a_point_that_leaves_some_spokes_open(engine):
    model = kit.Model()
    loop = model.loop(kit.Lattice(3, 3))
    model.table(loop.spokes([(1, 1)]), [(1, kit.ANY, kit.ANY, kit.ANY)], rule="the loop goes up from the centre")
    assert model.encoding(loop).problem.count(engine=engine) == 6


class NoTwoOnes(kit.Rule):
    """A rule of the lower level: a constraint on the hook, about the colours of some variables."""

    words = "at most one is 1"

    def __init__(self, variables):
        self.variables = variables

    def prepare(self):
        self.variables.use_colours()

    def constraints(self, builder):
        return [AtMost(builder.facts(self.variables.items(), 1), 1, "explain")]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_of_the_lower_level(engine):
    model = kit.Model()
    digits = model.digits(4, 3)
    model.add(NoTwoOnes(digits))
    assert model.encoding(digits).problem.count(engine=engine) == 2**4 + 4 * 2**3


def test_groups_that_must_reach_the_border():
    model = kit.Model()
    shaded = model.shading((3, 3))
    model.connected(shaded, through_outside=True, rule="no shaded cell is walled in")
    assert model.encoding(shaded).problem.count() == 2**9 - 2**4


@pytest.mark.parametrize("engine", ENGINES)
def test_large_counts_beside_small_ones(engine):
    model = kit.Model()
    shaded = model.shading(14)
    model.count(shaded.groups([range(3), range(10), range(10, 14)]), at_least=[1, 7, 0], at_most=[1, 8, 1], rule="r")
    assert model.encoding(shaded).problem.count(engine=engine) == 3 * (7 + 1) * 5
