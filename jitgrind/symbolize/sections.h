/* The DWARF sections of a JIT's ELF object, decompressed and relocated. */
#ifndef JG_SYMBOLIZE_SECTIONS_H
#define JG_SYMBOLIZE_SECTIONS_H

#include <gelf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_SECTIONS = 10
};

struct section {
    const char *name;
    size_t index; /* in the object */
    uint8_t *bytes;
    size_t size;
};

struct sections {
    char *copy;
    Elf *elf;
    uint8_t address_size;
    struct section list[MAX_SECTIONS]; /* the first is empty, as in ELF */
    size_t count;
};

/* Returns false if the object is damaged. Close the sections in either case. */
bool sections_open(struct sections *sections, const uint8_t *object, size_t size);
void sections_close(struct sections *sections);

#endif
