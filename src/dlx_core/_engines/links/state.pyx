cimport cython

from dlx_core._memory cimport pop, push, reserve
from dlx_core._engines.propagators cimport column_of, watched
from dlx_core.constraints.hook cimport Demand
from dlx_core.polling cimport tick

cdef enum:  # kinds of change
    REMOVED = 0  # an option
    CHOSEN = 1  # an option
    DEMANDED = 2  # a fact's column
    MARKED = 3  # the subject is the mark of the propagators

cdef enum:
    WINDOW = 256  # pick() looks at no more needy columns than this, so that deep searches take linear time


cdef inline int change_of(int kind, int subject) noexcept nogil:
    """A record of the trail. It is one int, since the trail is written and read for every option removed."""
    return 4 * subject + kind


cdef inline void unlink(Column* columns, int c) noexcept nogil:
    columns[columns[c].left].right = columns[c].right
    columns[columns[c].right].left = columns[c].left


cdef inline void relink(Column* columns, int c) noexcept nogil:
    columns[columns[c].left].right = c
    columns[columns[c].right].left = c


cdef inline void insert_after(Column* columns, int c, int left) noexcept nogil:
    columns[c].left, columns[c].right = left, columns[left].right
    relink(columns, c)


@cython.final
cdef class State(Memory):
    def __init__(self, Model model, rules):
        cdef int o, e, c, head, last = model.n_columns
        cdef Py_ssize_t unpolled = 0
        self.model, self.propagators = model, PropagatorSet(model, rules) if rules else None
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
                    insert_after(columns, c, columns[last].left)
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
            self.unsatisfiable = not ((self.propagators is None or self.propagators.start()) and self.propagate())
            self.root = self.mark()

    cdef int reset(self, const Ints* chosen, const Ints* forbidden) except -1 nogil:
        cdef Py_ssize_t k
        cdef int c, o
        if self.unsatisfiable:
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
        push(&self.trail, change_of(REMOVED, option))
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
        """Removes all live options of a column."""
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
        push(&self.trail, change_of(CHOSEN, option))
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
                if self.propagators is not None:
                    push(&self.alerts, c)
        return 1

    cdef int _demand(self, int c, bint value) except -1 nogil:
        """Carries out a propagator's demand on the fact of column c, or on a fact that no option gives if c < 0."""
        if c < 0:
            return not value
        if self.columns[c].used or self.columns[c].need > 0:
            return value
        if not value:
            self._clear(c)
            return 1
        push(&self.trail, change_of(DEMANDED, c))
        self.columns[c].need = 1
        insert_after(self.columns, c, self.model.n_columns)
        self.n_needy += 1
        self._clear_rivals(c)
        push(&self.alerts, c)
        return 1

    cdef int _settle(self) except -1 nogil:
        """Looks at the alerted columns and carries out demands, until there are none of either."""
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
                if self.propagators is not None and watched(self.propagators, c):
                    if not self.propagators.tell(c, column.used or column.need > 0):
                        return 0
            k = self.alerts.size = 0
            demand = self.propagators.take() if self.propagators is not None else NULL
            if not demand:
                return 1
            if not self._demand(column_of(self.propagators, demand), demand.value):
                return 0

    cdef int propagate(self) except -1 nogil:
        cdef int possible = self._settle()
        if self.propagators is None:
            return possible
        possible = possible and self.propagators.fixpoint() and self._settle()
        self.work += self.propagators.desk.work
        self.propagators.desk.work = 0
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
        if not self.n_live:
            return -1
        for o in range(after + 1, self.model.n_options):
            if self.removed[o] == LIVE:
                self.work += o - after
                return o
        return -1

    cdef int accepts(self) except -1 nogil:
        cdef int o = -1, mark, verdict
        if self.propagators is None:
            return 1
        mark = self.mark()
        while self.n_live:  # adding no further option settles the facts that are still open
            o = self.first_live(ANY, o)
            self.forbid(o)
        verdict = self._settle() and self.propagators.complete()
        self.undo(mark)
        return verdict

    cdef int mark(self) except -1 nogil:
        if self.propagators is not None:
            push(&self.trail, change_of(MARKED, self.propagators.mark()))
        return <int>self.trail.size

    cdef void undo(self, int mark) noexcept nogil:
        cdef Node* nodes = self.nodes
        cdef Column* columns = self.columns
        cdef int* column = self.model.column
        cdef int* start = self.model.start
        cdef int change, kind, subject, e, c
        while self.trail.size > mark:
            change = pop(&self.trail)
            kind, subject = change & 3, change >> 2
            if kind == REMOVED:
                for e in range(start[subject], start[subject + 1]):
                    nodes[nodes[e].up].down = e
                    nodes[nodes[e].down].up = e
                    columns[column[e]].size += 1
                self.removed[subject] = LIVE
                self.n_live += 1
            elif kind == CHOSEN:
                for e in range(start[subject + 1] - 1, start[subject] - 1, -1):
                    c = column[e]
                    if columns[c].need == 0:
                        relink(columns, c)
                        self.n_needy += 1
                    columns[c].used -= 1
                    columns[c].need += 1
                self.chosen.size -= 1
            elif kind == DEMANDED:
                unlink(columns, subject)
                columns[subject].need = 0
                self.n_needy -= 1
        self.alerts.size = self.forced.size = 0
        if self.propagators is not None:
            self.propagators.undo(self.trail.data[mark - 1] >> 2)
