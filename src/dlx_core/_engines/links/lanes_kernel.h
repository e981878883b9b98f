/* The loops of lanes.h, which includes this once for each kernel, with KERNEL(name), TARGET and VECTOR_BYTES defined.
 * A vector holds the words of a LaneSet from word w on. A compiler without vectors takes one word at a time. */

#define Vector KERNEL(Vector)
#if defined(__GNUC__)
typedef u64 Vector __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));
#else
typedef u64 Vector;
#endif
#define STEP (int)(sizeof(Vector) / sizeof(u64))
#define PART(set) (*(Vector *)((set).word + w))

typedef struct { Vector failed, changed, open; } KERNEL(Findings);

/* Removes the rivals of an item's chosen option, and chooses the last option of a primary item. */
static TARGET ALWAYS_INLINE void KERNEL(visit)(LaneOption *const *options, const int n, int is_primary, int w,
                                               KERNEL(Findings) *found) {
    Vector once = {0}, twice = {0}, covered = {0}, forced = {0}, clash = {0};
    for (int k = 0; k < n; k++) {
        const Vector live = PART(options[k]->live), chosen = PART(options[k]->chosen);
        twice |= once & live;
        once |= live;
        clash |= covered & chosen;
        covered |= chosen;
    }
    if (is_primary) {
        clash |= ~once;
        found->open |= twice;
        forced = ~(twice | covered);
    }
    found->failed |= clash;
    found->changed |= forced | (covered & twice);
    for (int k = 0; k < n; k++) {
        LaneOption *const option = options[k];
        const Vector live = PART(option->live), chosen = PART(option->chosen);
        PART(option->live) = chosen | (live & ~covered);
        PART(option->chosen) = chosen | (live & forced);
    }
}

/* Visits each item in turn. Each small number of options gets its own code, without loops. */
static TARGET void KERNEL(sweep)(Lanes *s) {
    const int n_primary = s->n_primary, *const first = s->first;
    LaneOption *const *const users = s->users;
    for (int w = 0; w < LANE_WORDS; w += STEP) {
        KERNEL(Findings) found = {{0}, {0}, {0}};
        for (const int *next = s->order, *end = next + s->n_items; next < end; next++) {
            const int item = *next, n = first[item + 1] - first[item];
#define VISIT(n) KERNEL(visit)(users + first[item], n, item < n_primary, w, &found); break
#define CASE(n) case n: VISIT(n)
            switch (n) {
                CASE(0); CASE(1); CASE(2); CASE(3); CASE(4); CASE(5); CASE(6);
                CASE(7); CASE(8); CASE(9); CASE(10); CASE(11); CASE(12);
                default: VISIT(n);
            }
#undef CASE
#undef VISIT
        }
        PART(s->failed) = found.failed;
        PART(s->changed) = found.changed;
        PART(s->open) = found.open;
    }
}

/* Gives each lane that is left the first primary item with at least two options and at most `most`, or any number if
 * that is 0. Returns whether any lane is still left. */
static TARGET ALWAYS_INLINE int KERNEL(pick_among)(const Lanes *s, LaneSet *left, int w, const int most, int *picked) {
    for (int item = 0; item < s->n_primary; item++) {
        Vector once = {0}, twice = {0}, thrice = {0}, more = {0};
        for (int k = s->first[item]; k < s->first[item + 1]; k++) {
            const Vector live = PART(s->users[k]->live);
            more |= thrice & live;
            thrice |= twice & live;
            twice |= once & live;
            once |= live;
        }
        if (most == 2) twice &= ~thrice;
        if (most == 3) twice &= ~more;
        LaneSet found;
        PART(found) = PART(*left) & twice;
        PART(*left) &= ~twice;
        u64 any_found = 0, any_left = 0;
        for (int k = w; k < w + STEP; k++) any_found |= found.word[k];
        if (!any_found) continue;
        for (int k = w; k < w + STEP; k++) {
            for (u64 bits = found.word[k]; bits; bits &= bits - 1) picked[64 * k + lowest_bit(bits)] = item;
            any_left |= left->word[k];
        }
        if (!any_left) return 0;
    }
    return 1;
}

/* Gives each waiting lane the first primary item with two options, or else with three, or else with more. */
static TARGET void KERNEL(pick)(const Lanes *s, const LaneSet *waiting, int *picked) {
    LaneSet left = *waiting;
    for (int w = 0; w < LANE_WORDS; w += STEP) {
        u64 any = 0;
        for (int k = w; k < w + STEP; k++) any |= left.word[k];
        if (any && KERNEL(pick_among)(s, &left, w, 2, picked) && KERNEL(pick_among)(s, &left, w, 3, picked))
            KERNEL(pick_among)(s, &left, w, 0, picked);
    }
}

/* In one pass, saves the state of some lanes, restores that of others, and gives the fresh ones every option live and
 * none chosen. */
static TARGET void KERNEL(exchange)(Lanes *s) {
    for (int w = 0; w < LANE_WORDS; w += STEP) {
        const Vector saving = PART(s->saving), returning = PART(s->returning), fresh = PART(s->fresh);
        for (LaneOption *now = s->options, *saved = s->saved, *end = now + s->n_options; now < end; now++, saved++) {
            const Vector live = PART(now->live), old_live = PART(saved->live);
            const Vector chosen = PART(now->chosen), old_chosen = PART(saved->chosen);
            PART(saved->live) = old_live ^ ((live ^ old_live) & saving);
            PART(saved->chosen) = old_chosen ^ ((chosen ^ old_chosen) & saving);
            PART(now->live) = (live ^ ((live ^ old_live) & returning)) | fresh;
            PART(now->chosen) = (chosen ^ ((chosen ^ old_chosen) & returning)) & ~fresh;
        }
    }
}

static const LaneKernel KERNEL(loops) = {KERNEL(sweep), KERNEL(pick), KERNEL(exchange)};

#undef PART
#undef STEP
#undef Vector
#undef VECTOR_BYTES
#undef KERNEL
#undef TARGET
