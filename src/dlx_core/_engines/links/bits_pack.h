/* Packs a subproblem into a frame, and predicts when that pays. Costs are estimated CPU cycles. */
#ifndef DLX_BITS_PACK_H
#define DLX_BITS_PACK_H

#include <stdlib.h>
#include <string.h>

#include "bits_frame.h"

/* The words in a set of that many options, rounded up to one of a few widths. */
static inline int width_for(int n_options) {
    static const int widths[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32};
    int words = (n_options + 63) / 64, k = 0;
    if (words > MOST_CACHED_WORDS) return (words + 3) / 4 * 4;
    while (widths[k] < words) k++;
    return widths[k];
}

static inline int bucket_for(int n_live) { return n_live <= 1024 ? (n_live - 1) / 16 : 64 + n_live / 512; }

/* The cost of one node under each method. */
static inline int recount_cost(int n_items, int words) { return 50 + n_items * (2 + words) * 5 / 8; }

static inline int incremental_cost(int n_live, int n_open, int length, int slots, int words) {
    int64_t dying = (int64_t)n_live * length / n_open;
    return (int)(120 + slots / 4 + 8 * words + (dying < n_live / 2 ? dying : n_live / 2) * (4 + 2 * length));
}

/* The cheaper method for a subproblem without bounds, and its cost a node. */
static inline Method method_for(int n_live, int n_open, int length, int *cost) {
    int words = width_for(n_live);
    *cost = incremental_cost(n_live, n_open ? n_open : 1, length, n_open, words);
    if (n_open > 64 || recount_cost(n_open, words) > *cost) return INCREMENTAL;
    *cost = recount_cost(n_open, words);
    return RECOUNT;
}

static inline int64_t packing_cost(int n_live, int length) { return 600 + (int64_t)n_live * (20 + 14 * length); }

/* Notes the size of a finished subtree. Old ones count for less and less, so that the products in worth_packing cannot
 * overflow even in a run of weeks. */
static ALWAYS_INLINE void record_subtree(Bits *s, int bucket, int64_t nodes) {
    s->sum[bucket] += nodes < 1 << 24 ? nodes : 1 << 24;
    if (++s->seen[bucket] == 1 << 16) {
        s->sum[bucket] /= 2;
        s->seen[bucket] /= 2;
    }
}

/* Whether the nodes expected below a node would save more in a frame of its own than packing one costs. */
static int worth_packing(const Bits *s, const Frame *f, int n_live, int n_open, int bucket) {
    int then, now = f->method == RECOUNT ? recount_cost(n_open, f->words)
                                         : incremental_cost(n_live, n_open, f->length, f->slots, f->words);
    method_for(n_live, n_open, f->length, &then);
    return s->current + 1 < MOST_FRAMES && 8 * then <= 7 * now &&
           s->sum[bucket] * (now - then) > s->seen[bucket] * packing_cost(n_live, f->length);
}

/* Takes the next part of a block, in whole cache lines. */
static inline void *carve(char **free_space, size_t size) {
    void *part = *free_space;
    *free_space += (size + 63) / 64 * 64;
    return part;
}

/* Lays a frame out in its block, which is reused from one packing to the next. Returns 0 if memory ran out. */
static int lay_out(Frame *f, size_t entries, size_t rows, size_t depth, int with_lanes, int with_spread) {
    enum { START, PRIMARY_END, OPTION, ENTRY, OWNER, ITEM, SPARE, ROWS, LANES, MASKS, HAS_MASK, SPREAD, LEVELS, PARTS };
    size_t n = f->n_options, words = f->words, n_masks = f->words <= MOST_CACHED_WORDS ? n : 0;
    f->stride = offsetof(Level, live) + words * sizeof(u64);
    if (f->method == INCREMENTAL) f->stride += f->slots * sizeof(int16_t);
    if (f->method == BOUNDED) f->stride += f->slots * sizeof(int);

    size_t size[PARTS], total = 64;
    size[START] = (n + 1) * sizeof(int);
    size[PRIMARY_END] = size[OPTION] = n * sizeof(int);
    size[ENTRY] = entries * sizeof(int);
    size[OWNER] = rows * sizeof(int);
    size[ITEM] = size[SPARE] = f->slots * sizeof(int);
    size[ROWS] = rows * words * sizeof(u64);
    size[LANES] = with_lanes ? f->slots * words * sizeof(u64) : 0;
    size[MASKS] = n_masks * (words + 1) * sizeof(u64);
    size[HAS_MASK] = n_masks;
    size[SPREAD] = with_spread ? n * f->slots : 0;
    size[LEVELS] = (depth + 4) * f->stride;
    for (int k = 0; k < PARTS; k++) total += size[k] + 64;
    if (total > f->capacity) {
        free(f->block);
        f->block = malloc(total + total / 4);
        f->capacity = f->block ? total + total / 4 : 0;
        if (!f->block) return 0;
    }

    char *space = (char *)f->block + (64 - (uintptr_t)f->block % 64);
    f->lists.start = (int *)carve(&space, size[START]);
    f->primary_end = (int *)carve(&space, size[PRIMARY_END]);
    f->lists.option = (int *)carve(&space, size[OPTION]);
    f->lists.entry = (int *)carve(&space, size[ENTRY]);
    f->lists.owner = (int *)carve(&space, size[OWNER]);
    f->lists.item = (int *)carve(&space, size[ITEM]);
    f->spare = (int *)carve(&space, size[SPARE]);
    f->rows = (u64 *)carve(&space, size[ROWS]);
    f->lanes = (u64 *)carve(&space, size[LANES]);
    f->masks = (u64 *)carve(&space, size[MASKS]);
    f->has_mask = (uint8_t *)carve(&space, size[HAS_MASK]);
    f->spread = (uint8_t *)carve(&space, size[SPREAD]);
    f->levels = (char *)carve(&space, size[LEVELS]) + f->stride; /* `top` points before it when the stack is empty */
    memset(f->has_mask, 0, n_masks);
    return 1;
}

/* Fills the lists and the rows of a frame. The primary items get the first rows, and the others as they are met. */
static void fill_rows(Bits *s, Frame *f, const Lists *from, const int *options, const int *items, int n_items) {
    const int n = f->n_options, words = f->words;
    int *start = (int *)f->lists.start, *entry = (int *)f->lists.entry, *owner = (int *)f->lists.owner;
    int *map = s->map, *origin = s->scratch + n + n_items; /* from the source's rows to the frame's, and back */
    int n_rows = n_items, end = 0;
    u64 *rows = f->rows;
    memset(rows, 0, (size_t)n_items * words * sizeof(u64));
    for (int i = 0; i < n_items; i++) {
        origin[i] = items[i];
        map[items[i]] = owner[i] = i;
        ((int *)f->lists.item)[i] = from->item ? from->item[items[i]] : items[i];
    }
    for (int k = 0; k < n; k++) {
        const int o = options[k], last = from->start[o + 1];
        const u64 bit = (u64)1 << k % 64;
        u64 *word = rows + k / 64;
        int back = end + last - from->start[o]; /* primary entries go in from the front, and the others from the back */
        start[k] = end;
        ((int *)f->lists.option)[k] = from->option ? from->option[o] : o;
        for (int e = from->start[o]; e < last; e++) {
            const int source = from->entry[e];
            if (source < from->n_items) {
                const int row = map[source];
                entry[end++] = row;
                word[(size_t)row * words] |= bit;
                continue;
            }
            while (map[source] < 0) { /* twice if it is a fact whose item has no row yet: the item goes first */
                int item = from->owner[source], met = map[item] < 0 ? item : source;
                memset(rows + (size_t)n_rows * words, 0, words * sizeof(u64));
                origin[n_rows] = met;
                map[met] = n_rows;
                owner[n_rows++] = map[item];
            }
            const int row = map[source];
            entry[--back] = row;
            word[(size_t)row * words] |= bit;
            word[(size_t)owner[row] * words] |= bit;
        }
        f->primary_end[k] = end;
        end = start[k] + last - from->start[o];
    }
    start[n] = end;
    for (int r = 0; r < n_rows; r++) {
        map[origin[r]] = -1;
        if (owner[r] != r) /* so far the row of a fact has its own uses, but it must have the other uses of its item */
            for (int w = 0; w < words; w++) rows[(size_t)r * words + w] ^= rows[(size_t)owner[r] * words + w];
    }
    f->lists.n_rows = n_rows;
    f->lists.n_items = n_items;
}

static void fill_lanes(Frame *f) {
    const int words = f->words, n_items = f->lists.n_items;
    for (int i = 0; i < f->slots; i++)
        for (int w = 0; w < words; w++)
            f->lanes[(i / 8 * words + w) * 8 + i % 8] = i < n_items ? f->rows[i * words + w] : 0;
}

/* Returns 0 if some item has too many options for a byte to count them. */
static int fill_spread(Frame *f) {
    uint8_t uses[MOST_SPREAD_ITEMS] = {0};
    memset(f->spread, 0, (size_t)f->n_options * f->slots);
    for (int o = 0; o < f->n_options; o++)
        for (int e = f->lists.start[o]; e < f->primary_end[o]; e++) {
            const int item = f->lists.entry[e];
            if (uses[item] == UINT8_MAX) return 0;
            uses[item]++;
            f->spread[o * f->slots + item] = 1;
        }
    return 1;
}

/* Makes frame f from these options and primary items of the source, both in ascending order.
 * Returns 0 if memory ran out. */
static int pack(Bits *s, Frame *f, const Lists *from, const int *options, int n, const int *items, int n_items,
                int bounded) {
    size_t entries = 0;
    for (int k = 0; k < n; k++) entries += from->start[options[k] + 1] - from->start[options[k]];
    f->n_options = n;
    f->words = width_for(n);
    f->length = n ? (int)((entries + n / 2) / n) : 1;
    if (bounded) {
        f->method = BOUNDED;
        f->cost = 40 + 4 * f->length + recount_cost(n_items, f->words) / 2;
    } else {
        f->method = method_for(n, n_items, f->length, &f->cost);
    }
    f->slots = f->method == INCREMENTAL ? (n_items + 31) / 32 * 32 : (n_items + 7) / 8 * 8;

    size_t most_rows = n_items + 2 * entries < (size_t)from->n_rows ? n_items + 2 * entries : (size_t)from->n_rows;
    int most_depth = bounded || n < n_items ? n : n_items;
    int with_lanes = s->kernel == KERNEL_AVX512 && f->method == RECOUNT;
    int with_spread = s->kernel != KERNEL_PORTABLE && f->method == INCREMENTAL && n_items <= MOST_SPREAD_ITEMS &&
                      f->words <= MOST_CACHED_WORDS;
    if (!lay_out(f, entries, most_rows, most_depth, with_lanes, with_spread)) return 0;
    fill_rows(s, f, from, options, items, n_items);
    if (with_lanes) fill_lanes(f);
    if (!with_spread || !fill_spread(f)) f->spread = NULL;
    s->work += packing_cost(n, f->length) / 2 + (int64_t)f->lists.n_rows * f->words / 4;
    return 1;
}

#endif
