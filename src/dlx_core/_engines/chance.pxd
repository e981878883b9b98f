"""Random numbers that are the same on every machine."""

from libc.stdint cimport uint64_t


cdef inline int below(uint64_t* state, int n) noexcept nogil:
    """SplitMix64."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t z = (state[0] ^ state[0] >> 30) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL
    return <int>((z ^ z >> 31) % <uint64_t>n)
