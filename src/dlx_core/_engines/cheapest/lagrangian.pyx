cimport cython
from libc.math cimport INFINITY, fabs

from dlx_core._memory cimport append, push
from dlx_core.polling cimport tick

cdef enum:  # the status of an item
    UNSEEN  # no live option has mentioned it yet
    UNPRICED  # the relaxed problem cannot break its rule, so it has no row
    PRICED  # it has one row
    COLOURED  # it has rows for its colours

cdef Py_ssize_t LONGEST_TRAIL = 1 << 23  # later changes are not undone, which only makes a worse start
cdef double ROUNDING = 2.0 ** -51  # four times the relative error of one operation
cdef double GAIN_GROWTH = 1.3  # of the target gain, after a step that could have gone further
cdef double GAIN_DECAY = 0.95  # after a step that failed
cdef double LEAST_WEIGHT = 0.02, MOST_WEIGHT = 0.2  # weights of a new solution in the average


cdef double quickselect(double* values, int n, int k) noexcept nogil:
    """The value that sorting would put in place k (Hoare's selection)."""
    cdef int left = 0, right = n - 1, i, j
    cdef double pivot
    while left < right:
        pivot, i, j = values[k], left, right
        while i <= j:
            while values[i] < pivot:
                i += 1
            while pivot < values[j]:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i += 1
                j -= 1
        if j < k:
            left = i
        if k < i:
            right = j
    return values[k]


cdef inline double subgradient(const Row* row, double usage) noexcept nogil:
    """How fast the bound rises with the row's price."""
    if row.price > 0:
        return row.lower - usage
    if row.price < 0:
        return row.upper - usage
    return min(max(usage, row.lower), row.upper) - usage


cdef bint has_option_with_home(Model model, const int* home, int item) noexcept:
    cdef int o
    for o in model.users[model.first[item]:model.first[item + 1]]:
        if home[o] >= 0:
            return True
    return False


@cython.final
cdef class Lagrangian(Memory):
    cdef int prepare(self, Model model, const int64_t* cost) except -1:
        cdef int n = model.n_options
        self.model, self.cost = model, cost
        self.own(&self.homes)
        self.own(&self.columns)
        self.own(&self.trail)
        self.home, self.row_of = self.ints(n, -1), self.ints(model.n_entries, 0)
        self._choose_homes()
        self.rough_refund = self.refund = self._refund()
        cdef int n_rows = self._number_rows()
        self.blocks = <Block*>self.zeros(self.homes.size, sizeof(Block))
        self.rows = <Row*>self.zeros(n_rows, sizeof(Row))
        self.options, self.start, self.taken = self.ints(n + 1, 0), self.ints(n + 1, 0), self.ints(n + 1, 0)
        self.entries, self.place = self.ints(model.n_entries, 0), self.ints(n_rows, -1)
        self.status = self.ints(model.n_items, UNSEEN)
        self.price, self.trial, self.usage = reals(self, n_rows), reals(self, n_rows), reals(self, n_rows)
        self.share, self.costs, self.reduced = reals(self, n), reals(self, n), reals(self, n)
        self.tried, self.average, self.scratch = reals(self, n), reals(self, n), reals(self, n)
        self.room = reals(self, n)
        self.worth, self.n_all_rows = reals(self, model.n_columns), n_rows
        return 0

    cdef int _choose_homes(self) except -1:
        """Gives each option a home.

        An item that is the home of all its options needs no row, so a first pass makes only homes like that.
        Items that must be used exactly once have the first turn.
        """
        cdef Model model = self.model
        cdef int x, o
        cdef bint first_pass, any_taken
        cdef Py_ssize_t unpolled = 0
        order = sorted([(not model.lower[x], model.upper[x] > 1, x) for x in range(model.n_primary)])
        for first_pass in True, False:
            for _, _, x in order:
                tick(&unpolled, 1 + model.first[x + 1] - model.first[x])
                if first_pass and has_option_with_home(model, self.home, x):
                    continue
                any_taken = False
                for o in model.users[model.first[x]:model.first[x + 1]]:
                    if self.home[o] < 0:
                        self.home[o], any_taken = x, True
                if any_taken:
                    push(&self.homes, x)
        return 0

    cdef object _refund(self):
        """Adds up the most negative costs of each home, as many as may be chosen together."""
        cdef Model model = self.model
        cdef int x, o
        cdef Py_ssize_t unpolled = 0
        refund = 0
        for x in self.homes.data[:self.homes.size]:
            tick(&unpolled, 1 + model.first[x + 1] - model.first[x])
            negative = []
            for o in model.users[model.first[x]:model.first[x + 1]]:
                if self.cost[o] < 0 and self.home[o] == x:
                    negative.append(self.cost[o])
            if negative:
                refund -= sum(sorted(negative)[:model.upper[x]])
        return refund

    cdef int _number_rows(self) except -1:
        """Gives each entry its row, and returns the number of rows. Row x is that of item x, and colours come later.

        The options of one home share a row for a colour, unless several of them can be chosen together.
        """
        cdef Model model = self.model
        cdef int x, o, e, c, n_rows = model.n_items
        cdef Py_ssize_t unpolled = 0
        cdef int* last_home = self.ints(model.n_columns, -1)
        cdef int* last_row = self.ints(model.n_columns, 0)
        for x in self.homes.data[:self.homes.size]:
            for o in model.users[model.first[x]:model.first[x + 1]]:
                tick(&unpolled, model.start[o + 1] - model.start[o])
                self.longest = max(self.longest, model.start[o + 1] - model.start[o])
                if self.home[o] != x:
                    continue
                for e in range(model.start[o], model.start[o + 1]):
                    c = model.column[e]
                    if c >= model.n_items and (last_home[c] != x or model.upper[x] > 1):
                        last_home[c], last_row[c] = x, n_rows
                        n_rows += 1
                    self.row_of[e] = c if c < model.n_items else last_row[c]
        return n_rows

    cdef void forget(self) noexcept nogil:
        cdef int k
        for k in range(self.n_rows):
            self.place[self.rows[k].name] = -1
        self.n_rows = self.trail.size = 0
        for k in range(self.n_all_rows):
            self.price[k] = 0
        for k in range(self.model.n_options):
            self.share[k] = self.room[k] = 0

    cdef int load(self, State state) except -1 nogil:
        cdef int k, x, o, e, row, size = 0
        for k in range(self.n_rows):
            self.place[self.rows[k].name] = -1
        for x in range(self.model.n_items):
            self.status[x] = UNSEEN
        self.n_rows = self.columns.size = 0
        self._pack_blocks(state)
        for k in range(self.n_options):
            o = self.options[k]
            for e in range(self.model.start[o], self.model.start[o + 1]):
                row = self.place[self.row_of[e]]
                if row < 0:
                    row = self._row(state, e)
                if row >= 0:
                    self.entries[size] = row
                    size += 1
            self.start[k + 1], self.costs[k], self.average[k] = size, <double>self.cost[o], 0
            self.work += 5 * (self.model.start[o + 1] - self.model.start[o])
        self.work += self.model.n_items + 2 * self.homes.size
        self._begin_ascent()
        return 0

    cdef void _begin_ascent(self) noexcept nogil:
        cdef int k
        self.steps, self.converged = 0, False
        self.value = self._evaluate()
        self.error = self.magnitude
        self.reduced, self.tried = self.tried, self.reduced
        for k in range(self.n_rows):
            self.rows[k].usage = self.usage[k]
        for k in range(self.n_taken):
            self.average[self.taken[k]] = 1

    cdef void adopt(self, const double* prices, const double* shares) noexcept nogil:
        """Replaces the prices of the loaded state. They need not be good, or even finite, for the bound to hold."""
        cdef int k
        cdef double price
        for k in range(self.n_rows):
            price = prices[self.rows[k].name]
            self.rows[k].price = self.trial[k] = price if fabs(price) < 1e40 else 0
        self._begin_ascent()
        for k in range(self.n_options):
            self.average[k] = shares[self.options[k]]

    cdef void _pack_blocks(self, State state) noexcept nogil:
        """Lists the live options, block by block."""
        cdef int x, begin, node, n = 0
        self.n_blocks = 0
        for x in self.homes.data[:self.homes.size]:
            begin, node = n, state.nodes[self.model.n_entries + x].down
            while node < self.model.n_entries:
                self.options[n] = state.option[node]
                n += self.home[state.option[node]] == x  # any other option is overwritten, which saves a branch
                node = state.nodes[node].down
            if n > begin:
                self.blocks[self.n_blocks] = Block(begin, n, 0, self.model.upper[x] - state.columns[x].used)
                if n - begin == state.columns[x].size:  # the block has all the item's options, so it enforces its rule
                    self.blocks[self.n_blocks].lower, self.status[x] = max(state.columns[x].need, 0), UNPRICED
                self.n_blocks += 1
            self.work += 3 * state.columns[x].size
        self.n_options = n

    cdef int _row(self, State state, int entry) except -2 nogil:
        """Makes the entry's row live and returns its place, or -1 if no live options could break its rule."""
        cdef int c, column = self.model.column[entry], x = self.model.owner[column], name = self.row_of[entry]
        cdef int size = state.columns[x].size, room = 1, need = 0
        cdef Py_ssize_t before = self.columns.size
        if self.status[x] == UNPRICED:
            return -1
        if x < self.model.n_primary:
            room, need = self.model.upper[x] - state.columns[x].used, max(state.columns[x].need, 0)
        if self.status[x] == UNSEEN:
            if size:
                push(&self.columns, x)
            for c in range(self.model.facts[x], self.model.facts[x + 1]):
                if state.columns[c].size:
                    push(&self.columns, c)
            self.work += self.model.facts[x + 1] - self.model.facts[x]
            if self.columns.size > before + 1:
                self.status[x] = COLOURED
            else:
                self.columns.size = before
                self.status[x] = PRICED if need or size > room else UNPRICED
                if self.status[x] == UNPRICED:
                    return -1
        if self.status[x] == COLOURED:
            self.rows[self.n_rows] = Row(name, column, -1, 0, self.price[name], 0)
        else:
            self.rows[self.n_rows] = Row(name, -1, need, min(room, size), self.price[name], 0)
        self.place[name], self.trial[self.n_rows] = self.n_rows, self.price[name]
        self.n_rows += 1
        return self.n_rows - 1

    cdef double _evaluate(self) noexcept nogil:
        """Solves the relaxed problem under the trial prices, and returns its cost."""
        cdef const int* entries = self.entries
        cdef const int* start = self.start
        cdef const double* trial = self.trial
        cdef double* tried = self.tried
        cdef int b, k, e, best
        cdef double total = 0, magnitude = 0, value, last
        cdef Block block
        for k in range(self.n_rows):
            total += trial[k] * (self.rows[k].lower if trial[k] > 0 else self.rows[k].upper)
            magnitude += fabs(trial[k]) * (self.rows[k].upper + 2)
            self.usage[k] = 0
        self.n_taken = 0
        for b in range(self.n_blocks):
            block, best, last = self.blocks[b], 0, INFINITY
            for k in range(block.begin, block.end):
                value = self.costs[k]
                for e in range(start[k], start[k + 1]):
                    value -= trial[entries[e]]
                tried[k] = value
                if value < last:
                    best, last = k, value
            if block.upper != 1:
                self._take_several(block)
            elif block.lower > 0 or last < 0:
                self.taken[self.n_taken] = best
                self.n_taken += 1
        for k in self.taken[:self.n_taken]:
            total += tried[k]
            magnitude += fabs(tried[k])
            for e in range(start[k], start[k + 1]):
                self.usage[entries[e]] += 1
        self.magnitude = magnitude
        self.work += start[self.n_options] + 6 * self.n_options + 16 * (self.n_rows + self.n_blocks) + 50
        return total + self._colours() if self.columns.size else total

    cdef void _take_several(self, Block block) noexcept nogil:
        """Takes the cheapest options of a block that may give more than one. Of equals, the first are taken."""
        cdef double last
        cdef int k, ties = self._select(block, self.tried, &last)
        if not ties:
            return
        for k in range(block.begin, block.end):  # this leaves the number to take of those that cost exactly `last`
            if self.tried[k] < last:
                ties -= 1
        for k in range(block.begin, block.end):
            if self.tried[k] == last and ties:
                ties -= 1
            elif self.tried[k] >= last:
                continue
            self.taken[self.n_taken] = k
            self.n_taken += 1

    cdef double _colours(self) noexcept nogil:
        """Gives each item the colour that earns it most, if any does."""
        cdef int k, c, best = -1
        cdef double total = 0
        for c in self.columns.data[:self.columns.size]:
            self.worth[c] = 0
        for k in range(self.n_rows):
            if self.rows[k].column >= 0:
                self.worth[self.rows[k].column] += self.trial[k]
        for c in self.columns.data[:self.columns.size]:
            if self.worth[c] >= 0:
                self.worth[c] = 0
            elif best < 0 or self.model.owner[best] != self.model.owner[c]:
                best = c
                total += self.worth[c]
            elif self.worth[c] < self.worth[best]:
                total += self.worth[c] - self.worth[best]
                self.worth[best], best = 0, c
            else:
                self.worth[c] = 0
        for k in range(self.n_rows):
            if self.rows[k].column >= 0 and self.worth[self.rows[k].column] < 0:  # the item takes that colour
                self.usage[k] -= 1
        self.work += 4 * self.n_rows + 8 * self.columns.size
        return total

    cdef int _select(self, Block block, const double* reduced, double* last) noexcept nogil:
        """How many options the block is best off with; `last` becomes the reduced cost of the dearest of them."""
        cdef int k, negative = 0, n = block.end - block.begin
        last[0] = -INFINITY
        for k in range(n):
            self.scratch[k] = reduced[block.begin + k]
            if self.scratch[k] < 0:
                negative += 1
                last[0] = max(last[0], self.scratch[k])
        k = min(max(negative, block.lower), block.upper)
        if k != negative:
            last[0] = quickselect(self.scratch, n, k - 1)
        self.work += 12 * n
        return k

    cdef void step(self) noexcept nogil:
        cdef int k
        cdef double old, new, value, weight
        cdef double length = 0, along = 0, square = 0  # dot products of the subgradients: old.old, old.new and new.new
        cdef Row* row
        for k in range(self.n_rows):
            self.trial[k] = subgradient(&self.rows[k], self.rows[k].usage)
            length += self.trial[k] * self.trial[k]
        self.steps += 1
        if length < 1e-12 or not self.target_gain < 1e40:
            self.converged = True
            return
        weight = self.target_gain / length
        for k in range(self.n_rows):
            row = &self.rows[k]
            new = row.price + weight * self.trial[k]
            self.trial[k] = 0 if row.lower != row.upper and new * row.price < 0 else new
        value = self._evaluate()
        for k in range(self.n_rows):
            old, new = subgradient(&self.rows[k], self.rows[k].usage), subgradient(&self.rows[k], self.usage[k])
            along += old * new
            square += new * new
        if value > self.value:
            self.value, self.error = value, self.magnitude
            self.reduced, self.tried = self.tried, self.reduced
            for k in range(self.n_rows):
                self.rows[k].price = self.trial[k]
            if along >= 0:
                self.target_gain *= GAIN_GROWTH
        else:
            self.target_gain *= GAIN_DECAY
        # The new solution joins the average with the weight that makes the next direction shortest, within limits.
        weight = (length - along) / max(length - 2 * along + square, 1e-12)
        if weight > MOST_WEIGHT:
            weight = max(MOST_WEIGHT, 1.0 / (self.steps + 1))
        else:
            weight = max(weight, LEAST_WEIGHT)
        self._average_in(weight)

    cdef void _average_in(self, double weight) noexcept nogil:
        """Adds the last relaxed solution to the running averages of the rows and the options."""
        cdef int k
        for k in range(self.n_rows):
            self.rows[k].usage += weight * (self.usage[k] - self.rows[k].usage)
        for k in range(self.n_options):
            self.average[k] *= 1 - weight
        for k in self.taken[:self.n_taken]:
            self.average[k] += weight

    cdef int save(self) except -1 nogil:
        cdef int k, name
        for k in range(self.n_rows):
            name = self.rows[k].name
            if self.trail.size < LONGEST_TRAIL:
                append(&self.trail, Change(self.price[name], name))
            self.price[name] = self.rows[k].price
        for k in range(self.n_options):
            self.share[self.options[k]] = self.average[k]
        return 0

    cdef void undo(self, Py_ssize_t size) noexcept nogil:
        cdef Change* change
        while self.trail.size > size:
            self.trail.size -= 1
            change = &self.trail.data[self.trail.size]
            self.price[change.row] = change.old

    cdef double least(self, double budget) noexcept nogil:
        cdef double operations = 2 * self.n_rows + self.n_options + self.longest + 8
        cdef double size = fabs(budget) + 2 * self.rough_refund  # of the costs of a solution, without their signs
        return self.value - operations * ROUNDING * (self.error + size)

    cdef int exclude(self, State state, double budget, Ints* essential) except -1 nogil:
        cdef int b, k, n, removed = 0
        cdef double last, rival, slack = budget - self.least(budget)
        cdef Block block
        essential.size = 0
        for b in range(self.n_blocks):
            block = self.blocks[b]
            n = self._select(block, self.reduced, &last)
            rival = INFINITY if n == block.lower else 0  # what would take the place of one that is left out
            if block.upper > 1 or not block.lower:
                if n < block.end - block.begin:
                    rival = min(rival, quickselect(self.scratch, block.end - block.begin, n))
                for k in range(block.begin, block.end):
                    if self.reduced[k] <= last and rival - self.reduced[k] > slack:
                        push(essential, self.options[k])
            if n < block.upper:  # another may be added, or take the place of the dearest
                last = max(last, 0)
            for k in range(block.begin, block.end):
                self.room[self.options[k]] = 1 - max(self.reduced[k] - last, 0) / (slack + 1)
                if self.reduced[k] - last > slack:
                    state.forbid(self.options[k])
                    removed += 1
        return removed


cdef double* reals(Memory owner, Py_ssize_t n) except NULL:
    return <double*>owner.zeros(n, sizeof(double))
