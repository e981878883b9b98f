"""Natural numbers of any size: limbs of 32 bits, the lowest first and the highest never 0."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from dlx_core._memory cimport Ints, push, reserve

cdef struct Natural:  # a view of limbs that are stored elsewhere
    uint32_t* limbs
    Py_ssize_t size


cdef inline Natural view(int* limbs, Py_ssize_t size) noexcept nogil:
    cdef Natural number
    number.limbs, number.size = <uint32_t*>limbs, size
    return number


cdef inline Natural whole(Ints* ints) noexcept nogil:
    """The number whose limbs are the whole vector."""
    return view(ints.data, ints.size)


cdef inline Natural trimmed(int* limbs, Py_ssize_t size) noexcept nogil:
    """The number in these limbs, whose highest ones may be 0."""
    while size and not limbs[size - 1]:
        size -= 1
    return view(limbs, size)


cdef inline int compare(Natural a, Natural b) noexcept nogil:
    cdef Py_ssize_t k
    if a.size != b.size:
        return 1 if a.size > b.size else -1
    for k in range(a.size - 1, -1, -1):
        if a.limbs[k] != b.limbs[k]:
            return 1 if a.limbs[k] > b.limbs[k] else -1
    return 0


cdef inline void add_multiple(int* limbs, Natural a, uint32_t factor) noexcept nogil:
    """Adds a * factor in place. The caller knows that the sum fits."""
    cdef uint32_t* out = <uint32_t*>limbs
    cdef uint64_t carry = 0
    cdef Py_ssize_t k = 0
    while k < a.size or carry:
        carry += out[k]
        if k < a.size:
            carry += <uint64_t>a.limbs[k] * factor
        out[k] = <uint32_t>carry
        carry >>= 32
        k += 1


cdef inline int add(Ints* total, Natural a) except -1 nogil:
    while total.size < a.size:
        push(total, 0)
    push(total, 0)
    add_multiple(total.data, a, 1)
    if not total.data[total.size - 1]:
        total.size -= 1
    return 0


cdef inline int subtract(Ints* out, Natural a, Natural b) except -1 nogil:
    """Sets out to a - b, which must not be negative."""
    cdef int64_t borrow, limb = 0
    cdef Py_ssize_t k
    out.size = 0
    reserve(out, a.size)
    for k in range(a.size):
        borrow = 1 if limb < 0 else 0
        limb = <int64_t>a.limbs[k] - borrow
        if k < b.size:
            limb -= b.limbs[k]
        (<uint32_t*>out.data)[k] = <uint32_t>limb
    out.size = trimmed(out.data, a.size).size
    return 0


cdef inline object to_int(Natural a):
    cdef bytearray data = bytearray(4 * a.size)
    cdef uint8_t* out = data
    cdef Py_ssize_t k
    for k in range(4 * a.size):
        out[k] = a.limbs[k // 4] >> 8 * (k % 4) & 255
    return int.from_bytes(data, "little")


cdef inline int push_int(Ints* out, object number) except -1:
    """Appends the number of its limbs, and then them."""
    cdef Py_ssize_t k, size = (number.bit_length() + 31) // 32
    cdef bytes data = number.to_bytes(4 * size, "little")
    cdef const uint8_t* given = data
    push(out, <int>size)
    for k in range(0, 4 * size, 4):
        push(out, <int>(given[k] | given[k + 1] << 8 | given[k + 2] << 16 | <uint32_t>given[k + 3] << 24))
    return 0
