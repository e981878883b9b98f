"""C memory that is freed with its owner. Running out raises MemoryError, with or without the GIL."""

cdef struct Ints:  # a growing array
    int* data
    Py_ssize_t size
    Py_ssize_t capacity


cdef class Memory:
    cdef void** _owned  # blocks at even places, growing arrays at odd places; either may be NULL
    cdef int _n_owned
    cdef int _capacity

    cdef int _remember(self, void* block, Ints* ints) except -1 nogil
    cdef void* zeros(self, Py_ssize_t n, size_t size) except NULL nogil  # n zeroed cells of that size
    cdef int* ints(self, Py_ssize_t n, int value) except NULL nogil  # n copies of value
    cdef int own(self, Ints* ints) except -1 nogil  # frees this member of self along with self


cdef int out_of_memory() except -1 nogil
cdef int grow(Ints* ints, Py_ssize_t capacity) except -1 nogil
cdef void release(Ints* ints) noexcept nogil
cdef void sort_ints(int* values, Py_ssize_t n) noexcept nogil
cdef int* borrow(object array, Py_ssize_t* n) except? NULL  # the data of a contiguous int32 array, while that lives


cdef inline int reserve(Ints* ints, Py_ssize_t more) except -1 nogil:
    if ints.size + more > ints.capacity:
        grow(ints, ints.size + more)
    return 0


cdef inline int push(Ints* ints, int value) except -1 nogil:
    if ints.size == ints.capacity:
        grow(ints, ints.size + 1)
    ints.data[ints.size] = value
    ints.size += 1
    return 0


cdef inline int pop(Ints* ints) noexcept nogil:
    ints.size -= 1
    return ints.data[ints.size]
