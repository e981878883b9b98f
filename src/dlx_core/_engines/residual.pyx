"""What is left of a problem under some assumptions, as a problem of its own, which is called the *residual*.

The assumptions are followed by every choice that they force. The residual has the options that are then still live,
and the items that still restrict them, with what remains of their bounds. Its solutions, together with the options
that were taken, are exactly the solutions of the problem under the assumptions.

A constraint must still know the facts that the taken options gave. If there are any, a last option gives them all, and
a last primary item forces that option. It stands for no option of the problem.
"""

from array import array
from typing import NamedTuple

cimport cython

from dlx_core._memory cimport Ints, Memory, borrow, push
from dlx_core._model cimport Draft, Model
from dlx_core._engines.links.state cimport ANY, LIVE, State
from dlx_core._engines.propagators cimport watched


class Residual(NamedTuple):
    model: object
    rules: object
    options: object  # by option of the residual: its number in the problem. The option that gives facts is left out.
    taken: object  # the options that were assumed or forced

    def in_problem(self, options):
        """The problem's numbers for some options of the residual."""
        return [self.options[option] for option in options if option < len(self.options)]


@cython.final
cdef class Reducer(Memory):
    cdef State state
    cdef Model model
    cdef object rules
    cdef Ints chosen, forbidden
    cdef object numbers  # by item: its number in the residual, or -1
    cdef int* number  # the data of that array

    def __init__(self, Model model, rules):
        cdef Py_ssize_t n
        self.state, self.model, self.rules = State(model, rules), model, rules
        self.own(&self.chosen)
        self.own(&self.forbidden)
        self.numbers = array("i", [-1]) * model.n_items
        self.number = borrow(self.numbers, &n)

    @property
    def work(self):
        """The work of all reductions so far."""
        return self.state.work

    def reduce(self, chosen, forbidden):
        """The residual, or None if the assumptions fail without any search. `chosen` must have no repeats."""
        self.chosen.size = self.forbidden.size = 0
        for option in chosen:
            push(&self.chosen, option)
        for option in forbidden:
            push(&self.forbidden, option)
        if not (self.state.reset(&self.chosen, &self.forbidden) and self.take_forced_options()):
            return None
        residual = self.copy_what_is_left()
        self.state.work += 5_000 + 4 * self.model.n_columns + self.model.n_options + 15 * residual.model.n_entries
        return residual

    cdef int take_forced_options(self) except -1:
        """Returns 0 if one of them fails."""
        cdef State state = self.state
        cdef int column = state.pick()
        while column != ANY and state.columns[column].size == state.columns[column].need:
            if not (state.choose(state.first_live(column, -1)) and state.propagate()):
                return 0
            column = state.pick()
        return 1

    cdef bint is_watched(self, int column) noexcept:
        return self.state.propagators is not None and watched(self.state.propagators, column)

    cdef bint matters(self, int item) noexcept:
        """Whether a secondary item can still set two options against each other, or give a constraint a fact."""
        cdef int column, ways = self.state.columns[item].size  # each uncoloured use conflicts with every other use
        for column in range(self.model.facts[item], self.model.facts[item + 1]):
            if self.is_watched(column) and (self.state.columns[column].size or self.state.columns[column].used):
                return True
            if self.state.columns[column].size:
                ways += 1
        return ways > 1

    cdef int add_entry(self, Draft draft, int column) except -1:
        cdef int item = self.model.owner[column]
        if self.number[item] >= 0:
            push(&draft.items, self.number[item])
            if column != item:
                draft.paint(column - self.model.facts[item])
        return 0

    cdef object copy_what_is_left(self):
        cdef Model model = self.model
        cdef State state = self.state
        cdef Draft draft = Draft()
        cdef int item, option, entry, column, lower, upper, n_items = 0
        cdef dict bounds = {}
        cdef list options = [], given = []
        for item in range(model.n_primary):
            self.number[item] = -1
            if state.columns[item].size:
                lower = max(state.columns[item].need, 0)
                upper = min(model.upper[item] - state.columns[item].used, state.columns[item].size)
                if lower != 1 or upper != 1:
                    bounds[n_items] = lower, upper
                self.number[item] = n_items
                n_items += 1
        for column in range(model.n_items, model.n_columns):
            if state.columns[column].used and self.is_watched(column):
                given.append(column)
        cdef int n_primary = n_items + 1 if given else n_items
        n_items = n_primary
        for item in range(model.n_primary, model.n_items):
            self.number[item] = -1
            if self.matters(item):
                self.number[item] = n_items
                n_items += 1
        for option in range(model.n_options):
            if state.removed[option] == LIVE:
                for entry in range(model.start[option], model.start[option + 1]):
                    self.add_entry(draft, model.column[entry])
                draft.close()
                if model.cost:
                    draft.charge(len(options), model.cost[option])
                options.append(option)
        if given:
            push(&draft.items, n_primary - 1)
            for column in given:
                self.add_entry(draft, column)
            draft.close()
        cdef Model left = draft.finish(n_primary, n_items, bounds)
        rules = [(rule, renumbered_columns(columns, model, self.numbers, left)) for rule, columns in self.rules]
        return Residual(left, rules, options, [state.chosen.data[k] for k in range(state.chosen.size)])


def renumbered_columns(columns, Model old, numbers, Model new):
    """The new model's column for each of these columns of facts, or -1.

    `numbers` gives each old item's number in the new model, or -1. A new colour is a fact's place among its item's.
    """
    cdef Py_ssize_t k, n
    cdef int item
    cdef int* number = borrow(numbers, &n)
    result = array("i", columns)
    cdef int* column = borrow(result, &n)
    for k in range(n):
        if column[k] >= 0:
            item = old.owner[column[k]]
            column[k] = -1 if number[item] < 0 else new.fact(number[item], column[k] - old.facts[item])
    return result
