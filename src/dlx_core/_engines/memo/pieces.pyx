cimport cython
from libc.stdint cimport uint64_t

from dlx_core._memory cimport extend, push
from dlx_core._engines.naturals cimport view
from dlx_core._engines.memo.cache cimport count_of, hash_of

cdef enum:
    LARGEST_PIECE = 4096  # ints


@cython.final
cdef class Pieces(Memory):
    def __init__(self, Cache cache):
        self.cache, self.full = cache, max(min(LARGEST_PIECE, cache.room // 16), 1)
        self.own(&self.key)
        self.own(&self.tally)

    cdef int find(self, const int* key, int size, Entry** last) except -1 nogil:
        first_key(self, key, size)
        self.tally.size = 0
        while True:
            last[0] = self.cache.find(self.key.data, size + 1, hash_of(self.key.data, size + 1))
            if not last[0]:
                return 0
            extend(&self.tally, <int*>count_of(last[0]).limbs, last[0].count_size)
            self.cache.work += last[0].count_size
            if last[0].count_size < self.full:
                return 0
            self.key.data[size] += 1

    cdef int store(self, const int* key, int size, Ints tally, int64_t cost) except -1 nogil:
        cdef Py_ssize_t length, at = 0
        cdef uint64_t code
        first_key(self, key, size)
        while at <= tally.size:
            code, length = hash_of(self.key.data, size + 1), min(self.full, tally.size - at)
            if not self.cache.find(self.key.data, size + 1, code):
                if not self.cache.store(self.key.data, size + 1, code, view(tally.data + at, length), cost):
                    return 0
            at += self.full
            self.key.data[size] += 1
        return 1


cdef inline int first_key(Pieces pieces, const int* key, int size) except -1 nogil:
    pieces.key.size = 0
    extend(&pieces.key, key, size)
    return push(&pieces.key, 0)
