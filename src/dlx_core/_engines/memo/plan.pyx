cimport cython
from libc.stdint cimport uint64_t

from dlx_core._memory cimport pop, push, reserve
from dlx_core._engines.hub cimport Hub, watched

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

    def lay_out(self, const int[::1] order, Hub hub):
        """A generator that does the work a little at a time. `order` has the primary items; `hub` may be None."""
        cdef Model model = self.model
        cdef int k, step
        self.fields = <Field*>self.zeros(model.n_items, sizeof(Field))
        self.codes = <uint32_t*>self.zeros(model.n_columns, sizeof(uint32_t))
        self.steps = <Step*>self.zeros(model.n_options + 1, sizeof(Step))
        self.choices = <Choice*>self.zeros(2 * <Py_ssize_t>model.n_options + 1, sizeof(Choice))
        self.choice_of = self.ints(model.n_options, 0)
        self.place = self.ints(model.n_items + 1, 0)
        self.n_words = 1
        for k in range(model.n_primary):
            add_steps(self, order[k])
            if self.work > PAUSE:
                yield
        self.steps[self.n_steps].choices = self.n_choices
        for step in range(self.n_steps):
            count_mentions(self, step)
            if self.work > PAUSE:
                yield
        for k in range(model.n_items):
            size_field(self, k, hub)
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


cdef inline void* appended(Ints* ints, size_t size) except NULL:
    reserve(ints, size // sizeof(int))
    ints.size += size // sizeof(int)
    return ints.data + ints.size - size // sizeof(int)


cdef inline uint32_t ones(int n) noexcept:
    return <uint32_t>((<uint64_t>1 << n) - 1)


cdef inline bint is_counted(Model model, int item) noexcept:
    return item < model.n_primary and model.upper[item] > 1


cdef void add_steps(Plan plan, int item) noexcept:
    """For now the word of a step holds its item, and choice_of only marks the options that have a step."""
    cdef Model model = plan.model
    cdef int k, option, end = model.first[item + 1]
    cdef Step* step = plan.steps + plan.n_steps
    for k in range(model.first[item], end):
        option = model.users[k]
        if not plan.choice_of[option]:
            plan.choices[plan.n_choices].option = option
            plan.n_choices += 1
            plan.choice_of[option] = True
        if plan.n_choices > step.choices and (k == end - 1 or is_counted(model, item)):
            plan.choices[plan.n_choices].option = -1
            plan.n_choices += 1
            step.word, step.optional = item, is_counted(model, item) or not model.lower[item]
            plan.n_steps += 1
            step += 1
            step.choices = plan.n_choices
    plan.work += 40 + 10 * (end - model.first[item])


cdef void count_mentions(Plan plan, int step) noexcept:
    cdef Model model = plan.model
    cdef int k, e, option
    cdef Field* field
    for k in range(plan.steps[step].choices, plan.steps[step + 1].choices - 1):
        option = plan.choices[k].option
        plan.choice_of[option] = k
        for e in range(model.start[option], model.start[option + 1]):
            field = &plan.fields[model.owner[model.column[e]]]
            field.left += field.step != step + 1
            field.step = step + 1
        plan.work += 20 + 10 * (model.start[option + 1] - model.start[option])


cdef int size_field(Plan plan, int item, Hub hub) except -1:
    """Finds how many bits an item needs, and the code of each of its columns."""
    cdef Model model = plan.model
    cdef Field* field = &plan.fields[item]
    cdef int c, n_colours = model.facts[item + 1] - model.facts[item]
    cdef uint64_t n_codes = 1, code, lowest
    field.step, field.watched, field.size = UNPLACED, -1, 1
    for c in range(model.facts[item], model.facts[item + 1]):
        if hub is not None and watched(hub, c):
            field.watched = WATCHED
    if field.watched == WATCHED and not field.left:
        field.watched = <int>plan.watched.size
        push(&plan.watched, item)
    if item < model.n_primary:
        plan.impossible |= model.lower[item] > min(field.left, model.upper[item])
    if is_counted(model, item):
        while min(model.upper[item], field.left) >> (field.size - 1):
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
    cdef Model model = plan.model
    cdef int e, c, item, option = plan.choices[choice].option
    cdef int first = plan.choices[choice].touches, end = first
    cdef Field* field
    cdef Touch* touch
    for e in range(model.start[option] if option >= 0 else 0, model.start[option + 1] if option >= 0 else 0):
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
        if not (first <= plan.place[field.word] < end
                and (<Touch*>plan.touches.data)[plan.place[field.word]].word == field.word):
            (<Touch*>appended(&plan.touches, sizeof(Touch)))[0] = Touch(field.word, 0, 0, 0)
            plan.place[field.word] = end
            end += 1
        touch = <Touch*>plan.touches.data + plan.place[field.word]
        if is_counted(model, item):
            touch.conflicts |= <uint32_t>1 << field.size - 1 << field.shift
            touch.adds |= <uint32_t>1 << field.shift
        else:
            touch.conflicts |= (ones(field.size) if c == item else ones(field.size) & ~plan.codes[c]) << field.shift
            touch.sets |= plan.codes[c] << field.shift
    plan.choices[choice + 1].touches = end
    return 0


cdef int end_step(Plan plan, int number) except -1:
    """Adds the checks of a step's counters, and lets its finished items leave."""
    cdef Model model = plan.model
    cdef Step* step = plan.steps + number
    cdef int item = step.word, n_counters = step.counters, end = step.exits
    cdef Py_ssize_t k
    cdef Field* field = &plan.fields[item]
    cdef Exit* leaving
    step.word, step.bit = field.word, 0 if is_counted(model, item) else <uint32_t>1 << field.shift
    for k in range(plan.mentioned.size):
        item = plan.mentioned.data[k]
        field = &plan.fields[item]
        field.left -= 1
        if is_counted(model, item):
            (<Counter*>appended(&plan.counters, sizeof(Counter)))[0] = Counter(
                field.word, field.shift, ones(field.size - 1), model.lower[item], model.upper[item], field.left
            )
            n_counters += 1
        if field.left:
            continue
        if not (step.exits <= plan.place[field.word] < end
                and (<Exit*>plan.exits.data)[plan.place[field.word]].word == field.word):
            (<Exit*>appended(&plan.exits, sizeof(Exit)))[0] = Exit(field.word, 0, ones(32))
            plan.place[field.word] = end
            end += 1
        leaving = <Exit*>plan.exits.data + plan.place[field.word]
        leaving.kept &= ~(ones(field.size) << field.shift)
        if item < model.n_primary and model.lower[item] and not is_counted(model, item):
            leaving.needed |= <uint32_t>1 << field.shift
        if field.word < 1 << 26:
            push(&plan.vacant[field.size], 32 * field.word + field.shift)
        if field.watched == WATCHED:
            field.watched = <int>plan.watched.size
            push(&plan.watched, item)
    step[1].counters, step[1].exits = n_counters, end
    plan.work += 60 + 30 * plan.mentioned.size
    return 0
