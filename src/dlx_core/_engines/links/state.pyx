cimport cython

from dlx_core._memory cimport pop, push, reserve
from dlx_core._engines.hub cimport column_of, watched
from dlx_core.constraints.hook cimport Demand
from dlx_core.polling cimport tick

cdef enum:  # kinds of change
    REMOVED = 0  # an option
    CHOSEN = 1  # an option
    DEMANDED = 2  # a fact's column
    MARKED = 3  # the subject is the hub's mark

cdef enum:
    WINDOW = 256  # pick() looks at no more needy columns than this, so that deep searches take linear time


cdef inline void unlink(Column* columns, int c) noexcept nogil:
    columns[columns[c].left].right = columns[c].right
    columns[columns[c].right].left = columns[c].left


cdef inline void relink(Column* columns, int c) noexcept nogil:
    columns[columns[c].left].right = c
    columns[columns[c].right].left = c


cdef inline void enlist(Column* columns, int c, int left) noexcept nogil:
    columns[c].left, columns[c].right = left, columns[left].right
    relink(columns, c)


@cython.final
cdef class State(Memory):
    def __init__(self, Model model, rules):
        cdef int o, e, c, head, last = model.n_columns
        cdef Py_ssize_t unpolled = 0
        self.model, self.hub = model, Hub(model, rules) if rules else None
        self.own(&self.chosen)
        self.own(&self.trail)
        self.own(&self.alerts)
        self.own(&self.forced)
        cdef Node* nodes = <Node*>self.zeros(model.n_entries + model.n_columns, sizeof(Node))
        cdef Column* columns = <Column*>self.zeros(model.n_columns + 1, sizeof(Column))
        self.nodes, self.columns = nodes, columns
        self.option, self.removed = self.ints(model.n_entries, 0), self.ints(model.n_options, -1)
        with nogil:
            columns[last].left = columns[last].right = last
            for c in range(model.n_columns):
                head = model.n_entries + c
                nodes[head] = Node(head, head)
                columns[c].size = model.first[c + 1] - model.first[c]
                if c < model.n_primary and model.lower[c]:
                    columns[c].need = model.lower[c]
                    enlist(columns, c, columns[last].left)
                    self.n_needy += 1
                if columns[c].size <= columns[c].need:
                    push(&self.alerts, c)
            for o in range(model.n_options):
                tick(&unpolled, model.start[o + 1] - model.start[o])
                if model.usable[o]:
                    self.removed[o] = LIVE
                    self.n_live += 1
                    for e in range(model.start[o], model.start[o + 1]):
                        head = model.n_entries + model.column[e]
                        self.option[e], nodes[e] = o, Node(nodes[head].up, head)
                        nodes[nodes[head].up].down = e
                        nodes[head].up = e
            self.hopeless = not ((self.hub is None or self.hub.start()) and self.propagate())
            self.root = self.mark()

    cdef int reset(self, const Ints* chosen, const Ints* forbidden) except -1 nogil:
        cdef Py_ssize_t k
        cdef int c, o
        if self.hopeless:
            return 0
        self.undo(self.root)
        c = self.columns[self.model.n_columns].left
        while c != self.model.n_columns:  # undo() forgot which columns are forced
            if self.columns[c].size <= self.columns[c].need:
                push(&self.forced, c)
            c = self.columns[c].left
        for k in range(forbidden.size):
            if self.removed[forbidden.data[k]] == LIVE:
                self.forbid(forbidden.data[k])
        for k in range(chosen.size):
            o = chosen.data[k]
            if self.removed[o] != LIVE:
                return 0
            self.choose(o)
        return self.propagate()

    cdef int forbid(self, int option) except -1 nogil:
        cdef int e, begin = self.model.start[option], end = self.model.start[option + 1]
        cdef Node* nodes = self.nodes
        cdef Column* column
        cdef Node node
        self.removed[option] = <int>self.trail.size
        push(&self.trail, 4 * option + REMOVED)
        reserve(&self.alerts, end - begin)
        for e in range(begin, end):
            node, column = nodes[e], &self.columns[self.model.column[e]]
            nodes[node.up].down = node.down
            nodes[node.down].up = node.up
            column.size -= 1
            if column.size <= column.need:
                self.alerts.data[self.alerts.size] = self.model.column[e]
                self.alerts.size += 1
        self.n_live -= 1
        self.updates += end - begin
        self.work += 10 * (end - begin) + 10
        return 1

    cdef int _clear(self, int column) except -1 nogil:
        cdef int head = self.model.n_entries + column
        while self.nodes[head].down != head:
            self.forbid(self.option[self.nodes[head].down])
        return 0

    cdef int _clear_rivals(self, int column) except -1 nogil:
        """Removes every other way of using this column's secondary item."""
        cdef int c, item = self.model.owner[column]
        self._clear(item)
        for c in range(self.model.facts[item], self.model.facts[item + 1]):
            if c != column and self.columns[c].size:
                self._clear(c)
        self.work += self.model.facts[item + 1] - self.model.facts[item]
        return 0

    cdef int choose(self, int option) except -1 nogil:
        cdef int e, c
        cdef Column* column
        self.forbid(option)
        push(&self.trail, 4 * option + CHOSEN)
        push(&self.chosen, option)
        for e in range(self.model.start[option], self.model.start[option + 1]):
            c = self.model.column[e]
            column = &self.columns[c]
            column.used += 1
            column.need -= 1
            if column.need == 0:
                unlink(self.columns, c)
                self.n_needy -= 1
        for e in range(self.model.start[option], self.model.start[option + 1]):
            c = self.model.column[e]
            if c < self.model.n_primary:
                if self.columns[c].used == self.model.upper[c]:
                    self._clear(c)
            elif self.columns[c].used == 1:
                self._clear_rivals(c)
                if self.hub is not None:
                    push(&self.alerts, c)
        return 1

    cdef int _demand(self, int c, bint value) except -1 nogil:
        if c < 0:
            return not value
        if self.columns[c].used or self.columns[c].need > 0:
            return value
        if not value:
            self._clear(c)
            return 1
        push(&self.trail, 4 * c + DEMANDED)
        self.columns[c].need = 1
        enlist(self.columns, c, self.model.n_columns)
        self.n_needy += 1
        self._clear_rivals(c)
        push(&self.alerts, c)
        return 1

    cdef int _settle(self) except -1 nogil:
        cdef Py_ssize_t k = 0
        cdef Column* column
        cdef Demand* demand
        cdef int c
        while True:
            while k < self.alerts.size:
                c = self.alerts.data[k]
                column = &self.columns[c]
                k += 1
                if column.size < column.need:
                    return 0
                if column.size == column.need > 0:
                    push(&self.forced, c)
                if self.hub is not None and watched(self.hub, c):
                    if not self.hub.tell(c, column.used or column.need > 0):
                        return 0
            k = self.alerts.size = 0
            demand = self.hub.take() if self.hub is not None else NULL
            if not demand:
                return 1
            if not self._demand(column_of(self.hub, demand), demand.value):
                return 0

    cdef int propagate(self) except -1 nogil:
        cdef int possible = self._settle()
        if self.hub is None:
            return possible
        possible = possible and self.hub.fixpoint() and self._settle()
        self.work += self.hub.desk.work
        self.hub.desk.work = 0
        return possible

    cdef int pick(self) noexcept nogil:
        cdef Column* columns = self.columns
        cdef int c, best = ANY, least = LIVE, looked = 0, last = self.model.n_columns
        while self.forced.size:
            c = pop(&self.forced)
            if columns[c].need > 0:
                return c
        c = columns[last].right
        while c != last and least > 1 and looked < WINDOW:
            if columns[c].size - columns[c].need < least:
                best, least = c, columns[c].size - columns[c].need
            c = columns[c].right
            looked += 1
        self.work += 30 + 3 * looked
        return best

    cdef int first_live(self, int column, int after) noexcept nogil:
        cdef int o, node
        if column != ANY:
            node = self.nodes[self.model.n_entries + column].down
            return self.option[node] if node < self.model.n_entries else -1
        for o in range(after + 1, self.model.n_options if self.n_live else 0):
            if self.removed[o] == LIVE:
                self.work += o - after
                return o
        return -1

    cdef int accepts(self) except -1 nogil:
        cdef int o = -1, mark, verdict
        if self.hub is None:
            return 1
        mark = self.mark()
        while self.n_live:  # adding no further option settles the facts that are still open
            o = self.first_live(ANY, o)
            self.forbid(o)
        verdict = self._settle() and self.hub.complete()
        self.undo(mark)
        return verdict

    cdef int mark(self) except -1 nogil:
        if self.hub is not None:
            push(&self.trail, 4 * self.hub.mark() + MARKED)
        return <int>self.trail.size

    cdef void undo(self, int mark) noexcept nogil:
        cdef Node* nodes = self.nodes
        cdef Column* columns = self.columns
        cdef int* column = self.model.column
        cdef int* start = self.model.start
        cdef int change, subject, e, c
        while self.trail.size > mark:
            change = pop(&self.trail)
            subject = change >> 2
            if change & 3 == REMOVED:
                for e in range(start[subject], start[subject + 1]):
                    nodes[nodes[e].up].down = e
                    nodes[nodes[e].down].up = e
                    columns[column[e]].size += 1
                self.removed[subject] = LIVE
                self.n_live += 1
            elif change & 3 == CHOSEN:
                for e in range(start[subject + 1] - 1, start[subject] - 1, -1):
                    c = column[e]
                    if columns[c].need == 0:
                        relink(columns, c)
                        self.n_needy += 1
                    columns[c].used -= 1
                    columns[c].need += 1
                self.chosen.size -= 1
            elif change & 3 == DEMANDED:
                unlink(columns, subject)
                columns[subject].need = 0
                self.n_needy -= 1
        self.alerts.size = self.forced.size = 0
        if self.hub is not None:
            self.hub.undo(self.trail.data[mark - 1] >> 2)
