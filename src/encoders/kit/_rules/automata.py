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
from .groups import Groups
from .rule import ClueList, Ints, Rule, switch
from .unrolling import MOST_MOVES, Steps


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


class _Unroller:
    """Lines in a row that have one step function share its results, and lines that are alike share their moves."""

    def __init__(self, words: str) -> None:
        self.words = words
        self.step: object = None
        self.known: dict[Hashable, Ints] = {}

    def moves(self, automaton: Automaton, domains: list[list[int]], keep_broken: bool) -> Ints:
        if automaton.step is not self.step:
            self.step, self.steps, self.known = automaton.step, Steps(automaton.step, self.words), {}
        key = automaton.start, id(automaton.accepts), keep_broken, *map(tuple, domains)
        if key not in self.known:
            self.known[key] = self.steps.unroll(automaton.start, automaton.accepts, domains, keep_broken)
        return self.known[key].copy()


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
        unroller = _Unroller(words)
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
                own = unroller.moves(automaton, domains, clue is not None)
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

    def describe_need(self, item: int) -> str:
        line = self.lines[int((self.items == item).argmax())]
        clue, block = self.clues[line], self.groups._block
        is_whole_line = (block.span_in_words(self.groups._members[line]) or "").startswith("in ")
        if clue is None or is_whole_line:
            return self.groups._need_in_words(self.words, line)
        return f"{self.words}, for {clue.name}"
