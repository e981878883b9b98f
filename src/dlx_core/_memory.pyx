from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free, malloc, qsort
from libc.string cimport memcpy, memset


cdef class Memory:
    def __dealloc__(self):
        cdef Py_ssize_t k
        for k in range(self._blocks.size):
            free(self._blocks.data[k])
        for k in range(self._vectors.size):
            release(self._vectors.data[k])
        release(&self._blocks)
        release(&self._vectors)

    def __reduce__(self):
        raise TypeError(f"cannot pickle a {type(self).__name__}")

    cdef void* zeros(self, Py_ssize_t n, size_t size) except NULL nogil:
        reserve(&self._blocks, 1)  # first, so that the block cannot leak
        cdef void* block = calloc(max(n, 1), size)
        if not block:
            out_of_memory()
        append(&self._blocks, block)
        return block

    cdef int* ints(self, Py_ssize_t n, int value) except NULL nogil:
        cdef int* block = <int*>self.zeros(n, sizeof(int))
        cdef Py_ssize_t k
        if value:
            for k in range(n):
                block[k] = value
        return block

    cdef int own(self, void* vector) except -1 nogil:
        return append(&self._vectors, vector)


cdef int out_of_memory() except -1 nogil:
    with gil:
        raise MemoryError


cdef void release(void* vector) noexcept nogil:
    cdef void* data
    memcpy(&data, vector, sizeof(void*))
    free(data)
    memset(vector, 0, sizeof(Ints))


cdef int ascending(const void* a, const void* b) noexcept nogil:
    return (<int*>a)[0] - (<int*>b)[0]  # neither is negative, so this cannot overflow


cdef void sort_ints(int* values, Py_ssize_t n) noexcept nogil:
    if n <= 24:
        insertion_sort(values, n)
        return
    cdef int* spare = <int*>malloc(n * sizeof(int))
    if spare:
        radix_sort(values, n, spare)
        free(spare)
    else:
        qsort(values, n, sizeof(int), ascending)


cdef inline void insertion_sort(int* values, Py_ssize_t n) noexcept nogil:
    cdef Py_ssize_t j, k
    cdef int value
    for k in range(1, n):
        value, j = values[k], k
        while j and values[j - 1] > value:
            values[j] = values[j - 1]
            j -= 1
        values[j] = value


cdef void radix_sort(int* values, Py_ssize_t n, int* spare) noexcept nogil:
    """Sorts by one byte at a time, the lowest first. This is several times faster than qsort."""
    cdef Py_ssize_t k, total
    cdef Py_ssize_t[256] place
    cdef int shift = 0
    cdef uint32_t bits = 0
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
