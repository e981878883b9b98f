"""A model whose options are in another order, so that a seeded search tries them in that order."""

from libc.stdint cimport int64_t

from dlx_core._memory cimport push
from dlx_core._model cimport Model, copied
from dlx_core.polling cimport tick


def with_order(Model model, order):
    """A model with these options, in this order, and the same items and columns."""
    cdef Model other = Model.__new__(Model)
    cdef int o, e
    cdef Py_ssize_t unpolled = 0
    other.n_primary, other.n_items, other.n_columns = model.n_primary, model.n_items, model.n_columns
    other.bounded = model.bounded
    other.owner = copied(other, model.owner, model.n_columns)
    other.colour = copied(other, model.colour, model.n_columns)
    other.facts = copied(other, model.facts, model.n_items + 1)
    other.lower = copied(other, model.lower, model.n_primary)
    other.upper = copied(other, model.upper, model.n_primary)
    other.own(&other._start)
    other.own(&other._column)
    if model.cost:
        other.cost = <int64_t*>other.zeros(len(order), sizeof(int64_t))
    push(&other._start, 0)
    for o in order:
        if not 0 <= o < model.n_options:
            raise IndexError(f"there is no option {o}: the problem has {model.n_options}")
        tick(&unpolled, model.start[o + 1] - model.start[o])
        for e in range(model.start[o], model.start[o + 1]):
            push(&other._column, model.column[e])
        push(&other._start, <int>other._column.size)
        if model.cost:
            other.cost[other.n_options] = model.cost[o]
        other.n_options += 1
    other.start, other.column, other.n_entries = other._start.data, other._column.data, <int>other._column.size
    other._index()
    return other


def shuffled_options(int n_options, random):
    """The options in the order that `random.shuffle` gives them, which takes seconds for millions and cannot poll."""
    cdef list order = list(range(n_options))
    cdef Py_ssize_t last, other, unpolled = 0
    cdef int bits = len(order).bit_length()
    for last in range(n_options - 1, 0, -1):
        tick(&unpolled, 8)
        if (last + 1) >> (bits - 1) == 0:
            bits -= 1
        other = random.getrandbits(bits)
        while other > last:
            other = random.getrandbits(bits)
        order[last], order[other] = order[other], order[last]
    return order
