"""A *hub* is a primary item that has many options and can be used several times, as in "any 0 to 50 of these edges".

Left as it is, a hub would have its options taken in the order of the file, and would put a counter in every state.
"""

from dlx_core._model cimport Model

cdef enum:
    FEWEST_OPTIONS = 32


cdef inline bint is_hub(Model model, int item) noexcept:
    return (
        item < model.n_primary and model.upper[item] > 1 and model.first[item + 1] - model.first[item] >= FEWEST_OPTIONS
    )


# Whether a hub's options use up so many other items that they can never exceed its upper bound. `seen` is scratch, by
# item, which must not yet hold hub + 1.
cdef bint cannot_overflow(Model model, int hub, int* seen) noexcept
