"""A model with other costs."""

from libc.stdint cimport int64_t

from dlx_core._model cimport Model

from dlx_core._transform.shuffle import with_order


def with_costs(Model model, costs):
    """A copy whose first options have these costs. Any others cost 0."""
    cdef Model other = with_order(model, range(model.n_options))
    cdef int option
    if not other.cost:
        other.cost = <int64_t*>other.zeros(model.n_options, sizeof(int64_t))
    for option in range(model.n_options):
        other.cost[option] = costs[option] if option < len(costs) else 0
    return other
