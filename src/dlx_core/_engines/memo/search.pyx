"""Depth-first search along a plan, which looks each subproblem up before it solves it.

One running total serves all questions. A subproblem's count is what the total gained while it was open, and a
solution's rank is the total when the search comes to it. A subproblem that is found in the cache is added and passed
over, unless it holds a solution that is wanted.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport Ints, pop, push, reserve
from dlx_core._model cimport Model
from dlx_core._engines.engine cimport Engine, spent
from dlx_core._engines.hub cimport Hub
from dlx_core._engines.memo.cache cimport Cache, Entry, count_of, extra_of, hashed
from dlx_core._engines.memo.naturals cimport Natural, add, compare, push_int, subtract, to_int, view, whole
from dlx_core._engines.memo.plan cimport Plan
from dlx_core._engines.memo.tally cimport RECORD, Tally, record_hit
from dlx_core._engines.memo.walk cimport Mark, Walk

from dlx_core._engines.memo.order import Ordering
from dlx_core._transform.ties import with_ties

cdef enum Task:
    COUNTING  # or listing, if solutions are kept
    PICKING
    RECORDING
    WEIGHING

cdef enum:
    BACK = -1  # in place of a step: the search goes on with the last frame
    LOOKOUT = 32  # steps that leave no choice are not looked up, but for every one in so many
    MOST_KEY_SIZES = 1 << 24  # ints, for all open subproblems; deeper ones go without

cdef struct Frame:  # an open subproblem
    Mark mark
    Py_ssize_t choices  # where those still to try start in Memo.choices
    Py_ssize_t key, before  # where its key, and the total when it was opened, are in Memo.stack
    int key_size, before_size  # no key if it is not to be stored
    int step
    bint known  # the cache has it already
    uint64_t code
    int64_t unsaved  # when it was opened

cdef enum:
    FRAME = 20  # ints that hold a Frame


@cython.final
cdef class Memo(Engine):
    name = "memo"

    cdef object preparation  # a generator, until the set-up is done
    cdef int width  # the most items on the frontier
    cdef Walk walk
    cdef Cache cache
    cdef Tally tally
    cdef object assumptions  # of the question
    cdef bint assumed  # the walk and the cache are for them
    cdef bint consistent  # they do not contradict each other

    cdef Task task
    cdef bint fresh  # the root is yet to be entered
    cdef int step  # the one to take next, or BACK
    cdef Ints frames, choices, stack
    cdef Py_ssize_t key_sizes  # of all frames
    cdef Ints total, scratch
    cdef bint noted  # the last frame holds the total as it is now
    cdef int64_t unsaved  # work that no lasting entry of the cache saves
    cdef Ints ranks  # those to pick, ascending, each after its size
    cdef Py_ssize_t rank  # where the next starts
    cdef int64_t hits, misses, old_evictions

    def __init__(self, Model model, rules, order, cache_size):
        """Nothing costly happens here: the set-up is part of the first slices."""
        Engine.__init__(self, model, order)
        self.own(&self.frames)
        self.own(&self.choices)
        self.own(&self.stack)
        self.own(&self.total)
        self.own(&self.scratch)
        self.own(&self.ranks)
        self.cache, self.preparation = Cache(cache_size), prepare(self.model, rules)

    @property
    def count(self):
        return to_int(whole(&self.total))

    def counters(self):
        return {
            "cache hits": self.hits,
            "cache misses": self.misses,
            "cache entries": self.cache.n_entries,
            "cache evictions": self.cache.evictions - self.old_evictions,
            "frontier width": self.width,
        }

    def start(self, chosen=(), forbidden=(), path=()):
        """What is in the cache serves again if the assumptions are the same."""
        if path:
            raise ValueError("memo cannot follow a path")
        assumptions = tuple(chosen), tuple(forbidden)
        self.assumed = self.assumed and assumptions == self.assumptions and not self.cache.extra
        self.assumptions = assumptions
        Engine.start(self, *assumptions)

    def pick(self, ranks):
        """Starts again, to keep only the solutions with these ranks: distinct, ascending and below the count."""
        self.ranks.size = self.rank = 0
        for rank in ranks:
            push_int(&self.ranks, rank)
        self.restart(PICKING)

    def record(self):
        """Starts to count again, in the way that weigh() needs."""
        self.restart(RECORDING)

    def weigh(self):
        """Once that count is complete, starts the search after which option_counts() has the answer."""
        tally = Tally(self.model.n_options, self.total.size)
        self.restart(WEIGHING)
        self.tally = tally

    def option_counts(self):
        counts = self.tally.counts()
        return [counts[self.shuffled[k]] for k in range(len(counts))] if self.shuffled else counts

    def advance(self, int64_t work, int64_t nodes, int64_t solutions, bint keep):
        cdef int64_t end = self.work + work
        while self.walk is None:
            if self.work >= end:
                return False
            self.broken = True
            cost, self.width, self.walk = next(self.preparation)
            self.work += cost
            self.broken = False
        self.preparation = None
        return Engine.advance(self, end - self.work, nodes, solutions, keep)

    cdef int begin(self) except -1 nogil:
        self.hits = self.misses = 0
        self.old_evictions = self.cache.evictions
        self.restart(COUNTING)
        return 0

    cdef void restart(self, Task task) noexcept nogil:
        self.task, self.fresh, self.noted = task, True, False
        self.frames.size = self.choices.size = self.stack.size = self.key_sizes = self.total.size = 0

    cdef int enter_root(self) except -1 nogil:
        self.walk.undo(self.walk.root)
        if not self.assumed:
            self.cache.clear(0, 0)
            self.assumed, self.consistent = True, self.walk.assume(&self.chosen, &self.forbidden)
        if self.task == RECORDING:
            self.cache.clear(self.cache.least_worth, RECORD)
        self.fresh, self.step = False, 0 if self.consistent and self.walk.alive else BACK
        return 0

    cdef int search(self) except -1 nogil:
        cdef Frame* frame
        while True:
            if self.fresh:
                self.enter_root()
            if (self.step == BACK and not self.frames.size) or (self.task == PICKING and self.rank == self.ranks.size):
                return 1
            if spent(self):
                return 0
            if self.step != BACK:
                self.go_on()
            else:
                frame = self.top()
                self.walk.undo(frame.mark)
                if self.choices.size > frame.choices:
                    self.take_step(frame.step)
                else:
                    self.close(frame)
            self.unsaved += self.walk.work
            self.work += self.walk.work + 10
            self.walk.work = 0

    cdef inline Frame* top(self) noexcept nogil:
        return <Frame*>(self.frames.data + self.frames.size - FRAME)

    cdef inline int take_step(self, int step) except -1 nogil:
        cdef int choice = pop(&self.choices)
        self.nodes += self.walk.plan.choices[choice].option >= 0
        self.step = step + 1 if self.walk.take(step, choice) else BACK
        return 0

    cdef inline int go_on(self) except -1 nogil:
        cdef int step = self.step
        cdef Py_ssize_t first = self.choices.size
        self.step = BACK
        if step == self.walk.plan.n_steps:
            return self.reach_solution() if self.walk.accepts() else 0
        self.walk.list_choices(step, &self.choices)
        if self.choices.size == first + 1 and (step + 1) % LOOKOUT:
            self.take_step(step)
        elif self.choices.size > first:
            self.look_up(step, first)
        return 0

    cdef int reach_solution(self) except -1 nogil:
        cdef int one = 1
        cdef Py_ssize_t k
        if self.wants(view(&one, 1)):
            self.solution.size = 0
            for k in range(self.walk.taken.size):
                push(&self.solution, self.walk.taken.data[k])
            self.emit()
            if self.task == PICKING:
                self.rank += 1 + self.ranks.data[self.rank]
        return self.gain(view(&one, 1))

    cdef inline int wants(self, Natural count) except -1 nogil:
        """Whether one of the next so many solutions is to be kept."""
        if self.task != PICKING:
            return self.keep and count.size != 0
        subtract(&self.scratch, view(self.ranks.data + self.rank + 1, self.ranks.data[self.rank]), whole(&self.total))
        return compare(whole(&self.scratch), count) < 0

    cdef inline int gain(self, Natural count) except -1 nogil:
        if count.size:
            add(&self.total, count)
            self.noted = False
            self.walk.work += 2 * count.size
            if self.task == WEIGHING:
                self.credit(count)
        return 0

    cdef void credit(self, Natural count) noexcept nogil:
        """That many solutions follow from the options taken since the last frame."""
        cdef int first = self.top().mark.taken if self.frames.size else 0
        if self.walk.taken.size > first:
            self.tally.credit(count, self.walk.taken.data + first, self.walk.taken.size - first)
        self.work += self.tally.work
        self.tally.work = 0

    cdef inline int look_up(self, int step, Py_ssize_t choices) except -1 nogil:
        cdef Py_ssize_t key = self.stack.size
        cdef int size = self.walk.write_key(step, &self.stack) if self.key_sizes < MOST_KEY_SIZES else 0
        cdef uint64_t code = hashed(self.stack.data + key, size) if size else 0
        cdef Entry* entry = self.cache.find(self.stack.data + key, size, code) if size else NULL
        self.walk.work += 80 + min(self.cache.n_entries >> 12, 300)
        self.hits += entry != NULL
        self.misses += entry == NULL
        if entry and self.passes(entry):
            self.stack.size, self.choices.size = key, choices
            if entry.worth < self.cache.least_worth:
                self.unsaved += <int64_t>3 << entry.worth >> 1
            return self.gain(count_of(entry))
        if self.task == WEIGHING:
            self.tally.open(entry)
            reverse(self.choices.data + choices, self.choices.size - choices)
        reserve(&self.frames, FRAME)
        self.frames.size += FRAME
        self.key_sizes += size
        cdef Frame* frame = self.top()
        frame[0] = Frame(
            self.walk.mark(), choices, key, self.stack.size, size, <int>self.total.size, step, entry != NULL, code,
            self.unsaved,
        )
        self.note_total(frame)
        return self.take_step(step)

    cdef inline int passes(self, Entry* entry) except -1 nogil:
        """Whether the search takes the count of a stored subproblem, rather than going into it."""
        if self.task == WEIGHING:
            return not entry.count_size or self.tally.postpone(entry)
        if self.task == RECORDING:
            record_hit(extra_of(entry))
        return not self.wants(count_of(entry))

    cdef inline int note_total(self, Frame* frame) except -1 nogil:
        cdef Py_ssize_t k
        if self.noted:
            frame.before = (<Frame*>(<int*>frame - FRAME)).before
        else:
            for k in range(self.total.size):
                push(&self.stack, self.total.data[k])
            self.walk.work += 4 * self.total.size
        self.noted = True
        return 0

    cdef inline int close(self, Frame* frame) except -1 nogil:
        cdef int64_t cost = self.unsaved - frame.unsaved
        cdef bint stored = frame.known
        cdef int* key = self.stack.data + frame.key
        self.frames.size -= FRAME
        self.key_sizes -= frame.key_size
        self.stack.size, self.noted = frame.key, False
        subtract(&self.scratch, whole(&self.total), view(self.stack.data + frame.before, frame.before_size))
        self.work += 3 * self.total.size
        if self.task == WEIGHING:
            self.tally.close()
            self.credit(whole(&self.scratch))
        elif self.task == COUNTING and self.keep and self.scratch.size:
            pass  # only dead ends are of use in listing
        elif frame.key_size and not stored and (self.task != RECORDING or cost >> self.cache.least_worth):
            stored = self.cache.store(key, frame.key_size, frame.code, whole(&self.scratch), cost)
            self.work += self.cache.work
            self.cache.work = 0
            if not stored and self.task == RECORDING:  # no entry may be evicted, so try again with fewer
                self.cache.least_worth += 1
                self.cache.evictions += self.cache.n_entries
                self.restart(RECORDING)
        if stored and cost >> self.cache.least_worth:
            self.unsaved = frame.unsaved
        return 0


cdef void reverse(int* values, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(n // 2):
        values[k], values[n - 1 - k] = values[n - 1 - k], values[k]


def prepare(Model model, rules):
    """Sets up a little at a time. Yields the work done, the width of the frontier and, the last time, the walk."""
    cdef int slowness = 1 + min(model.n_entries >> 20, 2)  # large problems miss the processor's caches
    ordering = Ordering(with_ties(model, rules))
    yield 1000 + (15 * <int64_t>model.n_entries if rules else 0), 0, None
    for work in ordering.improve():
        yield slowness * work, ordering.width, None
    cdef Plan plan = Plan(model)
    cdef Hub hub = Hub(model, rules) if rules else None
    for _ in plan.lay_out(ordering.best, hub):
        yield slowness * plan.work, ordering.width, None
        plan.work = 0
    yield plan.work + 20_000 + 10 * <int64_t>model.n_columns, ordering.width, Walk(plan, hub)
