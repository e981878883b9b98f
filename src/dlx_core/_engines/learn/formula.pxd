"""A model as Boolean variables and the constraints that `learn` propagates natively.

Literal 2v says that variable v is true and 2v + 1 that it is false. Variable 0 is always true. Then come the facts,
the options outside tables, and last a *ban* for each option, which is only ever assumed, to forbid a row of a table.
The solutions of the formula and of the model correspond one to one.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._model cimport Model

cdef enum:
    ALWAYS = 0  # literals
    NEVER = 1

cdef struct Group:  # at most `most` of members[first .. end - 1] are true
    int first, end, most

cdef struct Table:
    # A primary item whose options, its *rows*, are told apart by their colours alone, so that they need no variables.
    int item
    int first, end  # its cells

cdef struct Cell:  # a variable in a table
    uint64_t[2] keeps  # the rows that are possible if it is true, and if it is false
    int variable

cdef struct Filter:  # a literal's effect on a table
    uint64_t keeps
    int table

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
    cdef Ints groups, members, tables, cells  # Group, literal, Table and Cell records
    cdef Ints clauses  # each is its length, then its literals; none has length 2
    cdef int64_t work

    cdef Ints _pairs  # (literal, implied literal), while building
    cdef Ints _scope  # the secondary items of the item being looked at
    cdef int* _stamp  # by column; scratch
    cdef uint8_t* _total  # by item: every solution colours it
    cdef int _clause_begins
    cdef Py_ssize_t _unpolled  # steps since the last poll


cdef inline int n_tables(Formula formula) noexcept nogil:
    return <int>(formula.tables.size * sizeof(int) // sizeof(Table))


cdef inline int n_groups(Formula formula) noexcept nogil:
    return <int>(formula.groups.size * sizeof(int) // sizeof(Group))
