/* What each libFuzzer target defines. */
#ifndef JG_TESTS_FUZZ_H
#define JG_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
