"""The least image of a complete sudoku grid under its symmetries.

Renaming digits makes the first row 1, 2, 3, ... whatever it is. The second row then only says where each column's
digit stands in the first: it is a permutation of the columns, and reordering columns conjugates it. So the search
picks the two top rows and orders the columns from left to right, keeping only orders whose second row is no greater
than the best so far. That leaves no more choice: the other rows are sorted by their first digit.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

cimport cython

cdef enum:
    SIDE = 64
    STACKS = 8  # boxes are at least as wide as they are high, so at most this many stand side by side
    UNSET = 255  # also greater than every digit, so that anything beats a best image that is not yet known
    POLL = 4096  # steps of the search between looks at the clock and for Ctrl-C


cdef struct Columns:
    # A partial order of the columns. Slots take stacks, and a slot's positions take columns, from left to right.
    uint8_t at[SIDE]  # position -> column, or UNSET
    uint8_t position[SIDE]  # column -> position, or UNSET
    uint8_t slot[STACKS]  # stack -> slot, or UNSET
    uint8_t filled[STACKS]  # slot -> positions taken
    uint8_t slots  # slots taken


cdef struct Symmetry:
    bint transposed
    uint8_t rows[SIDE]  # position -> row
    uint8_t columns[SIDE]  # position -> column
    uint8_t names[SIDE + 1]  # digit -> new digit; 0 stays 0


@cython.final
cdef class _Search:
    cdef int side, height, width
    cdef uint8_t stack_of[SIDE]
    cdef uint8_t grid[SIDE][SIDE]  # as it stands under `trial.transposed`, like `clues`
    cdef uint8_t clues[SIDE][SIDE]
    cdef uint8_t above[SIDE]  # column -> the column where the first row has the second row's digit
    cdef uint8_t least_grid[SIDE * SIDE]  # its first side * side cells, in reading order, like `least_clues`
    cdef uint8_t least_clues[SIDE * SIDE]
    cdef Symmetry trial, best
    cdef long grid_ties, clue_ties  # symmetries seen that give `least_grid`; those that give `least_clues` too
    cdef int64_t steps
    cdef object poll

    cdef int run(self, const uint8_t *grid, const uint8_t *clues) except -1 nogil:
        cdef int column
        memset(self.least_grid, UNSET, self.side * self.side)
        for column in range(self.side):
            self.stack_of[column] = column // self.width
        self.try_orientation(grid, clues, False)
        if self.height == self.width or self.height == 1:  # only then does transposing preserve the rules
            self.try_orientation(grid, clues, True)
        return 0

    cdef int try_orientation(self, const uint8_t *grid, const uint8_t *clues, bint transposed) except -1 nogil:
        """Tries every pair of rows that can be the top two: those of one band, or any two if bands are single rows."""
        cdef int row, column, cell, first, second
        self.trial.transposed = transposed
        for row in range(self.side):
            for column in range(self.side):
                cell = column * self.side + row if transposed else row * self.side + column
                self.grid[row][column] = grid[cell]
                self.clues[row][column] = clues[cell]
        for first in range(self.side):
            for second in range(self.side):
                if first != second and (self.height == 1 or first // self.height == second // self.height):
                    self.try_top_rows(first, second)
        return 0

    cdef int try_top_rows(self, int first, int second) except -1 nogil:
        cdef uint8_t column_of[SIDE + 1]
        cdef Columns order
        cdef int column
        for column in range(self.side):
            column_of[self.grid[first][column]] = column
        for column in range(self.side):
            self.above[column] = column_of[self.grid[second][column]]
        self.trial.rows[0] = first
        self.trial.rows[1] = second
        memset(&order, UNSET, sizeof(order))
        memset(order.filled, 0, STACKS)
        order.slots = 0
        return self.extend(&order, 0)

    cdef inline int place(self, Columns *order, int column) noexcept nogil:
        """The column's position; if it has none, it takes the leftmost that is open to it."""
        cdef int stack = self.stack_of[column], slot
        if order.position[column] == UNSET:
            if order.slot[stack] == UNSET:
                order.slot[stack] = order.slots
                order.slots += 1
            slot = order.slot[stack]
            order.position[column] = slot * self.width + order.filled[slot]
            order.at[order.position[column]] = column
            order.filled[slot] += 1
        return order.position[column]

    cdef int extend(self, Columns *order, int position) except -1 nogil:
        """Completes `order`, whose second row equals the best one left of `position`, in every way that may win."""
        cdef Columns longer
        cdef int digit, column, slot
        cdef uint8_t *least_row = self.least_grid + self.side
        self.steps += 1
        if self.steps % POLL == 0:
            with gil:
                PyErr_CheckSignals()
                self.poll()
        while position < self.side and order.at[position] != UNSET:
            digit = self.place(order, self.above[order.at[position]]) + 1
            if digit > least_row[position]:
                return 0
            if digit < least_row[position]:
                self.lower(self.side + position, digit)
            position += 1
        if position == self.side:
            return self.finish(order)
        slot = self.stack_of[position] if self.stack_of[position] < order.slots else UNSET
        for column in range(self.side):
            if order.position[column] == UNSET and order.slot[self.stack_of[column]] == slot:
                longer = order[0]
                self.place(&longer, column)
                self.extend(&longer, position)
        return 0

    cdef void lower(self, int cell, int digit) noexcept nogil:
        """Lowers the least image at this cell. Its later cells are then unknown again."""
        self.least_grid[cell] = digit
        memset(self.least_grid + cell + 1, UNSET, self.side * self.side - cell - 1)
        self.grid_ties = 0

    cdef int finish(self, const Columns *order) except -1 nogil:
        """Compares the whole image under a complete order of the columns with the least so far."""
        cdef int row, position, digit, cell
        for position in range(self.side):
            self.trial.columns[position] = order.at[position]
            self.trial.names[self.grid[self.trial.rows[0]][order.at[position]]] = position + 1
        self.sort_rows()
        for row in range(2, self.side):
            for position in range(self.side):
                digit = self.trial.names[self.grid[self.trial.rows[row]][order.at[position]]]
                cell = row * self.side + position
                if digit > self.least_grid[cell]:
                    return 0
                if digit < self.least_grid[cell]:
                    self.lower(cell, digit)
        self.compare_clues()
        return 0

    cdef void sort_rows(self) noexcept nogil:
        """Orders the rows below the top two, and the bands below the top one, by their first digit."""
        cdef uint8_t starting[SIDE + 1]  # new first digit -> row
        cdef uint8_t below[SIDE]  # band -> the position of its next row, or 0 before its first
        cdef int row, digit, band, free = max(self.height, 2)
        for row in range(self.side):
            starting[self.trial.names[self.grid[row][self.trial.columns[0]]]] = row
        memset(below, 0, SIDE)
        below[self.trial.rows[0] // self.height] = 2
        for digit in range(2, self.side + 1):
            row = starting[digit]
            if row != self.trial.rows[1]:
                band = row // self.height
                if below[band] == 0:
                    below[band] = free
                    free += self.height
                self.trial.rows[below[band]] = row
                below[band] += 1

    cdef void compare_clues(self) noexcept nogil:
        """Among the symmetries that give the least grid, keeps the first that gives the least clues."""
        cdef uint8_t image[SIDE * SIDE]
        cdef int row, position, sign, clue, size = self.side * self.side
        for row in range(self.side):
            for position in range(self.side):
                clue = self.clues[self.trial.rows[row]][self.trial.columns[position]]
                image[row * self.side + position] = self.trial.names[clue]
        sign = memcmp(image, self.least_clues, size) if self.grid_ties else -1
        self.grid_ties += 1
        if sign < 0:
            memcpy(self.least_clues, image, size)
            self.best = self.trial
            self.clue_ties = 0
        if sign <= 0:
            self.clue_ties += 1


def minlex(bytes grid not None, bytes clues not None, int height, int width, poll):
    """Finds the symmetry that gives the least image of a valid, complete `grid`, and then of `clues` (0 is empty).

    Returns it as (transposed, rows, columns, digits), the number of automorphisms of the clues, and that of the grid.
    The boxes must be at least as wide as they are high. `poll` is called every few milliseconds, and may raise to end
    the search.
    """
    if not (1 <= height <= width <= SIDE // height):
        raise ValueError(f"boxes of {height}x{width} are not supported")
    cdef int side = height * width
    cdef const uint8_t *grid_cells = grid
    cdef const uint8_t *clue_cells = clues
    if len(grid) != side * side or len(clues) != side * side or not _valid(grid_cells, clue_cells, height, width):
        raise ValueError("not a complete sudoku grid with some of its digits as clues")
    if side == 1:  # there is no second row to search by
        return (False, (0,), (0,), (1,)), 1, 1
    cdef _Search search = _Search()
    search.side, search.height, search.width, search.poll = side, height, width, poll
    with nogil:
        search.run(grid_cells, clue_cells)
    cdef Symmetry *best = &search.best
    symmetry = best.transposed, tuple(best.rows[:side]), tuple(best.columns[:side]), tuple(best.names[1:side + 1])
    return symmetry, search.clue_ties, search.grid_ties


cdef bint _valid(const uint8_t *grid, const uint8_t *clues, int height, int width) noexcept:
    """Whether the grid obeys the rules and the clues agree with it. The search indexes arrays on that assumption."""
    cdef uint64_t seen[3][SIDE]
    cdef uint64_t bit
    cdef int side = height * width, row, column, box, digit
    memset(seen, 0, sizeof(seen))
    for row in range(side):
        for column in range(side):
            digit = grid[row * side + column]
            if not 1 <= digit <= side or clues[row * side + column] not in (0, digit):
                return False
            bit = <uint64_t>1 << (digit - 1)
            box = row // height * height + column // width
            if (seen[0][row] | seen[1][column] | seen[2][box]) & bit:
                return False
            seen[0][row] |= bit
            seen[1][column] |= bit
            seen[2][box] |= bit
    return True
