/* Small aids to speed that all models share: hints to the compiler, and operations on sixteen bytes
 * at once, called lanes. Each function gives the same result with and without SSE2. The host is the
 * real processor, on which the simulation runs. */
#ifndef JG_MODEL_COMMON_LANES_H
#define JG_MODEL_COMMON_LANES_H

#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

/* 32-bit x86 without SSE has no convention for passing vectors, but all of these calls are inlined.
 */
#pragma GCC diagnostic ignored "-Wpsabi"

#define JG_GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

enum {
    JG_LANES = 16
};

/* The host's allocator need not align to 16 bytes. */
typedef int8_t jg_bytes __attribute__((vector_size(16), aligned(8), may_alias));
typedef int32_t jg_words __attribute__((vector_size(16), aligned(4), may_alias));

/* `condition ? yes : no` without a branch. The condition is 0 or 1. */
JG_INLINE unsigned jg_select(unsigned condition, unsigned yes, unsigned no)
{
    return no ^ ((yes ^ no) & -condition);
}

/* The same for pointers and any condition. The empty statements keep the compiler from moving the
 * work on either side into a branch. */
JG_INLINE void *jg_select_pointer(bool condition, void *yes, void *no)
{
    __asm__ volatile("" : "+r"(yes), "+r"(no));
    void *chosen = condition ? yes : no;
    __asm__ volatile("" : "+r"(chosen));
    return chosen;
}

JG_INLINE jg_bytes jg_bytes_of(uint8_t value)
{
    typedef uint32_t words __attribute__((vector_size(16)));
    uint32_t word = value * 0x01010101U;
    return (jg_bytes)(words){word, word, word, word};
}

/* One byte of a hash of the key, in every lane. A set keeps such a fingerprint for each way, so
 * one comparison tells which ways may hold the key. */
JG_INLINE jg_bytes jg_fingerprint_of(uint64_t key)
{
    return jg_bytes_of((key * JG_GOLDEN_RATIO) >> 56);
}

/* jg_signs for a little-endian host without SSE2. The product gathers eight signs in its top byte.
 */
JG_INLINE unsigned jg_signs_by_multiplying(jg_bytes lanes)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    const uint64_t gather = 0x0002040810204081ULL;
    halves signs = (halves)lanes & 0x8080808080808080ULL;
    return (unsigned)((signs[0] * gather) >> 56 | (signs[1] * gather) >> 56 << 8);
}

/* Bit i is the sign of lane i. */
JG_INLINE unsigned jg_signs(jg_bytes lanes)
{
#ifdef __SSE2__
    typedef char chars __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_pmovmskb128((chars)lanes);
#else
    return jg_signs_by_multiplying(lanes);
#endif
}

/* The same for the sixteen words of four comparisons. */
JG_INLINE unsigned jg_signs_of_words(jg_words first, jg_words second, jg_words third,
                                     jg_words fourth)
{
#ifdef __SSE2__
    return jg_signs((jg_bytes)__builtin_ia32_packsswb128(
        __builtin_ia32_packssdw128(first, second), __builtin_ia32_packssdw128(third, fourth)));
#else
    const jg_words bits = {1, 2, 4, 8};
    jg_words all =
        (first & bits) | (second & bits << 4) | (third & bits << 8) | (fourth & bits << 12);
    return (unsigned)(all[0] | all[1] | all[2] | all[3]);
#endif
}

#endif
