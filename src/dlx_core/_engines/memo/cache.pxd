"""The table of solved subproblems: exact keys, counts of any size, and a cap on its memory.

The hash of a key picks a *shard*, and then a slot of that shard. Entries vary in length, so those of a shard lie end
to end in one array of ints, and a slot holds the place of one:

    Entry | key: the step, then the state | count: its limbs | `extra` ints | Entry | ...
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from dlx_core._memory cimport Ints, Memory
from dlx_core._engines.naturals cimport Natural, view

cdef enum:
    LONGEST_KEY = 1024  # ints

cdef struct Entry:  # followed by its key, its count and the cache's `extra` ints
    unsigned short key_size
    unsigned short log_cost  # the binary logarithm of the work that it saves
    int count_size

cdef struct Shard:  # small, so that growing or compacting one is quick
    Ints entries
    uint32_t* slots  # open addressing: some bits of the hash, and 1 + the place of the entry; 0 if free
    int n_slots, n_entries


cdef class Cache(Memory):
    cdef Shard* shards
    cdef int n_shards
    cdef int64_t capacity  # ints in all
    cdef int64_t room  # ints that one shard may take
    cdef int extra  # ints at the end of each entry for the caller's use, at first 0
    cdef int least_log_cost  # entries with a lower log_cost go at the next eviction
    cdef int deepest, deepest_before  # the last steps looked up in this period and in the one before
    cdef int64_t period  # ints still to be stored before the next period
    cdef int64_t n_entries, evictions
    cdef int64_t work  # for the caller to collect

    cdef void clear(self, int least_log_cost, int extra) noexcept nogil
    cdef Entry* find(self, const int* key, int size, uint64_t code) noexcept nogil  # valid until the next store
    # A key starts with its step. Returns 0 if there is no room or, with `extra`, if entries had to be evicted.
    cdef int store(self, const int* key, int size, uint64_t code, Natural count, int64_t cost) except -1 nogil


cdef inline uint64_t hash_of(const int* key, int size) noexcept nogil:
    cdef uint64_t code = 0
    cdef int k
    for k in range(size):
        code = ((code << 29 | code >> 35) ^ <uint32_t>key[k]) * 0x9E3779B97F4A7C15ULL
    code = (code ^ code >> 32) * 0xD6E8FEB86659FD93ULL
    return code ^ code >> 32


cdef inline int* key_of(Entry* entry) noexcept nogil:
    return <int*>(entry + 1)


cdef inline Natural count_of(Entry* entry) noexcept nogil:
    return view(key_of(entry) + entry.key_size, entry.count_size)


cdef inline int* extra_of(Entry* entry) noexcept nogil:
    return key_of(entry) + entry.key_size + entry.count_size
