"""Backtracking: dancing links at the top of the tree, and the bit-parallel endgame below.

A problem that is small enough, and has no constraints, goes to the endgame whole and never gets links.
"""

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, out_of_memory, push, reserve
from dlx_core._model cimport Model
from dlx_core._engines.links cimport bits
from dlx_core._engines.engine cimport Engine, spent
from dlx_core._engines.links.state cimport ANY, LIVE, State

KERNELS = ("portable", "avx2", "avx512")[:bits.best_kernel() + 1]  # those that this CPU can run, fastest last

cdef double NEGLIGIBLE = 1e-15  # share of the tree

cdef struct Level:
    int column  # the one to branch on, or ANY
    int option  # the one being searched, or -1
    int last  # the one tried last; for ANY, none up to it is live
    int tried
    int width  # the column's live options when the level was opened
    int mark  # the state without `option` chosen, and without those tried before it
    bint final  # the column cannot do without `option`

cdef enum:
    LEVEL = 7  # ints in a Level


@cython.final
cdef class Links(Engine):
    name = "links"

    cdef State state  # None if the endgame has the whole problem
    cdef bits.Bits* endgame  # NULL if it is not used
    cdef Ints levels
    cdef bint fresh  # the root is yet to be entered
    cdef bint in_endgame  # the node below the last level is with the endgame
    cdef Ints options, items, needs, spare  # what was last loaded into it
    cdef int64_t credit  # work since then; loading must be paid for out of it, or tiny subtrees would cost too much
    cdef int64_t hand_overs  # subproblems that the links gave to the endgame in this question
    cdef int64_t old_updates, old_repacks  # those of earlier questions

    def __init__(self, Model model, rules, order, kernel):
        """`kernel` is an index into KERNELS, or None for no endgame."""
        Engine.__init__(self, model, order)
        self.own(&self.levels)
        self.own(&self.options)
        self.own(&self.items)
        self.own(&self.needs)
        self.own(&self.spare)
        if kernel is not None and not rules:
            self.endgame = bits.bits_new(min(kernel, bits.best_kernel()))
            if not self.endgame:
                raise MemoryError
        if self.endgame != NULL and self.fits(model.n_options, model.n_primary):
            with nogil:
                self.load()
        else:
            self.state = State(self.model, rules)

    def __dealloc__(self):
        bits.bits_free(self.endgame)

    cdef bint fits(self, int n_options, int n_items) noexcept nogil:
        cdef int64_t length = self.model.n_entries // max(self.model.n_options, 1) + 1
        cdef int64_t rows = min(self.model.n_columns, n_items + 2 * length * n_options)
        return (
            n_options <= (bits.BITS_MOST_BOUNDED_OPTIONS if self.model.bounded else bits.BITS_MOST_OPTIONS)
            and n_items <= bits.BITS_MOST_ITEMS
            and rows * (n_options // 64) <= bits.BITS_MOST_ROW_WORDS
        )

    cdef int load(self) except -1 nogil:
        """Packs what is left of the problem for the endgame."""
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
            self.endgame, &lists, self.options.data, <int>self.options.size, self.items.data, <int>self.items.size,
            self.spare.data if self.model.bounded else NULL,
        ):
            out_of_memory()
        return 0

    cdef int begin(self) except -1 nogil:
        self.levels.size = 0
        self.fresh = self.in_endgame = False
        self.hand_overs = 0
        self.old_repacks = self.endgame.repacks if self.endgame else 0
        if self.state is None:
            bits.bits_restart(self.endgame, self.needs.data)
            self.in_endgame = self.assume_in_endgame() and self.follow_path()
        else:
            self.old_updates = self.state.updates
            self.fresh = self.state.reset(&self.chosen, &self.forbidden) and self.follow_path()
            self.credit = self.load_cost(self.state.n_live)
            self.state.work = 0
        return 0

    cdef bint assume_in_endgame(self) noexcept nogil:
        cdef Py_ssize_t k
        for k in range(self.model.n_options if self.model.bounded else 0):  # only then is any live option a candidate
            if not self.model.usable[k]:
                bits.bits_forbid(self.endgame, <int>k)
        for k in range(self.forbidden.size):
            bits.bits_forbid(self.endgame, self.forbidden.data[k])
        for k in range(self.chosen.size):
            if not self.model.usable[self.chosen.data[k]] or not bits.bits_choose(self.endgame, self.chosen.data[k]):
                return False
        return True

    cdef int follow_path(self) except -1 nogil:
        cdef Py_ssize_t step
        cdef int column, option, k, earlier
        for step in range(0, self.path.size, 2):
            column, option = self.path.data[step], self.path.data[step + 1]
            for k in range(option if column == ANY else self.model.first[column + 1] - self.model.first[column]):
                earlier = k if column == ANY else self.model.users[self.model.first[column] + k]
                if earlier >= option:
                    break
                if self.state is None:
                    bits.bits_forbid(self.endgame, earlier)
                elif self.state.removed[earlier] == LIVE:
                    self.state.forbid(earlier)
            if self.state is None:
                if not bits.bits_choose(self.endgame, option):
                    return 0
            elif not (self.state.removed[option] == LIVE and self.state.choose(option) and self.state.propagate()):
                return 0
        return 1

    cdef int search(self) except -1 nogil:
        cdef Level* level
        cdef int option
        if self.fresh:
            self.fresh = False
            self.enter()
        while True:
            if self.in_endgame and not self.play_endgame():
                return 0
            if not self.levels.size:
                return 1
            level = <Level*>(self.levels.data + self.levels.size) - 1
            if level.option >= 0 and not level.final:
                option, level.option = level.option, -1
                self.state.undo(level.mark)
                level.final = not (self.state.forbid(option) and self.state.propagate())
                level.mark = self.state.mark()
            option = -1 if level.final else self.state.first_live(level.column, level.last)
            if option < 0:
                self.levels.size -= LEVEL
                continue
            if spent(self):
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

    cdef int enter(self) except -1 nogil:
        """Opens a level for the current state, or hands it to the endgame."""
        cdef int last = -1
        cdef Py_ssize_t k
        if (
            self.endgame != NULL and self.state.n_needy and not self.state.forced.size
            and self.credit >= self.load_cost(self.state.n_live)
            and self.fits(self.state.n_live, self.model.n_primary if self.model.bounded else self.state.n_needy)
        ):
            self.credit = -self.load_cost(self.state.n_live)
            self.work += self.load_cost(self.state.n_live)
            self.load()
            bits.bits_restart(self.endgame, self.needs.data)
            self.in_endgame = True
            self.hand_overs += 1
            return 0
        cdef int column = self.state.pick()
        if column == ANY:
            if self.state.accepts():
                self.solution.size = 0
                for k in range(self.state.chosen.size if self.keep else 0):
                    push(&self.solution, self.state.chosen.data[k])
                self.emit()
            if not self.state.n_live:
                return 0
        reserve(&self.levels, LEVEL)
        cdef Level* level = <Level*>(self.levels.data + self.levels.size)
        if self.levels.size and (level - 1).column == ANY:
            last = (level - 1).last
        cdef int width = self.state.n_live if column == ANY else self.state.columns[column].size
        level[0] = Level(column, -1, last, 0, width, self.state.mark(), False)
        self.levels.size += LEVEL
        return 0

    cdef int play_endgame(self) except -1 nogil:
        """Returns 1 when the endgame has finished its subproblem, and 0 if the slice ended first."""
        cdef bits.Bits* s = self.endgame
        cdef bits.BitsStatus status
        cdef Py_ssize_t k
        while True:
            s.nodes, s.work, s.solutions = self.nodes, self.work, self.found
            status = bits.bits_run(s, self.most_nodes, self.most_work, self.most_found, self.keep)
            self.credit += 4 * (s.work - self.work)  # links would have been at least that much slower
            self.nodes, self.work = s.nodes, s.work
            if status == bits.BITS_NO_MEMORY:
                out_of_memory()
            if status == bits.BITS_SOLUTION and self.keep:
                self.solution.size = 0
                for k in range(0 if self.state is None else self.state.chosen.size):
                    push(&self.solution, self.state.chosen.data[k])
                reserve(&self.solution, s.depth)
                bits.bits_solution(s, self.solution.data + self.solution.size)
                self.solution.size += s.depth
                self.emit()
            else:
                self.found = s.solutions
            if status == bits.BITS_DONE:
                self.in_endgame = False
                return 1
            if status == bits.BITS_PAUSED or self.found >= self.most_found:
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
        cdef int frame, k, j, o, n
        cdef list levels = []
        for k in range(self.levels.size // LEVEL):
            level = <Level*>self.levels.data + k
            rest = []
            if not level.final:
                j = 0 if level.column == ANY else self.model.first[level.column]
                n = self.model.n_options if level.column == ANY else self.model.first[level.column + 1]
                for j in range(j, n):
                    o = j if level.column == ANY else self.model.users[j]
                    if o != level.option and self.state.removed[o] >= level.mark:
                        rest.append(self.given(o))
            levels.append((level.column, self.given(level.option), level.tried - (level.option >= 0), rest))
        cdef int* out = self.description()
        for frame in range(self.endgame.current + 1 if self.in_endgame else 0):
            for k in range(bits.bits_levels(self.endgame, frame)):
                n = bits.bits_describe(self.endgame, frame, k, out)
                levels.append((out[0], self.given(out[1]), out[2], [self.given(out[3 + j]) for j in range(n)]))
        return levels

    cdef int* description(self) except NULL:
        """Room for what bits_describe writes."""
        self.solution.size = 0
        reserve(&self.solution, self.options.size + 3)
        return self.solution.data

    cdef object given(self, int option):
        return None if option < 0 else self.original[option] if self.original else option

    def done(self):
        """As if all branches of a node were of one size."""
        cdef double done = 0, share = 1
        cdef Level* level
        cdef int frame, k, rest
        cdef int* out = self.description()
        for k in range(self.levels.size // LEVEL):
            level = <Level*>self.levels.data + k
            share /= max(level.width, 1)
            done += share * (level.tried - (level.option >= 0))
            if share < NEGLIGIBLE:
                return done
        for frame in range(self.endgame.current + 1 if self.in_endgame else 0):
            for k in range(bits.bits_levels(self.endgame, frame)):
                rest = bits.bits_describe(self.endgame, frame, k, out)
                share /= max(out[2] + (out[1] >= 0) + rest, 1)
                done += share * out[2]
                if share < NEGLIGIBLE:
                    return done
        return done

    def counters(self):
        return {
            "updates": 0 if self.state is None else self.state.updates - self.old_updates,
            "hand-overs": self.hand_overs,
            "repacks": self.endgame.repacks - self.old_repacks if self.endgame else 0,
        }
