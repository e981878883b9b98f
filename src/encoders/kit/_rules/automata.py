"""A rule about a line of variables that can be checked by reading it once, from one end to the other.

The reader is a deterministic automaton. Each variable of the line gets a small table, of the state before it, its value
and the state after it. The states are secondary items, whose colours follow from the values.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dlx_core import Builder
from dlx_core.polling import poll

from .._encoding import Clue
from .._rule_error import RuleError
from .groups import Groups
from .relations import called
from .rule import ClueList, Ints, Rule, switch

MOST_MOVES = 500_000  # from a state to the next, along one line

Moves = list[tuple[int, int, int]]  # for one variable: the state before, its value, and the state after


class Automaton(NamedTuple):
    start: Hashable
    step: Callable[[Any, int], Hashable | None]  # the next state, or None if the rule is broken
    accepts: Callable[[Any], object]  # whether the line may end in this state
    # A quick way to the moves that obey the rule, given the length of a line whose variables are all 0 or 1.
    binary_moves: Callable[[int], Ints] | None = None


def counting(value: int, low: int, high: int) -> Automaton:
    """From `low` to `high` of the variables have this value."""

    def step(count: int, seen: int) -> int | None:
        return count + (seen == value) if count + (seen == value) <= high else None

    return Automaton(0, step, lambda count: low <= count <= high)


def adding(weights: Sequence[int], total: int) -> Automaton:
    """The values, each times its weight, add up to the total. A state is a position and the sum so far."""
    last_fall = max((k for k, weight in enumerate(weights) if weight < 0), default=-1)
    last_rise = max((k for k, weight in enumerate(weights) if weight > 0), default=-1)

    def step(state: tuple[int, int], value: int) -> tuple[int, int] | None:
        position, so_far = state[0] + 1, state[1] + weights[state[0]] * value
        is_out_of_reach = (so_far > total and position > last_fall) or (so_far < total and position > last_rise)
        return None if is_out_of_reach else (position, so_far)

    return Automaton((0, 0), step, lambda state: state[1] == total)


def running(lengths: Sequence[int]) -> Automaton:
    """The runs of values other than 0 have these lengths. A state is the runs finished and the length of the next."""

    def step(state: tuple[int, int], value: int) -> tuple[int, int] | None:
        finished, length = state
        if value:
            return (finished, length + 1) if finished < len(lengths) and length < lengths[finished] else None
        if length == 0:
            return state
        return (finished + 1, 0) if length == lengths[finished] else None

    return Automaton((0, 0), step, lambda state: step(state, 0) == (len(lengths), 0), partial(_moves_of_runs, lengths))


def _moves_of_runs(lengths: Sequence[int], n_cells: int) -> Ints:
    """Rows of a position, the state before it, its value and the state after it, in the order of the positions.

    The line is the runs with one 0 between each two, and some spare 0s. A state counts the spare 0s so far.
    """
    n_spare = n_cells - max(sum(lengths) + len(lengths) - 1, 0)
    if n_spare < 0:
        return np.empty((0, 4), np.int32)
    packed = np.array([value for length in lengths for value in [0] + [1] * length][1:], np.int32)
    takes_spare = np.append(True, packed == 0)  # after so many of the packed values
    takes_spare[-1] = True
    done, spare = np.indices((len(packed), n_spare + 1)).reshape(2, -1)
    onward = np.column_stack([done + spare, spare, packed[done], spare])
    done, spare = takes_spare[:, None].repeat(n_spare, axis=1).nonzero()
    waiting = np.column_stack([done + spare, spare, np.zeros_like(done), spare + 1])
    moves = np.concatenate([onward, waiting])
    moves[:, 1::2] -= np.maximum(moves[:, :1] + [0, 1] - len(packed), 0)  # at each position, the first state is 0
    return moves[moves[:, 0].argsort(kind="stable")]


def _unroll(automaton: Automaton, domains: Sequence[Sequence[int]], keep_broken: bool, words: str) -> list[Moves]:
    """The moves for each variable. After the last, the state is 1 if the rule holds and 0 if not.

    States from which the same continuations are accepted are merged. Those from which none is are left out, unless
    `keep_broken` is set.
    """
    states: list[Hashable | None] = [automaton.start]
    steps: list[list[list[int]]] = []  # [position][state][index of a value]: the number of the next state
    size = 0
    for domain in domains:
        poll()
        size += len(states) * len(domain)
        if size > MOST_MOVES:
            raise RuleError.of(words, f"it is too large to build: the limit is {MOST_MOVES:,} moves along a line")
        numbers: dict[Hashable | None, int] = {}
        steps.append([])
        for state in states:
            reached = [None if state is None else called(automaton.step, (state, value), words) for value in domain]
            steps[-1].append([numbers.setdefault(following, len(numbers)) for following in reached])
        states = list(numbers)

    broken = 0 if keep_broken else -1
    classes = [1 if state is not None and called(automaton.accepts, (state,), words) else broken for state in states]
    moves: list[Moves] = []
    for domain, successors in zip(reversed(domains), reversed(steps)):
        futures = [tuple(classes[following] for following in row) for row in successors]
        alive = {future: None for future in futures if max(future, default=-1) >= 0}
        merged = {future: number for number, future in enumerate(alive)}
        moves.append([(k, v, after) for future, k in merged.items() for v, after in zip(domain, future) if after >= 0])
        classes = [merged.get(future, -1) for future in futures]
    return moves[::-1]


class Chains(Rule):
    """An automaton for each group. A group with a clue also has the moves that break the rule, to be switched off."""

    def __init__(self, words: str, groups: Groups, automata: Sequence[Automaton], clues: ClueList | None) -> None:
        """The automata are run at once, while any variables that their functions refer to are as the caller meant."""
        self.words, self.groups = words, groups
        self.clues = [None] * len(groups) if clues is None else clues
        self.block = block = groups._block
        allowed = block.allowed().tolist()
        places: list[int] = []  # of the variable of each step, through all the lines
        lines: list[int] = []  # the line of each step
        moves = [np.empty((0, 4), np.int32)]  # each row is a step, and one of its moves
        self.last_steps: list[int] = []
        for number, (line, automaton, clue) in enumerate(zip(groups._members, automata, self.clues)):
            if not line:  # one step, which reads nothing, gives the verdict an item
                line, automaton = [-1], automaton._replace(step=lambda state, _: state)
            is_binary = block.values == (0, 1) and block.exists[line].all()
            if automaton.binary_moves and is_binary and clue is None and 2 * len(line) ** 2 <= MOST_MOVES:
                poll()
                own = automaton.binary_moves(len(line))
            else:
                domains = [
                    [value for value, fits in zip(block.values, allowed[place]) if fits] if block.exists[place] else [0]
                    for place in line
                ]
                unrolled = enumerate(_unroll(automaton, domains, clue is not None, self.words))
                own = np.array([(step, *move) for step, some in unrolled for move in some], np.int32).reshape(-1, 4)
            own[:, 0] += len(places)
            moves.append(own.astype(np.int32, copy=False))
            places += line
            lines += [number] * len(line)
            self.last_steps.append(len(places) - 1)
        self.places, self.lines = np.array(places, np.intp), lines
        self.moves = np.concatenate(moves)

    def prepare(self) -> None:
        self.block.colour(self.places)

    def declare(self, builder: Builder) -> None:
        steps, before = self.moves[:, 0], self.moves[:, 1]
        has_choice = np.zeros(len(self.places), bool)  # a step with only one state before it needs no item for that
        has_choice[steps[before > 0]] = True
        self.items = builder.primary("step", len(self.places))
        self.states = np.append(builder.secondary("state", len(self.places), where=has_choice), -1)

    def add_options(self, builder: Builder) -> None:
        steps = self.moves[:, 0]
        items = [self.items[steps], self.states[steps], self.block.items[self.places[steps]], self.states[steps + 1]]
        colours = self.moves.copy()
        colours[:, 0] = Builder.PLAIN
        self.options = builder.add(np.column_stack(items), colours)

    def switches(self) -> Iterator[Clue]:
        steps = self.moves[:, 0]
        for clue, last in zip(self.clues, self.last_steps):
            if clue is not None:
                own: Ints = np.arange(*steps.searchsorted([last, last + 1]))
                yield switch(clue, own + self.options.start, self.moves[own, 3] == 1)

    def describe(self, item: int) -> str:
        return self.groups._in_words(self.words, self.lines[int((self.items == item).argmax())])
