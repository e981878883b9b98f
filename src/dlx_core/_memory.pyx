from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free, qsort, realloc
from libc.string cimport memset


cdef class Memory:
    def __dealloc__(self):
        cdef int k
        for k in range(0, self._n_owned, 2):
            free(self._owned[k])
            if self._owned[k + 1]:
                release(<Ints*>self._owned[k + 1])
        free(self._owned)

    def __reduce__(self):
        raise TypeError(f"cannot pickle a {type(self).__name__}")

    cdef int _remember(self, void* block, Ints* ints) except -1 nogil:
        cdef void* larger
        if self._n_owned == self._capacity:
            larger = realloc(self._owned, (2 * self._capacity + 32) * sizeof(void*))
            if not larger:
                free(block)
                out_of_memory()
            self._owned = <void**>larger
            self._capacity = 2 * self._capacity + 32
        self._owned[self._n_owned] = block
        self._owned[self._n_owned + 1] = ints
        self._n_owned += 2
        return 0

    cdef void* zeros(self, Py_ssize_t n, size_t size) except NULL nogil:
        cdef void* block = calloc(max(n, 1), size)
        if not block:
            out_of_memory()
        self._remember(block, NULL)
        return block

    cdef int* ints(self, Py_ssize_t n, int value) except NULL nogil:
        cdef int* block = <int*>self.zeros(n, sizeof(int))
        cdef Py_ssize_t k
        if value:
            for k in range(n):
                block[k] = value
        return block

    cdef int own(self, Ints* ints) except -1 nogil:
        return self._remember(NULL, ints)


cdef int out_of_memory() except -1 nogil:
    with gil:
        raise MemoryError


cdef int grow(Ints* ints, Py_ssize_t capacity) except -1 nogil:
    capacity = max(capacity, ints.capacity + ints.capacity // 2 + 8)
    cdef void* larger = realloc(ints.data, capacity * sizeof(int))
    if not larger:
        out_of_memory()
    ints.data = <int*>larger
    ints.capacity = capacity
    return 0


cdef void release(Ints* ints) noexcept nogil:
    free(ints.data)
    ints.data = NULL
    ints.size = ints.capacity = 0


cdef int ascending(const void* a, const void* b) noexcept nogil:
    return ((<int*>a)[0] > (<int*>b)[0]) - ((<int*>a)[0] < (<int*>b)[0])


cdef void sort_ints(int* values, Py_ssize_t n) noexcept nogil:
    """Sorts non-negative values: by insertion if few, else by bytes, which is several times faster than qsort."""
    cdef Py_ssize_t j, k, total
    cdef Py_ssize_t[256] place
    cdef int value, shift = 0
    cdef uint32_t bits = 0
    cdef int* spare
    if n <= 24:
        for k in range(1, n):
            value, j = values[k], k
            while j and values[j - 1] > value:
                values[j] = values[j - 1]
                j -= 1
            values[j] = value
        return
    spare = <int*>realloc(NULL, n * sizeof(int))
    if not spare:
        qsort(values, n, sizeof(int), ascending)
        return
    for k in range(n):
        bits |= values[k]
    while shift < 32 and bits >> shift:
        memset(place, 0, sizeof(place))
        for k in range(n):
            spare[k] = values[k]
            place[values[k] >> shift & 255] += 1
        total = 0
        for k in range(256):
            place[k], total = total, total + place[k]
        for k in range(n):
            values[place[spare[k] >> shift & 255]] = spare[k]
            place[spare[k] >> shift & 255] += 1
        shift += 8
    free(spare)


cdef int* borrow(object array, Py_ssize_t* n) except? NULL:
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
    cdef bint suitable = view.itemsize == sizeof(int) and view.format[0] in b"il"
    cdef int* data = <int*>view.buf
    n[0] = view.len // sizeof(int)
    PyBuffer_Release(&view)
    if not suitable:
        raise TypeError("expected an array of int32")
    return data
