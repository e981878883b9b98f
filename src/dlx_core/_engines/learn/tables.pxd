"""Propagates and explains tables, whose rows that are still possible are one bit mask (as in Compact-Table)."""

from libc.stdint cimport uint64_t

from dlx_core._memory cimport Ints, append, push
from dlx_core._engines.learn.assignment cimport BY_TABLE, Assignment, SavedRows, assign
from dlx_core._engines.learn.formula cimport NEVER, Cell, Table, first_rows

cdef enum:
    MOST_CAUSES = 128 + 64  # a table's cells and bans
    NOW = 0x7FFFFFFF  # a position after all others

cdef struct Cause:  # a true literal that rules out rows of a table
    uint64_t allows
    int literal, position


cdef inline int narrow_table(Assignment self, int table, uint64_t allowed) except -1 nogil:
    """Removes all other rows of a table. Returns 0 at a conflict, which is when none would be left."""
    cdef uint64_t rows = self.rows[table]
    if not rows & ~allowed:
        return 1
    if not rows & allowed:
        self.conflict.size = 0
        explain_table(self, table, NEVER, NOW, &self.conflict)
        return 0
    append(&self.row_trail, SavedRows(rows, table))
    self.rows[table] = rows & allowed
    scan_table(self, table)
    return 1


cdef inline void scan_table(Assignment self, int t) noexcept nogil:
    """Assigns the open cells on which the remaining rows agree.

    A cell that has the opposite value already is left alone: it will empty the table when it is propagated.
    """
    cdef Table table = self.formula.tables.data[t]
    cdef Cell* cells = self.formula.cells.data
    cdef uint64_t rows = self.rows[t]
    cdef int k
    cdef bint may_be_true, may_be_false
    for k in range(table.first, table.end):
        may_be_true, may_be_false = rows & cells[k].allows[0] != 0, rows & cells[k].allows[1] != 0
        if (may_be_true != may_be_false) & (self.value[2 * cells[k].variable] == 0):  # `&` saves a branch
            assign(self, 2 * cells[k].variable + may_be_false, BY_TABLE, t)
    self.work += 10 + 3 * (table.end - table.first)


cdef inline int explain_table(Assignment self, int t, int literal, int before, Ints* out) except -1 nogil:
    """Appends a minimal set of literals, from before that position, that leaves no row in which `literal` is false.

    It goes from the latest literal to the earliest, and leaves out each one that the earlier ones can do without.
    """
    cdef Table table = self.formula.tables.data[t]
    cdef Cell* cells = self.formula.cells.data
    cdef Cause[MOST_CAUSES] causes
    cdef uint64_t[MOST_CAUSES + 1] earlier  # the rows that the causes before this one allow
    cdef int k, cause, n = 0, first = self.formula.model.first[table.item]
    cdef int n_rows = self.formula.model.first[table.item + 1] - first
    cdef uint64_t rows = first_rows(n_rows)  # those that are still to be ruled out
    for k in range(table.first, table.end):
        cause = 2 * cells[k].variable
        cause += self.value[cause] < 0  # the literal of that variable which is not false
        if cause == literal:
            rows &= cells[k].allows[~cause & 1]
        n = insert_cause(self, causes, n, cause, cells[k].allows[cause & 1], before)
    if self.has_bans:
        for k in range(n_rows):
            cause = 2 * (self.formula.first_ban + self.formula.model.users[first + k])
            n = insert_cause(self, causes, n, cause, ~(<uint64_t>1 << k), before)
    earlier[0] = rows
    for k in range(n):
        earlier[k + 1] = earlier[k] & causes[k].allows
    for k in range(n - 1, -1, -1):
        if rows & earlier[k]:
            rows &= causes[k].allows
            push(out, causes[k].literal)
    self.work += 20 + 8 * (table.end - table.first)
    return 0


cdef inline int insert_cause(
    Assignment self, Cause* causes, int n, int literal, uint64_t allows, int before
) noexcept nogil:
    """Adds a literal to n causes in trail order, if it became true before that position. Returns their new number."""
    cdef int k = n, position = self.variables[literal >> 1].position
    if self.value[literal] <= 0 or position >= before:
        return n
    while k and causes[k - 1].position > position:
        causes[k] = causes[k - 1]
        k -= 1
    causes[k] = Cause(allows, literal, position)
    return n + 1
