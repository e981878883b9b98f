"""Picks a part of a solution that is worth solving again: options that stand in the way of the same cheap ones."""

cimport cython
from libc.stdint cimport uint64_t

from dlx_core._memory cimport Ints, Memory, push
from dlx_core._model cimport Model
from dlx_core._engines.chance cimport below


@cython.final
cdef class Neighbourhoods(Memory):
    cdef Model model
    cdef int* holder  # by item: an option of the solution that uses it, or -1
    cdef int* freed  # by option: the last call that freed it
    cdef int call
    cdef Ints options, part

    def __init__(self, Model model):
        self.model, self.holder, self.freed = model, self.ints(model.n_items, -1), self.ints(model.n_options, 0)
        self.own(&self.options)
        self.own(&self.part)

    def kept(self, solution, int size, uint64_t random):
        """The solution without about `size` of its options."""
        cdef Model model = self.model
        cdef int k, o, e, x, rival, other, n = len(solution)
        self.call = self.call % 1_000_000_000 + 1
        self.options.size = self.part.size = 0
        for x in range(model.n_items):
            self.holder[x] = -1
        for o in solution:
            if not 0 <= o < model.n_options:
                raise IndexError(f"there is no option {o}")
            push(&self.options, o)
            for e in range(model.start[o], model.start[o + 1]):
                x = model.owner[model.column[e]]
                if self.holder[x] < 0 or below(&random, 2):
                    self.holder[x] = o
        for k in range(40 * size if n else 0):
            if self.part.size >= size:
                break
            if k % 40 == 0 and self.part.size <= k // 40:  # the part has stopped growing
                self.free(self.options.data[below(&random, n)])
            o = self.part.data[below(&random, <int>self.part.size)]
            x = model.column[model.start[o] + below(&random, model.start[o + 1] - model.start[o])]
            rival = o
            for _ in range(3):
                other = model.users[model.first[x] + below(&random, model.first[x + 1] - model.first[x])]
                if rival == o or (model.cost and model.cost[other] < model.cost[rival]):
                    rival = other
            for e in range(model.start[rival], model.start[rival + 1]):
                self.free(self.holder[model.owner[model.column[e]]])
        return [o for o in self.options.data[:n] if self.freed[o] != self.call]

    cdef int free(self, int option) except -1:
        if option >= 0 and self.freed[option] != self.call:
            self.freed[option] = self.call
            push(&self.part, option)
        return 0
