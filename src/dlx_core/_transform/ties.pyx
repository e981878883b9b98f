"""Shows the ordering where a constraint ties together items that share no option, as a loop ties a vertex's edges."""

cimport cython

from dlx_core._memory cimport Ints, Memory, borrow, push
from dlx_core._model cimport Draft, Model

cdef enum:
    MOST_ENTRIES = 1 << 20  # a larger problem is ordered by its options alone


def with_ties(Model model, rules):
    """The model or, only for ordering its items, one with a further secondary item for each such place."""
    if not rules or model.n_entries > MOST_ENTRIES:
        return model
    cdef Ties ties = Ties(model)
    for constraint, columns in rules:
        ties.add(constraint._places(), columns)
    return ties.extended_model() if ties.find_loose() else model


@cython.final
cdef class Ties(Memory):
    cdef Model model
    cdef int* latest  # by item: its last link, or -1
    cdef Ints links  # pairs: a place of an item, and the item's link before
    cdef Ints sizes  # by place: the facts that meet there, or 0 once an option is known to have them all
    cdef Ints met  # the places of one option
    cdef int* meetings  # by place: how many of its facts that option has

    def __init__(self, Model model):
        self.model, self.latest = model, self.ints(model.n_items, -1)
        self.own(&self.links)
        self.own(&self.sizes)
        self.own(&self.met)

    cdef int add(self, hint, columns) except -1:
        facts, places = hint
        cdef Py_ssize_t k, n, n_facts, first = self.sizes.size
        cdef int* fact = borrow(facts, &n)
        cdef int* place = borrow(places, &n)
        cdef int* column = borrow(columns, &n_facts)
        cdef int item
        for k in range(n):
            if fact[k] < n_facts and column[fact[k]] >= 0:
                while self.sizes.size <= first + place[k]:
                    push(&self.sizes, 0)
                self.sizes.data[first + place[k]] += 1
                item = self.model.owner[column[fact[k]]]
                push(&self.links, <int>first + place[k])
                push(&self.links, self.latest[item])
                self.latest[item] = <int>self.links.size - 2
        return 0

    cdef int visit(self, int option) except -1:
        """Fills `met` and `meetings`."""
        cdef int e, link, place
        while self.met.size:
            self.met.size -= 1
            self.meetings[self.met.data[self.met.size]] = 0
        for e in range(self.model.start[option], self.model.start[option + 1]):
            link = self.latest[self.model.owner[self.model.column[e]]]
            while link >= 0:
                place, link = self.links.data[link], self.links.data[link + 1]
                if not self.meetings[place]:
                    push(&self.met, place)
                self.meetings[place] += 1
        return 0

    cdef bint find_loose(self) except -1:
        cdef int option, k
        self.meetings = self.ints(self.sizes.size, 0)
        for option in range(self.model.n_options):
            self.visit(option)
            for k in range(self.met.size):
                if self.meetings[self.met.data[k]] == self.sizes.data[self.met.data[k]]:
                    self.sizes.data[self.met.data[k]] = 0
        for k in range(self.sizes.size):
            if self.sizes.data[k]:
                return True
        return False

    cdef Model extended_model(self):
        cdef Model model = self.model
        cdef Draft draft = Draft()
        cdef int option, k
        for option in range(model.n_options):
            for k in range(model.start[option], model.start[option + 1]):
                push(&draft.items, model.owner[model.column[k]])
                draft.paint(model.colour[model.column[k]])
            self.visit(option)
            for k in range(self.met.size):
                if self.sizes.data[self.met.data[k]]:
                    push(&draft.items, model.n_items + self.met.data[k])
                    draft.paint(0)
            draft.close()
        return draft.finish(model.n_primary, model.n_items + self.sizes.size, model.bounds())
