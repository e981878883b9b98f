/* The search within one frame. bits.h includes this once for each kernel, with KERNEL(name) and TARGET defined.
 * `words` and `method` are constants wherever these functions are inlined, so each pair gets its own code. */

#if defined(__GNUC__) && (defined(WITH_AVX2) || !defined(__x86_64__))
#define COUNT(word) __builtin_popcountll(word)
#else
#define COUNT(word) count_bits(word)
#endif

static TARGET ALWAYS_INLINE int KERNEL(count_common)(const u64 *a, const u64 *b, const int words) {
    int count = 0;
    for (int w = 0; w < words; w++) count += COUNT(a[w] & b[w]);
    return count;
}

/* The three pick functions choose the item to branch on. They return the key count << 16 | item, so that the least key
 * is that of the first item with the fewest options. A count of 0 means a dead end.
 * This one counts afresh, and takes the first item that has one option or none without looking further. */
static TARGET ALWAYS_INLINE int KERNEL(pick_by_recount)(const Frame *f, const u64 *live, u64 open, const int words) {
#ifdef WITH_AVX512
    if (COUNT(open) * words > 6) {
        const __m512i one = _mm512_set1_epi64(1);
        __m512i best = _mm512_set1_epi64(INT32_MAX), item = _mm512_set_epi64(14, 12, 10, 8, 6, 4, 2, 0);
        for (const u64 *lanes = f->lanes; open; open >>= 8, lanes += 8 * words) {
            __m512i count = _mm512_setzero_si512();
            for (int w = 0; w < words; w++) {
                __m512i common = _mm512_and_si512(_mm512_loadu_si512(lanes + 8 * w), _mm512_set1_epi64(live[w]));
                count = _mm512_add_epi64(count, _mm512_popcnt_epi64(common));
            }
            __m512i key = _mm512_or_si512(_mm512_slli_epi64(_mm512_max_epu64(count, one), 16), item);
            best = _mm512_mask_min_epu64(best, (uint8_t)open, best, _mm512_or_si512(key, _mm512_min_epu64(count, one)));
            item = _mm512_add_epi64(item, _mm512_set1_epi64(16));
        }
        best = _mm512_min_epu64(best, _mm512_shuffle_i32x4(best, best, 0x4E));
        best = _mm512_min_epu64(best, _mm512_shuffle_i32x4(best, best, 0xB1));
        best = _mm512_min_epu64(best, _mm512_unpackhi_epi64(best, best));
        int key = _mm_cvtsi128_si32(_mm512_castsi512_si128(best)); /* max(count, 1) << 16 | item << 1 | count > 0 */
        return key & 1 ? (key & ~0xFFFF) | (key & 0xFFFF) >> 1 : 0;
    }
#endif
    int best = INT32_MAX;
    do {
        int item = lowest_bit(open);
        int key = KERNEL(count_common)(live, f->rows + (size_t)item * words, words) << 16 | item;
        if (key < 2 << 16) return key;
        best = key < best ? key : best;
    } while (open &= open - 1);
    return best;
}

/* This one reads the stored counts. */
static TARGET ALWAYS_INLINE int KERNEL(pick_by_counts)(const int16_t *counts, int slots) {
#ifdef WITH_AVX2
    /* One pass and no branch to mispredict: 16 bits hold an item and, nearly always, the least count. */
    enum { CAP = (1 << 16) / BITS_MOST_ITEMS - 1 };
    __m256i best = _mm256_set1_epi16(-1);
    __m256i item = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int i = 0; i < slots; i += 16) {
        __m256i count = _mm256_min_epu16(_mm256_loadu_si256((const __m256i *)(counts + i)), _mm256_set1_epi16(CAP));
        __m256i high = _mm256_mullo_epi16(count, _mm256_set1_epi16(BITS_MOST_ITEMS));
        best = _mm256_min_epu16(best, _mm256_or_si256(high, item));
        item = _mm256_add_epi16(item, _mm256_set1_epi16(16));
    }
    __m128i half = _mm_min_epu16(_mm256_castsi256_si128(best), _mm256_extracti128_si256(best, 1));
    unsigned key = _mm_cvtsi128_si32(_mm_minpos_epu16(half)) & 0xFFFF;
    if (key / BITS_MOST_ITEMS < CAP) return key / BITS_MOST_ITEMS << 16 | key % BITS_MOST_ITEMS;
#endif
    int16_t least = COVERED;
    for (int i = 0; i < slots; i++) least = counts[i] < least ? counts[i] : least;
    if (!least) return 0;
    for (int i = 0;; i++)
        if (counts[i] == least) return least << 16 | i;
}

/* With bounds, the count is the number of branches: live options, less those needed, plus one. */
static TARGET ALWAYS_INLINE int KERNEL(pick_by_need)(const Frame *f, Level *node, const int words) {
    const int *needs = needs_of(f, node);
    int best = INT32_MAX;
    for (int item = 0, left = (int)node->open; left; item++) {
        if (needs[item] <= 0) continue;
        int spare = KERNEL(count_common)(LIVE_OF(node), f->rows + (size_t)item * words, words) - needs[item];
        if (spare < 0) return 0;
        int key = (spare + 1) << 16 | item;
        best = key < best ? key : best;
        left--;
    }
    return best;
}

#ifdef WITH_AVX2
/* Adds the options up in registers. In memory, each decrement of a count would wait for the one before. */
static TARGET ALWAYS_INLINE void KERNEL(subtract_spread)(const Frame *f, Dying *dying, const int16_t *before,
                                                         int16_t *counts, const int vectors) {
    __m256i lost[MOST_SPREAD_ITEMS / 32];
    for (int v = 0; v < vectors; v++) lost[v] = _mm256_setzero_si256();
    for (int k = 0; k < dying->n; k++) {
        const __m256i *first = (const __m256i *)f->spread + 64 * vectors * dying->word[k];
        u64 bits = dying->bits[k];
        do
            for (int v = 0; v < vectors; v++)
                lost[v] = _mm256_add_epi8(lost[v], _mm256_load_si256(first + vectors * lowest_bit(bits) + v));
        while (bits &= bits - 1);
    }
    for (int v = 0; v < 2 * vectors; v++) {
        __m128i half = v % 2 ? _mm256_extracti128_si256(lost[v / 2], 1) : _mm256_castsi256_si128(lost[v / 2]);
        __m256i left = _mm256_sub_epi16(_mm256_loadu_si256((const __m256i *)before + v), _mm256_cvtepu8_epi16(half));
        _mm256_storeu_si256((__m256i *)counts + v, left);
    }
}
#endif

/* Makes `counts` from `before`, which may be the same, by taking off the options that die. */
static TARGET ALWAYS_INLINE void KERNEL(subtract)(const Frame *f, Dying *dying, const int16_t *before,
                                                  int16_t *counts) {
#ifdef WITH_AVX2
#define SPREAD(vectors) case vectors: KERNEL(subtract_spread)(f, dying, before, counts, vectors); return
    switch (f->spread ? f->slots / 32 : 0) {
        SPREAD(1); SPREAD(2); SPREAD(3); SPREAD(4); SPREAD(5); SPREAD(6); SPREAD(7); SPREAD(8);
    }
#undef SPREAD
#endif
    const int *start = f->lists.start, *end = f->primary_end, *entry = f->lists.entry;
    if (counts != before) memcpy(counts, before, f->slots * sizeof(int16_t));
    for (int k = 0; k < dying->n;) {
        const u64 bits = dying->bits[k], rest = bits & (bits - 1);
        const int dead = 64 * dying->word[k] + lowest_bit(bits);
        dying->bits[k] = rest;
        k += !rest; /* one flat loop, since the end of an inner one would often be mispredicted */
        for (int e = start[dead], last = end[dead]; e < last; e++) counts[entry[e]]--;
    }
}

/* Makes `node` from `parent`, which may be the same, by choosing option o. */
static TARGET ALWAYS_INLINE void KERNEL(descend)(const Frame *f, Level *parent, Level *node, int o, const int words,
                                                 const Method method) {
    u64 *live = LIVE_OF(node), *before = LIVE_OF(parent);
    if (method == BOUNDED) {
        before[o / 64] &= ~((u64)1 << o % 64); /* later branches go without it, so that no set is found twice */
        memcpy(&node->open, &parent->open, f->stride - offsetof(Level, open));
        take_option(f, node, o, words, BOUNDED);
        return;
    }
    u64 wide[BITS_MOST_OPTIONS / 64 + 4]; /* the mask, in a frame that is too wide to store masks */
    const u64 *mask = f->masks + (size_t)o * (words + 1);
    if (words > MOST_CACHED_WORDS) {
        memset(wide, 0, (words + 1) * sizeof(u64));
        for (int e = f->lists.start[o]; e < f->lists.start[o + 1]; e++) {
            const u64 *row = f->rows + (size_t)f->lists.entry[e] * words;
            for (int w = 0; w < words; w++) wide[w] |= row[w];
            if (e < f->primary_end[o]) wide[words] |= (u64)1 << f->lists.entry[e] % 64;
        }
        mask = wide;
    } else if (!f->has_mask[o]) {
        make_mask(f, o);
    }
    if (method == RECOUNT) {
        for (int w = 0; w < words; w++) live[w] = before[w] & ~mask[w];
        node->open = parent->open & ~mask[words];
        return;
    }
    Dying dying;
    dying.n = 0;
    for (int w = 0; w < words; w++) {
        u64 word = before[w] & mask[w];
        live[w] = before[w] ^ word;
        dying.bits[dying.n] = word;
        dying.word[dying.n] = w;
        dying.n += word != 0; /* an empty word is overwritten, which saves a branch */
    }
    int16_t *counts = counts_of(f, node);
    KERNEL(subtract)(f, &dying, counts_of(f, parent), counts);
    for (int e = f->lists.start[o]; e < f->primary_end[o]; e++) counts[f->lists.entry[e]] = COVERED;
    node->open = parent->open - (f->primary_end[o] - f->lists.start[o]);
}

/* The live option of an item that has exactly one. It reads every word, which is faster than a branch for each. */
static TARGET ALWAYS_INLINE int KERNEL(only_option)(const u64 *live, const u64 *row, const int words) {
    u64 word = 0;
    int empty_words = 0;
    for (int w = 0; w < words; w++) {
        word |= live[w] & row[w];
        empty_words += !word;
    }
    return 64 * empty_words + lowest_bit(word);
}

/* Depth-first search with an explicit stack, so that it can pause. `top` is the deepest node that has branches, and
 * `node` is the place above it, where the next child is made. A child with a single branch is overwritten in place by
 * its own child; a child with more becomes the new top. */
static TARGET ALWAYS_INLINE BitsStatus KERNEL(search)(Bits *s, Frame *f, int64_t node_limit, int64_t solution_limit,
                                                      const int words, const Method method) {
    const size_t stride = method == RECOUNT ? offsetof(Level, live) + words * sizeof(u64) : f->stride;
    const u64 *const rows = f->rows;
    int *const chosen = s->chosen;
    Level *top = LEVEL(f->top), *node = LEVEL(f->top + stride), *parent;
    int64_t nodes = s->nodes;
    int depth, o, key, item, may_repack = s->current == 0;
    BitsStatus status;

    if (s->root_pending) {
        s->root_pending = 0;
        depth = node->depth;
        if (method == INCREMENTAL)
            for (int w = 0; w < words; w++) add_to_counts(f, counts_of(f, node), LIVE_OF(node)[w], w);
        goto enter;
    }
    for (;;) {
        /* Take the next option of the top node, or leave it. */
        if ((char *)top < f->levels) {
            status = BITS_DONE;
            break;
        }
        while (!top->todo && top->word + 1 < words) top->todo = candidates(f, top, ++top->word, words, method);
        if (!top->todo || (method == BOUNDED && top->tried == top->n_branches)) {
            if (method != BOUNDED && (words > 1 || top == ROOT(f))) record_subtree(s, top->bucket, nodes - top->nodes);
            node = top;
            top = LEVEL((char *)top - stride);
            continue;
        }
        if (nodes >= node_limit) {
            status = BITS_PAUSED;
            break;
        }
        o = 64 * top->word + lowest_bit(top->todo);
        top->todo &= top->todo - 1;
        top->tried++;
        depth = top->depth;
        parent = top;
        may_repack = 1;

    choose: /* Make `node` from `parent` and option o. */
        nodes++;
        chosen[depth++] = o;
        KERNEL(descend)(f, parent, node, o, words, method);

    enter: /* See whether `node` is a dead end or a solution, and which item to branch on. */
        if (node->open) {
            if (method == RECOUNT)
                key = KERNEL(pick_by_recount)(f, LIVE_OF(node), node->open, words);
            else if (method == INCREMENTAL)
                key = KERNEL(pick_by_counts)(counts_of(f, node), f->slots);
            else
                key = KERNEL(pick_by_need)(f, node, words);
            if (key < 1 << 16) continue;
            item = key & 0xFFFF;
        } else {
            s->solutions++;
            s->depth = depth;
            item = -1;
            /* With bounds, any live option may be added to a solution to give another. */
            key = method == BOUNDED ? KERNEL(count_common)(LIVE_OF(node), LIVE_OF(node), words) << 16 : 0;
        }
        if (method != BOUNDED && key >> 16 == 1 && nodes < node_limit) { /* a forced move needs no level */
            o = KERNEL(only_option)(LIVE_OF(node), rows + (size_t)item * words, words);
            parent = node;
            goto choose;
        }
        if (key) { /* Push the node, unless it is better off in a frame of its own. */
            node->depth = depth;
            node->nodes = nodes;
            if (method == BOUNDED) {
                node->n_branches = key >> 16;
            } else if (words > 1 || node == ROOT(f)) {
                int n_live = KERNEL(count_common)(LIVE_OF(node), LIVE_OF(node), words);
                int bucket = node->bucket = bucket_for(n_live);
                if (may_repack && s->sum[bucket] > 8 * s->seen[bucket] && n_live <= 48 * words &&
                    worth_packing(s, f, n_live, method == RECOUNT ? COUNT(node->open) : (int)node->open, bucket)) {
                    status = BITS_REPACK;
                    break;
                }
            }
            node->item = item;
            node->word = node->tried = 0;
            node->todo = candidates(f, node, 0, words, method);
            top = node;
            node = LEVEL((char *)node + stride);
        }
        if (item < 0 && s->solutions >= solution_limit) {
            status = BITS_SOLUTION;
            break;
        }
    }
    f->top = (char *)top;
    s->nodes = nodes;
    return status;
}

#define SEARCH(words, method) KERNEL(search)(s, f, node_limit, solution_limit, words, method)

static TARGET BitsStatus KERNEL(run)(Bits *s, Frame *f, int64_t node_limit, int64_t solution_limit) {
    if (f->method == INCREMENTAL) return SEARCH(f->words, INCREMENTAL);
    if (f->method == BOUNDED) {
        if (f->words == 1) return SEARCH(1, BOUNDED);
        if (f->words == 2) return SEARCH(2, BOUNDED);
        return SEARCH(f->words, BOUNDED);
    }
    switch (f->words) {
    case 1: return SEARCH(1, RECOUNT);
    case 2: return SEARCH(2, RECOUNT);
    case 3: return SEARCH(3, RECOUNT);
    case 4: return SEARCH(4, RECOUNT);
    case 6: return SEARCH(6, RECOUNT);
    case 8: return SEARCH(8, RECOUNT);
    case 12: return SEARCH(12, RECOUNT);
    case 16: return SEARCH(16, RECOUNT);
    default: return SEARCH(f->words, RECOUNT);
    }
}

#undef SEARCH
#undef COUNT
#undef KERNEL
#undef TARGET
#undef WITH_AVX2
#undef WITH_AVX512
