/* The checks that every parser makes before it reports a range of code. */
#ifndef JG_FORMATS_RANGE_H
#define JG_FORMATS_RANGE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/limits.h"

/* Not empty, and its end is an address too. */
static inline bool jg_is_address_range(uint64_t address, uint64_t size)
{
    return size && (uintptr_t)address == address && size <= UINTPTR_MAX - address;
}

static inline bool jg_is_code_range(uint64_t address, uint64_t size)
{
    return jg_is_address_range(address, size) && size <= JG_MAX_CODE_SIZE;
}

#endif
