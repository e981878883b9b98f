"""Depth-first search along a plan, which looks each subproblem up before it solves it.

One running total serves all questions. A subproblem's count is what the total gained while it was open, and a
solution's rank is the total when the search comes to it. A subproblem that is found in the cache is added and passed
over, unless it holds a solution that is wanted.

In a refined count, the ledger also has a sum for each open subproblem, and the cache holds tallies in place of counts.
"""

from array import array

cimport cython
from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport Ints, append, extend, pop
from dlx_core._model cimport Model
from dlx_core._engines.engine cimport Engine, slice_is_over
from dlx_core._engines.propagators cimport PropagatorSet
from dlx_core._engines.memo.cache cimport Cache, Entry, count_of, hash_of
from dlx_core._engines.naturals cimport Natural, add, compare, push_int, subtract, to_int, view, whole
from dlx_core._engines.memo.pieces cimport Pieces
from dlx_core._engines.memo.plan cimport Plan
from dlx_core._engines.memo.option_counts cimport OptionCounts, Visits, record_visit
from dlx_core._engines.memo.walk cimport Mark, Walk
from dlx_core._engines.tally.ledger cimport Choice
from dlx_core._engines.tally.terms cimport count_in

from dlx_core._engines.memo.hubs import with_loose_options
from dlx_core._engines.memo.order import Ordering
from dlx_core._transform.ties import with_ties

cdef enum Task:
    COUNTING  # or listing, if solutions are kept
    PICKING  # listing the solutions of certain ranks
    RECORDING  # the two searches of option_counts.pxd
    WEIGHING

cdef enum:
    BACK = -1  # in place of a step: the search goes on with the last frame
    LOOKUP_INTERVAL = 32  # steps that leave no choice are not looked up, but for every one in so many
    MOST_KEY_SIZES = 1 << 24  # ints, for all open subproblems; deeper ones go without

cdef struct Frame:  # an open subproblem
    Mark mark
    Py_ssize_t choices  # where those still to try start in Memo.choices
    Py_ssize_t key, before  # where its key, and the total when it was opened, are in Memo.stack
    int key_size, before_size  # no key if it is not to be stored
    int step
    bint known  # the cache has it already
    uint64_t code  # the hash of its key
    int64_t unsaved  # Memo.unsaved when it was opened

cdef struct Frames:
    Frame* data
    Py_ssize_t size, capacity


@cython.final
cdef class Memo(Engine):
    name = "memo"

    cdef object preparation  # a generator, until the set-up is done
    cdef int width  # the most items on the frontier
    cdef Walk walk
    cdef Cache cache
    cdef Pieces pieces  # only with a ledger
    cdef OptionCounts counts
    cdef object assumptions  # of the question
    cdef bint assumed  # the walk and the cache are for them
    cdef bint consistent  # they do not contradict each other

    cdef Task task
    cdef bint root_pending  # the root is yet to be entered
    cdef int step  # the one to take next, or BACK
    cdef Frames frames  # the open subproblems, from the root down
    cdef Ints choices  # those that they have still to try
    cdef Ints stack  # their keys, and the totals when they were opened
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
        if self.ledger is not None:
            self.pieces = Pieces(self.cache)
        Engine.start(self, *assumptions)

    def pick(self, ranks):
        """Starts again, to list only the solutions with these ranks: distinct, ascending and below the count."""
        self.ranks.size = self.rank = 0
        for rank in ranks:
            push_int(&self.ranks, rank)
        self.restart(PICKING)

    def record(self):
        """Starts to count again, in the way that weigh() needs."""
        self.restart(RECORDING)

    def weigh(self):
        """Once that count is complete, starts the search after which option_counts() has the answer."""
        counts = OptionCounts(self.model.n_options, self.total.size)
        self.restart(WEIGHING)
        self.counts = counts

    def option_counts(self):
        counts = self.counts.to_list()
        if not self.shuffled:
            return counts
        return [counts[self.shuffled[k]] for k in range(len(counts))]

    def advance(self, int64_t work, int64_t nodes, int64_t solutions, bint keep_solutions):
        cdef int64_t end = self.work + work
        while self.walk is None:
            if self.work >= end:
                return False
            self.broken = True
            cost, self.width, self.walk = next(self.preparation)
            self.work += cost
            self.broken = False
        self.preparation = None
        return Engine.advance(self, end - self.work, nodes, solutions, keep_solutions)

    cdef int begin(self) except -1 nogil:
        self.hits = self.misses = 0
        self.old_evictions = self.cache.evictions
        self.restart(COUNTING)
        return 0

    cdef void restart(self, Task task) noexcept nogil:
        self.task, self.root_pending, self.noted = task, True, False
        self.frames.size = self.choices.size = self.stack.size = self.key_sizes = self.total.size = 0

    cdef int enter_root(self) except -1 nogil:
        self.walk.undo(self.walk.root)
        if not self.assumed:
            self.cache.clear(0, 0)
            self.assumed, self.consistent = True, self.walk.assume(&self.chosen, &self.forbidden)
        if self.task == RECORDING:
            self.cache.clear(self.cache.least_log_cost, sizeof(Visits) // sizeof(int))
        self.root_pending = False
        self.step = 0 if self.consistent and self.walk.alive else BACK
        return 0

    cdef int search(self) except -1 nogil:
        cdef Frame* frame
        while True:
            if self.root_pending:
                self.enter_root()
            if (self.step == BACK and not self.frames.size) or (self.task == PICKING and self.rank == self.ranks.size):
                return 1
            if slice_is_over(self):
                return 0
            if self.step != BACK:
                self.descend()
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
        return &self.frames.data[self.frames.size - 1]

    cdef inline int take_step(self, int step) except -1 nogil:
        """Takes the next of the listed choices."""
        cdef int choice = pop(&self.choices)
        if self.walk.plan.choices[choice].option >= 0:
            self.nodes += 1
        self.step = step + 1 if self.walk.take(step, choice) else BACK
        return 0

    cdef inline int descend(self) except -1 nogil:
        """Deals with the step that the walk has come to, or with the solution if it has passed the last one."""
        cdef int step = self.step
        cdef Py_ssize_t first = self.choices.size
        self.step = BACK
        if step == self.walk.plan.n_steps:
            return self.reach_solution() if self.walk.accepts() else 0
        self.walk.list_choices(step, &self.choices)
        if self.choices.size == first + 1 and (step + 1) % LOOKUP_INTERVAL:
            self.take_step(step)
        elif self.choices.size > first:
            self.look_up(step, first)
        return 0

    cdef int reach_solution(self) except -1 nogil:
        cdef int one = 1
        if self.wants(view(&one, 1)):
            self.solution.size = 0
            extend(&self.solution, self.walk.taken.data, self.walk.taken.size)
            self.record_solution()
            if self.task == PICKING:
                self.rank += 1 + self.ranks.data[self.rank]
        if self.ledger is not None:
            self.ledger.add_solution(self.latest_options())
            self.charge_tallying()
        return self.gain(view(&one, 1))

    cdef inline int wants(self, Natural count) except -1 nogil:
        """Whether one of the next so many solutions is to be kept."""
        if self.task != PICKING:
            return self.keep_solutions and count.size != 0
        subtract(&self.scratch, view(self.ranks.data + self.rank + 1, self.ranks.data[self.rank]), whole(&self.total))
        return compare(whole(&self.scratch), count) < 0

    cdef inline int gain(self, Natural count) except -1 nogil:
        """Adds that many solutions to the total."""
        if count.size:
            add(&self.total, count)
            self.noted = False
            self.walk.work += 2 * count.size
            if self.task == WEIGHING:
                self.credit(count)
        return 0

    cdef void credit(self, Natural count) noexcept nogil:
        """Notes that so many solutions follow from the options taken since the last frame."""
        cdef Choice latest = self.latest_options()
        if latest.size:
            self.counts.credit(count, latest.options, latest.size)
        self.work += self.counts.work
        self.counts.work = 0

    cdef inline Choice latest_options(self) noexcept nogil:
        """Those taken since the last frame."""
        cdef int first = self.top().mark.taken if self.frames.size else 0
        return Choice(self.walk.taken.data + first, self.walk.taken.size - first, self.model.cost)

    cdef int tally(self, Ints following) except -1 nogil:
        """Adds a subproblem's tally to the sum of the last frame, with the options that led from there to it."""
        self.ledger.add_extended(following, self.latest_options())
        self.charge_tallying()
        return 0

    cdef inline void charge_tallying(self) noexcept nogil:
        self.walk.work += self.ledger.work + self.cache.work
        self.ledger.work = self.cache.work = 0

    cdef inline int look_up(self, int step, Py_ssize_t choices) except -1 nogil:
        """Takes the count of the current subproblem from the cache, or else opens a frame for it."""
        cdef Py_ssize_t key = self.stack.size
        cdef int size = 0
        cdef uint64_t code = 0
        cdef Entry* entry = NULL
        if self.key_sizes < MOST_KEY_SIZES:
            size = self.walk.write_key(step, &self.stack)
        if size and self.ledger is not None:
            self.pieces.find(self.stack.data + key, size, &entry)
        elif size:
            code = hash_of(self.stack.data + key, size)
            entry = self.cache.find(self.stack.data + key, size, code)
        self.walk.work += 80 + min(self.cache.n_entries >> 12, 300)
        if not entry:
            self.misses += 1
        else:
            self.hits += 1
            if self.passes(entry):
                self.stack.size, self.choices.size = key, choices
                if entry.log_cost < self.cache.least_log_cost:  # it will not last, so its cost counts as work done
                    self.unsaved += (<int64_t>3 << entry.log_cost) // 2
                if self.ledger is None:
                    return self.gain(count_of(entry))
                self.tally(self.pieces.tally)
                return self.gain(count_in(self.pieces.tally))
        if self.ledger is not None:
            self.ledger.open()
        if self.task == WEIGHING:
            self.counts.open(entry)
            reverse(self.choices.data + choices, self.choices.size - choices)
        cdef Py_ssize_t before = self.note_total()
        append(&self.frames, Frame(
            mark=self.walk.mark(), choices=choices, key=key, before=before, key_size=size,
            before_size=<int>self.total.size, step=step, known=entry != NULL, code=code, unsaved=self.unsaved,
        ))
        self.key_sizes += size
        return self.take_step(step)

    cdef inline int passes(self, Entry* entry) except -1 nogil:
        """Whether the search takes the count of a stored subproblem, rather than going into it."""
        if self.task == WEIGHING:
            return not entry.count_size or self.counts.postpone(entry)
        if self.task == RECORDING:
            record_visit(entry)
        return not self.wants(count_of(entry))

    cdef inline Py_ssize_t note_total(self) except -1 nogil:
        """Returns where the stack has a copy of the total. Frames share one while the total does not change."""
        if self.noted:
            return self.top().before
        extend(&self.stack, self.total.data, self.total.size)
        self.walk.work += 4 * self.total.size
        self.noted = True
        return self.stack.size - self.total.size

    cdef inline bint would_last(self, int64_t cost) noexcept nogil:
        """Whether an entry that saves this much work would survive an eviction."""
        return cost >> self.cache.least_log_cost != 0

    cdef inline int close(self, Frame* frame) except -1 nogil:
        """Leaves a subproblem whose choices have all been tried, and stores its count if that may be of use."""
        cdef int64_t cost = self.unsaved - frame.unsaved
        cdef bint stored = frame.known
        cdef int* key = self.stack.data + frame.key
        self.frames.size -= 1
        self.key_sizes -= frame.key_size
        self.stack.size, self.noted = frame.key, False
        subtract(&self.scratch, whole(&self.total), view(self.stack.data + frame.before, frame.before_size))
        self.work += 3 * self.total.size
        if self.task == WEIGHING:
            self.counts.close()
            self.credit(whole(&self.scratch))
        elif self.ledger is not None:
            self.ledger.close()
            stored = frame.key_size and self.pieces.store(key, frame.key_size, self.ledger.closed, cost)
            self.tally(self.ledger.closed)
        elif self.task == COUNTING and self.keep_solutions and self.scratch.size:
            pass  # only dead ends are of use in listing
        elif frame.key_size and not stored and (self.task != RECORDING or self.would_last(cost)):
            stored = self.cache.store(key, frame.key_size, frame.code, whole(&self.scratch), cost)
            self.work += self.cache.work
            self.cache.work = 0
            if not stored and self.task == RECORDING:  # no entry may be evicted, so try again with fewer
                self.cache.least_log_cost += 1
                self.cache.evictions += self.cache.n_entries
                self.restart(RECORDING)
        if stored and self.would_last(cost):
            self.unsaved = frame.unsaved
        return 0


cdef void reverse(int* values, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(n // 2):
        values[k], values[n - 1 - k] = values[n - 1 - k], values[k]


def prepare(Model model, rules):
    """Sets up a little at a time. Yields the work done, the width of the frontier and, the last time, the walk."""
    cdef int slowness = 1 + min(model.n_entries >> 20, 2)  # large problems miss the processor's caches
    to_order, meanings = with_loose_options(with_ties(model, rules))
    ordering = Ordering(to_order)
    yield 1000 + ((15 if rules else 0) + (40 if meanings else 0)) * <int64_t>model.n_entries, 0, None
    for work in ordering.improve():
        yield slowness * work, ordering.width, None
    cdef Plan plan = Plan(model)
    cdef PropagatorSet propagators = PropagatorSet(model, rules) if rules else None
    order = ordering.best if meanings is None else array("i", [meanings[item] for item in ordering.best])
    for _ in plan.lay_out(order, propagators):
        yield slowness * plan.work, ordering.width, None
        plan.work = 0
    yield plan.work + 20_000 + 10 * <int64_t>model.n_columns, ordering.width, Walk(plan, propagators)
