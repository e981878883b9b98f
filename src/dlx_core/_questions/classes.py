"""Counts the classes of solutions under a group of symmetries.

By Burnside's lemma, that is the mean number of solutions that a symmetry leaves as they are. Conjugate symmetries leave
equally many, so there is one *term* for each conjugacy class. The identity's term is a plain count, and each other term
is the count of a quotient.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from math import factorial, prod
from typing import Any, NamedTuple

from dlx_core._definition import Definition
from dlx_core._engines.symmetry.chain import Chain, Permutation, TooLarge, identity
from dlx_core._engines.symmetry.conjugacy import MOST_DIGITS, sampled_classes
from dlx_core._engines.symmetry.graph import lowest_of_orbits
from dlx_core._engines.symmetry.items import Item, columns_of, items_of
from dlx_core._engines.symmetry.quotient import quotient
from dlx_core._engines.symmetry.whole import WholeGroup
from dlx_core._errors import InputError
from dlx_core._questions import enumeration
from dlx_core._questions.generators import GeneratorReader
from dlx_core._questions.parts import TINY
from dlx_core._questions.refined import polynomial, values_of
from dlx_core._runtime.budget import Budget, add_counters
from dlx_core._runtime.engine_cache import EngineCache
from dlx_core._runtime.run import Run
from dlx_core._stats import Stats
from dlx_core.polling import poll

MOST_LISTED = 250_000  # the size of the largest group whose classes are found from a list of its members


class _Group(NamedTuple):
    """A group without the swaps of twin options, which are dealt with by taking twins only in their order."""

    size: int
    classes: Iterable[tuple[Permutation, int]]  # a member and the size of each conjugacy class; the identity is first
    twins: Sequence[Sequence[int]] = ()


def count_classes(run: Run, problem: Definition, generators: Iterable[Any] | None, by: str | None) -> dict[int, int]:
    """The number of classes of each total "cost" or "size". Without `by`, they all have the total 0.

    Call it inside `with run`. The counter "symmetries" gets the size of the group.
    """
    values = None if by is None else values_of(run, by)
    with run.budget.watching():
        items, roles = items_of(problem._model, problem._rules), _roles(run)
        try:
            if generators is None:
                group = _whole_group(problem, items, roles)
            else:
                group = _generated_group(problem, items, GeneratorReader(problem, items, roles).read(generators))
        except TooLarge as error:
            raise InputError(
                f"the problem is too symmetric to count its classes: {error}."
                " Fix a part of the solution, or from Python give generators of a smaller group"
            ) from None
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


def _whole_group(problem: Definition, items: Sequence[Item], roles: Sequence[str]) -> _Group:
    model, costs = problem._model, problem.costs
    alike: dict[Hashable, list[int]] = {}
    marks = []
    for option, role in enumerate(roles):
        poll()
        key = option if role == "dropped" else (role, costs and costs[option], *sorted(model.entries(option)))
        twins = alike.setdefault(key, [])
        marks.append((role, len(twins)))
        twins.append(option)
    group = WholeGroup(model, problem._rules, items, marks)
    return _Group(group.size, _classes(group, len(roles)), [twins for twins in alike.values() if len(twins) > 1])


def _classes(group: WholeGroup, n_options: int) -> Iterable[tuple[Permutation, int]]:
    if group.size <= MOST_LISTED:
        chain = Chain(n_options, group.centraliser(identity(n_options)) if group.size > 1 else [])
        try:
            chain.grow_beyond(group.size - 1)
            return chain.conjugacy_classes()
        except TooLarge:
            del chain  # sampling needs far less memory
    return sampled_classes(group, n_options)


def _generated_group(problem: Definition, items: Sequence[Item], generators: Sequence[Permutation]) -> _Group:
    """BLISS can help with a large group only if that is all the symmetries that keep its orbits."""
    model = problem._model
    chain = Chain(model.n_options, generators)
    if not chain.grow_beyond(MOST_LISTED):
        return _Group(chain.order, chain.conjugacy_classes())
    closure = WholeGroup(model, problem._rules, items, _orbits(model.n_options, model.n_columns, items, generators))
    if closure.size >= 10**MOST_DIGITS or not chain.grow_beyond(closure.size - 1):
        raise TooLarge(
            f"the generators make over {MOST_LISTED:,} symmetries, and so large a group must have every symmetry that"
            f" keeps its orbits of options and of items, and fewer than 10^{MOST_DIGITS}"
        )
    return _Group(closure.size, sampled_classes(closure, model.n_options))


def _orbits(n_options: int, n_columns: int, items: Sequence[Item], generators: Sequence[Permutation]) -> list[int]:
    """A number for the orbit of each option, and then of each column. Columns with equal options count as one."""
    columns = dict(columns_of(items))
    known = {frozenset(options): n_options + column for column, options in columns.items()}
    extended = []
    for images in (each.tolist() for each in [identity(n_options), *generators]):
        poll()
        moved = {column: known[frozenset(map(images.__getitem__, options))] for column, options in columns.items()}
        extended.append(images + [moved.get(column, n_options + column) for column in range(n_columns)])
    return list(lowest_of_orbits(n_options + n_columns, extended))


class _Terms:
    """Adds up the terms within one budget. Meanwhile `stats.count` is the least number of classes that there can be."""

    def __init__(
        self, run: Run, items: Sequence[Item], roles: Sequence[str], group: _Group, values: Sequence[int] | None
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
