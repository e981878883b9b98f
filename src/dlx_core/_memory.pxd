"""C memory that is freed with its owner. Running out raises MemoryError, with or without the GIL.

A *vector* is a growing array. Cython has no templates in C, so each type of record declares its own, with exactly the
three fields of Ints. A vector whose bytes are all zero is empty, so one in a cdef class needs no initialising:

    cdef struct Levels:
        Level* data
        Py_ssize_t size, capacity

    self.own(&self.levels)
    append(&self.levels, Level(...))

Growing may move the records, so a pointer into `data` is valid only until the next append, push or reserve.
"""

cdef extern from * nogil:
    """
    /* Every vector is laid out like this. Copying it in and out keeps within C's rules on aliasing. */
    typedef struct { void *data; Py_ssize_t size, capacity; } dlx_vector;

    static CYTHON_UNUSED int dlx_grow(void *vector, Py_ssize_t wanted, size_t record_size) {
        dlx_vector grown;
        memcpy(&grown, vector, sizeof grown);
        grown.capacity += grown.capacity / 2 + 8;
        if (grown.capacity < wanted) grown.capacity = wanted;
        grown.data = realloc(grown.data, grown.capacity * record_size);
        if (!grown.data) {
            PyGILState_STATE gil = PyGILState_Ensure();
            PyErr_NoMemory();
            PyGILState_Release(gil);
            return -1;
        }
        memcpy(vector, &grown, sizeof grown);
        return 0;
    }

    #define DLX_RESERVE(v, more) \\
        ((v)->size + (more) > (v)->capacity ? dlx_grow((v), (v)->size + (more), sizeof *(v)->data) : 0)
    #define DLX_APPEND(v, record) (DLX_RESERVE(v, 1) < 0 ? -1 : ((v)->data[(v)->size++] = (record), 0))
    """
    # These two are macros, so they take a vector of any type, and the C compiler checks the type of the record.
    # Their arguments must have no side effects.
    int reserve "DLX_RESERVE"(...) except -1  # reserve(&vector, n) makes room for n more records
    int append "DLX_APPEND"(...) except -1  # append(&vector, record) adds one at the end

cdef struct Ints:
    int* data
    Py_ssize_t size, capacity

cdef struct Addresses:
    void** data
    Py_ssize_t size, capacity


cdef class Memory:
    cdef Addresses _blocks  # from zeros() and ints()
    cdef Addresses _vectors  # from own()

    cdef void* zeros(self, Py_ssize_t n, size_t size) except NULL nogil  # n zeroed records of that size
    cdef int* ints(self, Py_ssize_t n, int value) except NULL nogil  # n copies of value
    cdef int own(self, void* vector) except -1 nogil  # frees a vector that is a member of self along with self


cdef int out_of_memory() except -1 nogil  # raises MemoryError
cdef void release(void* vector) noexcept nogil  # frees the records of a vector now, and leaves it empty
cdef void sort_ints(int* values, Py_ssize_t n) noexcept nogil  # the values must not be negative
cdef int* borrow(object array, Py_ssize_t* n) except? NULL  # the data of a contiguous int32 array, while that lives


cdef inline int push(Ints* ints, int value) except -1 nogil:
    """Appends to a vector of ints. Unlike append(), it is a function, so any expression may be its argument."""
    return append(ints, value)


cdef inline int pop(Ints* ints) noexcept nogil:
    ints.size -= 1
    return ints.data[ints.size]


cdef inline int extend(Ints* ints, const int* values, Py_ssize_t n) except -1 nogil:
    """Appends n values, which must not lie in the vector itself."""
    cdef Py_ssize_t k
    reserve(ints, n)
    for k in range(n):
        ints.data[ints.size + k] = values[k]
    ints.size += n
    return 0
