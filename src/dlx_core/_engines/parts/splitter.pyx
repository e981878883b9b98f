"""Splits a residual into *parts*: problems that share no item and no constraint, so that their counts multiply."""

from array import array

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Memory, push
from dlx_core._model cimport Draft, Model
from dlx_core._engines.union_find cimport join, root_of

from dlx_core._engines.residual import Residual, renumbered_columns


@cython.final
cdef class Splitter(Memory):
    cdef object residual
    cdef Model model
    cdef int* parent  # by item, for union-find
    cdef object number  # by item: its number in its part
    cdef list rule_items  # by constraint: one of its items
    cdef readonly int n_parts

    def __init__(self, residual):
        cdef int item, option, entry, column
        cdef Model model = residual.model
        self.residual, self.model, self.rule_items = residual, model, []
        self.parent, self.number = self.ints(model.n_items, 0), array("i", [0]) * model.n_items
        for item in range(model.n_items):
            self.parent[item] = item
        for option in range(model.n_options):
            for entry in range(model.start[option] + 1, model.start[option + 1]):
                join(self.parent, self.item_of(entry - 1), self.item_of(entry))
        for _, columns in residual.rules:
            items = [model.owner[column] for column in columns if column >= 0] or [0]
            self.rule_items.append(items[0])
            for item in items if model.n_items else ():
                join(self.parent, items[0], item)
        for item in range(model.n_primary):  # a root is the lowest item of its part, and so is primary
            if self.parent[item] == item:
                self.n_parts += 1

    cdef inline int item_of(self, int entry) noexcept:
        return self.model.owner[self.model.column[entry]]

    def parts(self):
        """Yields its work, and returns each part as a residual in which no option is taken."""
        cdef Model model = self.model
        cdef int item, option
        cdef dict items = {}, options = {}, rules = {}  # each by the root of a part
        yield 100 * <int64_t>(model.n_items + model.n_options)
        for item in range(model.n_items):
            members = items.setdefault(root_of(self.parent, item), [])
            self.number[item] = len(members)
            members.append(item)
        for option in range(model.n_options):
            options.setdefault(root_of(self.parent, self.item_of(model.start[option])), []).append(option)
        for item, rule in zip(self.rule_items, self.residual.rules):
            rules.setdefault(root_of(self.parent, item), []).append(rule)
        parts = []
        for root in items:
            parts.append(self.part(items[root], options[root], rules.get(root, [])))
            yield 10_000 + 50 * parts[len(parts) - 1].model.n_entries
        return parts

    cdef object part(self, list items, list options, list rules):
        cdef Model model = self.model
        cdef Draft draft = Draft()
        cdef int item, option, entry, n_primary = 0
        cdef int[::1] number = self.number
        cdef dict bounds = {}
        for item in items:
            if item < model.n_primary:
                n_primary += 1
                if model.lower[item] != 1 or model.upper[item] != 1:
                    bounds[number[item]] = model.lower[item], model.upper[item]
        for option in options:
            for entry in range(model.start[option], model.start[option + 1]):
                item = self.item_of(entry)
                push(&draft.items, number[item])
                if model.column[entry] != item:
                    draft.paint(model.column[entry] - model.facts[item])
            draft.close()
        part = draft.finish(n_primary, len(items), bounds)
        rules = [(constraint, renumbered_columns(columns, model, self.number, part)) for constraint, columns in rules]
        return Residual(part, rules, self.residual.in_problem(options), [])
