"""Finds the group under which classes are counted, and its conjugacy classes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from dlx_core._definition import Definition
from dlx_core._engines.symmetry.chain import Chain, Permutation, TooLarge, identity
from dlx_core._engines.symmetry.conjugacy import MOST_DIGITS, sampled_classes
from dlx_core._engines.symmetry.graph import lowest_of_orbits
from dlx_core._engines.symmetry.items import Item, columns_of
from dlx_core._engines.symmetry.whole import WholeGroup
from dlx_core._errors import InputError
from dlx_core._questions.generators import GeneratorReader
from dlx_core.polling import poll

MOST_LISTED = 250_000  # the size of the largest group whose classes are found from a list of its members


class ActingGroup(NamedTuple):
    """A group without the swaps of twin options, which are dealt with by taking twins only in their order."""

    size: int
    classes: Iterable[tuple[Permutation, int]]  # a member and the size of each conjugacy class; the identity is first
    twins: Sequence[Sequence[int]] = ()


def acting_group(
    problem: Definition, items: Sequence[Item], roles: Sequence[str], generators: Iterable[Any] | None
) -> ActingGroup:
    """The group of the generators or, without any, of all symmetries that keep the options' roles."""
    try:
        if generators is None:
            return _whole_group(problem, items, roles)
        return _generated_group(problem, items, GeneratorReader(problem, items, roles).read(generators))
    except TooLarge as error:
        raise InputError(
            f"the problem is too symmetric to count its classes: {error}."
            " Fix a part of the solution, or from Python give generators of a smaller group"
        ) from None


def _whole_group(problem: Definition, items: Sequence[Item], roles: Sequence[str]) -> ActingGroup:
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
    return ActingGroup(group.size, _classes(group, len(roles)), [twins for twins in alike.values() if len(twins) > 1])


def _classes(group: WholeGroup, n_options: int) -> Iterable[tuple[Permutation, int]]:
    if group.size <= MOST_LISTED:
        chain = Chain(n_options, group.centraliser(identity(n_options)) if group.size > 1 else [])
        try:
            chain.grow_beyond(group.size - 1)
            return chain.conjugacy_classes()
        except TooLarge:
            del chain  # sampling needs far less memory
    return sampled_classes(group, n_options)


def _generated_group(problem: Definition, items: Sequence[Item], generators: Sequence[Permutation]) -> ActingGroup:
    """BLISS can help with a large group only if that is all the symmetries that keep its orbits."""
    model = problem._model
    chain = Chain(model.n_options, generators)
    if not chain.grow_beyond(MOST_LISTED):
        return ActingGroup(chain.order, chain.conjugacy_classes())
    closure = WholeGroup(model, problem._rules, items, _orbits(model.n_options, model.n_columns, items, generators))
    if closure.size >= 10**MOST_DIGITS or not chain.grow_beyond(closure.size - 1):
        raise TooLarge(
            f"the generators make over {MOST_LISTED:,} symmetries, and so large a group must have every symmetry that"
            f" keeps its orbits of options and of items, and fewer than 10^{MOST_DIGITS}"
        )
    return ActingGroup(closure.size, sampled_classes(closure, model.n_options))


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
