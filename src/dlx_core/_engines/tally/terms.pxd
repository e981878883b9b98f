"""A *tally* says how many solutions there are in some set, and what the sum of their *weights* is.

An option's weight is a monomial, c * x**e, and a solution's is the product of its options' weights. So the sum is a
polynomial in x. Its exponents may be negative and far apart, and its coefficients are integers of any size.

A tally is a vector of ints that holds the terms end to end, by ascending exponent and without those that are 0:

    exponent: 3 ints | the number of limbs, negated if the coefficient is negative | the limbs | exponent ...

The number of solutions comes first, as a term with the exponent COUNT. The tally of no solutions is empty.
"""

from libc.stdint cimport INT64_MIN, int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy

from dlx_core._memory cimport Ints, reserve
from dlx_core._engines.naturals cimport Natural, add_multiple, compare, subtract, trimmed, view

cdef enum:
    HEAD = 4  # the ints of a term before its limbs

cdef struct Exponent:  # high * 2**32 + low, which has room for the costs of all options together
    int64_t high  # INT64_MIN stands for COUNT
    uint32_t low


cdef inline Exponent count_exponent() noexcept nogil:
    return Exponent(INT64_MIN, 0)


cdef inline bint is_count(Exponent exponent) noexcept nogil:
    return exponent.high == INT64_MIN


cdef inline Exponent shifted(Exponent exponent, Exponent shift) noexcept nogil:
    """Their sum. COUNT stays as it is."""
    cdef uint64_t low = <uint64_t>exponent.low + shift.low
    if is_count(exponent):
        return exponent
    return Exponent(exponent.high + shift.high + <int64_t>(low >> 32), <uint32_t>low)


cdef inline int order_of(Exponent a, Exponent b) noexcept nogil:
    if a.high != b.high:
        return 1 if a.high > b.high else -1
    return (a.low > b.low) - (a.low < b.low)


cdef inline Exponent exponent_of(const int* term) noexcept nogil:
    cdef Exponent exponent
    memcpy(&exponent.high, term, sizeof(int64_t))
    exponent.low = <uint32_t>term[2]
    return exponent


cdef inline bint is_negative(const int* term) noexcept nogil:
    return term[HEAD - 1] < 0


cdef inline Natural magnitude_of(int* term) noexcept nogil:
    return view(term + HEAD, abs(term[HEAD - 1]))


cdef inline int* after(int* term) noexcept nogil:
    return term + HEAD + abs(term[HEAD - 1])


cdef inline Natural count_in(Ints tally) noexcept nogil:
    return magnitude_of(tally.data) if tally.size else view(NULL, 0)


cdef inline int* end_term(int* at, Exponent exponent, bint negative, Py_ssize_t n_limbs) noexcept nogil:
    """Completes a term whose limbs are in place, or drops it if they are all 0. Returns where the next one goes."""
    n_limbs = trimmed(at + HEAD, n_limbs).size
    if not n_limbs:
        return at
    memcpy(at, &exponent.high, sizeof(int64_t))
    at[2], at[HEAD - 1] = <int>exponent.low, <int>(-n_limbs if negative else n_limbs)
    return at + HEAD + n_limbs


cdef inline int* write_term(int* at, Exponent exponent, bint negative, Natural magnitude) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(magnitude.size):
        at[HEAD + k] = <int>magnitude.limbs[k]
    return end_term(at, exponent, negative, magnitude.size)


cdef inline int push_term(Ints* out, Exponent exponent, bint negative, Natural magnitude) except -1 nogil:
    reserve(out, HEAD + magnitude.size)
    out.size = write_term(out.data + out.size, exponent, negative, magnitude) - out.data
    return 0


cdef inline int push_product(Ints* out, Exponent exponent, bint negative, Natural a, Natural b) except -1 nogil:
    """Appends a term whose magnitude is a * b."""
    cdef Py_ssize_t k
    if a.size < b.size:
        a, b = b, a
    reserve(out, HEAD + a.size + b.size)
    cdef int* at = out.data + out.size
    for k in range(a.size + b.size):
        at[HEAD + k] = 0
    for k in range(b.size):
        add_multiple(at + HEAD + k, a, b.limbs[k])
    out.size = end_term(at, exponent, negative, a.size + b.size) - out.data
    return 0


cdef inline int* write_sum(int* at, Exponent exponent, int* one, int* other) except NULL nogil:
    """Writes a term whose coefficient is the sum of those of two terms. There must be room for both."""
    cdef Py_ssize_t k
    cdef Natural a = magnitude_of(one), b = magnitude_of(other)
    cdef bint opposed = is_negative(one) != is_negative(other)
    cdef uint64_t carry = 0
    cdef Ints limbs
    if (compare(a, b) < 0) if opposed else (a.size < b.size):
        a, b, one = b, a, other
    if opposed:
        limbs = Ints(at + HEAD, 0, a.size)
        subtract(&limbs, a, b)
        return end_term(at, exponent, is_negative(one), limbs.size)
    for k in range(a.size):
        carry += <uint64_t>a.limbs[k] + (b.limbs[k] if k < b.size else 0)
        at[HEAD + k] = <int><uint32_t>carry
        carry >>= 32
    at[HEAD + a.size] = <int>carry
    return end_term(at, exponent, is_negative(one), a.size + <Py_ssize_t>carry)


cdef inline int merge(Ints* out, Ints one, Ints other, Exponent shift) except -1 nogil:
    """Sets out to one + other * x**shift."""
    cdef Py_ssize_t i = 0, j = 0
    cdef Exponent exponent
    cdef int order
    out.size = 0
    reserve(out, one.size + other.size + 1)
    cdef int* at = out.data
    while j < other.size:
        exponent = shifted(exponent_of(other.data + j), shift)
        order = order_of(exponent_of(one.data + i), exponent) if i < one.size else 1
        if order < 0:
            at = write_term(at, exponent_of(one.data + i), is_negative(one.data + i), magnitude_of(one.data + i))
        elif order > 0:
            at = write_term(at, exponent, is_negative(other.data + j), magnitude_of(other.data + j))
        else:
            at = write_sum(at, exponent, one.data + i, other.data + j)
        if order <= 0:
            i = after(one.data + i) - one.data
        if order >= 0:
            j = after(other.data + j) - other.data
    if i < one.size:
        memcpy(at, one.data + i, (one.size - i) * sizeof(int))
    out.size = at - out.data + one.size - i
    return 0
