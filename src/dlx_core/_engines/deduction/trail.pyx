cimport cython
from libc.string cimport memset

from dlx_core._memory cimport append, extend, push
from dlx_core._engines.propagators cimport column_of, watched
from dlx_core.constraints.hook cimport Demand
from dlx_core.polling cimport tick


@cython.final
cdef class Trail(Memory):
    def __init__(self, Model model, rules):
        cdef int item, k, n
        self.model, self.rules = model, rules
        self.value = <int8_t*>self.zeros(model.n_options + model.n_columns, 1)
        self.reasons = <Reason*>self.zeros(model.n_options + model.n_columns, sizeof(Reason))
        self.n_live, self.n_chosen = self.ints(model.n_columns, 0), self.ints(model.n_columns, 0)
        self.always_coloured = <uint8_t*>self.zeros(model.n_items, 1)
        self.is_waiting, self.tally = <uint8_t*>self.zeros(model.n_columns, 1), self.ints(model.n_columns, 0)
        self.own(&self.literals)
        self.own(&self.waiting)
        self.own(&self.demands)
        self.own(&self.touched)
        self.own(&self.generation)
        for item in range(model.n_primary):
            n = self._count_colours(item)
            for k in self.touched.data[:self.touched.size]:
                if model.lower[item] and self.tally[k] == n == colours_given(self, k):
                    self.always_coloured[k] = True
            self._clear_tally()

    cdef int restart(self, const int* assumptions, Py_ssize_t n) except -1:
        cdef Model model = self.model
        cdef int column, k
        memset(self.value, 0, model.n_options + model.n_columns)
        self.literals.size = self.processed = self.demands.size = 0
        for column in range(model.n_columns):
            self.n_live[column], self.n_chosen[column] = model.first[column + 1] - model.first[column], 0
            self._wake(column)
        for k in range(n):
            if not self.conclude(assumptions[k], ASSUMED, k):
                return 0
        if self.rules:
            self.propagators = PropagatorSet(model, self.rules)
            self.propagators.desk.thorough = True
            if not self.propagators.start():
                return self._fail(-1, DEMANDED, -1)
        return self.propagate(1 << 62)

    cdef int _fail(self, int literal, int why, int source) noexcept:
        self.conflict = Reason(literal, why, source, <int>self.literals.size)
        return 0

    cdef int conclude(self, int literal, int why, int source) except -1:
        cdef int8_t value = -1 if literal & 1 else 1
        if self.value[literal >> 1]:
            return 1 if self.value[literal >> 1] == value else self._fail(literal, why, source)
        self.value[literal >> 1] = value
        self.reasons[literal >> 1] = Reason(literal, why, source, <int>self.literals.size)
        push(&self.literals, literal)
        return 1

    cdef int propagate(self, int64_t generations) except -1:
        cdef int column
        while True:
            while self.processed < self.literals.size:
                self.processed += 1
                if not self._process(self.literals.data[self.processed - 1]):
                    return 0
            if not generations:
                return 1
            generations -= 1
            self.generation.size = 0
            extend(&self.generation, self.waiting.data, self.waiting.size)
            self.waiting.size = 0
            for column in self.generation.data[:self.generation.size]:
                self.is_waiting[column] = False
            for column in self.generation.data[:self.generation.size]:
                if column < self.model.n_primary and not self._look_at_item(column):
                    return 0
            for column in self.generation.data[:self.generation.size]:
                if column >= self.model.n_items and not self._look_at_fact(column):
                    return 0
            if self.propagators is not None:
                if not self._take_demands():
                    return 0
                if self.processed == self.literals.size:  # the costly checks come last, as they do for a person
                    if not self.propagators.fixpoint():
                        return self._fail(-1, DEMANDED, -1)
                    if not self._take_demands():
                        return 0
            if self.processed == self.literals.size:
                return 1

    cdef void undo(self, int size, int n_demands, int mark) noexcept:
        cdef Model model = self.model
        cdef int k, entry, literal, column
        for k in range(size, self.literals.size):
            literal = self.literals.data[k]
            self.value[literal >> 1] = 0
            if k < self.processed and literal >> 1 < model.n_options:
                for entry in range(model.start[literal >> 1], model.start[(literal >> 1) + 1]):
                    if literal & 1:
                        self.n_live[model.column[entry]] += 1
                    else:
                        self.n_chosen[model.column[entry]] -= 1
        for column in self.waiting.data[:self.waiting.size]:
            self.is_waiting[column] = False
        self.literals.size = self.processed = size
        self.waiting.size, self.demands.size = 0, n_demands
        if self.propagators is not None:
            self.propagators.undo(mark)

    cdef int _wake(self, int column) except -1:
        if not self.is_waiting[column]:
            self.is_waiting[column] = True
            push(&self.waiting, column)
        return 0

    cdef int _process(self, int literal) except -1:
        if literal >> 1 < self.model.n_options:
            return self._process_option(literal >> 1, not literal & 1)
        return self._process_fact((literal >> 1) - self.model.n_options, not literal & 1)

    cdef int _process_option(self, int option, bint chosen) except -1:
        cdef Model model = self.model
        cdef int column, fact
        for column in model.column[model.start[option]:model.start[option + 1]]:
            if chosen:
                self.n_chosen[column] += 1
            else:
                self.n_live[column] -= 1
                self._wake(column)
        if not chosen:
            return 1
        for column in model.column[model.start[option]:model.start[option + 1]]:
            if column >= model.n_items:
                if not self.conclude(2 * (model.n_options + column), BY_ATOM, option):
                    return 0
            elif column >= model.n_primary:
                if not self._kill(column, option, RIVAL, option):
                    return 0
                for fact in range(model.facts[column], model.facts[column + 1]):
                    if not self.conclude(2 * (model.n_options + fact) + 1, RIVAL, option):
                        return 0
            elif self.n_chosen[column] == model.upper[column] and not self._kill(column, option, EXCLUDED, column):
                return 0
        return 1

    cdef int _process_fact(self, int column, bint true) except -1:
        cdef Model model = self.model
        cdef int other, item = model.owner[column], atom = model.n_options + column, left = -1, n_left = 0
        if self.propagators is not None and watched(self.propagators, column):
            if not self.propagators.tell(column, true):
                return self._fail(-1, DEMANDED, -1)
        if true:
            self._wake(column)
            for other in range(model.facts[item], model.facts[item + 1]):
                if other != column and not self.conclude(2 * (model.n_options + other) + 1, BY_ATOM, atom):
                    return 0
            return self._kill(item, -1, RIVAL, atom)
        if not self._kill(column, -1, BY_ATOM, atom):
            return 0
        if not self.always_coloured[item]:
            return 1
        for other in range(model.facts[item], model.facts[item + 1]):
            if self.value[model.n_options + other] >= 0:
                left, n_left = other, n_left + 1
        return n_left > 1 or self.conclude(2 * (model.n_options + (left if n_left else column)), LAST_COLOUR, 0)

    cdef int _kill(self, int column, int spared, int why, int source) except -1:
        """Makes the options of a column dead. Those that fill the bounds of a primary item are spared too."""
        cdef int option
        cdef Model model = self.model
        tick(&self.unpolled, 1 + model.first[column + 1] - model.first[column])
        for option in model.users[model.first[column]:model.first[column + 1]]:
            if why == EXCLUDED and self.value[option] > 0 and self.reasons[option].position < self.processed:
                continue
            if option != spared and not self.conclude(2 * option + 1, why, source):
                return 0
        return 1

    cdef int _count_colours(self, int item) except -1:
        """Returns the item's live options. It tallies those that use each secondary item, and that give each fact."""
        cdef Model model = self.model
        cdef int option, column, n = 0
        for option in model.users[model.first[item]:model.first[item + 1]]:
            if self.value[option] < 0 and self.reasons[option].position < self.processed:
                continue
            n += 1
            tick(&self.unpolled, model.start[option + 1] - model.start[option])
            for column in model.column[model.start[option]:model.start[option + 1]]:
                if column >= model.n_primary:
                    if not self.tally[model.owner[column]]:
                        push(&self.touched, model.owner[column])
                    self.tally[model.owner[column]] += 1
                if column >= model.n_items:
                    self.tally[column] += 1
        return n

    cdef void _clear_tally(self) noexcept:
        cdef int item, column
        for item in self.touched.data[:self.touched.size]:
            self.tally[item] = 0
            for column in range(self.model.facts[item], self.model.facts[item + 1]):
                self.tally[column] = 0
        self.touched.size = 0

    cdef int _look_at_item(self, int item) except -1:
        cdef Model model = self.model
        cdef int option, other, column, possible = True, n = self.n_live[item]
        if n < model.lower[item]:
            return self._fail(-1, TOO_FEW, item)
        if not model.lower[item] or self.n_chosen[item] >= model.lower[item]:
            return 1
        if model.n_columns > model.n_items:
            self._count_colours(item)
            for other in self.touched.data[:self.touched.size]:
                for column in range(model.facts[other], model.facts[other + 1]):
                    if possible and self.tally[other] == n and self.tally[column] in (0, n):
                        possible = self.conclude(
                            2 * (model.n_options + column) + (not self.tally[column]), BY_OPTIONS, item
                        )
            self._clear_tally()
        if possible and n == model.lower[item]:
            for option in model.users[model.first[item]:model.first[item + 1]]:
                if self.value[option] >= 0 and not self.conclude(2 * option, NEEDED, item):
                    return 0
        return possible

    cdef int _look_at_fact(self, int column) except -1:
        cdef Model model = self.model
        cdef int option, atom = model.n_options + column
        if not self.n_live[column]:
            return self.conclude(2 * atom + 1, NOT_GIVEN, 0)
        if self.n_live[column] == 1 and self.value[atom] > 0 and self.reasons[atom].position < self.processed:
            for option in model.users[model.first[column]:model.first[column + 1]]:
                if self.value[option] >= 0:
                    return self.conclude(2 * option, ONLY_GIVER, column)
        return 1

    cdef int _take_demands(self) except -1:
        cdef Demand* demand = self.propagators.take()
        cdef int column, number
        while demand:
            column, number = column_of(self.propagators, demand), <int>self.demands.size
            append(&self.demands, demand[0])
            if column < 0 and demand.value:
                return self._fail(-1, DEMANDED, number)
            if column >= 0 and not self.conclude(
                2 * (self.model.n_options + column) + (not demand.value), DEMANDED, number
            ):
                return 0
            demand = self.propagators.take()
        return 1


cdef int colours_given(Trail trail, int item) noexcept:
    """How many of the tallied options give the item a colour."""
    cdef int column, n = 0
    for column in range(trail.model.facts[item], trail.model.facts[item + 1]):
        n += trail.tally[column]
    return n
