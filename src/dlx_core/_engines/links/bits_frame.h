/* The data of the bitset kernel, and the operations on it that do not depend on the CPU.
 *
 * A *frame* is a subproblem with its options numbered from 0, so that a set of them is a few words. Each item and
 * each fact has a *row*: the options that die when an option with that entry is chosen.
 *
 *     options     0: a b    1: b c    2: a    3: c          live     1 1 1 1
 *     row of a       1         0         1       0          choose option 0: live &= ~(row a | row b)
 *     row of b       1         1         0       0          live     0 0 0 1
 *     row of c       0         1         0       1          c has popcount(live & row c) = 1 option left
 *
 * Each node on the stack has its own copy of `live`, so undoing costs nothing. When few options are left and the
 * subtree promises to be large, they are packed into a narrower frame. */
#ifndef DLX_BITS_FRAME_H
#define DLX_BITS_FRAME_H

#include <stdint.h>

#include "bits_cpu.h"

enum {
    BITS_MOST_OPTIONS = 32000, /* so that a count fits an int16 below COVERED */
    BITS_MOST_BOUNDED_OPTIONS = 4096,
    BITS_MOST_ITEMS = 2048,
    BITS_MOST_ROW_WORDS = 1 << 22,
    MOST_CACHED_WORDS = 32, /* wider frames do not store the masks of their options */
    MOST_SPREAD_ITEMS = 256, /* eight vector registers of bytes */
    MOST_FRAMES = 24,
    COVERED = 0x7FFF, /* in place of an item's count */
    BUCKETS = 128, /* nodes are grouped by their number of live options, to predict the size of their subtrees */
};

typedef enum { BITS_DONE, BITS_PAUSED, BITS_SOLUTION, BITS_NO_MEMORY, BITS_REPACK } BitsStatus;

typedef enum {
    RECOUNT,     /* at most 64 items: count each one's options afresh at every node */
    INCREMENTAL, /* many items, few of them touched by a move: store the counts, and subtract the options that die */
    BOUNDED,     /* items have bounds: store what each still needs; never repacked */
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
    int n_branches; /* BOUNDED: how many of the item's live options are to be tried */
    int bucket;     /* otherwise: that of its number of live options */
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
    uint8_t *spread; /* vector kernels, INCREMENTAL: by option, `slots` bytes with a 1 for each of its items; or NULL */
    uint8_t *has_mask; /* by option: its mask is there */
    char *levels, *top; /* the stack of nodes; `top` is below `levels` when it is empty */
    size_t stride; /* bytes from one node to the next */
    void *block;   /* holds all the arrays above */
    size_t capacity; /* of the block */
} Frame;

typedef struct { /* a search: a stack of frames, each a subproblem of the one before */
    int kernel; /* the instruction set */
    Frame frames[MOST_FRAMES];
    int current; /* the innermost frame, or -1 */
    int *chosen; /* each in the numbers of the frame that chose it */
    int depth;   /* of the solution just found */
    int root_pending; /* the root is yet to be entered */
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

/* What follows `live` in a node: by item, its live options (INCREMENTAL) or how many more it needs (BOUNDED). */
static inline int16_t *counts_of(const Frame *f, Level *level) { return (int16_t *)(LIVE_OF(level) + f->words); }
static inline int *needs_of(const Frame *f, Level *level) { return (int *)(LIVE_OF(level) + f->words); }

/* Word w of the set that has the numbers from 0 to n - 1. */
static inline u64 word_of_range(int n, int w) {
    if (n >= 64 * (w + 1)) return ~(u64)0;
    if (n <= 64 * w) return 0;
    return ((u64)1 << n % 64) - 1;
}

/* Gives the frame a root with every option live and every item uncovered. Only the counts are left to do. */
static void open_root(Frame *f, int base) {
    Level *root = ROOT(f);
    int n_items = f->lists.n_items;
    for (int w = 0; w < f->words; w++) LIVE_OF(root)[w] = word_of_range(f->n_options, w);
    root->open = f->method == RECOUNT ? word_of_range(n_items, 0) : (u64)n_items;
    root->depth = f->base = base;
    if (f->method == INCREMENTAL)
        for (int i = 0; i < f->slots; i++) counts_of(f, root)[i] = i < n_items ? 0 : COVERED;
    f->top = f->levels - f->stride;
}

/* One word of the live options of the item that a node branches on. */
static ALWAYS_INLINE u64 candidates(const Frame *f, Level *node, int w, const int words, const Method method) {
    if (method == BOUNDED && node->item < 0) return LIVE_OF(node)[w];
    return LIVE_OF(node)[w] & f->rows[(size_t)node->item * words + w];
}

/* Adds one word of options to the counts of their primary items. */
static ALWAYS_INLINE void add_to_counts(const Frame *f, int16_t *counts, u64 options, int word) {
    const int *start = f->lists.start + 64 * word, *end = f->primary_end + 64 * word, *entry = f->lists.entry;
    for (; options; options &= options - 1) {
        int o = lowest_bit(options);
        for (int e = start[o], last = end[o]; e < last; e++) counts[entry[e]]++;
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
                node->open -= need == 0; /* a branch here would often be mispredicted */
                if (need + f->spare[r]) continue; /* the item is not yet full, so its other options stay */
            } else if (method == INCREMENTAL) {
                counts_of(f, node)[r] = COVERED;
                node->open--;
            } else {
                node->open &= ~((u64)1 << r);
            }
        }
        for (int w = 0; w < words; w++) live[w] &= ~f->rows[(size_t)r * words + w];
    }
}

/* Makes the mask of an option, the first time that it is chosen. */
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
    mask[words] = covers;
    f->has_mask[o] = 1;
}

#endif
