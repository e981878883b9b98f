"""Keeps tallies in the cache, in the place of counts.

A tally can be larger than a shard of the cache, so it is cut into *pieces*. Each is an entry of its own, whose key has
the number of the piece at its end. The last piece is the only one that is not full, and may be empty. A tally that has
lost a piece to an eviction is not found.
"""

from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._engines.memo.cache cimport Cache, Entry


cdef class Pieces(Memory):
    cdef Cache cache
    cdef Py_ssize_t full  # the ints of a full piece
    cdef Ints key
    cdef Ints tally  # what find() found

    cdef int find(self, const int* key, int size, Entry** last) except -1 nogil  # sets `last` to NULL or to a piece
    cdef int store(self, const int* key, int size, Ints tally, int64_t cost) except -1 nogil  # returns 0 without room
