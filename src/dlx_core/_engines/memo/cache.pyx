"""When a shard is full, two kinds of entry are evicted: those of steps that the search has left behind, and cheap ones.

An entry *lasts* if its log_cost is at least least_log_cost, which rises whenever an eviction frees too little. The cost
of an entry leaves out the work that lasting entries below it save. So the lasting entries stay spread over the whole
search, and solving an evicted subproblem again soon leads to one of them. Cheaper entries use the remaining room until
the next eviction, which helps in the part of the search that is going on now.
"""

cimport cython
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memmove, memset

from dlx_core._memory cimport out_of_memory, release

cdef enum:
    SHARD_SIZE = 1 << 19  # the most ints in a shard
    PLACE = (1 << 20) - 1  # the bits of a slot that hold the place
    MOST_SHARDS = 1 << 20


@cython.final
cdef class Cache(Memory):
    def __init__(self, size):
        """`size` is the cap in bytes."""
        self.capacity, self.n_shards = min(size // sizeof(int), <int64_t>SHARD_SIZE * MOST_SHARDS), 1
        while self.n_shards * <int64_t>SHARD_SIZE < self.capacity:
            self.n_shards *= 2
        self.shards = <Shard*>self.zeros(self.n_shards, sizeof(Shard))
        self.clear(0, 0)

    def __dealloc__(self):
        if self.shards:
            empty(self)

    cdef void clear(self, int least_log_cost, int extra) noexcept nogil:
        empty(self)
        self.least_log_cost, self.extra = least_log_cost, extra
        self.room = self.capacity // self.n_shards
        if extra:  # a caller that uses them needs memory of its own too
            self.room = self.room * 2 // 3
        self.n_entries = self.period = self.deepest = self.deepest_before = 0

    cdef Entry* find(self, const int* key, int size, uint64_t code) noexcept nogil:
        cdef Shard* shard = shard_of(self, code)
        cdef uint32_t slot, at = <uint32_t>code & (shard.n_slots - 1)
        cdef Entry* entry
        cdef int k
        self.deepest = max(self.deepest, key[0])
        while shard.n_slots and shard.slots[at]:
            slot = shard.slots[at]
            if (slot ^ <uint32_t>code) <= PLACE:  # the bits of the hash agree
                entry = entry_at(shard, (slot & PLACE) - 1)
                if entry.key_size == size:
                    k = 0
                    while k < size and key_of(entry)[k] == key[k]:
                        k += 1
                    if k == size:
                        return entry
            at = (at + 1) & (shard.n_slots - 1)
        return NULL

    cdef int store(self, const int* key, int size, uint64_t code, Natural count, int64_t cost) except -1 nogil:
        cdef Shard* shard = shard_of(self, code)
        cdef Py_ssize_t k, length = footprint(self, size, count.size)
        cdef int log_cost = 0
        if not make_room(self, shard, length):
            if 4 * length > self.room:
                return 0
            evict(self, shard)
            if self.extra or not make_room(self, shard, length):
                return 0
        while cost >> log_cost > 1:
            log_cost += 1
        cdef Entry* entry = entry_at(shard, shard.entries.size)
        entry[0] = Entry(size, log_cost, <int>count.size)
        cdef uint32_t* limbs = count_of(entry).limbs
        cdef int* extra = extra_of(entry)
        for k in range(size):
            key_of(entry)[k] = key[k]
        for k in range(count.size):
            limbs[k] = count.limbs[k]
        for k in range(self.extra):
            extra[k] = 0
        add_slot(shard, code, shard.entries.size)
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


cdef inline Entry* entry_at(Shard* shard, Py_ssize_t place) noexcept nogil:
    return <Entry*>(shard.entries.data + place)


cdef inline Py_ssize_t footprint(Cache cache, int key_size, Py_ssize_t count_size) noexcept nogil:
    """The ints that an entry takes up."""
    return sizeof(Entry) // sizeof(int) + key_size + count_size + cache.extra


cdef void empty(Cache cache) noexcept nogil:
    cdef int k
    for k in range(cache.n_shards):
        if cache.shards[k].slots or cache.shards[k].entries.data:
            release(&cache.shards[k].entries)
            free(cache.shards[k].slots)
            memset(&cache.shards[k], 0, sizeof(Shard))


cdef inline void add_slot(Shard* shard, uint64_t code, Py_ssize_t place) noexcept nogil:
    cdef uint32_t at = <uint32_t>code & (shard.n_slots - 1)
    while shard.slots[at]:
        at = (at + 1) & (shard.n_slots - 1)
    shard.slots[at] = <uint32_t>code & ~(<uint32_t>PLACE) | <uint32_t>(place + 1)


cdef void add_all_slots(Cache cache, Shard* shard) noexcept nogil:
    cdef Py_ssize_t place = 0
    cdef Entry* entry
    while place < shard.entries.size:
        entry = entry_at(shard, place)
        add_slot(shard, hash_of(key_of(entry), entry.key_size), place)
        place += footprint(cache, entry.key_size, entry.count_size)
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
        add_all_slots(cache, shard)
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
    compact(cache, shard)
    while (4 * shard.entries.size > 3 * size or 4 * shard.n_entries > 3 * n_entries) and cache.least_log_cost < 62:
        cache.least_log_cost += 1
        compact(cache, shard)
    cache.evictions += n_entries - shard.n_entries
    cache.n_entries -= n_entries - shard.n_entries
    if shard.slots:
        memset(shard.slots, 0, shard.n_slots * sizeof(uint32_t))
        add_all_slots(cache, shard)


cdef void compact(Cache cache, Shard* shard) noexcept nogil:
    """Drops the entries that are cheap or left behind, and closes the gaps. The slots are then out of date."""
    cdef Py_ssize_t length, place = 0, end = 0
    cdef int deepest = max(cache.deepest, cache.deepest_before)
    cdef Entry* entry
    cache.work += 15 * shard.n_entries + shard.entries.size
    while place < shard.entries.size:
        entry = entry_at(shard, place)
        length = footprint(cache, entry.key_size, entry.count_size)
        if entry.log_cost >= cache.least_log_cost and key_of(entry)[0] <= deepest:
            memmove(shard.entries.data + end, entry, length * sizeof(int))
            end += length
        else:
            shard.n_entries -= 1
        place += length
    shard.entries.size = end
