"""An order in which the options of each item lie close together, however the problem was written."""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t

from dlx_core._memory cimport Memory
from dlx_core._model cimport Model
from dlx_core.polling cimport tick


@cython.final
cdef class Tournament(Memory):
    """Finds the least of n keys. They are the leaves n to 2n - 1 of a tree, whose node k has the least key below it."""

    cdef int64_t* keys
    cdef int n

    def __init__(self, int n):
        self.n, self.keys = n, <int64_t*>self.zeros(2 * n + 2, sizeof(int64_t))

    cdef void set(self, int index, int64_t key) noexcept:
        cdef int node = self.n + index
        self.keys[node] = key
        while node > 1:
            node //= 2
            self.keys[node] = min(self.keys[2 * node], self.keys[2 * node + 1])

    cdef int winner(self) noexcept:
        cdef int node = 1
        while node < self.n:
            node = 2 * node + (self.keys[2 * node] != self.keys[node])
        return node - self.n


def clustered_options(Model model):
    """All options. The primary item with the fewest that are not yet listed comes next, which sweeps over a board.

    Among equals, the item that lost an option last goes first.
    """
    cdef Tournament queue = Tournament(model.n_primary)
    cdef int* unlisted = queue.ints(model.n_primary, 0)  # by item
    cdef int* touched = queue.ints(model.n_primary, -1)  # by item: the last turn in which it lost an option
    cdef int* changed = queue.ints(model.n_primary, 0)  # the items that lost one in this turn
    cdef int* listed = queue.ints(model.n_options, False)
    cdef int turn, item, other, option, k, e, n_changed
    cdef Py_ssize_t unpolled = 0
    cdef list order = []
    for item in range(model.n_primary):
        unlisted[item] = model.first[item + 1] - model.first[item]
        queue.set(item, <int64_t>unlisted[item] << 32)
    for turn in range(model.n_primary):
        item, n_changed = queue.winner(), 0
        for k in range(model.first[item], model.first[item + 1]):
            option = model.users[k]
            if listed[option]:
                continue
            listed[option] = True
            order.append(option)
            tick(&unpolled, 5 * (model.start[option + 1] - model.start[option]))
            for e in range(model.start[option], model.start[option + 1]):
                other = model.column[e]
                if other < model.n_primary:
                    unlisted[other] -= 1
                    if touched[other] != turn:
                        touched[other], changed[n_changed] = turn, other
                        n_changed += 1
        for k in range(n_changed):
            queue.set(changed[k], (<int64_t>unlisted[changed[k]] << 32) - turn - 1)
        queue.set(item, INT64_MAX)
    return order + [option for option in range(model.n_options) if not listed[option]]
