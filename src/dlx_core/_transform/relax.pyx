"""A model in which assumptions decide which items must be covered."""

from libc.stdint cimport INT32_MAX

from dlx_core._memory cimport push
from dlx_core._model cimport Model
from dlx_core.polling cimport tick


def with_switches(Model model, list items):
    """Moves the lower bound of each of these items to a twin, which has the same options and no upper bound.

    New options, its *switches*, cover only the twin: choosing them all lifts the bound, and forbidding them keeps it.
    Returns the model and each item's switches. Options keep their numbers; columns past the primary items move up.
    """
    cdef Model other = Model.__new__(Model)
    cdef int k, x, o, e, c, n = model.n_primary, extra = len(items)
    cdef Py_ssize_t unpolled = 0
    cdef int* twin = other.ints(n, -1)
    other.n_primary, other.n_items, other.n_columns = n + extra, model.n_items + extra, model.n_columns + extra
    other.bounded = True
    other.lower, other.upper = other.ints(n + extra, 0), other.ints(n + extra, 0)
    other.owner, other.colour = other.ints(other.n_columns, 0), other.ints(other.n_columns, -1)
    other.facts = other.ints(other.n_items + 1, other.n_items)
    for x in range(n + extra):
        other.owner[x] = x
    for c in range(n, model.n_columns):
        other.owner[c + extra], other.colour[c + extra] = model.owner[c] + extra, model.colour[c]
    for x in range(n, model.n_items + 1):
        other.facts[x + extra] = model.facts[x] + extra
    for x in range(n):
        other.lower[x], other.upper[x] = model.lower[x], model.upper[x]
    other.own(&other._start)
    other.own(&other._column)
    for k, x in enumerate(items):
        twin[x] = n + k
    push(&other._start, 0)
    for o in range(model.n_options):
        tick(&unpolled, model.start[o + 1] - model.start[o])
        for e in range(model.start[o], model.start[o + 1]):
            c = model.column[e]
            push(&other._column, c if c < n else c + extra)
            if c < n and twin[c] >= 0:
                push(&other._column, twin[c])
        push(&other._start, <int>other._column.size)
    switches = []
    for x in items:
        k = model.first[x + 1] - model.first[x]
        other.lower[twin[x]], other.lower[x] = min(model.lower[x], k + 1), 0
        other.upper[twin[x]] = other.lower[twin[x]] + k
        switches.append(range(other._start.size - 1, other._start.size - 1 + other.lower[twin[x]]))
        for _ in range(other.lower[twin[x]]):
            push(&other._column, twin[x])
            push(&other._start, <int>other._column.size)
    if max(other._column.size, other._start.size) > INT32_MAX // 4:
        raise MemoryError("the problem is too large to explain")
    other.start, other.column = other._start.data, other._column.data
    other.n_options, other.n_entries = <int>other._start.size - 1, <int>other._column.size
    other._index()
    return other, switches
