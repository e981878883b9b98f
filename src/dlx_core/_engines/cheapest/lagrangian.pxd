"""A lower bound on what it costs to finish a partial solution, by Lagrangian relaxation.

Each option has a *home*, one of its primary items. A *block* is the live options of one home, and the relaxed problem
only asks how many are taken from each block. The other rules are *rows*, which have a price instead of being enforced:

    an item              lower <= the options that use it <= upper
    a colour of an item  (the options of one home that give it) - (1 if the item takes that colour) <= 0

The prices are the Lagrange multipliers, and an option's *reduced cost* is its cost less the prices of its rows. The
relaxed problem is solved by taking the options of least reduced cost from each block, and any prices give a bound.
An *ascent* improves them a step at a time, by the volume algorithm (Barahona and Anbil): load(), any number of step(),
and save(). Constraints are left out, which only lowers the bound. least() allows for all rounding.
"""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model
from dlx_core._engines.links.state cimport State

cdef struct Block:
    int begin, end  # its live options
    int lower, upper

cdef struct Row:
    int name  # its number among all rows, live or not
    int column  # that of its colour, or -1 for an item
    double lower, upper
    double price  # the best so far
    double usage  # the running average of the relaxed solutions

cdef struct Change:  # of a price
    double old
    int row

cdef struct Changes:
    Change* data
    Py_ssize_t size, capacity


cdef class Lagrangian(Memory):
    cdef Model model
    cdef const int64_t* cost  # by option
    cdef int* home  # by option
    cdef Ints homes  # the items that are one
    cdef int* row_of  # by entry
    cdef double* price  # by row: where the next ascent starts
    cdef Changes trail  # the prices that save() replaced
    cdef double* share  # by option: how much of it the relaxed solutions had, when it was last priced
    cdef double* room  # by option: the part of the gap that choosing it would leave, likewise
    cdef int n_all_rows  # rows, live or not
    cdef object refund  # the most that the negative costs of one solution can take off its cost
    cdef double rough_refund
    cdef int longest  # entries in an option
    cdef int64_t work  # estimated nanoseconds, for the owner to collect

    # The live part, packed by load().
    cdef int n_blocks, n_options, n_rows
    cdef Block* blocks
    cdef Row* rows
    cdef int* options
    cdef int* start  # live option k is in the live rows entries[start[k] .. start[k + 1] - 1]
    cdef int* entries
    cdef double* costs
    cdef Ints columns  # the colours that have rows; those of an item are adjacent
    cdef int* place  # by row: its number among the live ones, or -1
    cdef int* status  # by item, while packing

    # The ascent.
    cdef double value, error  # the best bound, and the size of the numbers that went into it
    cdef double* reduced  # by live option: its cost less its prices, under the best prices
    cdef double target_gain  # the gain at which the next step aims
    cdef int steps
    cdef bint converged  # no direction is left to go in
    cdef double* trial  # by live row: the prices being tried
    cdef double* usage  # by live row, under those
    cdef double* tried  # by live option, likewise
    cdef double* average  # by live option
    cdef double* scratch
    cdef double* worth  # by column: the sum of its prices
    cdef int* taken  # the live options in the last relaxed solution
    cdef int n_taken
    cdef double magnitude  # the `error` of the trial

    cdef int prepare(self, Model model, const int64_t* cost) except -1
    cdef void forget(self) noexcept nogil  # sets all prices to 0
    cdef int load(self, State state) except -1 nogil  # packs a state in which propagation has succeeded
    cdef void adopt(self, const double* prices, const double* shares) noexcept nogil  # by row and by option
    cdef void step(self) noexcept nogil  # tries new prices, and takes them if the bound rises
    cdef int save(self) except -1 nogil  # ends an ascent: copies out prices and shares
    cdef void undo(self, Py_ssize_t size) noexcept nogil  # goes back to the prices of when the trail had that size
    cdef double least(self, double budget) noexcept nogil  # the bound, safe for solutions within the budget
    # Forbids the options that would raise the bound above the budget, and returns how many they were.
    # Lists as essential those whose absence would. The bound itself must be within the budget.
    cdef int exclude(self, State state, double budget, Ints* essential) except -1 nogil

    cdef void _begin_ascent(self) noexcept nogil
    cdef int _choose_homes(self) except -1
    cdef object _refund(self)
    cdef int _number_rows(self) except -1
    cdef void _pack_blocks(self, State state) noexcept nogil
    cdef int _row(self, State state, int entry) except -2 nogil
    cdef double _evaluate(self) noexcept nogil
    cdef void _average_in(self, double weight) noexcept nogil
    cdef double _colours(self) noexcept nogil
    cdef void _take_several(self, Block block) noexcept nogil
    cdef int _select(self, Block block, const double* reduced, double* last) noexcept nogil
