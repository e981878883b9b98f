cimport cython
from libc.string cimport memset

from dlx_core._memory cimport append, push, reserve
from dlx_core._engines.propagators cimport column_of, watched
from dlx_core._engines.memo.cache cimport LONGEST_KEY
from dlx_core._engines.memo.plan cimport Choice, Counter, Exit, Step, Touch
from dlx_core.constraints.hook cimport Demand

cdef enum:  # the status of a watched item
    OPEN = 0
    DEMANDED = 1  # open, with pending facts
    USED = 3  # plus the column of its use, or -1 if it left unused

cdef enum:  # the two bits of a fact in the cells of `pending`
    NOT_PENDING = 0
    PENDING_FALSE = 1
    PENDING_TRUE = 2


@cython.final
cdef class Walk(Memory):
    def __init__(self, Plan plan, PropagatorSet propagators):
        cdef int k, c, n_watched = <int>plan.watched.size
        cdef Model model = plan.model
        self.model, self.plan, self.propagators = model, plan, propagators
        self.own(&self.trail)
        self.own(&self.taken)
        self.own(&self.fact_columns)
        self.banned = <uint8_t*>self.zeros(plan.n_choices, 1)
        self.first_fact = self.ints(n_watched + 1, 0)
        if n_watched:
            self.fact_of = self.ints(model.n_columns, 0)
        for k in range(n_watched):
            for c in range(model.facts[plan.watched.data[k]], model.facts[plan.watched.data[k] + 1]):
                if watched(propagators, c):
                    self.fact_of[c] = <int>self.fact_columns.size
                    push(&self.fact_columns, c)
            self.first_fact[k + 1] = <int>self.fact_columns.size
        self.statuses, self.reach = plan.n_words, plan.n_words + n_watched
        self.pending = self.reach + 1
        self.cells = <uint32_t*>self.zeros(self.pending + self.fact_columns.size // 16 + 1, sizeof(uint32_t))
        self.alive = not plan.impossible
        if propagators is not None:
            propagators.desk.keyed = True
            self.alive = self.alive and propagators.start() and tell(self, -1, 0, plan.steps[0].watched)
        self.root = self.mark()

    cdef int assume(self, Ints* chosen, Ints* forbidden) except -1 nogil:
        cdef Py_ssize_t k
        cdef int e, c, option, item, choice
        cdef Choice* choices = self.plan.choices
        memset(self.banned, 0, self.plan.n_choices)
        self.work += self.plan.n_choices // 16 + 5 * forbidden.size
        for k in range(forbidden.size):
            if self.model.usable[forbidden.data[k]]:
                self.banned[self.plan.choice_of[forbidden.data[k]]] = True
        for k in range(chosen.size):
            option = chosen.data[k]
            choice = self.plan.choice_of[option]
            if not self.model.usable[option] or self.banned[choice]:
                return 0
            while choices[choice].option >= 0:
                choice += 1
            self.banned[choice] = True  # its step may not go without it
            for e in range(self.model.start[option], self.model.start[option + 1]):
                item = self.model.owner[self.model.column[e]]
                if item >= self.model.n_primary or self.model.upper[item] == 1:
                    ban_users(self, item, option)
                for c in range(self.model.facts[item], self.model.facts[item + 1]):
                    if c != self.model.column[e]:
                        ban_users(self, c, option)
        return 1

    cdef int list_choices(self, int step, Ints* out) except -1 nogil:
        cdef Step* here = self.plan.steps + step
        cdef Choice* choices = self.plan.choices
        cdef Touch* touches = self.plan.touches.data
        cdef int choice, k, end, none = here[1].choices - 1
        if self.cells[here.word] & here.bit:
            return push(out, none)
        reserve(out, none + 1 - here.choices)
        cdef int* at = out.data + out.size
        if here.optional and not self.banned[none]:
            at[0] = none
            at += 1
        for choice in range(none - 1, here.choices - 1, -1):
            k, end = choices[choice].touches, choices[choice + 1].touches
            while k < end and not self.cells[touches[k].word] & touches[k].conflicts:
                k += 1
            if k < end or self.banned[choice]:
                continue
            if self.propagators is None or meets_demands(self, choices[choice].option):
                at[0] = choice
                at += 1
        out.size = at - out.data
        self.work += (4 if self.propagators is None else 10) * (none - here.choices)
        return 0

    cdef int take(self, int step, int choice) except -1 nogil:
        cdef Step* here = self.plan.steps + step
        cdef Choice* taken = self.plan.choices + choice
        cdef Touch* touch
        cdef Exit* leaving
        cdef int k
        for k in range(taken.touches, taken[1].touches):
            touch = &self.plan.touches.data[k]
            put(self, touch.word, (self.cells[touch.word] | touch.sets) + touch.adds)
        self.work += 35 + 5 * (taken[1].touches - taken.touches) + 15 * (here[1].counters - here.counters)
        for k in range(here.counters, here[1].counters):
            if not check_counter(self, &self.plan.counters.data[k]):
                return 0
        for k in range(here.exits, here[1].exits):
            leaving = &self.plan.exits.data[k]
            if leaving.needed & ~self.cells[leaving.word]:
                return 0
            put(self, leaving.word, self.cells[leaving.word] & leaving.staying)
        if taken.option >= 0:
            push(&self.taken, taken.option)
        return self.propagators is None or tell(self, taken.option, here.watched, here[1].watched)

    cdef int accepts(self) except -1 nogil:
        return self.propagators is None or collect_work(self, self.propagators.complete())

    cdef int write_key(self, int step, Ints* out) except -1 nogil:
        cdef int k, size = 1 + self.plan.n_words
        cdef Ints* rest
        if size > LONGEST_KEY:
            return 0
        reserve(out, LONGEST_KEY + 4)
        cdef int* key = out.data + out.size
        key[0] = step
        for k in range(self.plan.n_words):
            key[1 + k] = <int>self.cells[k]
        if self.propagators is not None:
            for k in range(self.first_fact[self.plan.steps[step].watched] // 16, <int>self.cells[self.reach]):
                self.work += 1
                if self.cells[self.pending + k] and size < LONGEST_KEY:
                    key[size], key[size + 1] = k, <int>self.cells[self.pending + k]
                    size += 2
            key[size] = -1
            size += 1
            collect_work(self, self.propagators.key())
            rest = &self.propagators.desk.output
            self.work += 25 * rest.size
            if size + rest.size > LONGEST_KEY:
                return 0
            for k in range(rest.size):
                key[size + k] = rest.data[k]
            size += <int>rest.size
        out.size += size
        self.work += 4 * size
        return size

    cdef Mark mark(self) noexcept nogil:
        return Mark(self.trail.size, 0 if self.propagators is None else self.propagators.mark(), <int>self.taken.size)

    cdef void undo(self, Mark mark) noexcept nogil:
        cdef Py_ssize_t k
        cdef Change* trail = self.trail.data
        for k in range(self.trail.size - 1, mark.trail - 1, -1):
            self.cells[trail[k].cell] = trail[k].old
        self.trail.size, self.taken.size = mark.trail, mark.taken
        if self.propagators is not None:
            self.propagators.undo(mark.propagators)


cdef inline int put(Walk walk, int cell, uint32_t value) except -1 nogil:
    """Sets a cell until undo()."""
    append(&walk.trail, Change(cell, walk.cells[cell]))
    walk.cells[cell] = value
    return 0


cdef void ban_users(Walk walk, int column, int spared) noexcept nogil:
    """Bans all options of a column but one."""
    cdef int k
    for k in range(walk.model.first[column], walk.model.first[column + 1]):
        if walk.model.users[k] != spared:
            walk.banned[walk.plan.choice_of[walk.model.users[k]]] = True
    walk.work += 3 * (walk.model.first[column + 1] - walk.model.first[column])


cdef inline int check_counter(Walk walk, Counter* counter) except -1 nogil:
    """Returns 0 if a counter can no longer reach its lower bound. Otherwise brings it into a standard form."""
    cdef uint32_t word = walk.cells[counter.word]
    cdef int uses = word >> counter.shift & counter.mask
    if uses + counter.left < counter.lower:
        return 0
    if uses == counter.upper:
        put(walk, counter.word, word | ((counter.mask + 1) << counter.shift))  # the bit that says it is full
    elif counter.lower < uses <= counter.upper - counter.left:  # neither bound can be broken, so all such are alike
        put(walk, counter.word, word - (<uint32_t>(uses - counter.lower) << counter.shift))
    return 1


cdef inline int collect_work(Walk walk, int verdict) noexcept nogil:
    """Adds the work of the propagators to that of the walk, and passes their verdict on."""
    walk.work += 80 + walk.propagators.desk.work
    walk.propagators.desk.work = 0
    return verdict


cdef inline uint32_t pending_as(bint value) noexcept nogil:
    return PENDING_TRUE if value else PENDING_FALSE


cdef inline uint32_t pending_of(Walk walk, int fact) noexcept nogil:
    return (walk.cells[walk.pending + (fact >> 4)] >> 2 * (fact & 15)) & 3


cdef inline int set_pending(Walk walk, int fact, uint32_t pending) except -1 nogil:
    cdef int cell = walk.pending + (fact >> 4), shift = 2 * (fact & 15)
    return put(walk, cell, (walk.cells[cell] & ~(<uint32_t>3 << shift)) | (pending << shift))


cdef bint meets_demands(Walk walk, int option) noexcept nogil:
    """Whether an option agrees with every pending fact of its items."""
    cdef int e, column, item, fact
    for e in range(walk.model.start[option], walk.model.start[option + 1]):
        column = walk.model.column[e]
        item = walk.plan.fields[walk.model.owner[column]].watched
        if item >= 0 and walk.cells[walk.statuses + item] == DEMANDED:
            walk.work += 3 * (walk.first_fact[item + 1] - walk.first_fact[item])
            for fact in range(walk.first_fact[item], walk.first_fact[item + 1]):
                if pending_of(walk, fact) == pending_as(walk.fact_columns.data[fact] != column):
                    return False
    return True


cdef int tell(Walk walk, int option, int first, int end) except -1 nogil:
    """Tells the constraints of an option, if there is one, and of the watched items that leave."""
    cdef int e, item
    if option >= 0:
        for e in range(walk.model.start[option], walk.model.start[option + 1]):
            item = walk.plan.fields[walk.model.owner[walk.model.column[e]]].watched
            if item >= 0 and not settle(walk, item, walk.model.column[e]):
                return collect_work(walk, 0)
    for item in range(first, end):
        if not settle(walk, item, -1):
            return collect_work(walk, 0)
    return collect_work(walk, follow_demands(walk))


cdef inline int settle(Walk walk, int item, int column) except -1 nogil:
    """Settles the facts of a watched item that is used in this column, or that leaves unused if the column is -1."""
    cdef int fact
    cdef uint32_t status = walk.cells[walk.statuses + item]
    cdef bint value
    if status > DEMANDED:
        return 1
    put(walk, walk.statuses + item, USED + column)
    for fact in range(walk.first_fact[item], walk.first_fact[item + 1]):
        value = walk.fact_columns.data[fact] == column
        if status == OPEN or pending_of(walk, fact) == NOT_PENDING:
            if not walk.propagators.tell(walk.fact_columns.data[fact], value):
                return 0
        elif pending_of(walk, fact) == pending_as(value):
            set_pending(walk, fact, NOT_PENDING)
        else:
            return 0
    return 1


cdef int follow_demands(Walk walk) except -1 nogil:
    """Makes the demanded facts pending, and tells them back. Returns 0 at a contradiction."""
    cdef Demand* demand
    cdef int column, fact, item, cell
    cdef uint32_t status
    cdef bint value
    while (demand := walk.propagators.take()) != NULL:
        column, value = column_of(walk.propagators, demand), demand.value
        if column < 0:
            if value:
                return 0
            continue
        fact, item = walk.fact_of[column], walk.plan.fields[walk.model.owner[column]].watched
        status = walk.cells[walk.statuses + item]
        if status > DEMANDED:
            if value != (status == <uint32_t>USED + column):
                return 0
        elif pending_of(walk, fact) != NOT_PENDING:
            if pending_of(walk, fact) != pending_as(value):
                return 0
        else:
            cell = fact >> 4
            set_pending(walk, fact, pending_as(value))
            put(walk, walk.statuses + item, DEMANDED)
            if cell >= <int>walk.cells[walk.reach]:
                put(walk, walk.reach, cell + 1)
            if not walk.propagators.tell(column, value):
                return 0
    return 1
