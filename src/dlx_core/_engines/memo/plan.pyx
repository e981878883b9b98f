cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport uint64_t

from dlx_core._memory cimport append, pop, push
from dlx_core._engines.propagators cimport PropagatorSet, watched
from dlx_core._engines.memo.hubs cimport cannot_overflow, is_hub

cdef enum:
    PAUSE = 100_000  # work between yields
    UNPLACED = -1  # the step of an item that none has mentioned
    WATCHED = -2  # in place of Field.watched, until the item leaves


@cython.final
cdef class Plan(Memory):
    def __init__(self, Model model):
        cdef int size
        self.model = model
        self.own(&self.touches)
        self.own(&self.counters)
        self.own(&self.exits)
        self.own(&self.watched)
        self.own(&self.mentioned)
        for size in range(33):
            self.own(&self.vacant[size])

    def lay_out(self, const int[::1] order, PropagatorSet propagators):
        """A generator that makes the steps, a little at a time.

        `order` has the primary items, and ~option for each loose option (see hubs.pyx), whose hub it leaves out.
        `propagators` is None if the problem has no constraints.
        """
        cdef Model model = self.model
        cdef int k, step
        self.fields = <Field*>self.zeros(model.n_items, sizeof(Field))
        self.codes = <uint32_t*>self.zeros(model.n_columns, sizeof(uint32_t))
        self.steps = <Step*>self.zeros(model.n_options + 1, sizeof(Step))
        self.choices = <Choice*>self.zeros(2 * <Py_ssize_t>model.n_options + 1, sizeof(Choice))
        self.choice_of = self.ints(model.n_options, 0)
        self.place = self.ints(model.n_items + 1, 0)
        self.seen = self.ints(model.n_items if model.bounded else 0, 0)
        self.n_words = 1
        for k in range(len(order)):
            if order[k] < 0:
                add_loose_step(self, ~order[k])
            else:
                add_steps(self, order[k])
            if self.work > PAUSE:
                yield
        self.steps[self.n_steps].choices = self.n_choices
        for step in range(self.n_steps):
            count_mentions(self, step)
            if self.work > PAUSE:
                yield
        for k in range(model.n_items):
            size_field(self, k, propagators)
            if self.work > PAUSE:
                yield
        for step in range(self.n_steps):
            self.steps[step].watched = <int>self.watched.size
            self.mentioned.size = 0
            for k in range(self.steps[step].choices, self.steps[step + 1].choices):
                add_touches(self, step, k)
                if self.work > PAUSE:
                    yield
            end_step(self, step)
        self.steps[self.n_steps].watched = <int>self.watched.size


cdef inline uint32_t ones(int n) noexcept:
    return <uint32_t>((<uint64_t>1 << n) - 1)


cdef inline bint is_counted(Model model, int item) noexcept:
    return item < model.n_primary and model.upper[item] > 1


cdef void add_steps(Plan plan, int item) noexcept:
    """Adds the steps of a primary item, for those of its options that no earlier item has.

    For now choice_of only marks the options that have a step.
    """
    cdef Model model = plan.model
    cdef int k, option, end = model.first[item + 1]
    for k in range(model.first[item], end):
        option = model.users[k]
        if not plan.choice_of[option]:
            add_choice(plan, option)
        if plan.n_choices > plan.steps[plan.n_steps].choices and (k == end - 1 or is_counted(model, item)):
            end_choices(plan, item)
    plan.work += 40 + 10 * (end - model.first[item])


cdef void add_loose_step(Plan plan, int option) noexcept:
    cdef int* column = plan.model.column + plan.model.start[option]
    while column[0] >= plan.model.n_primary:
        column += 1
    add_choice(plan, option)
    end_choices(plan, column[0])
    plan.work += 50


cdef inline void add_choice(Plan plan, int option) noexcept:
    plan.choices[plan.n_choices].option = option
    plan.n_choices += 1
    plan.choice_of[option] = True


cdef inline void end_choices(Plan plan, int item) noexcept:
    """Makes a step of the latest choices, which are options of this item."""
    cdef Step* step = plan.steps + plan.n_steps
    plan.choices[plan.n_choices].option = -1
    plan.n_choices += 1
    step.item, step.optional = item, is_counted(plan.model, item) or not plan.model.lower[item]
    plan.n_steps += 1
    step[1].choices = plan.n_choices


cdef void count_mentions(Plan plan, int step) noexcept:
    """Counts this step in Field.left of each item that it mentions."""
    cdef Model model = plan.model
    cdef int k, e, option
    cdef Field* field
    for k in range(plan.steps[step].choices, plan.steps[step + 1].choices - 1):
        option = plan.choices[k].option
        plan.choice_of[option] = k
        for e in range(model.start[option], model.start[option + 1]):
            field = &plan.fields[model.owner[model.column[e]]]
            if field.step != step + 1:  # for now it counts from 1, so that 0 can mean no step
                field.step = step + 1
                field.left += 1
        plan.work += 20 + 10 * (model.start[option + 1] - model.start[option])


cdef int size_field(Plan plan, int item, PropagatorSet propagators) except -1:
    """Finds how many bits an item needs, and the code of each of its columns."""
    cdef Model model = plan.model
    cdef Field* field = &plan.fields[item]
    cdef int c, n_colours = model.facts[item + 1] - model.facts[item]
    cdef uint64_t n_codes = 1, code, lowest
    field.step, field.watched, field.size = UNPLACED, -1, 1
    for c in range(model.facts[item], model.facts[item + 1]):
        if propagators is not None and watched(propagators, c):
            field.watched = WATCHED
    if field.watched == WATCHED and not field.left:
        field.watched = <int>plan.watched.size
        push(&plan.watched, item)
    if item < model.n_primary:
        if model.lower[item] > min(field.left, model.upper[item]):
            plan.impossible = True
    if is_counted(model, item):
        field.upper = model.upper[item]
        if is_hub(model, item) and field.upper < field.left:
            plan.work += 20 * <int64_t>(model.first[item + 1] - model.first[item])
            if cannot_overflow(model, item, plan.seen):
                field.upper = INT_MAX
        while min(field.upper, field.left) >> (field.size - 1):
            field.size += 1
    elif n_colours == 1 and model.first[item] == model.first[item + 1] and field.watched == -1:
        field.size = 0  # nothing can conflict
    elif n_colours:
        while field.size < 2 or n_codes < <uint64_t>n_colours:
            field.size += 1
            n_codes = n_codes * field.size // ((field.size + 1) // 2)  # the central binomial coefficient
        code = ones(field.size // 2)
        for c in range(model.facts[item], model.facts[item + 1]):
            plan.codes[c], lowest = <uint32_t>code, code & (~code + 1)
            code = (code + lowest) | ((code ^ (code + lowest)) >> 2) // lowest  # the next with as many ones (Gosper)
    plan.codes[item] = ones(field.size)
    plan.work += 40 + 20 * n_colours
    return 0


cdef void place_field(Plan plan, Field* field) noexcept:
    """Finds room in the state for a field: where one of the same size was, or else at the end."""
    cdef int64_t bit
    if plan.vacant[field.size].size:
        bit = pop(&plan.vacant[field.size])
    else:
        if plan.n_bits + field.size > 32:
            plan.n_words += 1
            plan.n_bits = 0
        bit = 32 * <int64_t>(plan.n_words - 1) + plan.n_bits
        plan.n_bits += field.size
    field.word, field.shift = <int>(bit // 32), bit % 32


cdef int add_touches(Plan plan, int step, int choice) except -1:
    """Works out what a choice does to the state, and gives a field to each item that it is the first to mention."""
    cdef Model model = plan.model
    cdef int e, c, item, option = plan.choices[choice].option
    cdef Field* field
    cdef Touch* touch
    if option >= 0:
        for e in range(model.start[option], model.start[option + 1]):
            c = model.column[e]
            item = model.owner[c]
            field = &plan.fields[item]
            plan.work += 40
            if not field.size:
                continue
            if field.step == UNPLACED:
                place_field(plan, field)
            if field.step != step:
                field.step = step
                push(&plan.mentioned, item)
            touch = touch_for(plan, plan.choices[choice].touches, field.word)
            if is_counted(model, item):
                touch.conflicts |= <uint32_t>1 << (field.shift + field.size - 1)
                touch.adds |= <uint32_t>1 << field.shift
            else:
                touch.conflicts |= (ones(field.size) if c == item else ones(field.size) & ~plan.codes[c]) << field.shift
                touch.sets |= plan.codes[c] << field.shift
    plan.choices[choice + 1].touches = <int>plan.touches.size
    return 0


cdef inline Touch* touch_for(Plan plan, int first, int word) except NULL:
    """The touch of this word among those from `first` on. It is added if there is none."""
    cdef int k = plan.place[word]
    if not (first <= k < plan.touches.size and plan.touches.data[k].word == word):
        k = plan.place[word] = <int>plan.touches.size
        append(&plan.touches, Touch(word, 0, 0, 0))
    return &plan.touches.data[k]


cdef inline Exit* exit_for(Plan plan, int first, int word) except NULL:
    """The exit of this word among those from `first` on. It is added if there is none."""
    cdef int k = plan.place[word]
    if not (first <= k < plan.exits.size and plan.exits.data[k].word == word):
        k = plan.place[word] = <int>plan.exits.size
        append(&plan.exits, Exit(word, 0, ones(32)))
    return &plan.exits.data[k]


cdef int leave_frontier(Plan plan, Step* step, int item) except -1:
    """Makes the step check and clear the field of an item that no later step mentions, and frees the field."""
    cdef Field* field = &plan.fields[item]
    cdef Exit* leaving = exit_for(plan, step.exits, field.word)
    leaving.staying &= ~(ones(field.size) << field.shift)
    if item < plan.model.n_primary and plan.model.lower[item] and not is_counted(plan.model, item):
        leaving.needed |= <uint32_t>1 << field.shift
    if field.word < 1 << 26:  # otherwise its place would not fit an int
        push(&plan.vacant[field.size], 32 * field.word + field.shift)
    if field.watched == WATCHED:
        field.watched = <int>plan.watched.size
        push(&plan.watched, item)
    return 0


cdef int end_step(Plan plan, int number) except -1:
    """Adds the checks of a step's counters, and lets its finished items leave."""
    cdef Model model = plan.model
    cdef Step* step = plan.steps + number
    cdef int item = step.item
    cdef Py_ssize_t k
    cdef Field* field = &plan.fields[item]
    step.word = field.word
    step.bit = 0 if is_counted(model, item) else <uint32_t>1 << field.shift
    for k in range(plan.mentioned.size):
        item = plan.mentioned.data[k]
        field = &plan.fields[item]
        field.left -= 1
        if is_counted(model, item):
            append(&plan.counters, Counter(
                field.word, field.shift, ones(field.size - 1), model.lower[item], field.upper, field.left
            ))
        if not field.left:
            leave_frontier(plan, step, item)
    step[1].counters, step[1].exits = <int>plan.counters.size, <int>plan.exits.size
    plan.work += 60 + 30 * plan.mentioned.size
    return 0
