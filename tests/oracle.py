"""Random problems, and their solutions by brute force. Nothing here uses the engine's logic."""

import random
import warnings
from dataclasses import dataclass, field, replace
from itertools import combinations

from hypothesis import strategies as st

from dlx_core import Coloured, Constraint, NoCycle, Problem, ProblemWarning, Propagator, SingleLoop


class AtMost(Constraint):
    """At most k facts are true. `style` says how much help its propagator gives: none, pruning, or reasons and keys."""

    def __init__(self, facts, k, style):
        self.facts, self.k, self.style = facts, k, style

    def holds(self, true):
        return len(true) <= self.k

    def propagator(self):
        return {"judge": Propagator, "prune": Counting, "explain": Explaining}[self.style]()


class Counting(Propagator):
    def start(self):
        self.true = self.cells(1)

    def notice(self, fact, value):
        self.true[0] += value
        if self.true[0] == self.constraint.k:
            for other in range(len(self.constraint.facts)):
                if self.value(other) is None:
                    self.force(other, False)
        return self.true[0] <= self.constraint.k


class Explaining(Counting):
    def reason(self, fact):
        return [k for k in range(len(self.constraint.facts)) if self.value(k)]

    def key(self):
        return [self.true[0]]


@dataclass
class Case:
    """Options map items to a colour or None. The edges of `graph` are on in colour 1."""

    primary: list
    secondary: list
    options: list
    bounds: dict = field(default_factory=dict)
    costs: list | None = None
    graph: dict | None = None
    rule: str = "loop"
    at_most: tuple | None = None  # the arguments of AtMost

    def constraints(self):
        constraints = [AtMost(*self.at_most)] if self.at_most else []
        if self.graph is not None:
            constraints.append({"loop": SingleLoop, "paths": NoCycle}[self.rule](self.graph))
        return constraints

    def problem(self):
        options = [[x if c is None else Coloured(x, c) for x, c in option.items()] for option in self.options]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ProblemWarning)
            return Problem(
                options,
                primary=self.primary,
                secondary=self.secondary,
                bounds=self.bounds,
                costs=self.costs,
                constraints=self.constraints(),
            )

    def solutions(self, chosen=(), forbidden=()):
        """Every solution, sorted: each option in turn is left out or, if nothing is then overused, taken."""
        limits = {x: self.bounds.get(x, (1, 1)) for x in self.primary}
        last = {x: k for k, option in enumerate(self.options) for x in option}
        partial = [((), {})]
        for k, option in enumerate(self.options):
            taken = []
            for options, uses in partial if any(x in limits for x in option) else ():
                uses = {**uses, **{x: (*uses.get(x, ()), colour) for x, colour in option.items()}}
                if all(
                    len(uses[x]) <= limits[x][1] if x in limits else len(uses[x]) == 1 or {*uses[x]} == {c} - {None}
                    for x, c in option.items()
                ):
                    taken.append(((*options, k), uses))
            ended = [x for x in option if x in limits and last[x] == k]
            partial = [p for p in partial + taken if all(len(p[1].get(x, ())) >= limits[x][0] for x in ended)]
        return sorted(
            options
            for options, uses in partial
            if all(len(uses.get(x, ())) >= limits[x][0] for x in limits)
            and set(chosen) <= set(options)
            and not set(forbidden) & set(options)
            and self.obeys({(x, colours[0]) for x, colours in uses.items()})
        )

    def obeys(self, facts):
        if self.at_most and sum(fact in facts for fact in self.at_most[0]) > self.at_most[1]:
            return False
        if self.graph is None:
            return True
        edges = [ends for item, ends in self.graph.items() if (item, 1) in facts]
        ends = [v for edge in edges for v in edge]
        parts = [{v} for v in set(ends)]
        for edge in edges:
            joined = [part for part in parts if part & {*edge}]
            parts = [part for part in parts if part not in joined] + [set().union(*joined)]
        degrees = {ends.count(v) for v in ends}
        if self.rule == "loop":
            return degrees == {2} and len(parts) == 1
        return degrees <= {1, 2} and len(edges) == len(set(ends)) - len(parts)


def random_case(rng, bounds=False, costs=False, constraints=False):
    """Options are drawn around a few planted solutions, so that many cases have several."""
    primary = [f"p{k}" for k in range(rng.randint(0, 7))]
    secondary = [f"s{k}" for k in range(rng.randint(0, 6))]
    options = []
    for _ in range(rng.randint(0, 5)):
        left = rng.sample(primary, len(primary))
        colours = {x: rng.choice([None, 0, 1, 1, 2]) for x in secondary}
        while left or rng.random() < 0.1:
            n = rng.randint(1, 3)
            items, left = left[:n] + rng.sample(secondary, rng.randint(0, min(3, len(secondary)))), left[n:]
            options.append({x: colours.get(x) for x in rng.sample(items, len(items))})
    rng.shuffle(options)
    case = Case(primary, secondary, options[: 12 if bounds else 22])
    if bounds:
        for x in rng.sample(primary, rng.randint(0, len(primary))):
            lower = rng.choice([0, 0, 1, 1, 2])
            case.bounds[x] = lower, max(1, lower + rng.randint(0, 2))
    if constraints and secondary:
        facts = [(rng.choice(secondary), rng.randint(0, 3)) for _ in range(rng.randint(0, 6))]
        case.at_most = facts, rng.randint(0, 3), rng.choice(["judge", "prune", "explain"])
        if rng.random() < 0.4:
            case.graph = {x: tuple(rng.sample(range(3), 2)) for x in secondary}
            case.rule = rng.choice(["loop", "paths"])
    return priced(case, rng) if costs else case


def random_graph_case(rng, bounds=False, costs=False):
    """A graph whose edges are switched on by the vertices' options, or each by itself, or in bunches."""
    n = rng.randint(2, 8)
    pairs = list(combinations(range(n), 2))
    ends = rng.sample(pairs, min(len(pairs), rng.randint(n, 11))) + rng.sample(pairs, rng.randint(0, 1))
    graph = {f"e{k}": pair for k, pair in enumerate(ends)}
    case = Case([], list(graph), [], graph=graph, rule=rng.choice(["loop", "loop", "paths"]))
    style = rng.choice(["vertices", "vertices", "edges", "bunches"])
    for k in range(n if style == "vertices" else len(graph) if style == "edges" else 4):
        case.primary.append(f"p{k}")
        if style == "vertices":
            around = [x for x in graph if k in graph[x]]
            ons = [on for d in rng.choice([(0, 2), (0, 2), (2,), (0, 1, 2)]) for on in combinations(around, d)]
            case.options += [{f"p{k}": None, **{x: int(x in on) for x in around}} for on in ons if rng.random() < 0.95]
        elif style == "edges":
            case.options += [{f"p{k}": None, f"e{k}": 1}, {f"p{k}": None, **rng.choice([{}, {f"e{k}": 0}])}]
        else:
            for _ in range(4):
                bunch = rng.sample(list(graph), rng.randint(0, min(3, len(graph))))
                case.options.append({f"p{k}": None, **{x: rng.choice([1, 1, 1, 0, None]) for x in bunch}})
    if bounds and style != "vertices":
        case.bounds = {x: rng.choice([(0, 1), (1, 2), (0, 2)]) for x in case.primary[:2]}
    return priced(case, rng) if costs else case


def priced(case, rng):
    most = rng.choice([1, 5, 100, 2**40])
    least = rng.choice([0, -most])
    case.costs = [rng.randint(least, most) for _ in case.options]
    return case


def cases(bounds=True, costs=False, constraints=True):
    """Any mixture of what is allowed."""

    def make(seed):
        rng = random.Random(seed)
        with_bounds = bounds and rng.random() < 0.4
        if constraints and rng.random() < 0.35:
            return random_graph_case(rng, with_bounds, costs)
        return random_case(rng, with_bounds, costs, constraints and rng.random() < 0.4)

    return st.integers(0, 2**48).map(make)


def writable(case):
    """The case, changed as little as it takes for a DLX file to hold it."""
    primary = case.primary or ["p0"]
    options = [option or {primary[0]: None} for option in case.options]
    return replace(case, primary=primary, options=options, at_most=None)


def assumptions(case, rng):
    """Keywords for a question: a few options chosen and a few forbidden."""
    options = range(len(case.options))
    return {key: rng.choices(options, k=rng.choice([0, 0, 1, 2])) if options else [] for key in ("chosen", "forbidden")}
