from array import array

from libc.limits cimport INT_MAX

from dlx_core._memory cimport push
from dlx_core._model cimport Draft

cdef enum:
    MOST_ENTRIES = 1 << 20  # a larger problem is ordered by its own items alone


def with_loose_options(Model model):
    """A model to order in place of this one, and what each of its primary items stands for: an item, or ~option.

    A hub's options are *loose* if none of them has another primary item, so that no order of the items can arrange
    them. Each then gets a primary item of its own, and the hub becomes secondary, with a colour for each value of its
    counter. If no option is loose, the result is the same model and None.
    """
    cdef int item, k
    cdef dict own_items = {}  # by loose option
    cdef list meanings = []
    if not model.bounded or model.n_entries > MOST_ENTRIES:
        return model, None
    cdef int[::1] number = array("i", [-1]) * (model.n_items + 1)
    for item in range(model.n_primary):
        if is_hub(model, item) and has_loose_options(model, item):
            for k in range(model.first[item], model.first[item + 1]):
                own_items[model.users[k]] = len(meanings)
                meanings.append(~model.users[k])
        else:
            number[item] = len(meanings)
            meanings.append(item)
    if not own_items:
        return model, None
    cdef int n_items = len(meanings)
    for item in range(model.n_items):
        if number[item] < 0:
            number[item] = n_items
            n_items += 1
    bounds = {number[item]: pair for item, pair in model.bounds().items() if number[item] < len(meanings)}
    return renumbered(model, number, own_items, len(meanings)).finish(len(meanings), n_items, bounds), meanings


cdef bint has_loose_options(Model model, int hub) noexcept:
    cdef int k, e
    for k in range(model.first[hub], model.first[hub + 1]):
        for e in range(model.start[model.users[k]], model.start[model.users[k] + 1]):
            if hub != model.column[e] < model.n_primary:
                return False
    return True


cdef Draft renumbered(Model model, const int[::1] number, dict own_items, int n_primary):
    cdef Draft draft = Draft()
    cdef int option, e, item, n_values
    cdef int[::1] uses = array("i", [0]) * model.n_primary
    for option in range(model.n_options):
        if option in own_items:
            push(&draft.items, own_items[option])
        for e in range(model.start[option], model.start[option + 1]):
            item = model.owner[model.column[e]]
            push(&draft.items, number[item])
            if item < model.n_primary and number[item] >= n_primary:
                n_values = model.upper[item]
                if n_values >= model.first[item + 1] - model.first[item]:
                    n_values = model.lower[item]
                draft.paint(min(uses[item], n_values))
                uses[item] += 1
            else:
                draft.paint(model.colour[model.column[e]])
        draft.close()
    return draft


cdef bint cannot_overflow(Model model, int hub, int* seen) noexcept:
    cdef int k, e, column, used_up, fewest = INT_MAX, available = 0
    for k in range(model.first[hub], model.first[hub + 1]):
        used_up = 0
        for e in range(model.start[model.users[k]], model.start[model.users[k] + 1]):
            column = model.column[e]
            if column < model.n_items and (column >= model.n_primary or model.upper[column] == 1):
                used_up += 1
                available += seen[column] != hub + 1
                seen[column] = hub + 1
        if not used_up:
            return False
        fewest = min(fewest, used_up)
    return available // fewest <= model.upper[hub]
