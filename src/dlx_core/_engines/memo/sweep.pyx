cimport cython
from libc.limits cimport INT_MAX

from dlx_core._memory cimport push, sort_ints

cdef enum:
    PAUSE = 100_000  # work between yields
    MOST_PAIRS = 4_000_000  # about so many entries are read to find what is near; beyond that, a sample
    UNMET = -1
    PLACED = -2


@cython.final
cdef class Sweep(Memory):
    """Its generators do their work a little at a time."""

    def __init__(self, Model model):
        self.model = model
        self.own(&self.near)
        self.first, self.first_back = self.ints(model.n_primary + 1, 0), self.ints(model.n_items + 2, 0)
        self.seen, self.waiting = self.ints(model.n_items, 0), self.ints(model.n_items, 0)
        self.touched = <uint8_t*>self.zeros(model.n_items, 1)
        self.growth, self.heap = self.ints(model.n_primary, 0), self.ints(model.n_primary, 0)
        self.place, self.age = self.ints(model.n_primary, 0), <int64_t*>self.zeros(model.n_primary, sizeof(int64_t))

    def survey(self):
        """Builds the graph."""
        cdef int x, k
        for x in range(self.model.n_primary):
            find_near(self, x)
            if self.work > PAUSE:
                yield
        for x in range(self.model.n_items):
            self.first_back[x + 2] += self.first_back[x + 1]
        self.back = self.ints(self.near.size, 0)
        for x in range(self.model.n_primary):
            for k in range(self.first[x], self.first[x + 1]):
                self.back[self.first_back[self.near.data[k] + 1]] = x
                self.first_back[self.near.data[k] + 1] += 1
            self.work += 8 * (self.first[x + 1] - self.first[x])
            if self.work > PAUSE:
                yield
        self.hub_degree = hub_degree(self)

    def run(self, int[::1] order, const int[::1] previous, Style style, bint hubs_last, uint32_t salt):
        """Fills `order`. Each connected part starts where `previous` left it, which is likely to be at its rim."""
        cdef int k, n = 0, start = self.model.n_primary - 1
        self.style, self.salt, self.limit = style, salt, self.hub_degree if hubs_last else INT_MAX
        for k in range(self.model.n_items):
            reset(self, k)
            if k < self.model.n_primary:
                self.age[previous[k]] = -k
            if self.work > PAUSE:
                yield
        while self.n_heap or start >= 0:
            if self.n_heap:
                order[n] = place_next(self)
                n += 1
            else:
                meet(self, previous[start], 0)
                start -= 1
            if self.work > PAUSE:
                yield
        for k in range(self.model.n_primary):
            if self.place[k] != PLACED:
                order[n] = k
                n += 1


cdef inline int degree(Sweep sweep, int item) noexcept:
    return sweep.first_back[item + 1] - sweep.first_back[item]


cdef int find_near(Sweep sweep, int x) except -1:
    """Lists the items near primary item x. If it has very many entries, only a sample of them is read."""
    cdef Model model = sweep.model
    cdef int e, y, option, k = model.first[x], budget = max(24, MOST_PAIRS // model.n_primary), read = 0
    cdef int stride = 1 + (model.first[x + 1] - k) * <int64_t>(model.n_entries // max(model.n_options, 1)) // budget
    note_near(sweep, x, x)
    while k < model.first[x + 1] and read < 2 * budget:
        option = model.users[k]
        for e in range(model.start[option], min(model.start[option + 1], model.start[option] + budget)):
            y = model.owner[model.column[e]]
            read += 1
            if sweep.seen[y] != x + 1:
                note_near(sweep, x, y)
        k += stride
    sweep.first[x + 1] = <int>sweep.near.size
    sweep.work += 40 + 6 * read + 10 * (sweep.first[x + 1] - sweep.first[x])
    return 0


cdef inline int note_near(Sweep sweep, int x, int y) except -1:
    sweep.seen[y] = x + 1
    sweep.first_back[y + 2] += 1
    return push(&sweep.near, y)


cdef int hub_degree(Sweep sweep) except -1:
    """The degree above the widest gap in the upper half of the degrees, or INT_MAX if there is no clear gap."""
    cdef int k, n = sweep.model.n_items, best = INT_MAX
    cdef int* degrees = sweep.seen
    cdef double widest = 1.1
    for k in range(n):
        degrees[k] = degree(sweep, k)
    sort_ints(degrees, n)
    for k in range(n // 2 + 1, n):
        if degrees[k] > 8 and degrees[k] > widest * max(degrees[k - 1], 1):
            best, widest = degrees[k], degrees[k] / <double>max(degrees[k - 1], 1)
    sweep.work += 20 * <int64_t>n
    return best


cdef void reset(Sweep sweep, int item) noexcept:
    """Makes an item ready for a new sweep."""
    cdef int k, y
    sweep.waiting[item], sweep.touched[item] = degree(sweep, item), False
    sweep.work += 10
    if item < sweep.model.n_primary:
        sweep.place[item], sweep.growth[item] = UNMET, -1
        for k in range(sweep.first[item], sweep.first[item + 1]):
            y = sweep.near.data[k]
            if y == item or 1 < degree(sweep, y) < sweep.limit:
                sweep.growth[item] += 1
        sweep.work += 4 * (sweep.first[item + 1] - sweep.first[item])


cdef inline bint precedes(Sweep sweep, int x, int y) noexcept:
    if sweep.style != BREADTH and sweep.growth[x] != sweep.growth[y]:
        return sweep.growth[x] < sweep.growth[y]
    return sweep.age[x] < sweep.age[y]


cdef void meet(Sweep sweep, int x, int saving) noexcept:
    """Makes a primary item a candidate if it is not one yet, and lowers its growth by `saving`."""
    cdef int k = sweep.place[x]
    sweep.work += 15
    if k == PLACED or degree(sweep, x) >= sweep.limit:
        return
    sweep.growth[x] -= saving
    sweep.clock += 1
    if k == UNMET:
        k = sweep.n_heap
        sweep.n_heap += 1
        if sweep.style != GUIDED:
            sweep.age[x] = sweep.clock
    if sweep.style == NEWEST:
        sweep.age[x] = -sweep.clock
    while k and precedes(sweep, x, sweep.heap[(k - 1) // 2]):
        sweep.heap[k] = sweep.heap[(k - 1) // 2]
        sweep.place[sweep.heap[k]], k = k, (k - 1) // 2
    sweep.heap[k], sweep.place[x] = x, k


cdef int take_best(Sweep sweep) noexcept:
    """Takes the first candidate off the heap."""
    cdef int best = sweep.heap[0], last = sweep.heap[sweep.n_heap - 1], k = 0, child = 1
    sweep.n_heap -= 1
    while child < sweep.n_heap:
        if child + 1 < sweep.n_heap and precedes(sweep, sweep.heap[child + 1], sweep.heap[child]):
            child += 1
        if not precedes(sweep, sweep.heap[child], last):
            break
        sweep.heap[k], sweep.place[sweep.heap[child]] = sweep.heap[child], k
        k, child = child, 2 * child + 1
        sweep.work += 15
    sweep.heap[k], sweep.place[last] = last, k
    sweep.place[best] = PLACED
    return best


cdef int place_next(Sweep sweep) noexcept:
    """Places the best candidate and returns it, after updating the candidates near it."""
    cdef int x = take_best(sweep), n = sweep.first[x + 1] - sweep.first[x], j, k, y, saving
    sweep.salt = sweep.salt * 1664525U + 1013904223U
    for j in range(n):
        y = sweep.near.data[sweep.first[x] + (j + (sweep.salt >> 16)) % n]
        if degree(sweep, y) >= sweep.limit:
            continue
        sweep.waiting[y] -= 1
        saving = 0
        if not sweep.touched[y]:  # y joins the frontier now, so no later item pays for that
            saving += 1
        if sweep.waiting[y] == 1 and y >= sweep.model.n_primary:  # the last item near y will take it off the frontier
            saving += 1
        sweep.touched[y] = True
        if sweep.style == BREADTH and y < sweep.model.n_primary:
            meet(sweep, y, 0)
        elif saving:
            for k in range(sweep.first_back[y], sweep.first_back[y + 1]):
                meet(sweep, sweep.back[k], saving)
    sweep.work += 40 + 12 * n
    return x
