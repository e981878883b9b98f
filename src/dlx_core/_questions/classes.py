"""Counts the classes of solutions under a group of symmetries.

By Burnside's lemma, that is the mean number of solutions that a symmetry leaves as they are. Conjugate symmetries leave
equally many, so there is one *term* for each conjugacy class. The identity's term is a plain count, and each other term
is the count of a quotient.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from math import factorial, prod
from typing import Any

from dlx_core._definition import Definition
from dlx_core._engines.symmetry.graph import lowest_of_orbits
from dlx_core._engines.symmetry.items import Item, items_of
from dlx_core._engines.symmetry.quotient import quotient
from dlx_core._questions import enumeration
from dlx_core._questions.acting_group import ActingGroup, acting_group
from dlx_core._questions.parts import TINY
from dlx_core._questions.refined import polynomial, values_of
from dlx_core._runtime.budget import Budget, add_counters
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.run import Run
from dlx_core._stats import Stats


def count_classes(run: Run, problem: Definition, generators: Iterable[Any] | None, by: str | None) -> dict[int, int]:
    """The number of classes of each total "cost" or "size". Without `by`, they all have the total 0.

    Call it inside `with run`. The counter "symmetries" gets the size of the group.
    """
    values = None if by is None else values_of(run, by)
    with run.budget.watching():
        items, roles = items_of(problem._model, problem._rules), _roles(run)
        group = acting_group(problem, items, roles, generators)
    run.stats.counters["symmetries"] = group.size * prod(factorial(len(twins)) for twins in group.twins)
    sums = _Terms(run, items, roles, group, values).sums()
    if any(each % group.size for each in sums.values()):
        raise ValueError("a constraint is less symmetric than its symmetry_pattern() says: try check_constraint()")
    run.finish()
    return {total: sums[total] // group.size for total in sorted(sums)}


def _roles(run: Run) -> list[str]:
    model, arguments = run.cache.model, run.arguments
    roles = ["free"] * model.n_options
    for role, options in ("chosen", arguments.chosen), ("forbidden", arguments.forbidden):
        for option in options:
            roles[option] = role if roles[option] == "free" else "chosen and forbidden"
    for option in model.dropped():
        roles[option] = "dropped"
    return roles


class _Terms:
    """Adds up the terms within one budget. Meanwhile `stats.count` is the least number of classes that there can be."""

    def __init__(
        self, run: Run, items: Sequence[Item], roles: Sequence[str], group: ActingGroup, values: Sequence[int] | None
    ) -> None:
        """Solutions are counted by the total of their options' `values`. Without any, all totals are 0."""
        self._run, self._items, self._group, self._values = run, items, group, values
        self._sums: Counter[int] = Counter()
        self._forbidden = list(run.arguments.forbidden)
        self._queues = []  # of twins that a solution may have several of
        for twins in (twins for twins in group.twins if roles[twins[0]] == "free"):
            if any(colour < 0 and items[x].most_uses == 1 for x, colour in run.cache.model.entries(twins[0])):
                self._forbidden += twins[1:]
            else:
                self._queues.append(twins)

    def sums(self) -> Counter[int]:
        run, terms = self._run, dict[bytes, dict[int, int]]()
        if not set(run.arguments.chosen).isdisjoint([*self._forbidden, *run.cache.model.dropped()]):
            return self._sums
        for member, size in run.budget.watched(iter(self._group.classes)):
            cycle = lowest_of_orbits(len(member), [member.tolist()])
            key = blake2b(cycle).digest()  # symmetries with the same cycles, as sets, leave the same solutions
            if key not in terms:
                terms[key] = self._term(cycle, size, is_identity=not terms)
                run.stats.counters["terms"] = len(terms)
            self._sums.update({total: size * count for total, count in terms[key].items() if count})
            self._record(0)
            if not self._sums:
                break
        return self._sums

    def _term(self, cycle: Sequence[int], size: int, is_identity: bool) -> dict[int, int]:
        run, values = self._run, self._values
        cache, arguments = run.cache, run.arguments.forbidding(self._forbidden)
        if not is_identity or self._queues:
            with run.budget.watching():
                smaller = quotient(self._items, cache.rules, cycle, arguments.chosen, self._forbidden, self._queues)
            if smaller is None:
                return {}
            cache = EngineCache(smaller.model, smaller.rules, cache.settings)
            arguments = arguments.without_assumptions().assuming(smaller.chosen, ())
            values = values and smaller.added_up(values, cycle)
        if not is_identity:
            arguments = arguments.without_checkpoint()
            if cache.model.n_options <= TINY:
                arguments = arguments.on_one_thread()
        with self._share_of_budget(size, is_identity) as budget:
            term = Run(cache, arguments, budget)
            if values is not None:
                return polynomial(term, ((1, value) for value in values), "count by cost or size")
            with term:
                return {0: enumeration.count(term)}

    @contextmanager
    def _share_of_budget(self, size: int, is_identity: bool) -> Iterator[Budget]:
        """The identity's term is usually most of the work, so its engine, counters and progress stand for all."""
        stats, engine = self._run.stats, self._run.stats.engine

        def record(part: Stats) -> None:
            self._record(size * part.count)
            if is_identity:
                stats.done, stats.seconds_left = part.done, part.seconds_left

        with self._run.budget.side_question(also_record=record) as limits:
            budget = Budget(**limits)
            try:
                yield budget
            finally:
                if is_identity:
                    add_counters(stats, {name: n for name, n in budget.stats.counters.items() if name != "symmetries"})
        if not is_identity:
            stats.engine = engine

    def _record(self, further: int) -> None:
        self._run.stats.count = -(-(self._sums.total() + further) // self._group.size)
