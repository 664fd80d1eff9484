/* Some client memory at a fixed address, for the parsers that follow pointers. */
#ifndef JG_TESTS_FAKE_CLIENT_H
#define JG_TESTS_FAKE_CLIENT_H

#include <stddef.h>
#include <stdint.h>

enum {
    CLIENT_START = 0x10000,
    CLIENT_SIZE = 32 * 4096,
    CLIENT_END = CLIENT_START + CLIENT_SIZE,
};

extern uint8_t client_memory[CLIENT_SIZE];

/* A jg_memory_view. */
const void *view_client(uint64_t address, uint64_t size);

/* Zeroes what has been placed. */
void reset_client(void);

/* These copy to the next free bytes, unaligned, and return the address. */
uint64_t place_bytes(const void *bytes, size_t size);
uint64_t place_text(const char *text);

#define PLACE(...) place_bytes(&(__VA_ARGS__), sizeof(__VA_ARGS__))

#endif
