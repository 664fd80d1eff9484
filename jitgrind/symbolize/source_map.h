/* Where the code of one object comes from, and the line table that this gives each function. */
#ifndef JG_SYMBOLIZE_SOURCE_MAP_H
#define JG_SYMBOLIZE_SOURCE_MAP_H

#include "formats/line_builder.h"

/* The code in [start, end) has the position, or belongs to the inlined call, numbered `item`. */
struct span {
    uint64_t start;
    uint64_t end;
    uint32_t item; /* from 1 */
};

typedef JG_VECTOR(struct span) span_list;

struct position {
    const char *file;
    uint32_t line;
    uint32_t column;
};

struct inlined_call {
    struct jg_inline_site site; /* its parent is an earlier call */
    uint32_t number_in_table;   /* only while a table is built */
};

/* A zeroed map is empty. */
struct source_map {
    JG_VECTOR(struct position) positions;
    JG_VECTOR(struct inlined_call) calls;
    span_list position_spans;
    span_list call_spans;
    JG_VECTOR(char *) strings;
};

/* Returns a copy that lives as long as the map, cut to the limit on names. */
const char *source_map_keep(struct source_map *map, const char *text);

/* Call it after the last span has been added. */
void source_map_sort(struct source_map *map);

/* Fills the builder with the table of one function. Returns false if it has no lines. */
bool source_map_table(struct source_map *map, uint64_t address, uint64_t size,
                      struct jg_line_builder *builder);

void source_map_free(struct source_map *map);

#endif
