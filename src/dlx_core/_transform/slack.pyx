"""A model in which some items that could stay uncovered are covered by an option of their own instead."""

from dlx_core._memory cimport push
from dlx_core._model cimport Model

from dlx_core._transform.shuffle import with_order


def with_slack(Model model, items):
    """Each of these items, whose bounds must be 0 to 1, is now needed, and has a further option that covers it alone.

    The new options come last, so the solutions are those of the model with some of them added. The copy has no costs.
    """
    cdef Model other = with_order(model, range(model.n_options))
    cdef int item
    for item in items:
        other.lower[item] = 1
        push(&other._column, item)
        push(&other._start, <int>other._column.size)
        other.n_options += 1
    other.start, other.column, other.n_entries = other._start.data, other._column.data, <int>other._column.size
    other.cost, other.bounded = NULL, bool(other.bounds())
    other._index()
    return other
