#include "source_map.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"

/* A function is cut into cells wherever a span starts or ends. Each cell reaches to the next. */
struct cell {
    uint64_t start;
    uint32_t position;
    uint32_t call;
};

typedef JG_VECTOR(struct cell) cell_list;

struct slice {
    const struct span *spans;
    size_t count;
};

const char *source_map_keep(struct source_map *map, const char *text)
{
    size_t length = strnlen(text, JG_MAX_NAME_LENGTH);
    JG_PUSH(&map->strings, memcpy(jg_allocate(length + 1), text, length));
    return JG_LAST(&map->strings);
}

/* Spans and cells both begin with their start. */
static int compare_starts(const void *left, const void *right)
{
    return JG_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

static size_t count_before(const void *items, size_t count, size_t item_size, uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (compare_starts((const char *)items + middle * item_size, &address) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define COUNT_BEFORE(list, address)                                                                \
    count_before((list)->items, (list)->count, JG_ITEM_SIZE(list), address)

void source_map_sort(struct source_map *map)
{
    JG_SORT(&map->position_spans, compare_starts);
    JG_SORT(&map->call_spans, compare_starts);
}

/* One row of a line table may cover several functions. */
static struct slice spans_within(const span_list *list, uint64_t start, uint64_t end)
{
    size_t first = COUNT_BEFORE(list, start);
    if (first && list->items[first - 1].end > start)
        first--;
    size_t count = COUNT_BEFORE(list, end) - first;
    return (struct slice){count ? list->items + first : NULL, count};
}

static void cut(cell_list *cells, struct slice slice, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < slice.count; i++) {
        JG_PUSH(cells, (struct cell){.start = JG_MAX(slice.spans[i].start, start)});
        if (slice.spans[i].end < end)
            JG_PUSH(cells, (struct cell){.start = slice.spans[i].end});
    }
}

static void sort_cells(cell_list *cells)
{
    size_t kept = 0;
    JG_SORT(cells, compare_starts);
    JG_EACH (cell, cells)
        if (!kept || cell->start != cells->items[kept - 1].start)
            cells->items[kept++] = *cell;
    cells->count = kept;
}

/* A call has a higher number than those around it, so the highest is the innermost. */
static void paint(cell_list *cells, struct slice slice, bool is_call)
{
    for (size_t i = 0; i < slice.count; i++) {
        const struct span *span = &slice.spans[i];
        for (size_t at = COUNT_BEFORE(cells, span->start);
             at < cells->count && cells->items[at].start < span->end; at++) {
            uint32_t *item = is_call ? &cells->items[at].call : &cells->items[at].position;
            *item = JG_MAX(*item, span->item);
        }
    }
}

/* Adds the call and those around it. Past a limit, the nearest one that fits stands in. */
static uint32_t site_for(struct source_map *map, uint32_t number, struct jg_line_builder *builder)
{
    if (!number)
        return 0;
    struct inlined_call *call = &map->calls.items[number - 1];
    if (!call->number_in_table) {
        struct jg_inline_site site = call->site;
        site.parent = site_for(map, site.parent, builder);
        bool fits = jg_line_builder_add_site(builder, site) > 0;
        call->number_in_table = fits ? (uint32_t)builder->sites.count : site.parent;
    }
    return call->number_in_table;
}

static void forget_sites(struct source_map *map, uint32_t number)
{
    while (number && map->calls.items[number - 1].number_in_table) {
        map->calls.items[number - 1].number_in_table = 0;
        number = map->calls.items[number - 1].site.parent;
    }
}

static bool says_the_same(const struct jg_line_row *left, const struct jg_line_row *right)
{
    return left->line == right->line && left->column == right->column &&
           left->site == right->site && left->file == right->file;
}

static bool add_rows(struct source_map *map, cell_list *cells, uint64_t address,
                     struct jg_line_builder *builder)
{
    static const struct position nowhere = {"", 0, 0};
    bool has_lines = false;
    JG_EACH (cell, cells) {
        const struct position *position =
            cell->position ? &map->positions.items[cell->position - 1] : &nowhere;
        struct jg_line_row row = {(uint32_t)(cell->start - address), position->line,
                                  position->column, site_for(map, cell->call, builder),
                                  position->file};
        if (!builder->rows.count || !says_the_same(&row, &JG_LAST(&builder->rows)))
            jg_line_builder_add_row(builder, row);
        has_lines |= row.line != 0;
    }
    JG_EACH (cell, cells)
        forget_sites(map, cell->call);
    return has_lines;
}

bool source_map_table(struct source_map *map, uint64_t address, uint64_t size,
                      struct jg_line_builder *builder)
{
    uint64_t end = address + size;
    jg_line_builder_clear(builder);
    if (end <= address)
        return false;
    struct slice positions = spans_within(&map->position_spans, address, end);
    struct slice calls = spans_within(&map->call_spans, address, end);
    cell_list cells = {0};
    cut(&cells, positions, address, end);
    cut(&cells, calls, address, end);
    sort_cells(&cells);
    paint(&cells, positions, false);
    paint(&cells, calls, true);
    bool has_lines = add_rows(map, &cells, address, builder);
    JG_VECTOR_FREE(&cells);
    return has_lines;
}

void source_map_free(struct source_map *map)
{
    JG_EACH (text, &map->strings)
        jg_release(*text);
    JG_VECTOR_FREE(&map->strings);
    JG_VECTOR_FREE(&map->positions);
    JG_VECTOR_FREE(&map->calls);
    JG_VECTOR_FREE(&map->position_spans);
    JG_VECTOR_FREE(&map->call_spans);
}
