#include "base/text.h"

bool jg_bytes_equal(const void *left, const void *right, size_t size)
{
    const uint8_t *left_bytes = left;
    const uint8_t *right_bytes = right;
    for (size_t i = 0; i < size; i++)
        if (left_bytes[i] != right_bytes[i])
            return false;
    return true;
}

uint64_t jg_hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    uint64_t hash = jg_hash_word(seed ^ size);
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        __builtin_memcpy(&word, next, sizeof word);
        hash = jg_hash_word(hash ^ word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *next++;
    return jg_hash_word(hash ^ word);
}

size_t jg_text_length(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int jg_text_compare(const char *left, const char *right)
{
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return (unsigned char)*left - (unsigned char)*right;
}

const char *jg_text_after(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

bool jg_text_matches(const char *pattern, const char *text)
{
    /* Only the latest * ever needs to take more text, so there is no recursion. */
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

bool jg_text_read_decimal(const char **text, uint64_t *value)
{
    const char *next = *text;
    uint64_t result = 0;
    for (; *next >= '0' && *next <= '9'; next++)
        if (__builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, (uint64_t)(*next - '0'), &result))
            return false;
    if (next == *text)
        return false;
    *text = next;
    *value = result;
    return true;
}
