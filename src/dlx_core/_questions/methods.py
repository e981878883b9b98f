"""The methods by which a Problem and a Solver are asked their questions. They check the arguments and start a run.

Only listing and counting are imported at once, to keep start-up short.
"""

from __future__ import annotations

from collections.abc import Generator, Hashable, Iterable, Mapping
from operator import index
from typing import TYPE_CHECKING, Any, Literal, overload

from dlx_core._definition import Definition
from dlx_core._entries import Solution
from dlx_core._errors import GaveUp, InputError
from dlx_core._option_sets import is_flag
from dlx_core._questions import enumeration
from dlx_core._runtime.arguments import Arguments
from dlx_core._runtime.budget import UNLIMITED, Budget
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.keywords import (
    BudgetKeywords,
    CountKeywords,
    ForcedKeywords,
    ListingKeywords,
    LocalKeywords,
    ResumableKeywords,
    SampleKeywords,
    Unpack,
    check_names,
    documents,
    names,
)
from dlx_core._runtime.run import Run

if TYPE_CHECKING:
    from fractions import Fraction

    from dlx_core._questions.estimation import Estimate
    from dlx_core._questions.forcing import Forced
    from dlx_core._questions.refutation import Refutation
    from dlx_core._shard import Shard

# At run time every question accepts every name, so that a caller may pass `cluster=None` to all of them alike.
_NAMES = names(CountKeywords)


class Questions:
    """A solution is a sorted tuple of option indices. A question that reaches one of its limits raises GaveUp."""

    def _engine_cache(self) -> EngineCache:
        raise NotImplementedError

    def _definition(self) -> Definition:
        raise NotImplementedError

    @documents(ListingKeywords)
    def solutions(
        self, limit: int | None = None, **keywords: Unpack[ListingKeywords]
    ) -> Generator[Solution, None, None]:
        """Every solution, or at most `limit`. They are found as they are asked for."""
        if limit is None or index(limit) > UNLIMITED:
            limit = UNLIMITED
        elif limit < 0:
            raise ValueError("limit cannot be negative")
        return enumeration.solutions(self._run("solutions", keywords), limit)

    @documents(ListingKeywords)
    def first(self, **keywords: Unpack[ListingKeywords]) -> Solution | None:
        """A solution, or None if there is none. The empty tuple can be a solution, so test with `is None`."""
        found = self._at_most("first", 1, keywords)
        return found[0] if found else None

    @documents(ListingKeywords)
    def is_unique(self, **keywords: Unpack[ListingKeywords]) -> bool:
        """Whether there is exactly one solution."""
        return len(self._at_most("is_unique", 2, keywords)) == 1

    @overload
    def count(self, *, shard: tuple[int, int] | str, **keywords: Unpack[ResumableKeywords]) -> Shard: ...
    @overload
    def count(
        self,
        *,
        by: None = None,
        up_to_symmetry: bool = False,
        generators: Iterable[Any] | None = None,
        **keywords: Unpack[CountKeywords],
    ) -> int: ...
    @overload
    def count(
        self,
        *,
        by: Literal["cost", "size"],
        up_to_symmetry: bool = False,
        generators: Iterable[Any] | None = None,
        **keywords: Unpack[CountKeywords],
    ) -> dict[int, int]: ...

    @documents(CountKeywords)
    def count(
        self,
        *,
        by: str | None = None,
        up_to_symmetry: bool = False,
        generators: Iterable[Any] | None = None,
        **keywords: Unpack[CountKeywords],
    ) -> int | dict[int, int]:
        """The exact number of solutions.

        With `by`, a dict with the number of solutions of each total "cost", or of each "size", which is the number of
        options. Its keys ascend, and it has no zeros. Such a count cannot use a cluster, checkpoint or shard.

        With `up_to_symmetry`, it counts the classes of solutions under the problem's symmetries, or under the group of
        some `generators`. Each lists the image of every option, or maps items to items. The size of the group is
        `stats.counters["symmetries"]`.

        With `shard`, a `Shard`: the number of solutions in one share of the search, for `merge` to add up.
        """
        if not is_flag(up_to_symmetry):
            raise TypeError("up_to_symmetry is True or False; give permutations as generators=")
        if generators is not None and not up_to_symmetry:
            raise ValueError("generators= needs up_to_symmetry=True")
        if up_to_symmetry:
            from dlx_core._questions.classes import count_classes

            with self._run("count", keywords) as run:
                counts = count_classes(run, self._definition(), generators, by)
            return sum(counts.values()) if by is None else counts
        if by is not None:
            from dlx_core._questions.refined import count_by

            return count_by(self._run("count", keywords), by)
        if keywords.get("shard") is not None:
            from dlx_core._questions.shards import counting

            return counting.count(self._run("count", {**keywords, "shard": None, "seed": None}), keywords["shard"])
        with self._run("count", keywords) as run:
            return enumeration.count(run)

    @documents(LocalKeywords)
    def weighted_count(self, weights: Iterable[int | Fraction], **keywords: Unpack[LocalKeywords]) -> int | Fraction:
        """The exact sum, over all solutions, of the product of their options' weights.

        `weights` has an integer or a Fraction for each option, of any sign. The sum is an integer if they all are.
        """
        from dlx_core._questions.weighting import weighted_count

        return weighted_count(self._run("weighted_count", keywords), weights)

    @documents(SampleKeywords)
    def sample(self, k: int = 1, seed: int | None = None, **keywords: Unpack[SampleKeywords]) -> list[Solution]:
        """k solutions, drawn uniformly and independently, so they may repeat. There are none if there is no solution.

        The same `seed` gives the same draw. Sampling uses one thread.
        """
        from random import Random

        from dlx_core._questions.sampling import MOST_SAMPLES, sample

        if not 0 <= index(k) <= MOST_SAMPLES:
            raise InputError(f"the number of samples must be from 0 to {MOST_SAMPLES:,}")
        run = self._run_on_one_thread("sample", keywords)
        if seed is not None and run.arguments.engine in ("auto", "learn"):
            # What was learned from earlier questions must not change the draw.
            fresh = EngineCache(run.cache.model, run.cache.rules, run.cache.settings)
            run = Run(fresh, run.arguments, run.budget)
        with run:
            if not k:
                return []
            return sample(run, k, Random(None if seed is None else str(index(seed))))

    @documents(LocalKeywords)
    def option_counts(self, **keywords: Unpack[LocalKeywords]) -> list[int]:
        """For each option, the number of solutions that use it. This uses one thread."""
        from dlx_core._questions.sampling import option_counts

        with self._run_on_one_thread("option_counts", keywords) as run:
            return option_counts(run)

    @documents(ListingKeywords)
    def cheapest(self, k: int = 1, **keywords: Unpack[ListingKeywords]) -> list[Solution]:
        """The k cheapest solutions, or all if there are fewer, cheapest first. GaveUp carries the best so far."""
        from dlx_core._questions.optimisation import cheapest

        if index(k) < 0:
            raise ValueError("k cannot be negative")
        with self._run("cheapest", keywords) as run, run.budget.watching():
            return cheapest(run, min(k, UNLIMITED), self._definition().costs)

    @documents(LocalKeywords)
    def estimate(self, probes: int | None = None, **keywords: Unpack[LocalKeywords]) -> Estimate:
        """Estimates the nodes, solutions and seconds of a count by the links engine on one thread.

        It makes that many random `probes` of the search tree, or by default as many as take about a second.
        """
        from dlx_core._questions.estimation import estimate

        if probes is not None:
            if index(probes) < 2:
                raise ValueError("an estimate needs at least 2 probes")
            probes = min(probes, UNLIMITED)
        with self._local_run("estimate", keywords) as run, run.budget.watching():
            return estimate(run, probes)

    @documents(LocalKeywords)
    def explain(
        self, among: Iterable[Hashable] | None = None, **keywords: Unpack[LocalKeywords]
    ) -> list[Hashable] | None:
        """A minimal list of primary items that cannot be covered together, or None if there is a solution.

        The other items of `among` (by default, of all) may stay uncovered. Every other rule remains in force.
        """
        from dlx_core._questions.explanation import explain

        primary = self._definition().primary
        items = range(len(primary)) if among is None else _numbers_among(primary, list(among))
        with self._local_run("explain", keywords) as run, run.budget.watching():
            needed = explain(run, items)
        return None if needed is None else [primary[item] for item in needed]

    @documents(ForcedKeywords)
    def forced(self, among: Iterable[Hashable] | None = None, **keywords: Unpack[ForcedKeywords]) -> Forced | None:
        """The options and colours that are in every solution, and in none. It is None if there is no solution.

        `among` lists the options, by number, and the colours, as `Coloured(item, colour)`, that are to be decided. By
        default they are all options, and all colours that some option gives. GaveUp carries what was proved.
        """
        from dlx_core._questions.forcing import Forced, forced_literals

        check_names("forced", keywords, names(ForcedKeywords))
        atoms, proved = self._definition()._atoms(among), list[int]()

        def so_far() -> Forced:
            holding = set(proved)
            always = frozenset(name for name, atom in atoms.items() if 2 * atom in holding)
            return Forced(
                always, frozenset(name for name, atom in atoms.items() if atom < 0 or 2 * atom + 1 in holding)
            )

        with self._run("forced", keywords) as run:
            try:
                solvable = forced_literals(run, [atom for atom in atoms.values() if atom >= 0], proved)
            except GaveUp as error:
                error.forced = so_far() if run.stats.count else None
                raise
            run.finish()
        return so_far() if solvable else None

    @documents(BudgetKeywords)
    def refutation(self, **keywords: Unpack[BudgetKeywords]) -> Refutation | None:
        """Weights on the items which prove that there is no solution, or None if none are found.

        None proves nothing, since most problems without a solution have no such weights.
        """
        from dlx_core._questions.refutation import refutation

        check_names("refutation", keywords, names(BudgetKeywords))
        with self._run("refutation", keywords) as run:
            return refutation(run, self._definition()._names)

    def _run(self, question: str, keywords: Mapping[str, Any]) -> Run:
        if keywords:
            check_names(question, keywords, _NAMES)
            if keywords.get("shard") is not None:
                raise InputError("only a plain count can be split into shards")
        cache, given = self._engine_cache(), keywords.get
        budget = Budget(given("timeout"), given("max_nodes"), given("stats"), given("progress"))
        return Run(cache, Arguments(keywords, cache.model.n_options), budget)

    def _local_run(self, question: str, keywords: Mapping[str, Any]) -> Run:
        run = self._run(question, keywords)
        run.arguments.refuse_cluster_or_checkpoint(question)
        return run

    def _run_on_one_thread(self, question: str, keywords: Mapping[str, Any]) -> Run:
        run = self._local_run(question, keywords)
        return Run(run.cache, run.arguments.on_one_thread(), run.budget)

    def _failed_assumptions(self, keywords: Mapping[str, Any]) -> set[int] | None:
        return enumeration.failed_assumptions(self._run("first", keywords))

    def _at_most(self, question: str, limit: int, keywords: ListingKeywords) -> list[Solution]:
        found: list[Solution] = []
        try:
            found.extend(enumeration.solutions(self._run(question, keywords), limit, batch=limit))
        except GaveUp as error:
            error.solutions = found
            raise
        return found


def _numbers_among(primary: Iterable[Hashable], among: list[Hashable]) -> list[int]:
    """The numbers of these primary items, distinct and in order."""
    if len(among) > 2 and all(map(is_flag, among)):
        raise TypeError("among= takes a list of items, not a mask of True and False")
    numbers = {item: number for number, item in enumerate(primary)}
    try:
        return sorted({numbers[item] for item in among})
    except KeyError as error:
        raise ValueError(f"among= has {error.args[0]!r}, which is not a primary item") from None
