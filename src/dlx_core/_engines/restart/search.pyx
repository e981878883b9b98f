"""The search of `restart`: backtracking in a random order, in runs of Luby's lengths, until one finds a solution.

That run is never cut short, so the engine lists each solution once, as any other does.

To be quick on a large problem, a node does not count the options of every item. It looks only at its *shortlist*: the
neighbours of the options just chosen, and the items that had few options at the node above. Any needy item may be
branched on, so an item that is overlooked costs time but no solution.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from dlx_core._memory cimport Ints, append, extend, reserve
from dlx_core._model cimport Model
from dlx_core._engines.engine cimport Engine, slice_is_over
from dlx_core._engines.luby cimport luby
from dlx_core._engines.restart.live cimport (
    Live, Mark, choose, clear_bit, count_live, count_losses, has, is_open, list_live, mark, undo,
)
from dlx_core._engines.restart.sets cimport Sets, Span, has_scope, lowest_bit
from dlx_core._engines.splitmix cimport random_bits

from dlx_core._engines.restart.order import clustered_options

cdef enum:
    ANY = -1  # in place of an item: none is needy, so any live option may be added
    DEAD_END = -2
    MANY = 1 << 28  # more options than any item has

cdef enum:
    DRAWS = 12  # of options, for each branch
    FEW = 32  # an item with no more live options narrows its colours
    MOST_INHERITED = 256  # entries of a shortlist

cdef struct Entry:  # of a shortlist
    int item
    int size  # its live options when it was last looked at, or 0

cdef struct Entries:
    Entry* data
    Py_ssize_t size, capacity

cdef struct Level:  # a node on the path from the root to the current one
    int item  # the one to branch on, or ANY
    int option  # the one being searched, or -1
    Mark mark  # the state without `option` chosen, and without those tried before it
    Span untried  # in `options`
    Span shortlist  # in `entries`

cdef struct Levels:
    Level* data
    Py_ssize_t size, capacity


@cython.final
cdef class Restart(Engine):
    name = "restart"

    cdef Sets sets
    cdef Live live
    cdef Mark root  # the state under the assumptions
    cdef bint root_pending  # the first run is yet to start
    cdef Levels levels
    cdef Ints options  # the untried options of all levels
    cdef Entries entries  # the shortlists of all levels, and then that of the node being entered
    cdef int64_t* listed  # by primary item: equal to `stamp` if it is on the shortlist of the node being entered
    cdef int64_t stamp
    cdef uint64_t seed, random
    cdef int64_t unit, runs, dead_ends, next_restart  # the first and last are in dead ends

    def __init__(self, Model model, uint64_t seed, settings):
        Engine.__init__(self, model, clustered_options(model))
        self.sets = Sets(self.model, settings.effect_chunks)
        self.live = Live(self.sets)
        self.seed, self.unit = seed, settings.restart_dead_ends
        self.sets.work += 40 * <int64_t>model.n_entries + 100 * <int64_t>model.n_options  # that of setting up
        self.listed = <int64_t*>self.zeros(model.n_primary, sizeof(int64_t))
        self.own(&self.levels)
        self.own(&self.options)
        self.own(&self.entries)

    cdef int begin(self) except -1 nogil:
        cdef Py_ssize_t k
        self.random = self.seed
        self.levels.size = self.runs = self.dead_ends = self.next_restart = 0
        self.root_pending = False
        undo(self.live, Mark(0, 0, 0))
        for k in range(self.forbidden.size):
            clear_bit(self.live, self.forbidden.data[k])
        for k in range(self.chosen.size):
            if not has(self.live, self.chosen.data[k]):
                return 0
            choose(self.live, self.chosen.data[k])
        self.root, self.root_pending = mark(self.live), True
        return 0

    cdef int search(self) except -1 nogil:
        while self.root_pending or self.levels.size:
            if slice_is_over(self):
                return 0
            if self.dead_ends >= self.next_restart and not self.found:
                self.start_run()
            else:
                self.next_branch()
            self.work += (self.live.work + self.sets.work) * 5 // 4 + 50
            self.live.work = self.sets.work = 0
        return 1

    cdef inline int next_branch(self) except -1 nogil:
        """Enters the next branch of the last level, or closes that level."""
        cdef Level* level = &self.levels.data[self.levels.size - 1]
        if level.option >= 0:  # that option is done with, so later branches go without it
            undo(self.live, level.mark)
            clear_bit(self.live, level.option)
            level.mark = mark(self.live)
        level.option = self.first_live() if level.item == ANY else self.draw(level)
        if level.option < 0:
            self.levels.size -= 1
            return 0
        self.nodes += 1
        self.options.size, self.entries.size = level.untried.end, level.shortlist.end
        self.stamp += 1
        self.take_option(level.option)
        self.inherit(level.shortlist)
        return self.enter(level.shortlist.end)

    cdef int start_run(self) except -1 nogil:
        self.root_pending = False
        self.runs += 1
        self.next_restart = self.dead_ends + self.unit * luby(self.runs)
        self.levels.size = self.options.size = self.entries.size = 0
        undo(self.live, self.root)
        return self.enter(0)

    cdef inline int draw(self, Level* level) except -2 nogil:
        """Takes the best of a few untried options, drawn at random, or returns -1 if too few are left.

        The longest is best, since it would be the hardest to fit in later, as the large pieces of a packing are. In
        every second run, a tie goes to the option that removes the fewest others, unless colours do the removing.
        """
        cdef int* untried = self.options.data + level.untried.first
        cdef int _, at, option, losses, best = 0, least = -1, n = level.untried.end - level.untried.first
        cdef bint by_losses = self.runs & 1 and not has_scope(self.sets, level.item)
        if n < self.live.need[level.item]:
            return -1
        if n > 1:
            best = self.random_below(n)
            for _ in range(DRAWS - 1):
                at = self.random_below(n)
                if self.length(untried[at]) > self.length(untried[best]):
                    best, least = at, -1
                elif by_losses and at != best and self.length(untried[at]) == self.length(untried[best]):
                    if least < 0:
                        least = count_losses(self.live, untried[best])
                    losses = count_losses(self.live, untried[at])
                    if losses < least:
                        best, least = at, losses
        option, untried[best] = untried[best], untried[n - 1]
        level.untried.end -= 1
        return option

    cdef inline int length(self, int option) noexcept nogil:
        return self.model.start[option + 1] - self.model.start[option]

    cdef inline int random_below(self, int n) noexcept nogil:
        return (random_bits(&self.random) >> 32) * n >> 32  # a division would be slower

    cdef int first_live(self) noexcept nogil:
        """Any live option, or -1."""
        cdef int word
        self.work += self.sets.n_option_words
        for word in range(self.sets.n_option_words):
            if self.live.words[word]:
                return 64 * word + lowest_bit(self.live.words[word])
        return -1

    cdef inline void shortlist(self, int item, int size) noexcept nogil:
        """Adds an item if it is needy and not there yet. There must be room for it."""
        self.entries.data[self.entries.size] = Entry(item, size)
        self.entries.size += is_open(self.live, item) & (self.listed[item] != self.stamp)
        self.listed[item] = self.stamp

    cdef inline int take_option(self, int option) except -1 nogil:
        """Chooses an option, and shortlists its neighbours."""
        cdef Span neighbours = choose(self.live, option).neighbours
        cdef int k
        reserve(&self.entries, neighbours.end - neighbours.first)
        for k in range(neighbours.first, neighbours.end):
            self.shortlist(self.sets.items.data[k], 0)
        self.work += 30 + 2 * (neighbours.end - neighbours.first)
        return 0

    cdef inline int inherit(self, Span above) except -1 nogil:
        cdef int k
        reserve(&self.entries, above.end - above.first)
        for k in range(above.first, above.end):
            self.shortlist(self.entries.data[k].item, self.entries.data[k].size)
        return 0

    cdef int shortlist_all(self) except -1 nogil:
        """Shortlists every needy item, from a random one on."""
        cdef int k, n = self.model.n_primary
        cdef int first = self.random_below(n)
        self.stamp += 1
        reserve(&self.entries, n)
        for k in range(first, first + n):
            self.shortlist(k if k < n else k - n, 0)
        self.work += 2 * n
        return 0

    cdef int enter(self, int first) except -1 nogil:
        """Opens a level for the current state, whose shortlist begins at that entry, unless it is a dead end."""
        cdef int item = self.settle(first), first_option = <int>self.options.size
        while item == ANY:  # the shortlist is empty
            self.shortlist_all()
            if self.entries.size == first:
                break
            item = self.settle(first)
        if item == DEAD_END:
            self.dead_ends += 1
            return 0
        if item == ANY:
            self.solution.size = 0
            extend(&self.solution, self.live.chosen.data, self.live.chosen.size)
            self.record_solution()
        else:
            list_live(self.live, item, &self.options)
        cdef Span untried = Span(first_option, <int>self.options.size)
        cdef Span shortlist = Span(first, min(<int>self.entries.size, first + MOST_INHERITED))
        return append(&self.levels, Level(item, -1, mark(self.live), untried, shortlist))

    cdef int settle(self, int first) except -3 nogil:
        """Draws the consequences of the shortlist's items, and returns the one that has the fewest options to spare.

        It returns ANY if none of them is needy any more, and DEAD_END if one cannot be covered. An item leaves the
        list if one before it has fewer to spare, unless it has few enough to narrow its colours.
        """
        cdef Py_ssize_t k, end, fresh = MANY  # the entries from `fresh` on were counted after the last change
        cdef Entry entry
        cdef int best = ANY, least, need, size, limit
        cdef bint colours, changed = True
        while changed:
            changed, best, least, k, end = False, ANY, MANY, first, first
            while k < self.entries.size:  # a forced option adds entries
                entry = self.entries.data[k]
                k += 1
                if not is_open(self.live, entry.item):
                    continue
                need = self.live.need[entry.item]
                colours = has_scope(self.sets, entry.item)
                limit = max(need + least, FEW) if colours else need + least
                size = count_live(self.live, entry.item, limit) if changed or k <= fresh else entry.size
                if size < need:
                    return DEAD_END
                if size > limit:
                    self.listed[entry.item] = 0
                    continue
                if size == need:
                    self.take_forced_option(entry.item)
                    changed, fresh = True, end + 1
                else:
                    if colours and size <= FEW and size != entry.size and self.live.narrow_colours(entry.item):
                        changed, fresh = True, end + 1
                    if size - need < least:
                        best, least = entry.item, size - need
                self.entries.data[end] = Entry(entry.item, size)
                end += 1
            self.entries.size = end
        return best

    cdef inline int take_forced_option(self, int item) except -1 nogil:
        """Chooses an option of an item that needs all that it has."""
        cdef Py_ssize_t end = self.options.size
        list_live(self.live, item, &self.options)
        self.options.size = end
        return self.take_option(self.options.data[end])

    def counters(self):
        return {"runs": self.runs, "dead ends": self.dead_ends}
