/* All that the bitset kernel needs of the compiler and the CPU. Other compilers and CPUs get the portable kernel. */
#ifndef DLX_BITS_CPU_H
#define DLX_BITS_CPU_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t u64;

enum { KERNEL_PORTABLE, KERNEL_AVX2, KERNEL_AVX512 };

#if defined(__GNUC__)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define lowest_bit(word) __builtin_ctzll(word)
#else
#define ALWAYS_INLINE inline
#define NEVER_INLINE
#endif

/* GCC and Clang turn this into one instruction wherever the function's target has it. */
static ALWAYS_INLINE int count_bits(u64 word) {
    word -= word >> 1 & 0x5555555555555555ULL;
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL);
    return (int)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
}

#ifndef lowest_bit
#define lowest_bit(word) count_bits(((word) - 1) & ~(word))
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define HAVE_X86_KERNELS 1
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#ifdef DLX_EMULATE_AVX512 /* so that any machine with AVX2 can test that kernel */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define TARGET_AVX512 TARGET_AVX2
#define HAS_AVX512 1
#else
#include <immintrin.h>
#define TARGET_AVX512 __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512vpopcntdq")))
#define HAS_AVX512                                                                                             \
    (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl") &&                        \
     __builtin_cpu_supports("avx512bw"))
#endif

static inline int best_kernel(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return KERNEL_PORTABLE;
    return HAS_AVX512 ? KERNEL_AVX512 : KERNEL_AVX2;
}
#else
#define HAVE_X86_KERNELS 0
static inline int best_kernel(void) { return KERNEL_PORTABLE; }
#endif

#endif
