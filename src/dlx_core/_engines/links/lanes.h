/* Propagation for many searches of one problem at once. Each search has a *lane*: one bit of every word.
 *
 *                 lane  0 1 2 3      for an item with these two options:
 *     live, option 0    1 0 0 1      once    1 1 0 1      it has an option left, so lane 2 has failed
 *     live, option 1    1 1 0 0      twice   1 0 0 0      it has several, so lanes 1 and 3 have a forced move
 *
 * A *sweep* through the items thus takes one instruction for a step of all the lanes, and has no branch to mispredict.
 * lanes_kernel.h has the loops, which are compiled once for each width of vector. */
#ifndef DLX_LANES_H
#define DLX_LANES_H

#include "bits_cpu.h"

enum { LANE_WORDS = 4, N_LANES = 64 * LANE_WORDS };

typedef struct { u64 word[LANE_WORDS]; } LaneSet;

typedef struct {  /* an option */
    LaneSet live; /* it is chosen, or still possible */
    LaneSet chosen;
} LaneOption;

typedef struct {
    int n_primary, n_items, n_options;
    LaneOption *options;
    const int *first; /* item x has the options users[first[x] .. first[x + 1] - 1] */
    LaneOption **users;
    int *order; /* of the items in a sweep */
    LaneOption *saved; /* for each lane, an earlier state */
    LaneSet saving, returning, fresh; /* the lanes that are to save their state, go back to it, or start a search */
    /* What the last sweep found: */
    LaneSet failed;  /* a primary item has no option, or an item has two chosen ones */
    LaneSet changed; /* an option was chosen or removed, so another sweep is needed */
    LaneSet open;    /* a primary item has several options */
} Lanes;

typedef struct {
    void (*sweep)(Lanes *s);
    void (*pick)(const Lanes *s, const LaneSet *waiting, int *picked);
    void (*exchange)(Lanes *s);
} LaneKernel;

#define KERNEL(name) name##_portable
#define TARGET
#define VECTOR_BYTES 16
#include "lanes_kernel.h"
#if HAVE_X86_KERNELS
#define KERNEL(name) name##_avx2
#define TARGET TARGET_AVX2
#define VECTOR_BYTES 32
#include "lanes_kernel.h"
#define KERNEL(name) name##_avx512 /* the same width, with instructions that combine three vectors */
#define TARGET TARGET_AVX512
#define VECTOR_BYTES 32
#include "lanes_kernel.h"
#endif

static const LaneKernel *lane_kernel(int kernel) {
#if HAVE_X86_KERNELS
    if (kernel != KERNEL_PORTABLE) return kernel == KERNEL_AVX2 ? &loops_avx2 : &loops_avx512;
#endif
    return &loops_portable;
}

#endif
