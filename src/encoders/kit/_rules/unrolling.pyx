"""Lists the moves that an automaton can make along a line of variables."""

import numpy as np

from dlx_core.polling import poll

from .._rule_error import RuleError
from .relations import called

MOST_MOVES = 500_000  # from a state to the next, along one line


cdef class Steps:
    """A step function with numbered states, which is called only once for each state and value.

    The state 0 is None, which means that the rule is broken.
    """

    cdef object step
    cdef str words
    cdef list states
    cdef dict numbers  # of the states
    cdef list following  # for each state, a dict from a value to the number of the next state

    def __init__(self, step, words):
        self.step, self.words = step, str(words)
        self.states, self.numbers, self.following = [None], {None: 0}, [{}]

    cdef object number_of(self, state):
        number = self.numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.following.append({})
        return number

    cdef object after(self, Py_ssize_t number, value):
        cdef dict known = self.following[number]
        found = known.get(value)
        if found is None:
            found = self.number_of(called(self.step, (self.states[number], value), self.words)) if number else 0
            known[value] = found
        return found

    def unroll(self, start, accepts, list domains, bint keep_broken):
        """Rows of a position, the state before it, its value and the state after it, in the order of the positions.

        At each position the states are numbered from 0. After the last, the state is 1 if the rule holds and 0 if not.
        States from which the same continuations are accepted are merged. Those from which none is are left out, unless
        `keep_broken` is set.
        """
        cdef list domain, successors, classes, moves, layers = [], all_moves = []
        cdef dict merged, reached = {self.number_of(start): 0}  # each state's number at this position
        cdef Py_ssize_t position, first, k, width, size = 0
        cdef tuple future
        for domain in domains:
            poll()
            size += len(reached) * len(domain)
            if size > MOST_MOVES:
                cause = f"it is too large to build: the limit is {MOST_MOVES:,} moves along a line"
                raise RuleError.of(self.words, cause)
            before, reached, successors = reached, {}, []
            for state in before:
                for value in domain:
                    successors.append(reached.setdefault(self.after(state, value), len(reached)))
            layers.append(successors)

        broken = 0 if keep_broken else -1
        classes = [1 if state and called(accepts, (self.states[state],), self.words) else broken for state in reached]
        for position in reversed(range(len(domains))):
            domain = domains[position]
            width = len(domain)
            futures = tuple([classes[k] for k in <list>layers[position]])
            dead, merged, classes, moves = (-1,) * width, {}, [], []
            for first in range(0, len(futures), width or 1):
                future = futures[first:first + width]
                if future != dead and future not in merged:
                    merged[future] = number = len(merged)
                    for k in range(width):
                        if future[k] != -1:
                            moves.extend((position, number, domain[k], future[k]))
                classes.append(merged.get(future, -1))
            if not width:  # no state gets past a variable that has no value left
                return np.empty((0, 4), np.int32)
            all_moves.append(moves)
        moves = [entry for some in reversed(all_moves) for entry in <list>some]
        return np.fromiter(moves, np.int32, len(moves)).reshape(-1, 4)
