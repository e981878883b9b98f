"""Backtracking (Knuth's Algorithm X): dancing links at the top of the tree, and the bitset kernel below.

A problem that is small enough, and has no constraints, goes to the kernel whole and never gets links.
"""

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, append, extend, out_of_memory, push, reserve
from dlx_core._model cimport Model
from dlx_core._engines.links cimport bits
from dlx_core._engines.engine cimport Engine, needs_options, slice_is_over
from dlx_core._engines.links.state cimport ANY, LIVE, State

KERNELS = ("portable", "avx2", "avx512")[:bits.best_kernel() + 1]  # those that this CPU can run, fastest last

cdef double NEGLIGIBLE = 1e-15  # share of the tree

cdef struct Level:  # a node on the path from the root to the current one
    int column  # the one to branch on, or ANY
    int option  # the one being searched, or -1
    int last  # the one tried last; for ANY, none up to it is live
    int tried
    int width  # the column's live options when the level was opened
    int mark  # the state without `option` chosen, and without those tried before it
    bint final  # the column cannot do without `option`

cdef struct Levels:
    Level* data
    Py_ssize_t size, capacity


cdef inline int n_finished(const Level* level) noexcept:
    """How many of the level's branches have been searched to the end."""
    return level.tried - 1 if level.option >= 0 else level.tried


@cython.final
cdef class Links(Engine):
    name = "links"

    cdef State state  # None if the kernel has the whole problem
    cdef bits.Bits* bitset  # the state of the bitset kernel, or NULL if it is not used
    cdef Levels levels
    cdef bint root_pending  # the root is yet to be entered
    cdef bint in_bitset  # the node below the last level is with the kernel
    cdef Ints options, items, needs, spare  # what was last loaded into it
    cdef int64_t credit  # work since then; loading must be paid for out of it, or tiny subtrees would cost too much
    cdef int64_t hand_overs  # subproblems that the links gave to the kernel in this question
    cdef int64_t old_updates, old_repacks  # those of earlier questions

    def __init__(self, Model model, rules, order, kernel):
        """`kernel` is an index into KERNELS, or None to use links throughout."""
        Engine.__init__(self, model, order)
        self.own(&self.levels)
        self.own(&self.options)
        self.own(&self.items)
        self.own(&self.needs)
        self.own(&self.spare)
        if kernel is not None and not rules:
            self.bitset = bits.bits_new(min(kernel, bits.best_kernel()))
            if not self.bitset:
                raise MemoryError
        if self.bitset != NULL and self.fits(model.n_options, model.n_primary):
            with nogil:
                self.load()
        else:
            self.state = State(self.model, rules)

    def __dealloc__(self):
        bits.bits_free(self.bitset)

    cdef bint fits(self, int n_options, int n_items) noexcept nogil:
        """Whether the kernel can hold a subproblem with that many options and primary items."""
        cdef int64_t length = self.model.n_entries // max(self.model.n_options, 1) + 1
        cdef int64_t rows = min(self.model.n_columns, n_items + 2 * length * n_options)
        return (
            n_options <= (bits.BITS_MOST_BOUNDED_OPTIONS if self.model.bounded else bits.BITS_MOST_OPTIONS)
            and n_items <= bits.BITS_MOST_ITEMS
            and rows * (n_options // 64) <= bits.BITS_MOST_ROW_WORDS
        )

    cdef int load(self) except -1 nogil:
        """Packs what is left of the problem for the kernel."""
        cdef int o, x, used
        cdef bits.Lists lists = bits.Lists(
            self.model.n_columns, self.model.n_primary, self.model.start, self.model.column, self.model.owner,
            NULL, NULL,
        )
        self.options.size = self.items.size = self.needs.size = self.spare.size = 0
        reserve(&self.spare, 1)
        for o in range(self.model.n_options):
            if self.state is None or self.state.removed[o] == LIVE:
                push(&self.options, o)
        for x in range(self.model.n_primary):
            used = 0 if self.state is None else self.state.columns[x].used
            if used < self.model.upper[x]:
                push(&self.items, x)
                push(&self.needs, self.model.lower[x] - used)
                push(&self.spare, self.model.upper[x] - self.model.lower[x])
        if not bits.bits_load(
            self.bitset, &lists, self.options.data, <int>self.options.size, self.items.data, <int>self.items.size,
            self.spare.data if self.model.bounded else NULL,
        ):
            out_of_memory()
        return 0

    cdef int begin(self) except -1 nogil:
        self.levels.size = 0
        self.root_pending = self.in_bitset = False
        self.hand_overs = 0
        self.old_repacks = self.bitset.repacks if self.bitset else 0
        if self.state is None:
            bits.bits_restart(self.bitset, self.needs.data)
            self.in_bitset = self.assume_in_bitset() and self.follow_path()
        else:
            self.old_updates = self.state.updates
            self.root_pending = self.state.reset(&self.chosen, &self.forbidden) and self.follow_path()
            self.credit = self.load_cost(self.state.n_live)
            self.state.work = 0
        return 0

    cdef bint assume_in_bitset(self) noexcept nogil:
        cdef Py_ssize_t k
        if self.model.bounded:  # only then could the kernel choose an option that has no primary item
            for k in range(self.model.n_options):
                if not self.model.usable[k]:
                    bits.bits_forbid(self.bitset, <int>k)
        for k in range(self.forbidden.size):
            bits.bits_forbid(self.bitset, self.forbidden.data[k])
        for k in range(self.chosen.size):
            if not self.model.usable[self.chosen.data[k]] or not bits.bits_choose(self.bitset, self.chosen.data[k]):
                return False
        return True

    cdef int follow_path(self) except -1 nogil:
        """Goes down to the subproblem that start() was given. Returns 0 if the way is barred."""
        cdef Py_ssize_t step
        cdef int column, option, k
        for step in range(self.path.size):
            column, option = self.path.data[step].column, self.path.data[step].option
            for k in range(self.n_options_of(column)):
                if self.option_of(column, k) >= option:
                    break
                self.forbid(self.option_of(column, k))
            if not self.choose(option):
                return 0
        return 1

    cdef inline int n_options_of(self, int column) noexcept nogil:
        """How many options a column has, live or not. The column ANY has them all."""
        return self.model.n_options if column == ANY else self.model.first[column + 1] - self.model.first[column]

    cdef inline int option_of(self, int column, int k) noexcept nogil:
        return k if column == ANY else self.model.users[self.model.first[column] + k]

    cdef int forbid(self, int option) except -1 nogil:
        """Before the search starts, removes an option if it is live."""
        if self.state is None:
            bits.bits_forbid(self.bitset, option)
        elif self.state.removed[option] == LIVE:
            self.state.forbid(option)
        return 0

    cdef int choose(self, int option) except -1 nogil:
        """Before the search starts, chooses an option. Returns 0 if that fails."""
        if self.state is None:
            return bits.bits_choose(self.bitset, option)
        return self.state.removed[option] == LIVE and self.state.choose(option) and self.state.propagate()

    cdef int search(self) except -1 nogil:
        cdef Level* level
        cdef int option
        if self.root_pending:
            self.root_pending = False
            self.enter()
        while True:
            if self.in_bitset and not self.search_bitset():
                return 0
            if not self.levels.size:
                return 1
            level = &self.levels.data[self.levels.size - 1]
            if level.option >= 0 and not level.final:  # that option is done with, so later branches go without it
                option, level.option = level.option, -1
                self.state.undo(level.mark)
                level.final = not (self.state.forbid(option) and self.state.propagate())
                level.mark = self.state.mark()
            option = -1 if level.final else self.state.first_live(level.column, level.last)
            if option < 0:
                self.levels.size -= 1
                continue
            if slice_is_over(self):
                return 0
            level.option = level.last = option
            level.tried += 1
            level.final = level.column != ANY and (
                self.state.columns[level.column].size == self.state.columns[level.column].need
            )
            self.nodes += 1
            if self.state.choose(option) and self.state.propagate():
                self.enter()
            self.work += self.state.work
            self.credit += self.state.work
            self.state.work = 0

    cdef inline int64_t load_cost(self, int n_live) noexcept nogil:
        return self.model.n_options + self.model.n_primary + 50 * <int64_t>n_live

    cdef inline bint kernel_is_worth_loading(self) noexcept nogil:
        return (
            self.bitset != NULL and self.state.n_needy and not self.state.forced.size
            and self.credit >= self.load_cost(self.state.n_live)
            and self.fits(self.state.n_live, self.model.n_primary if self.model.bounded else self.state.n_needy)
        )

    cdef int hand_over(self) except -1 nogil:
        """Gives the subproblem below the current state to the kernel."""
        self.credit = -self.load_cost(self.state.n_live)
        self.work += self.load_cost(self.state.n_live)
        self.load()
        bits.bits_restart(self.bitset, self.needs.data)
        self.in_bitset = True
        self.hand_overs += 1
        return 0

    cdef int enter(self) except -1 nogil:
        """Records the current state if it is a solution, and opens a level for it if it has branches."""
        if self.kernel_is_worth_loading():
            return self.hand_over()
        cdef int column = self.state.pick(), last = -1
        if column == ANY:
            if self.state.accepts():
                self.solution.size = 0
                if needs_options(self):
                    extend(&self.solution, self.state.chosen.data, self.state.chosen.size)
                self.record_solution()
            if not self.state.n_live:
                return 0
        if self.levels.size and self.levels.data[self.levels.size - 1].column == ANY:
            last = self.levels.data[self.levels.size - 1].last
        cdef int width = self.state.n_live if column == ANY else self.state.columns[column].size
        cdef int mark = self.state.mark()
        return append(&self.levels, Level(column, option=-1, last=last, tried=0, width=width, mark=mark, final=False))

    cdef int search_bitset(self) except -1 nogil:
        """Returns 1 when the kernel has finished its subproblem, and 0 if the slice ended first."""
        cdef bits.Bits* s = self.bitset
        cdef bits.BitsStatus status
        while True:
            s.nodes, s.work, s.solutions = self.nodes, self.work, self.found
            status = bits.bits_run(s, self.node_limit, self.work_limit, self.solution_limit, needs_options(self))
            self.credit += 4 * (s.work - self.work)  # links would have been at least that much slower
            self.nodes, self.work = s.nodes, s.work
            if status == bits.BITS_NO_MEMORY:
                out_of_memory()
            if status == bits.BITS_SOLUTION and needs_options(self):
                self.solution.size = 0
                if self.state is not None:
                    extend(&self.solution, self.state.chosen.data, self.state.chosen.size)
                reserve(&self.solution, s.depth)
                bits.bits_solution(s, self.solution.data + self.solution.size)
                self.solution.size += s.depth
                self.record_solution()
            else:
                self.found = s.solutions
            if status == bits.BITS_DONE:
                self.in_bitset = False
                return 1
            if status == bits.BITS_PAUSED or self.found >= self.solution_limit:
                return 0

    def frontier(self):
        """What is left of a search between slices, from the root down: (column, option, tried, rest) a level.

        `option` is being searched (None at the last level), `tried` counts those finished and `rest` lists those to
        come. A step (column, o) of a path means: choose o, and none of that column's earlier options that are not
        chosen already; column -1 has all options. So the work left is exactly, for each level and each o in its rest,
        the path given to start(), then the levels above with their options, then (column, o).
        Call advance() at least once before this.
        """
        cdef Level* level
        cdef bits.LevelSummary summary
        cdef int frame, k, j, o
        cdef list levels = []
        for k in range(self.levels.size):
            level = &self.levels.data[k]
            rest = []
            if not level.final:
                for j in range(self.n_options_of(level.column)):
                    o = self.option_of(level.column, j)
                    if o != level.option and self.state.removed[o] >= level.mark:
                        rest.append(self.callers_number(o))
            levels.append((level.column, self.callers_number(level.option), n_finished(level), rest))
        if not self.in_bitset:
            return levels
        cdef int* options = self.room_for_options()
        for frame in range(self.bitset.current + 1):
            for k in range(bits.bits_levels(self.bitset, frame)):
                summary = bits.bits_describe(self.bitset, frame, k, options)
                rest = [self.callers_number(options[j]) for j in range(summary.n_rest)]
                levels.append((summary.item, self.callers_number(summary.option), summary.finished, rest))
        return levels

    cdef int* room_for_options(self) except NULL:
        """Scratch that can hold all options of the kernel."""
        self.solution.size = 0
        reserve(&self.solution, self.options.size + 1)
        return self.solution.data

    cdef object callers_number(self, int option):
        if option < 0:
            return None
        return self.original[option] if self.original else option

    def done(self):
        """The share of the tree that has been searched, supposing that all branches of a node are of one size."""
        cdef double done = 0, share = 1
        cdef bits.LevelSummary summary
        cdef int frame, k, width
        for k in range(self.levels.size):
            share /= max(self.levels.data[k].width, 1)
            done += share * n_finished(&self.levels.data[k])
            if share < NEGLIGIBLE:
                return done
        if not self.in_bitset:
            return done
        cdef int* options = self.room_for_options()
        for frame in range(self.bitset.current + 1):
            for k in range(bits.bits_levels(self.bitset, frame)):
                summary = bits.bits_describe(self.bitset, frame, k, options)
                width = summary.finished + summary.n_rest
                if summary.option >= 0:
                    width += 1
                share /= max(width, 1)
                done += share * summary.finished
                if share < NEGLIGIBLE:
                    return done
        return done

    def counters(self):
        return {
            "updates": 0 if self.state is None else self.state.updates - self.old_updates,
            "hand-overs": self.hand_overs,
            "repacks": self.bitset.repacks - self.old_repacks if self.bitset else 0,
        }
