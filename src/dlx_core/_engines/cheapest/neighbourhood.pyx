"""The move of large neighbourhood search: picks a part of a solution that is worth solving again.

The part grows from a random option. Each round takes a cheap *rival* of an option in the part, one that shares a column
with it, and frees the options of the solution that stand in the rival's way.
"""

cimport cython
from libc.stdint cimport uint64_t

from dlx_core._memory cimport Ints, Memory, push
from dlx_core._model cimport Model
from dlx_core._engines.splitmix cimport random_below

cdef enum:
    ROUNDS_PER_OPTION = 40  # if the part grows by less than one option in so many rounds, it gets a random one
    RIVALS_DRAWN = 3


@cython.final
cdef class Neighbourhoods(Memory):
    cdef Model model
    cdef int* holder  # by item: an option of the solution that uses it, or -1
    cdef int* freed  # by option: the last call that freed it
    cdef int call
    cdef Ints options  # the solution
    cdef Ints part  # those of its options that this call has freed
    cdef uint64_t random

    def __init__(self, Model model):
        self.model, self.holder, self.freed = model, self.ints(model.n_items, -1), self.ints(model.n_options, 0)
        self.own(&self.options)
        self.own(&self.part)

    def fixed_options(self, solution, int size, uint64_t random):
        """The solution without a part of about `size` options. `random` is a seed."""
        cdef Model model = self.model
        cdef int k, o, e, rival
        self.call, self.random = self.call % 1_000_000_000 + 1, random
        self.load(solution)
        if not self.options.size:
            return []
        self.part.size = 0
        for k in range(ROUNDS_PER_OPTION * size):
            if self.part.size >= size:
                break
            if k % ROUNDS_PER_OPTION == 0 and self.part.size <= k // ROUNDS_PER_OPTION:
                self.free(self.draw(self.options.data, 0, <int>self.options.size))
            rival = self.cheap_rival(self.draw(self.part.data, 0, <int>self.part.size))
            for e in range(model.start[rival], model.start[rival + 1]):
                self.free(self.holder[model.owner[model.column[e]]])
        return [o for o in self.options.data[:self.options.size] if self.freed[o] != self.call]

    cdef int load(self, solution) except -1:
        cdef Model model = self.model
        cdef int o, e, x
        self.options.size = 0
        for x in range(model.n_items):
            self.holder[x] = -1
        for o in solution:
            if not 0 <= o < model.n_options:
                raise IndexError(f"there is no option {o}")
            push(&self.options, o)
            for e in range(model.start[o], model.start[o + 1]):
                x = model.owner[model.column[e]]
                if self.holder[x] < 0 or random_below(&self.random, 2):
                    self.holder[x] = o
        return 0

    cdef int draw(self, const int* values, int first, int end) noexcept:
        """A random one of values[first .. end - 1]."""
        return values[first + random_below(&self.random, end - first)]

    cdef int cheap_rival(self, int option) noexcept:
        """The cheapest of a few random options in one random column of this one. It may be the option itself."""
        cdef Model model = self.model
        cdef int other, rival = option
        cdef int column = self.draw(model.column, model.start[option], model.start[option + 1])
        for _ in range(RIVALS_DRAWN):
            other = self.draw(model.users, model.first[column], model.first[column + 1])
            if rival == option or (model.cost and model.cost[other] < model.cost[rival]):
                rival = other
        return rival

    cdef int free(self, int option) except -1:
        if option >= 0 and self.freed[option] != self.call:
            self.freed[option] = self.call
            push(&self.part, option)
        return 0
