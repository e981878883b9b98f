"""Lists the ways to fill the cages of a KenKen."""

from libc.stdint cimport int32_t, int64_t

import numpy as np

cdef enum:
    MOST_CELLS = 12  # in a cage
    MOST_FILLINGS = 200000
    MOST_TRIES = 10000000  # of a digit in a cell


cdef class Lister:
    cdef int side, n_found, n_tries
    cdef int32_t[:, ::1] found
    # The cage that is being filled:
    cdef int number, size
    cdef Py_UCS4 operator
    cdef int[MOST_CELLS] rows, cols, digits

    cdef bint fill(self, int k, int64_t left) except -1:
        """Fills the cells from the kth on, which must give what is left of the target. Returns False at a limit."""
        cdef int j, digit, taken = 0, n_later = self.size - k - 1
        cdef int64_t rest = left
        if k == self.size:
            return self.record()
        for j in range(k):
            if self.rows[j] == self.rows[k] or self.cols[j] == self.cols[k]:
                taken |= 1 << self.digits[j]
        self.n_tries += self.side
        for digit in range(1, self.side + 1):
            if taken >> digit & 1:
                continue
            if self.operator == "+":
                rest = left - digit
                if not n_later <= rest <= n_later * self.side:
                    continue
            elif self.operator == "*":
                rest = left // digit
                if rest * digit != left or (not n_later and rest != 1):
                    continue
            elif self.operator == "-" and k:
                if max(digit, self.digits[0]) - min(digit, self.digits[0]) != left:
                    continue
            elif self.operator == "/" and k:
                if left > self.side or max(digit, self.digits[0]) != left * min(digit, self.digits[0]):
                    continue
            self.digits[k] = digit
            if not self.fill(k + 1, rest):
                return False
        return self.n_tries <= MOST_TRIES

    cdef bint record(self) except -1:
        cdef int k, n = self.n_found
        if n == MOST_FILLINGS:
            return False
        if n == self.found.shape[0]:
            self.found = np.concatenate([self.found, self.found])
        for k in range(self.found.shape[1]):
            self.found[n, k] = -1
        self.found[n, 0] = 2 * self.side * self.side + self.number
        for k in range(self.size):
            self.found[n, 1 + 2 * k] = self.rows[k] * self.side + self.digits[k] - 1
            self.found[n, 2 + 2 * k] = (self.side + self.cols[k]) * self.side + self.digits[k] - 1
        self.n_found += 1
        return True


def fillings(int side, cages, targets):
    """A row of items for each way to fill a cage, padded with -1; or None if there are too many.

    `targets` maps the first cell of a cage to its number and its operator. The items are numbered from 0: each row with
    each digit, each column with each digit, and then the cages. A filling has its cage's item, and then for each cell,
    the items of its digit in its row and in its column.
    """
    cdef Lister lister = Lister()
    cdef int k, widest = max(map(len, cages))
    if widest > MOST_CELLS:
        return None
    lister.side, lister.found = side, np.empty((512, 1 + 2 * widest), np.int32)
    for cage in cages:
        number, operator = targets.get(cage[0], (0, "?"))  # without a target, any digits will do
        lister.size, lister.operator = len(cage), operator or "+"
        for k in range(lister.size):
            lister.rows[k], lister.cols[k] = cage[k]
        if not lister.fill(0, number):
            return None
        lister.number += 1
    return np.asarray(lister.found)[:lister.n_found]


def filled(int side, const int32_t[:, ::1] options, solution):
    """The rows of digits that these fillings make."""
    cdef list grid = [[0] * side for _ in range(side)]
    cdef Py_ssize_t option, k
    for option in solution:
        if not 0 <= option < options.shape[0]:
            raise IndexError(f"there is no option {option}")
        for k in range(1, options.shape[1], 2):
            if options[option, k] >= 0:
                grid[options[option, k] // side][options[option, k + 1] // side - side] = options[option, k] % side + 1
    return grid
