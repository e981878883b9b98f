"""A quick guess at whether even fractions of options can cover the items. It says whether HiGHS is worth hurrying for.

This is iterative proportional fitting. Each item in turn scales the amounts of its options, so that they add up to
within its bounds. If fractions can cover the items, the corrections die away. If not, they settle at some size.
"""

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Memory
from dlx_core._model cimport Model

cdef enum:
    STRIDE = 24  # every so many sweeps, the corrections are compared with those after half as many sweeps

cdef double NEGLIGIBLE = 0.01  # as the sum of a sweep's corrections
cdef double SETTLED = 0.9  # corrections that die away are at least halved when the sweeps are doubled


@cython.final
cdef class Scaling(Memory):
    cdef Model model
    cdef double* amounts  # by option
    cdef list corrections  # by sweep

    def __init__(self, Model model):
        cdef int option
        self.model, self.amounts = model, <double*>self.zeros(model.n_options, sizeof(double))
        self.corrections = []
        for option in range(model.n_options):
            self.amounts[option] = 1

    def looks_infeasible(self, int sweeps):
        """Yields its work, and returns the guess after up to that many sweeps in all. It can be asked again with more.

        The corrections take longer to settle on a large board, where they must spread from cell to cell.
        """
        cdef Py_ssize_t done = len(self.corrections)
        while done < sweeps and not (done and self.corrections[done - 1] < NEGLIGIBLE):
            yield 500 + 2 * <int64_t>self.model.n_entries + 10 * <int64_t>self.model.n_items
            self.corrections.append(self.sweep())
            done += 1
            if done % STRIDE == 0 and self.corrections[done - 1] > SETTLED * self.corrections[done // 2 - 1]:
                return True
        return False

    cdef double sweep(self) noexcept:
        """Returns the sum of its corrections."""
        cdef Model model = self.model
        cdef int item, k
        cdef double total, wanted, correction = 0
        for item in range(model.n_items):
            total = 0
            for k in range(model.first[item], model.first[item + 1]):
                total += self.amounts[model.users[k]]
            wanted = min(max(total, model.lower[item]), model.upper[item]) if item < model.n_primary else min(total, 1)
            correction += max(wanted - total, total - wanted)
            if total > 1e-100 and wanted != total:
                for k in range(model.first[item], model.first[item + 1]):
                    self.amounts[model.users[k]] *= wanted / total
        return correction
