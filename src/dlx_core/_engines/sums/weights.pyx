"""The check, in exact integers, that some weights refute a problem. Nothing else in this package has to be trusted.

Each item has a weight, and an option weighs the sum of its uncoloured entries. The weight of a solution can be added up
by options or by items, and the weights refute the problem if the two sums cannot agree:

- Modulo a number, every option weighs 0, but the items do not. Only an item that is used a fixed number of times can
  have a weight.
- Or, as integers, the options that weigh more than 0 together weigh less than the items must.
"""

from array import array

from libc.stdint cimport int64_t

from dlx_core._memory cimport borrow
from dlx_core._model cimport Model

HEAVIEST = 2**31 - 1  # with fewer than 2**31 entries, no sum of such weights overflows 64 bits


def uses(Model model):
    """By item: the fewest and the most uncoloured uses that a solution can have."""
    cdef int item
    primary = [(model.lower[item], model.upper[item]) for item in range(model.n_primary)]
    return primary + [(0, 1)] * (model.n_items - model.n_primary)


def least_total(Model model, weights):
    """The least that the items of a solution can weigh."""
    return sum(min(weight * lower, weight * upper) for weight, (lower, upper) in zip(weights, uses(model), strict=True))


def most_total(Model model, weights, int modulus=0):
    """The total of the options that weigh more than 0. With a modulus, each option counts for its remainder."""
    cdef Py_ssize_t n
    cdef int option, entry
    cdef int64_t weight, total = 0
    by_item = array("i", weights)
    cdef int* weight_of = borrow(by_item, &n)
    assert n == model.n_items
    for option in range(model.n_options):
        if model.usable[option]:
            weight = 0
            for entry in range(model.start[option], model.start[option + 1]):
                if model.column[entry] < model.n_items:
                    weight += weight_of[model.column[entry]]
            if modulus:
                weight = (weight % modulus + modulus) % modulus
            total += max(weight, 0)
    return total


def refutes(Model model, weights, int modulus=0):
    if max(map(abs, weights), default=0) > HEAVIEST:
        return False
    if not modulus:
        return most_total(model, weights) < least_total(model, weights)
    if any(weight and lower != upper for weight, (lower, upper) in zip(weights, uses(model))):
        return False
    return most_total(model, weights, modulus) == 0 and least_total(model, weights) % modulus != 0


def common_divisor(Model model, weights):
    """The greatest number that divides the weight of every option, for weights that are 0 or 1."""
    cdef Py_ssize_t n
    cdef int option, entry, weight, divisor = 0
    by_item = array("i", weights)
    cdef int* weight_of = borrow(by_item, &n)
    for option in range(model.n_options):
        weight = 0
        for entry in range(model.start[option], model.start[option + 1]):
            if model.column[entry] < model.n_primary:
                weight += weight_of[model.column[entry]]
        while weight:
            divisor, weight = weight, divisor % weight
    return divisor


def matrix(Model model):
    """The options of each item, as compressed sparse rows: where each row starts, and the rows end to end."""
    cdef int k
    starts = array("i", [model.first[k] for k in range(model.n_items + 1)])
    options = array("i")
    options.frombytes((<char*>model.users)[:sizeof(int) * model.first[model.n_items]])
    return starts, options
