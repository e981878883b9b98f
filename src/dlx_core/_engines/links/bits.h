/* The bit-parallel endgame: its data, and what does not depend on the CPU. bits_kernel.h has the search.
 *
 * A *frame* is a subproblem with its options numbered from 0, so that a set of them is a few words. Each item and
 * each fact has a *row*: the options that die when an option with that entry is chosen. Choosing is an AND-NOT and
 * undoing is free. When few options are left and the subtree promises to be large, they are packed into a narrower
 * frame. Every kernel visits the same nodes in the same order and reports the same work. */
#ifndef DLX_BITS_H
#define DLX_BITS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "bits_cpu.h"

enum {
    BITS_MOST_OPTIONS = 32000, /* so that a count fits an int16 below COVERED */
    BITS_MOST_BOUNDED_OPTIONS = 4096,
    BITS_MOST_ITEMS = 2048,
    BITS_MOST_ROW_WORDS = 1 << 22,
    MOST_CACHED_WORDS = 32, /* wider frames do not keep conflict masks */
    MOST_SPREAD_ITEMS = 256, /* eight vector registers of bytes */
    MOST_FRAMES = 24,
    COVERED = 0x7FFF,
    BUCKETS = 128,
};

typedef enum { BITS_DONE, BITS_PAUSED, BITS_SOLUTION, BITS_NO_MEMORY, BITS_REPACK } BitsStatus;

typedef enum {
    RECOUNT, /* at most 64 items: count each one's options afresh at every node */
    TALLY,   /* many items, few of them touched by a move: keep the counts and subtract the options that die */
    BOUNDED, /* items have bounds: keep what each still needs; never repacked */
} Method;

typedef struct { /* options as lists of rows: a frame's, or the model's, whose rows are its columns */
    int n_rows;
    int n_items; /* the first rows are the primary items */
    const int *start, *entry;
    const int *owner;         /* by row: the row of its item; itself unless it is a fact */
    const int *option, *item; /* the model's numbers for these options and primary items; NULL in the model itself */
} Lists;

typedef struct { /* a node with options left to try; the frame's per-item numbers follow `live` */
    int item;    /* the one to branch on, or -1 if none needs an option */
    int depth;   /* options chosen above this node */
    int word;    /* `todo` is what is left of this word of the item's live options */
    int tried;
    int bucket; /* of its number of live options; with bounds, the branches that it has in all */
    u64 todo;
    int64_t nodes; /* the search's count when it was entered */
    u64 open;      /* RECOUNT: a bit for each uncovered item; otherwise the number of needy items */
    u64 live[1];
} Level;

typedef struct {
    Lists lists;
    Method method;
    int n_options, words, slots; /* slots: n_items, rounded up for vectors */
    int length;                  /* entries an option, on average */
    int cost;                    /* estimated cycles a node */
    int base;                    /* options chosen above the frame's root */
    int *primary_end;            /* by option: its primary entries come first, and end here */
    int *spare;                  /* BOUNDED, by item: upper bound minus lower bound */
    u64 *rows;
    u64 *lanes;    /* AVX-512: the items' rows again, eight items side by side for each word */
    u64 *masks;    /* by option: the options that it kills, then a word for the items that it covers */
    uint8_t *spread; /* vector kernels, TALLY: by option, `slots` bytes with a 1 for each of its items; or NULL */
    uint8_t *made; /* by option: its mask is there */
    char *levels, *top; /* the stack of nodes; `top` is below `levels` when it is empty */
    size_t stride, capacity;
    void *block;
} Frame;

typedef struct {
    int kernel;
    Frame frames[MOST_FRAMES];
    int current; /* the innermost frame, or -1 */
    int *chosen; /* each in the numbers of the frame that chose it */
    int depth;   /* of the solution just found */
    int fresh;   /* the root is yet to be entered */
    int *map;    /* by row of the source, while packing: its row in the new frame; otherwise -1 */
    int *scratch;
    int map_size, scratch_size;
    int64_t nodes, solutions, work, repacks;
    int64_t sum[BUCKETS], seen[BUCKETS]; /* nodes below, and number of, the finished nodes in each bucket */
} Bits;

typedef struct { /* the options that a move kills, as the n words that have any */
    int n, word[BITS_MOST_OPTIONS / 64 + 4];
    u64 bits[BITS_MOST_OPTIONS / 64 + 4];
} Dying;

#define LEVEL(pointer) ((Level *)(pointer))
#define LIVE_OF(level) ((u64 *)((char *)(level) + offsetof(Level, live)))
#define ROOT(frame) LEVEL((frame)->levels)

static inline int width_for(int n_options) {
    static const int widths[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32};
    int words = (n_options + 63) / 64, k = 0;
    if (words > MOST_CACHED_WORDS) return (words + 3) / 4 * 4;
    while (widths[k] < words) k++;
    return widths[k];
}

static inline int bucket_for(int n_live) { return n_live <= 1024 ? (n_live - 1) / 16 : 64 + n_live / 512; }

static inline int recount_cost(int n_items, int words) { return 50 + n_items * (2 + words) * 5 / 8; }

static inline int tally_cost(int n_live, int n_open, int length, int slots, int words) {
    int64_t dying = (int64_t)n_live * length / n_open;
    return (int)(120 + slots / 4 + 8 * words + (dying < n_live / 2 ? dying : n_live / 2) * (4 + 2 * length));
}

static inline Method method_for(int n_live, int n_open, int length, int *cost) {
    int words = width_for(n_live), tally = tally_cost(n_live, n_open ? n_open : 1, length, n_open, words);
    int recount = n_open <= 64 ? recount_cost(n_open, words) : tally + 1;
    *cost = recount <= tally ? recount : tally;
    return recount <= tally ? RECOUNT : TALLY;
}

static inline int64_t packing_cost(int n_live, int length) { return 600 + (int64_t)n_live * (20 + 14 * length); }

/* Old subtrees fade, which also keeps the products in worth_packing from overflowing in a run of weeks. */
static ALWAYS_INLINE void record_subtree(Bits *s, int bucket, int64_t nodes) {
    s->sum[bucket] += nodes < 1 << 24 ? nodes : 1 << 24;
    if (++s->seen[bucket] == 1 << 16) s->sum[bucket] /= 2, s->seen[bucket] /= 2;
}

/* Whether the nodes expected below a node would save more in a frame of its own than packing one costs. */
static int worth_packing(const Bits *s, const Frame *f, int n_live, int n_open, int bucket) {
    int then, now = f->method == RECOUNT ? recount_cost(n_open, f->words)
                                         : tally_cost(n_live, n_open, f->length, f->slots, f->words);
    method_for(n_live, n_open, f->length, &then);
    return s->current + 1 < MOST_FRAMES && 8 * then <= 7 * now &&
           s->sum[bucket] * (now - then) > s->seen[bucket] * packing_cost(n_live, f->length);
}

static Bits *bits_new(int kernel) {
    Bits *s = (Bits *)calloc(1, sizeof(Bits));
    if (s) s->kernel = kernel, s->current = -1;
    return s;
}

static void bits_free(Bits *s) {
    if (!s) return;
    for (int k = 0; k < MOST_FRAMES; k++) free(s->frames[k].block);
    free(s->chosen), free(s->map), free(s->scratch), free(s);
}

static inline void *carve(char **free_space, size_t size) {
    void *part = *free_space;
    *free_space += (size + 63) / 64 * 64;
    return part;
}

/* Lays a frame out in its block, which is reused from one packing to the next. Returns 0 if memory ran out. */
static int lay_out(Frame *f, size_t entries, size_t rows, size_t depth, int with_lanes, int with_spread) {
    size_t n = f->n_options, words = f->words, cached = f->words <= MOST_CACHED_WORDS ? n : 0;
    size_t per_item = f->method == TALLY ? sizeof(int16_t) : f->method == BOUNDED ? sizeof(int) : 0;
    f->stride = offsetof(Level, live) + words * sizeof(u64) + f->slots * per_item;
    size_t sizes[] = {
        (n + 1) * sizeof(int), n * sizeof(int), n * sizeof(int), entries * sizeof(int), rows * sizeof(int),
        f->slots * sizeof(int), f->slots * sizeof(int), rows * words * sizeof(u64),
        with_lanes ? f->slots * words * sizeof(u64) : 0, cached * (words + 1) * sizeof(u64), cached,
        with_spread ? n * f->slots : 0, (depth + 4) * f->stride,
    };
    size_t total = 64;
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) total += sizes[k] + 64;
    if (total > f->capacity) {
        free(f->block);
        f->block = malloc(total + total / 4);
        f->capacity = f->block ? total + total / 4 : 0;
        if (!f->block) return 0;
    }
    char *space = (char *)f->block + (64 - (uintptr_t)f->block % 64);
    const size_t *size = sizes;
    f->lists.start = (int *)carve(&space, *size++), f->primary_end = (int *)carve(&space, *size++);
    f->lists.option = (int *)carve(&space, *size++), f->lists.entry = (int *)carve(&space, *size++);
    f->lists.owner = (int *)carve(&space, *size++), f->lists.item = (int *)carve(&space, *size++);
    f->spare = (int *)carve(&space, *size++), f->rows = (u64 *)carve(&space, *size++);
    f->lanes = (u64 *)carve(&space, *size++), f->masks = (u64 *)carve(&space, *size++);
    f->made = (uint8_t *)carve(&space, *size++), f->spread = (uint8_t *)carve(&space, *size++);
    f->levels = (char *)carve(&space, *size) + f->stride;
    memset(f->made, 0, cached);
    return 1;
}

/* Returns 0 if some item has too many options for a byte to count them. */
static int fill_spread(Frame *f) {
    uint8_t uses[MOST_SPREAD_ITEMS] = {0};
    memset(f->spread, 0, (size_t)f->n_options * f->slots);
    for (int o = 0; o < f->n_options; o++)
        for (int e = f->lists.start[o]; e < f->primary_end[o]; e++) {
            if (!++uses[f->lists.entry[e]]) return 0;
            f->spread[o * f->slots + f->lists.entry[e]] = 1;
        }
    return 1;
}

/* Makes frame f from these options and primary items of the source, both in ascending order. */
static int pack(Bits *s, Frame *f, const Lists *from, const int *options, int n, const int *items, int n_items,
                int bounded) {
    size_t entries = 0;
    for (int k = 0; k < n; k++) entries += from->start[options[k] + 1] - from->start[options[k]];
    size_t most_rows = n_items + 2 * entries < (size_t)from->n_rows ? n_items + 2 * entries : (size_t)from->n_rows;
    const int words = f->words = width_for(n);
    f->n_options = n, f->length = n ? (int)((entries + n / 2) / n) : 1;
    f->method = bounded ? BOUNDED : method_for(n, n_items, f->length, &f->cost);
    if (bounded) f->cost = 40 + 4 * f->length + recount_cost(n_items, words) / 2;
    f->slots = f->method == TALLY ? (n_items + 31) / 32 * 32 : (n_items + 7) / 8 * 8;
    int with_lanes = s->kernel == KERNEL_AVX512 && f->method == RECOUNT;
    int with_spread = s->kernel != KERNEL_PORTABLE && f->method == TALLY && n_items <= MOST_SPREAD_ITEMS &&
                      words <= MOST_CACHED_WORDS;
    if (!lay_out(f, entries, most_rows, bounded || n < n_items ? n : n_items, with_lanes, with_spread)) return 0;

    int *start = (int *)f->lists.start, *entry = (int *)f->lists.entry, *owner = (int *)f->lists.owner;
    int *map = s->map, *origin = s->scratch + n + n_items, n_rows = n_items, end = 0;
    u64 *rows = f->rows;
    memset(rows, 0, (size_t)n_items * words * sizeof(u64));
    for (int i = 0; i < n_items; i++) {
        map[origin[i] = items[i]] = owner[i] = i;
        ((int *)f->lists.item)[i] = from->item ? from->item[items[i]] : items[i];
    }
    for (int k = 0; k < n; k++) {
        const int o = options[k], last = from->start[o + 1];
        const u64 bit = (u64)1 << k % 64;
        u64 *word = rows + k / 64;
        int back = end + last - from->start[o];
        start[k] = end, ((int *)f->lists.option)[k] = from->option ? from->option[o] : o;
        for (int e = from->start[o]; e < last; e++) {
            const int source = from->entry[e];
            if (source < from->n_items) {
                word[(size_t)(entry[end++] = map[source]) * words] |= bit;
                continue;
            }
            while (map[source] < 0) { /* a fact's item gets its row first */
                int item = from->owner[source], fresh = map[item] < 0 ? item : source;
                memset(rows + (size_t)n_rows * words, 0, words * sizeof(u64));
                map[origin[n_rows] = fresh] = n_rows;
                owner[n_rows++] = map[item];
            }
            word[(size_t)(entry[--back] = map[source]) * words] |= bit;
            word[(size_t)owner[map[source]] * words] |= bit;
        }
        f->primary_end[k] = end;
        end = start[k] + last - from->start[o];
    }
    start[n] = end;
    for (int r = 0; r < n_rows; r++) {
        map[origin[r]] = -1;
        if (owner[r] != r) /* a fact kills the other uses of its item */
            for (int w = 0; w < words; w++) rows[(size_t)r * words + w] ^= rows[(size_t)owner[r] * words + w];
    }
    if (with_lanes)
        for (int i = 0; i < f->slots; i++)
            for (int w = 0; w < words; w++)
                f->lanes[(i / 8 * words + w) * 8 + i % 8] = i < n_items ? rows[i * words + w] : 0;
    f->lists.n_rows = n_rows, f->lists.n_items = n_items;
    if (!with_spread || !fill_spread(f)) f->spread = NULL;
    s->work += packing_cost(n, f->length) / 2 + (int64_t)n_rows * words / 4;
    return 1;
}

static inline int16_t *counts_of(const Frame *f, Level *level) { return (int16_t *)(LIVE_OF(level) + f->words); }
static inline int *needs_of(const Frame *f, Level *level) { return (int *)(LIVE_OF(level) + f->words); }

/* Gives the frame a root with every option live and every item uncovered. Only the counts are left to do. */
static void open_root(Frame *f, int base) {
    Level *root = ROOT(f);
    int n = f->n_options, n_items = f->lists.n_items;
    for (int w = 0; w < f->words; w++)
        LIVE_OF(root)[w] = n >= 64 * (w + 1) ? ~(u64)0 : n > 64 * w ? ((u64)1 << n % 64) - 1 : 0;
    root->open = f->method != RECOUNT ? (u64)n_items : n_items == 64 ? ~(u64)0 : ((u64)1 << n_items) - 1;
    root->depth = f->base = base;
    if (f->method == TALLY)
        for (int i = 0; i < f->slots; i++) counts_of(f, root)[i] = i < n_items ? 0 : COVERED;
    f->top = f->levels - f->stride;
}

/* One word of the live options of the item that a node branches on. */
static ALWAYS_INLINE u64 candidates(const Frame *f, Level *node, int w, const int words, const Method method) {
    return LIVE_OF(node)[w] & (method == BOUNDED && node->item < 0 ? ~(u64)0 : f->rows[(size_t)node->item * words + w]);
}

static ALWAYS_INLINE void tally(const Frame *f, int16_t *counts, u64 options, int word, int step) {
    const int *start = f->lists.start + 64 * word, *end = f->primary_end + 64 * word, *entry = f->lists.entry;
    for (; options; options &= options - 1) {
        int o = lowest_bit(options);
        for (int e = start[o], last = end[o]; e < last; e++) counts[entry[e]] += step;
    }
}

/* Chooses a live option in a node. With bounds, the option must have been removed from `live` already. */
static ALWAYS_INLINE void take_option(const Frame *f, Level *node, int o, const int words, const Method method) {
    u64 *live = LIVE_OF(node);
    for (int e = f->lists.start[o], last = f->lists.start[o + 1]; e < last; e++) {
        const int r = f->lists.entry[e];
        if (e < f->primary_end[o]) {
            if (method == BOUNDED) {
                int need = --needs_of(f, node)[r];
                node->open -= need == 0;
                if (need + f->spare[r]) continue;
            } else if (method == TALLY)
                counts_of(f, node)[r] = COVERED, node->open--;
            else
                node->open &= ~((u64)1 << r);
        }
        for (int w = 0; w < words; w++) live[w] &= ~f->rows[(size_t)r * words + w];
    }
}

static NEVER_INLINE void make_mask(const Frame *f, int o) {
    const int words = f->words;
    u64 *mask = f->masks + (size_t)o * (words + 1), covers = 0;
    const int *entry = f->lists.entry + f->lists.start[o], *end = f->lists.entry + f->lists.start[o + 1];
    for (int e = f->lists.start[o]; e < f->primary_end[o]; e++) covers |= (u64)1 << f->lists.entry[e] % 64;
    for (int w = 0; w < words; w++) {
        u64 killed = 0;
        for (const int *e = entry; e < end; e++) killed |= f->rows[(size_t)*e * words + w];
        mask[w] = killed;
    }
    mask[words] = covers, f->made[o] = 1;
}

#define KERNEL(name) name##_portable
#define TARGET
#include "bits_kernel.h"
#if HAVE_X86_KERNELS
#define KERNEL(name) name##_avx2
#define TARGET TARGET_AVX2
#define WITH_POPCOUNT
#include "bits_kernel.h"
#define KERNEL(name) name##_avx512
#define TARGET TARGET_AVX512
#define WITH_POPCOUNT
#define WITH_LANES
#include "bits_kernel.h"
#endif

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
    s->current = 0, s->fresh = 1;
    if (f->method != BOUNDED) return;
    ROOT(f)->open = 0;
    for (int i = 0; i < f->lists.n_items; i++) ROOT(f)->open += (needs_of(f, ROOT(f))[i] = needs[i]) > 0;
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
    for (int i = 0; i < f->lists.n_items; i++) {
        options[n + n_items] = i;
        n_items += f->method == RECOUNT ? (int)(node->open >> i & 1) : counts_of(f, node)[i] != COVERED;
    }
    if (!pack(s, f + 1, &f->lists, options, n, options + n, n_items, 0)) return 0;
    open_root(f + 1, node->depth);
    s->current++, s->repacks++, s->fresh = 1;
    return 1;
}

/* Searches until one of the three totals reaches its limit, or, if `keep`, until a solution. */
static BitsStatus bits_run(Bits *s, int64_t most_nodes, int64_t most_work, int64_t most_solutions, int keep) {
    while (s->current >= 0) {
        Frame *f = s->frames + s->current;
        const int64_t weight = f->cost / 2, before = s->nodes;
        int64_t limit = most_work > s->work ? before + (most_work - s->work) / weight + 1 : before;
        if (limit > most_nodes) limit = most_nodes;
        BitsStatus (*run)(Bits *, Frame *, int64_t, int64_t) = run_portable;
#if HAVE_X86_KERNELS
        if (s->kernel != KERNEL_PORTABLE) run = s->kernel == KERNEL_AVX2 ? run_avx2 : run_avx512;
#endif
        BitsStatus status = run(s, f, limit, keep ? s->solutions + 1 : most_solutions);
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

static int bits_levels(const Bits *s, int frame) {
    const Frame *f = s->frames + frame;
    return (int)((f->top + f->stride - f->levels) / f->stride);
}

/* Describes a node of a paused search in the model's numbers: writes its item, the option being searched (-1 at the
 * top), how many were tried before, and then the options left. Returns how many those are. */
static int bits_describe(const Bits *s, int frame, int k, int *out) {
    const Frame *f = s->frames + frame;
    Level *node = LEVEL(f->levels + k * f->stride);
    int n = 0, busy = frame < s->current || (char *)node < f->top;
    out[0] = node->item < 0 ? -1 : f->lists.item[node->item];
    out[1] = busy ? f->lists.option[s->chosen[node->depth]] : -1;
    out[2] = node->tried - busy;
    for (int w = node->word; w < f->words; w++) {
        u64 bits = w == node->word ? node->todo : candidates(f, node, w, f->words, f->method);
        for (; bits; bits &= bits - 1)
            out[3 + n++] = f->lists.option[64 * w + lowest_bit(bits)];
    }
    return n;
}

#endif
