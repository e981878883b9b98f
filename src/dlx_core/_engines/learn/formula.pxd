"""A model as Boolean variables, and the clauses, groups and tables that `learn` propagates.

Literal 2v says that variable v is true and 2v + 1 that it is false, so `literal ^ 1` is the negation and `literal >> 1`
the variable. The solutions of the formula and of the model correspond one to one. The variables are, in order:

    0                                always true
    1 .. first_option - 1            the facts
    first_option .. first_ban - 1    the options that are not rows of a table
    first_ban + o                    the *ban* of option o, which is only ever assumed, to forbid a row of a table

A *group* is a cardinality constraint: at most so many of its literals are true. A *table* is a primary item whose
options, its *rows*, are told apart by their colours alone, so that they need no variables. Sets of rows are bit masks.
If x and y are always coloured 0 or 1, the options "p x:0 y:1", "p x:1 y:0" and "p x:1 y:1" make this table:

    cell    allows, if true    allows, if false
    x:1     rows 1 and 2       row 0
    y:1     rows 0 and 2       row 1
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model

cdef enum:
    ALWAYS = 0  # literals
    NEVER = 1

cdef struct Group:  # at most `most` of members[first .. end - 1] are true
    int first, end, most

cdef struct Groups:
    Group* data
    Py_ssize_t size, capacity

cdef struct Table:
    int item
    int first, end  # its cells

cdef struct Tables:
    Table* data
    Py_ssize_t size, capacity

cdef struct Cell:  # a variable in a table
    uint64_t[2] allows  # the rows that are possible if it is true, and if it is false
    int variable

cdef struct Cells:
    Cell* data
    Py_ssize_t size, capacity

cdef struct Filter:  # the rows of a table that are possible if a certain literal is true
    uint64_t allows
    int table

cdef struct Implication:
    int premise, conclusion

cdef struct Implications:
    Implication* data
    Py_ssize_t size, capacity

cdef struct Effects:  # where a literal's lists begin; the next literal's say where they end
    int implied, groups, filters


cdef class Formula(Memory):
    cdef Model model
    cdef int first_option  # the variables below are facts
    cdef int first_ban  # the variables below are branched on; the ban of option o is first_ban + o
    cdef int* fact  # by column of a fact: its literal
    cdef int* column  # by literal below 2 * first_option: the fact that it makes true, or -1
    cdef int* literal  # by option: its literal, or ~(64 * table + row)
    cdef int* option  # by variable, counted from first_option
    cdef Effects* effects  # by literal below 2 * first_ban, and one more
    cdef int* implied  # literals that follow at once
    cdef int* grouped  # groups that the literal is in
    cdef Filter* filters
    cdef Groups groups
    cdef Ints members  # the literals of all groups
    cdef Tables tables
    cdef Cells cells  # those of all tables
    cdef Ints clauses  # each is its length, then its literals; those of two literals are in `implied` instead
    cdef int64_t work

    # Only while it is built.
    cdef Implications _implications
    cdef Ints _scope  # the secondary items of the item being looked at
    cdef int* _stamp  # by column; scratch
    cdef uint8_t* _always_coloured  # by item: every solution colours it
    cdef int _clause_begins
    cdef Py_ssize_t _unpolled  # steps since the last poll


cdef inline uint64_t first_rows(int n) noexcept nogil:
    """The set of the rows from 0 to n - 1, for n from 1 to 64."""
    return ~<uint64_t>0 >> (64 - n)
