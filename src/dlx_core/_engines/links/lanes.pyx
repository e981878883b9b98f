"""Decides whether each of many questions about one small problem has no solution, one, or several.

A question is a list of options that must be chosen. Each lane of lanes.h runs a depth-first search of its own, which
chooses an option and later forbids it. A lane saves only one state, that of its first node with an untried branch. To
backtrack, it goes back to that and makes all the later decisions at once. When no question is waiting, an idle lane
takes an untried branch from a busy one.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.string cimport memcpy, memset

from dlx_core._memory cimport Memory
from dlx_core._model cimport Model
from dlx_core.polling cimport tick


cdef extern from "lanes.h" nogil:
    enum:
        LANE_WORDS, N_LANES

    ctypedef struct LaneSet:
        uint64_t word[LANE_WORDS]

    ctypedef struct LaneOption:
        LaneSet live, chosen

    ctypedef struct Lanes:
        int n_primary, n_items, n_options
        const int* first
        LaneOption** users
        int* order
        LaneOption* options
        LaneOption* saved
        LaneSet saving, returning, fresh
        LaneSet failed, changed, open

    ctypedef struct LaneKernel:
        void (*sweep)(Lanes* s) noexcept nogil
        void (*pick)(const Lanes* s, const LaneSet* waiting, int* picked) noexcept nogil
        void (*exchange)(Lanes* s) noexcept nogil

    const LaneKernel* lane_kernel(int kernel)
    int lowest_bit(uint64_t word)


cdef enum:
    MOST_ENTRIES = 20_000  # in a larger problem, a sweep spends too long on items that have not changed
    MOST_DECISIONS = 128  # on the way from the root to a node
    SEVERAL = 2
    GIVEN_UP = 3  # in place of a count
    CACHE_LINE = 64

cdef struct Decision:
    int option
    bint is_chosen  # or else it is forbidden
    bint has_rest  # the branch that forbids it is still to be searched by this lane

cdef struct Lane:
    int question
    int depth
    int n_saved  # decisions that need not be made again after going back
    int n_untried  # decisions with `has_rest`
    int64_t since  # the sweep up to which the question has been charged for this lane
    Decision decisions[MOST_DECISIONS]


cdef inline bint has(const LaneSet* lanes, int lane) noexcept nogil:
    return lanes.word[lane >> 6] >> (lane & 63) & 1


cdef inline void add(LaneSet* lanes, int lane) noexcept nogil:
    lanes.word[lane >> 6] |= <uint64_t>1 << (lane & 63)


cdef inline void remove(LaneSet* lanes, int lane) noexcept nogil:
    lanes.word[lane >> 6] &= ~(<uint64_t>1 << (lane & 63))


cdef inline int members(LaneSet lanes, int* listed) noexcept nogil:
    """Lists the lanes of a set, and returns their number."""
    cdef int w, n = 0
    for w in range(LANE_WORDS):
        while lanes.word[w]:
            listed[n] = 64 * w + lowest_bit(lanes.word[w])
            lanes.word[w] &= lanes.word[w] - 1
            n += 1
    return n


cdef int fewest_primary_items(Model model) noexcept:
    """In an option that has any."""
    cdef int option, e, n, fewest = max(model.n_primary, 1)
    for option in range(model.n_options):
        n = 0
        for e in range(model.start[option], model.start[option + 1]):
            n += model.column[e] < model.n_primary
        if 0 < n < fewest:
            fewest = n
    return fewest


cdef list sweep_order(Model model):
    """An order of the items in which a forced move soon leads to the next, so that fewer sweeps are needed.

    Items usually come in families that share no option, such as all the cells and then all the rows. A move can only
    affect another family, so the order takes from the families in turn.
    """
    cdef int item, k
    cdef list families = [[]]
    cdef set taken = set(), own
    for item in range(model.n_items):
        own = {model.users[k] for k in range(model.first[item], model.first[item + 1])}
        if not taken.isdisjoint(own):
            families.append([])
            taken.clear()
        families[len(families) - 1].append(item)
        taken |= own
    places = [(<double>k / len(family), item) for family in families for k, item in enumerate(family)]
    return [item for _, item in sorted(places)]


def suits_lanes(Model model):
    """Whether the model is small, and has neither colours nor bounds."""
    return model.n_entries <= MOST_ENTRIES and model.n_columns == model.n_items and not model.bounded


@cython.final
@cython.initializedcheck(False)
cdef class LaneSearch(Memory):
    cdef readonly int64_t sweeps, splits  # how many were made, and how many branches went to idle lanes
    cdef readonly int longest  # no solution has more options
    cdef Model model
    cdef const LaneKernel* kernel
    cdef int64_t most_sweeps
    cdef Lanes state
    cdef Lane* lanes
    cdef LaneSet busy
    # These are by question, and belong to one call of decide().
    cdef const int[::1] starts, chosen
    cdef int[::1] counts
    cdef int[:, ::1] solutions
    cdef int[::1] spent  # sweeps, added up over its lanes
    cdef int n_started

    def __init__(self, Model model, int kernel, int most_sweeps):
        """`kernel` is an index into KERNELS. A question is given up after `most_sweeps`, added up over its lanes."""
        self.model, self.kernel, self.most_sweeps = model, lane_kernel(kernel), most_sweeps
        self.longest = model.n_primary // fewest_primary_items(model)
        self.lanes = <Lane*>self.zeros(N_LANES, sizeof(Lane))
        cdef uintptr_t block = <uintptr_t>self.zeros(2 * model.n_options * sizeof(LaneOption) + CACHE_LINE, 1)
        self.state.options = <LaneOption*>(block + CACHE_LINE - block % CACHE_LINE)
        self.state.saved = self.state.options + model.n_options
        self.state.n_primary, self.state.n_items, self.state.n_options = model.n_primary, model.n_items, model.n_options
        self.state.first, self.state.order = model.first, self.ints(model.n_items, 0)
        for k, item in enumerate(sweep_order(model)):
            self.state.order[k] = item
        self.state.users = <LaneOption**>self.zeros(model.n_entries + 1, sizeof(LaneOption*))
        for k in range(model.first[model.n_items]):
            self.state.users[k] = self.state.options + model.users[k]

    def decide(self, const int[::1] starts, const int[::1] chosen, int[::1] counts, int[:, ::1] solutions):
        """Question k has the options chosen[starts[k] : starts[k + 1]], which must all exist.

        Its count becomes 0, 1, 2 for several, or 3 if it is given up. With a count of 1, its row of `solutions` has
        the solution in ascending order, and then -1s. A row has `longest` places.
        """
        cdef Py_ssize_t unpolled = 0
        self.starts, self.chosen, self.counts, self.solutions = starts, chosen, counts, solutions
        self.spent = counts.copy()
        self.n_started = 0
        memset(&self.busy, 0, sizeof(LaneSet))
        self.state.saving = self.state.returning = self.state.fresh = self.busy
        with nogil:
            while self.employ():
                self.set_up()
                self.kernel.sweep(&self.state)
                self.sweeps += 1
                self.follow_sweep()
                tick(&unpolled, self.model.n_entries // 4 + 100)

    cdef int employ(self) noexcept nogil:
        """Finds work for the idle lanes. Returns the number of busy ones."""
        cdef int[N_LANES] idle
        cdef int[N_LANES] busy
        cdef int w, k
        cdef LaneSet others
        for w in range(LANE_WORDS):
            others.word[w] = ~self.busy.word[w]
        cdef int n_idle = members(others, idle)
        while n_idle and self.n_started < self.counts.shape[0]:
            if self.begin(idle[n_idle - 1], self.n_started):
                n_idle -= 1
            self.n_started += 1
        if n_idle:
            for k in range(members(self.busy, busy)):
                if n_idle and self.split(busy[k], idle[n_idle - 1]):
                    n_idle -= 1
        return N_LANES - n_idle

    cdef bint begin(self, int lane, int question) noexcept nogil:
        """Returns False if the question needs no lane, as it chooses an option that no solution has."""
        cdef int k
        self.counts[question] = self.spent[question] = 0
        for k in range(self.starts[question], self.starts[question + 1]):
            if not self.model.usable[self.chosen[k]]:
                return False
        self.occupy(lane, question, 0)
        return True

    cdef inline void occupy(self, int lane, int question, int depth) noexcept nogil:
        self.lanes[lane].question, self.lanes[lane].depth, self.lanes[lane].since = question, depth, self.sweeps
        self.lanes[lane].n_saved = self.lanes[lane].n_untried = 0
        add(&self.busy, lane)
        add(&self.state.fresh, lane)

    cdef bint split(self, int lane, int idle) noexcept nogil:
        """Gives the untried branch that is nearest to the root, if the lane has one, to an idle lane."""
        cdef Lane* giver = &self.lanes[lane]
        cdef int k = giver.n_saved
        if not giver.n_untried:
            return False
        while not giver.decisions[k].has_rest:
            k += 1
        giver.decisions[k].has_rest = False
        giver.n_untried -= 1
        memcpy(self.lanes[idle].decisions, giver.decisions, (k + 1) * sizeof(Decision))
        self.lanes[idle].decisions[k].is_chosen = False
        self.occupy(idle, giver.question, k + 1)
        self.splits += 1
        return True

    cdef void set_up(self) noexcept nogil:
        """Brings the states of the lanes into line with their questions and decisions."""
        cdef int[N_LANES] listed
        cdef int j, k, question
        cdef LaneSet none
        memset(&none, 0, sizeof(LaneSet))
        self.kernel.exchange(&self.state)
        for j in range(members(self.state.fresh, listed)):
            question = self.lanes[listed[j]].question
            for k in range(self.starts[question], self.starts[question + 1]):
                add(&self.state.options[self.chosen[k]].chosen, listed[j])
            self.make_decisions(listed[j])
        for j in range(members(self.state.returning, listed)):
            self.make_decisions(listed[j])
        self.state.saving = self.state.returning = self.state.fresh = none

    cdef inline void make_decisions(self, int lane) noexcept nogil:
        """Makes those from `n_saved` on. The saved state has the option of the first as chosen, which may be undone."""
        cdef const Decision* decision = self.lanes[lane].decisions + self.lanes[lane].n_saved
        cdef const Decision* end = self.lanes[lane].decisions + self.lanes[lane].depth
        cdef LaneOption* option
        cdef uint64_t bit = <uint64_t>1 << (lane & 63), if_chosen
        while decision < end:
            option, if_chosen = &self.state.options[decision.option], bit * decision.is_chosen
            # A branch on the sort of decision would often be mispredicted.
            option.chosen.word[lane >> 6] = option.chosen.word[lane >> 6] & ~bit | if_chosen
            option.live.word[lane >> 6] &= ~bit | if_chosen
            decision += 1

    cdef void follow_sweep(self) noexcept nogil:
        """Moves on each lane that has failed, or in which the sweep changed nothing."""
        cdef int[N_LANES] listed
        cdef int[N_LANES] picked
        cdef LaneSet ended, waiting
        cdef int w, k, n
        cdef uint64_t stable
        for w in range(LANE_WORDS):
            stable = self.busy.word[w] & ~self.state.failed.word[w] & ~self.state.changed.word[w]
            waiting.word[w] = stable & self.state.open.word[w]
            ended.word[w] = (self.busy.word[w] & self.state.failed.word[w]) | (stable & ~self.state.open.word[w])
        for k in range(members(ended, listed)):
            if not has(&self.state.failed, listed[k]):
                self.record_solution(listed[k])
            self.backtrack(listed[k])
        n = members(waiting, listed)
        if not n:
            return
        self.kernel.pick(&self.state, &waiting, picked)
        for k in range(n):
            self.branch(listed[k], picked[listed[k]])

    cdef void record_solution(self, int lane) noexcept nogil:
        cdef int block, option, n = 0, question = self.lanes[lane].question, n_options = self.model.n_options
        cdef const LaneOption* options = self.state.options
        cdef uint64_t bits
        if self.counts[question] >= SEVERAL:
            return
        self.counts[question] += 1
        for block in range(0, n_options, 64):
            bits = 0  # collecting 64 options first saves a branch for each
            for option in range(min(block + 64, n_options) - 1, block - 1, -1):
                bits = 2 * bits + has(&options[option].chosen, lane)
            while bits:
                self.solutions[question, n] = block + lowest_bit(bits)
                bits &= bits - 1
                n += 1
        while n < self.longest:
            self.solutions[question, n] = -1
            n += 1

    cdef void backtrack(self, int number) noexcept nogil:
        cdef Lane* lane = &self.lanes[number]
        if not lane.n_untried or self.counts[lane.question] >= SEVERAL:
            self.charge(lane)
            remove(&self.busy, number)
            return
        while not lane.decisions[lane.depth - 1].has_rest:
            lane.depth -= 1
        lane.decisions[lane.depth - 1].is_chosen = lane.decisions[lane.depth - 1].has_rest = False
        lane.n_untried -= 1
        add(&self.state.returning, number)

    cdef inline void charge(self, Lane* lane) noexcept nogil:
        self.spent[lane.question] += <int>(self.sweeps - lane.since)
        lane.since = self.sweeps

    cdef void branch(self, int number, int item) noexcept nogil:
        """Chooses the first live option of the item, unless the question is settled or has had its share of work."""
        cdef Lane* lane = &self.lanes[number]
        cdef const int* option = self.model.users + self.model.first[item]
        self.charge(lane)
        if self.counts[lane.question] < SEVERAL and (
            lane.depth == MOST_DECISIONS or self.spent[lane.question] > self.most_sweeps
        ):
            self.counts[lane.question] = GIVEN_UP
        if self.counts[lane.question] >= SEVERAL:
            remove(&self.busy, number)
            return
        while not has(&self.state.options[option[0]].live, number):
            option += 1
        if not lane.n_untried:  # so it will never go back to an earlier node
            lane.n_saved = lane.depth
            add(&self.state.saving, number)
        lane.decisions[lane.depth] = Decision(option[0], True, True)
        lane.depth += 1
        lane.n_untried += 1
        add(&self.state.options[option[0]].chosen, number)
