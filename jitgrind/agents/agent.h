/* What the agents share. Each is a library of its own, loaded into the client. */
#ifndef JG_AGENTS_AGENT_H
#define JG_AGENTS_AGENT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <valgrind/jitgrind.h>

#define EXPORTED __attribute__((visibility("default")))

/* A profile with names silently missing would mislead, so running out of memory ends the run. */
static inline void *allocated(void *memory)
{
    if (!memory) {
        fputs("jitgrind: an agent is out of memory\n", stderr);
        abort();
    }
    return memory;
}

/* Makes room for one more item in an array that only this function has sized. */
static inline void *grow(void *items, size_t count, size_t item_size)
{
    int is_full = (count & (count - 1)) == 0;
    return is_full ? allocated(reallocarray(items, count ? 2 * count : 1, item_size)) : items;
}

/* A line table under construction. A zeroed one is empty. It borrows its strings. */
struct line_table {
    struct jitgrind_line *rows;
    struct jitgrind_inline_site *sites;
    uint32_t row_count;
    uint32_t site_count;
};

static inline void line_table_add_row(struct line_table *table, uint32_t offset, const char *file,
                                      uint32_t line, uint32_t site)
{
    table->rows = grow(table->rows, table->row_count, sizeof *table->rows);
    table->rows[table->row_count++] = (struct jitgrind_line){
        .offset = offset, .line = line, .site = site, .file = JITGRIND_POINTER(file)};
}

/* Returns the number by which rows and other sites refer to the new site. */
static inline uint32_t line_table_add_site(struct line_table *table, const char *function,
                                           const char *call_file, uint32_t call_line,
                                           uint32_t parent)
{
    table->sites = grow(table->sites, table->site_count, sizeof *table->sites);
    table->sites[table->site_count++] =
        (struct jitgrind_inline_site){.function = JITGRIND_POINTER(function),
                                      .call_file = JITGRIND_POINTER(call_file),
                                      .call_line = call_line,
                                      .parent = parent};
    return table->site_count;
}

/* Sends the table, whose offsets count from `address`, and frees it. */
static inline void line_table_finish(struct line_table *table, uint64_t address)
{
    struct jitgrind_lines lines = {.struct_size = sizeof lines,
                                   .address = address,
                                   .file = JITGRIND_POINTER("???"),
                                   .rows = JITGRIND_POINTER(table->rows),
                                   .sites = JITGRIND_POINTER(table->sites),
                                   .row_count = table->row_count,
                                   .site_count = table->site_count};
    if (table->row_count > 0)
        JITGRIND_CODE_LINES(&lines);
    free(table->rows);
    free(table->sites);
}

/* For a trace, of which only the start is known. `tier` and `file` may be NULL. */
static inline void announce_on_one_line(uintptr_t address, size_t size, const char *name,
                                        const char *tier, const char *file, uint32_t line)
{
    struct jitgrind_code code = {.struct_size = sizeof code,
                                 .address = address,
                                 .size = size,
                                 .name = JITGRIND_POINTER(name),
                                 .module = JITGRIND_POINTER(file),
                                 .tier = JITGRIND_POINTER(tier)};
    JITGRIND_CODE_LOAD_EX(&code);
    struct line_table table = {0};
    if (file)
        line_table_add_row(&table, 0, file, line, 0);
    line_table_finish(&table, address);
}

#endif
