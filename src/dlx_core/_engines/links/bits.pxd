"""The declarations of bits.h, which documents them."""

from libc.stdint cimport int64_t


cdef extern from "bits.h" nogil:
    enum:
        BITS_MOST_OPTIONS, BITS_MOST_BOUNDED_OPTIONS, BITS_MOST_ITEMS, BITS_MOST_ROW_WORDS

    ctypedef enum BitsStatus:
        BITS_DONE, BITS_PAUSED, BITS_SOLUTION, BITS_NO_MEMORY

    ctypedef struct Lists:
        int n_rows, n_items
        const int* start
        const int* entry
        const int* owner
        const int* option
        const int* item

    ctypedef struct LevelSummary:
        int item, option, finished, n_rest

    ctypedef struct Bits:
        int current, depth
        int64_t nodes, solutions, work, repacks

    int best_kernel()
    Bits* bits_new(int kernel)
    void bits_free(Bits* s)
    bint bits_load(Bits* s, const Lists* model, const int* options, int n, const int* items, int m, const int* spare)
    void bits_restart(Bits* s, const int* needs)
    bint bits_forbid(Bits* s, int option)
    bint bits_choose(Bits* s, int option)
    BitsStatus bits_run(Bits* s, int64_t node_limit, int64_t work_limit, int64_t solution_limit, bint keep_solutions)
    void bits_solution(const Bits* s, int* options)
    int bits_levels(const Bits* s, int frame)
    LevelSummary bits_describe(const Bits* s, int frame, int level, int* rest)
