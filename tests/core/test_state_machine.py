"""Any sequence of calls to the public API gives the oracle's answers, whatever was abandoned or failed before."""

import io
import pickle
import random
import warnings
from dataclasses import replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from oracle import assumptions, cases, writable

from dlx_core import Constraint, GaveUp, Problem, ProblemWarning, Propagator, Solver, Stats
from dlx_core._engines.settings import Settings


class Blown(Exception):
    pass


class Fuse(Constraint):
    """Always holds, but raises after `left` calls if that is set."""

    left = None

    def __init__(self, facts):
        self.facts = facts

    @classmethod
    def burn(cls, *_):
        if cls.left is not None:
            cls.left -= 1
            if cls.left < 0:
                raise Blown
        return True

    def holds(self, true):
        return self.burn()

    def propagator(self):
        return Burning()


class Burning(Propagator):
    def notice(self, fact, value):
        return Fuse.burn()


QUESTIONS = ["first", "is_unique", "count", "solutions", "cheapest", "sample", "option_counts", "estimate", "explain"]
CASES = cases() | cases(costs=True)
questions, seeds = st.sampled_from(QUESTIONS), st.integers(0, 10**6)


class Api(RuleBasedStateMachine):
    @initialize(case=CASES | CASES.map(writable), fused=st.booleans(), slice=st.sampled_from([1, 3000, 2_000_000]))
    def make(self, case, fused, slice):
        self.case, self.everything, self.open = case, case.solutions(), []
        self.settings, problem = Settings(slice=slice), case.problem()
        if fused:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ProblemWarning)
                problem = Problem(
                    problem.options,
                    primary=problem.primary,
                    secondary=problem.secondary,
                    bounds=problem.bounds,
                    costs=problem.costs,
                    constraints=[*problem.constraints, Fuse([(x, 1) for x in case.secondary])],
                )
        self.fused = fused
        self.adopt(problem)

    def adopt(self, problem):
        self.problem, self.solver = problem, Solver(problem, _settings=self.settings)

    def teardown(self):
        for iterator, _ in getattr(self, "open", ()):
            iterator.close()

    def draw(self, seed):
        """Whom to ask, with which keywords, and the solutions that fit them."""
        rng = random.Random(seed)
        keywords = assumptions(self.case, rng) if rng.random() < 0.4 else {}
        chosen, forbidden = set(keywords.get("chosen", ())), set(keywords.get("forbidden", ()))
        keywords["engine"] = rng.choice(["auto", "links", "memo", "learn"])
        keywords["seed"], keywords["jobs"] = rng.choice([None, None, seed]), rng.choice([1, 1, 1, 2])
        expected = [s for s in self.everything if chosen <= set(s) and not forbidden & set(s)]
        return rng.choice([self.problem, self.solver, self.solver]), keywords, expected

    def ask(self, question, seed, **more):
        target, keywords, expected = self.draw(seed)
        k, cost = 1 + seed % 4, lambda s: sum(self.case.costs[o] for o in s) if self.case.costs else 0
        try:
            answer = getattr(target, question)(*[k] * (question in ("cheapest", "sample")), **keywords, **more)
            answer = sorted(answer) if question == "solutions" else answer
        except GaveUp as error:
            assert set(error.solutions) <= set(expected) and error.count <= len(expected)
            assert more.keys() & {"max_nodes", "timeout"} and not error.stats.complete
            return
        match question:
            case "first":
                assert answer in (expected or [None])
            case "is_unique":
                assert answer == (len(expected) == 1)
            case "count":
                assert answer == len(expected)
            case "solutions":
                assert answer == expected
            case "cheapest":
                assert [*map(cost, answer)] == sorted(map(cost, expected))[:k]
                assert len(set(answer) & set(expected)) == len(answer)
            case "sample":
                assert len(answer) == (k if expected else 0) and set(answer) <= set(expected)
            case "option_counts":
                assert answer == [sum(o in s for s in expected) for o in range(len(self.case.options))]
            case "estimate":
                assert answer.probes or answer.solutions == len(expected)
            case "explain":
                assert (answer is None) == bool(expected)
                if answer is not None and len(self.case.options) <= 14:
                    self.check_explanation(answer, keywords)

    def check_explanation(self, items, keywords):
        bounds = self.case.bounds
        for left_out in [None, *items]:
            lifted = {x: (0, bounds.get(x, (1, 1))[1]) for x in self.case.primary if x not in items or x == left_out}
            easier = replace(self.case, bounds=bounds | lifted)
            found = easier.solutions(keywords.get("chosen", ()), keywords.get("forbidden", ()))
            assert bool(found) == (left_out is not None)

    @rule(question=questions, seed=seeds)
    def answer(self, question, seed):
        self.ask(question, seed)

    @rule(question=questions, seed=seeds, nodes=st.integers(0, 12))
    def run_out_of_nodes(self, question, seed, nodes):
        self.ask(question, seed, max_nodes=nodes)

    @rule(question=questions, seed=seeds)
    def run_out_of_time(self, question, seed):
        self.ask(question, seed, timeout=0)

    @rule(question=questions, seed=seeds, calls=st.integers(0, 5))
    def interrupt(self, question, seed, calls):
        left = iter(range(calls))

        def progress(stats):
            if next(left, None) is None:
                raise Blown

        try:
            self.ask(question, seed, progress=progress, stats=Stats())
        except Blown:
            assert next(left, None) is None

    @precondition(lambda self: self.fused and not self.open)  # threads of an open iterator would burn the fuse too
    @rule(question=questions, seed=seeds, calls=st.integers(0, 15))
    def blow_the_fuse(self, question, seed, calls):
        Fuse.left = calls
        try:
            self.ask(question, seed)
            assert Fuse.left >= 0 or self.draw(seed)[1]["jobs"] > 1, "the constraint's exception was swallowed"
        except Blown:
            assert Fuse.left < 0
        finally:
            Fuse.left = None

    @rule(seed=seeds)
    def open_iterator(self, seed):
        target, keywords, expected = self.draw(seed)
        self.open.append((target.solutions(**keywords), set(expected)))

    @precondition(lambda self: self.open)
    @rule(seed=seeds, steps=st.sampled_from([1, 2, 10**6]))
    def advance_iterator(self, seed, steps):
        iterator, left = self.open[seed % len(self.open)]
        for _ in range(steps):
            solution = next(iterator, None)
            if solution is None:
                assert not left
                del self.open[seed % len(self.open)]
                return
            left.remove(solution)
            assert self.problem.verify(solution)

    @precondition(lambda self: self.open)
    @rule(seed=seeds, close=st.booleans())
    def abandon_iterator(self, seed, close):
        iterator, _ = self.open.pop(seed % len(self.open))
        if close:
            iterator.close()

    @rule()
    def pickle_and_load(self):
        self.adopt(pickle.loads(pickle.dumps(self.problem)))

    def fits_a_file(self):
        return not self.fused and self.case == writable(self.case)

    @precondition(lambda self: not self.fits_a_file())
    @rule()
    def fail_to_write(self):
        stream = io.BytesIO()
        with pytest.raises(ValueError, match=r"directive|cannot hold"):
            self.problem.write(stream)
        assert not stream.getvalue()

    @precondition(fits_a_file)
    @rule()
    def write_and_read(self):
        stream = io.BytesIO()
        self.problem.write(stream)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ProblemWarning)
            self.adopt(Problem.read(io.BytesIO(stream.getvalue())))


TestApi = Api.TestCase
TestApi.settings = settings(max_examples=80, stateful_step_count=25)
