"""At the cap two kinds of entry are evicted: those of steps that the search has left behind, and the cheapest.

An entry's cost leaves out the work below it that lasting entries save. So as the least cost that lasts rises, what
stays is a thinner mesh over the whole diagram, and no miss leads to much more than that cost. Cheaper entries fill the
room that is left until the next sweep, which serves the part of the diagram where the search is now.
"""

cimport cython
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memmove, memset

from dlx_core._memory cimport out_of_memory, release

cdef enum:
    SHARD = 1 << 19  # the most ints in a shard
    PLACE = (1 << 20) - 1  # the bits of a slot that hold the place
    MOST_SHARDS = 1 << 20


@cython.final
cdef class Cache(Memory):
    def __init__(self, size):
        """`size` is the cap in bytes."""
        self.capacity, self.n_shards = min(size // sizeof(int), <int64_t>SHARD * MOST_SHARDS), 1
        while self.n_shards * <int64_t>SHARD < self.capacity:
            self.n_shards *= 2
        self.shards = <Shard*>self.zeros(self.n_shards, sizeof(Shard))
        self.clear(0, 0)

    def __dealloc__(self):
        if self.shards:
            empty(self)

    cdef void clear(self, int least_worth, int extra) noexcept nogil:
        empty(self)
        self.least_worth, self.extra = least_worth, extra
        self.room = self.capacity // self.n_shards * (2 if extra else 3) // 3  # the caller needs the rest
        self.n_entries = self.period = self.deepest = self.deepest_before = 0

    cdef Entry* find(self, const int* key, int size, uint64_t code) noexcept nogil:
        cdef Shard* shard = shard_of(self, code)
        cdef uint32_t slot, at = <uint32_t>code & (shard.n_slots - 1)
        cdef int* entry
        cdef int k
        self.deepest = max(self.deepest, key[0])
        while shard.n_slots and shard.slots[at]:
            slot = shard.slots[at]
            if (slot ^ <uint32_t>code) <= PLACE:
                entry, k = shard.entries.data + (slot & PLACE) - 1, 0
                if (<Entry*>entry).key_size == size:
                    while k < size and entry[HEADER + k] == key[k]:
                        k += 1
                    if k == size:
                        return <Entry*>entry
            at = (at + 1) & (shard.n_slots - 1)
        return NULL

    cdef int store(self, const int* key, int size, uint64_t code, Natural count, int64_t cost) except -1 nogil:
        cdef Shard* shard = shard_of(self, code)
        cdef Py_ssize_t k, length = HEADER + size + count.size + self.extra
        cdef int worth = 0
        if not make_room(self, shard, length):
            if 4 * length > self.room:
                return 0
            evict(self, shard)
            if self.extra or not make_room(self, shard, length):
                return 0
        while cost >> worth > 1:
            worth += 1
        cdef int* entry = shard.entries.data + shard.entries.size
        (<Entry*>entry)[0] = Entry(size, worth, <int>count.size)
        for k in range(size):
            entry[HEADER + k] = key[k]
        for k in range(count.size):
            entry[HEADER + size + k] = <int>count.limbs[k]
        for k in range(length - self.extra, length):
            entry[k] = 0
        enter(shard, code, shard.entries.size)
        shard.entries.size += length
        shard.n_entries += 1
        self.n_entries += 1
        self.work += 60 + 6 * length
        self.period -= length
        if self.period < 0:
            self.period, self.deepest_before, self.deepest = self.capacity // 6, self.deepest, 0
        return 1


cdef inline Shard* shard_of(Cache cache, uint64_t code) noexcept nogil:
    return cache.shards + (code >> 40 & (cache.n_shards - 1))


cdef inline Py_ssize_t length_of(Cache cache, Entry* entry) noexcept nogil:
    return HEADER + entry.key_size + entry.count_size + cache.extra


cdef void empty(Cache cache) noexcept nogil:
    cdef int k
    for k in range(cache.n_shards):
        if cache.shards[k].slots or cache.shards[k].entries.data:
            release(&cache.shards[k].entries)
            free(cache.shards[k].slots)
            memset(&cache.shards[k], 0, sizeof(Shard))


cdef inline void enter(Shard* shard, uint64_t code, Py_ssize_t place) noexcept nogil:
    cdef uint32_t at = <uint32_t>code & (shard.n_slots - 1)
    while shard.slots[at]:
        at = (at + 1) & (shard.n_slots - 1)
    shard.slots[at] = <uint32_t>code & ~(<uint32_t>PLACE) | <uint32_t>(place + 1)


cdef void enter_all(Cache cache, Shard* shard) noexcept nogil:
    cdef Py_ssize_t place = 0
    cdef Entry* entry
    while place < shard.entries.size:
        entry = <Entry*>(shard.entries.data + place)
        enter(shard, hashed(<int*>entry + HEADER, entry.key_size), place)
        place += length_of(cache, entry)
    cache.work += 20 * shard.n_entries + 2 * shard.entries.size


cdef inline int make_room(Cache cache, Shard* shard, Py_ssize_t length) except -1 nogil:
    """Grows a shard for one more entry, or returns 0 if the cap forbids that."""
    cdef Py_ssize_t needed = shard.entries.size + length, n
    cdef void* block
    if 8 * shard.n_entries >= 5 * shard.n_slots:
        n = max(2 * shard.n_slots, 16)
        if n + max(needed, shard.entries.capacity) > cache.room:
            return 0
        block = calloc(n, sizeof(uint32_t))
        if not block:
            out_of_memory()
        free(shard.slots)
        shard.slots, shard.n_slots = <uint32_t*>block, <int>n
        enter_all(cache, shard)
    if needed > shard.entries.capacity:
        n = min(needed + needed // 2 + 32, cache.room - shard.n_slots)
        if n < needed:
            return 0
        block = realloc(shard.entries.data, n * sizeof(int))
        if not block:
            out_of_memory()
        shard.entries.data, shard.entries.capacity = <int*>block, n
        cache.work += 200 + 2 * n
    return 1


cdef void evict(Cache cache, Shard* shard) noexcept nogil:
    """Frees at least a quarter of a shard."""
    cdef Py_ssize_t size = shard.entries.size, n_entries = shard.n_entries
    sweep(cache, shard)
    while (4 * shard.entries.size > 3 * size or 4 * shard.n_entries > 3 * n_entries) and cache.least_worth < 62:
        cache.least_worth += 1
        sweep(cache, shard)
    cache.evictions += n_entries - shard.n_entries
    cache.n_entries -= n_entries - shard.n_entries
    if shard.slots:
        memset(shard.slots, 0, shard.n_slots * sizeof(uint32_t))
        enter_all(cache, shard)


cdef void sweep(Cache cache, Shard* shard) noexcept nogil:
    cdef Py_ssize_t length, place = 0, kept = 0
    cdef int deepest = max(cache.deepest, cache.deepest_before)
    cdef Entry* entry
    cache.work += 15 * shard.n_entries + shard.entries.size
    while place < shard.entries.size:
        entry = <Entry*>(shard.entries.data + place)
        length = length_of(cache, entry)
        if entry.worth >= cache.least_worth and (<int*>entry)[HEADER] <= deepest:
            memmove(shard.entries.data + kept, entry, length * sizeof(int))
            kept += length
        else:
            shard.n_entries -= 1
        place += length
    shard.entries.size = kept
