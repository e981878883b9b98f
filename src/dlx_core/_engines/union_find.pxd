"""Disjoint sets of numbers, as an array of parents. The root of a set is its lowest member, and is its own parent."""


cdef inline int root_of(int* parent, int member) noexcept nogil:
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


cdef inline void join(int* parent, int one, int other) noexcept nogil:
    one, other = root_of(parent, one), root_of(parent, other)
    parent[max(one, other)] = min(one, other)
