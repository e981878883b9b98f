/* The bitset kernel: backtracking on a small subproblem, whose live options are a set of bits.
 *
 * This file has the calls that search.pyx makes. bits_frame.h explains the data, bits_pack.h builds it, and
 * bits_kernel.h has the search, which is compiled once for each instruction set. Every version visits the same nodes
 * in the same order and reports the same work. */
#ifndef DLX_BITS_H
#define DLX_BITS_H

#include "bits_frame.h"
#include "bits_pack.h"

#define KERNEL(name) name##_portable
#define TARGET
#include "bits_kernel.h"
#if HAVE_X86_KERNELS
#define KERNEL(name) name##_avx2
#define TARGET TARGET_AVX2
#define WITH_AVX2
#include "bits_kernel.h"
#define KERNEL(name) name##_avx512
#define TARGET TARGET_AVX512
#define WITH_AVX2
#define WITH_AVX512
#include "bits_kernel.h"
#endif

/* Returns NULL if memory ran out. */
static Bits *bits_new(int kernel) {
    Bits *s = (Bits *)calloc(1, sizeof(Bits));
    if (!s) return NULL;
    s->kernel = kernel;
    s->current = -1;
    return s;
}

static void bits_free(Bits *s) {
    if (!s) return;
    for (int k = 0; k < MOST_FRAMES; k++) free(s->frames[k].block);
    free(s->chosen);
    free(s->map);
    free(s->scratch);
    free(s);
}

/* Replaces an array that is too short by one whose bytes are all `fill`. Returns 0 if memory ran out. */
static int reserve_ints(int **values, int *size, size_t wanted, int fill) {
    if ((size_t)*size >= wanted && *values) return 1;
    free(*values);
    *values = (int *)malloc((wanted + 1) * sizeof(int));
    *size = *values ? (int)wanted : 0;
    if (*values) memset(*values, fill, wanted * sizeof(int));
    return *values != NULL;
}

/* Packs a subproblem of the model. `spare` is by position in `items`, or NULL without bounds. */
static int bits_load(Bits *s, const Lists *model, const int *options, int n, const int *items, int n_items,
                     const int *spare) {
    int unused = 0;
    s->current = -1;
    if (!reserve_ints(&s->map, &s->map_size, model->n_rows, 0xFF) ||
        !reserve_ints(&s->scratch, &s->scratch_size, (size_t)n + n_items + model->n_rows, 0) ||
        !reserve_ints(&s->chosen, &unused, (size_t)n + 1, 0) ||
        !pack(s, s->frames, model, options, n, items, n_items, spare != NULL))
        return 0;
    if (spare && n_items) memcpy(s->frames->spare, spare, n_items * sizeof(int));
    return 1;
}

/* Starts again at the root of what was loaded. `needs` is by item, and only read with bounds. */
static void bits_restart(Bits *s, const int *needs) {
    Frame *f = s->frames;
    open_root(f, 0);
    s->current = 0;
    s->root_pending = 1;
    if (f->method != BOUNDED) return;
    ROOT(f)->open = 0;
    for (int i = 0; i < f->lists.n_items; i++) {
        needs_of(f, ROOT(f))[i] = needs[i];
        if (needs[i] > 0) ROOT(f)->open++;
    }
}

/* Before the search starts: removes an option from the root. Returns whether it was live. */
static inline int bits_forbid(Bits *s, int o) {
    u64 *word = LIVE_OF(ROOT(s->frames)) + o / 64, bit = (u64)1 << o % 64, was = *word & bit;
    *word &= ~bit;
    return was != 0;
}

/* Before the search starts: chooses an option, if it is live. */
static int bits_choose(Bits *s, int o) {
    Frame *f = s->frames;
    if (!bits_forbid(s, o)) return 0;
    take_option(f, ROOT(f), o, f->words, f->method);
    s->chosen[ROOT(f)->depth++] = o;
    return 1;
}

/* Moves the node above the top of the current frame into a new one. */
static int repack(Bits *s) {
    Frame *f = s->frames + s->current;
    Level *node = LEVEL(f->top + f->stride);
    int *options = s->scratch, n = 0, n_items = 0;
    for (int w = 0; w < f->words; w++)
        for (u64 bits = LIVE_OF(node)[w]; bits; bits &= bits - 1) options[n++] = 64 * w + lowest_bit(bits);
    int *items = options + n;
    for (int i = 0; i < f->lists.n_items; i++) {
        int uncovered = f->method == RECOUNT ? (int)(node->open >> i & 1) : counts_of(f, node)[i] != COVERED;
        if (uncovered) items[n_items++] = i;
    }
    if (!pack(s, f + 1, &f->lists, options, n, items, n_items, 0)) return 0;
    open_root(f + 1, node->depth);
    s->current++;
    s->repacks++;
    s->root_pending = 1;
    return 1;
}

/* Searches until one of the three totals reaches its limit, or, if `keep_solutions`, until a solution. */
static BitsStatus bits_run(Bits *s, int64_t node_limit, int64_t work_limit, int64_t solution_limit,
                           int keep_solutions) {
    while (s->current >= 0) {
        Frame *f = s->frames + s->current;
        const int64_t weight = f->cost / 2, before = s->nodes;
        int64_t limit = work_limit > s->work ? before + (work_limit - s->work) / weight + 1 : before;
        if (limit > node_limit) limit = node_limit;
        BitsStatus (*run)(Bits *, Frame *, int64_t, int64_t) = run_portable;
#if HAVE_X86_KERNELS
        if (s->kernel != KERNEL_PORTABLE) run = s->kernel == KERNEL_AVX2 ? run_avx2 : run_avx512;
#endif
        BitsStatus status = run(s, f, limit, keep_solutions ? s->solutions + 1 : solution_limit);
        s->work += (s->nodes - before) * weight;
        if (status == BITS_DONE)
            s->current--;
        else if (status != BITS_REPACK)
            return status;
        else if (!repack(s))
            return BITS_NO_MEMORY;
    }
    return BITS_DONE;
}

/* Writes the s->depth options of the solution just found, in the model's numbers. */
static void bits_solution(const Bits *s, int *options) {
    for (int k = s->current, d = s->depth - 1; k >= 0; k--)
        for (; d >= s->frames[k].base; d--) options[d] = s->frames[k].lists.option[s->chosen[d]];
}

/* How many nodes are on the stack of a frame. */
static int bits_levels(const Bits *s, int frame) {
    const Frame *f = s->frames + frame;
    return (int)((f->top + f->stride - f->levels) / f->stride);
}

typedef struct {  /* a node of a paused search, in the model's numbers */
    int item;     /* the one that it branches on, or -1 */
    int option;   /* the one being searched, or -1 at the top of the stack */
    int finished; /* options that have been searched to the end */
    int n_rest;   /* options still to come */
} LevelSummary;

/* Describes node k of a frame, and writes the options still to come to `rest`. */
static LevelSummary bits_describe(const Bits *s, int frame, int k, int *rest) {
    const Frame *f = s->frames + frame;
    Level *node = LEVEL(f->levels + k * f->stride);
    LevelSummary summary = {-1, -1, node->tried, 0};
    if (node->item >= 0) summary.item = f->lists.item[node->item];
    if (frame < s->current || (char *)node < f->top) {
        summary.option = f->lists.option[s->chosen[node->depth]];
        summary.finished--;
    }
    for (int w = node->word; w < f->words; w++) {
        u64 bits = w == node->word ? node->todo : candidates(f, node, w, f->words, f->method);
        for (; bits; bits &= bits - 1) rest[summary.n_rest++] = f->lists.option[64 * w + lowest_bit(bits)];
    }
    return summary;
}

#endif
