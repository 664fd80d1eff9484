#include "formats/line_builder.h"

#include "base/limits.h"
#include "jitgrind.h"

long jg_line_builder_add_site(struct jg_line_builder *builder, struct jg_inline_site site)
{
    if (site.parent > builder->sites.count)
        return JITGRIND_ERROR_BAD_ARGUMENT;
    uint32_t depth = site.parent ? builder->depths.items[site.parent - 1] + 1 : 1;
    if (depth > JG_MAX_INLINE_DEPTH || builder->sites.count == JG_MAX_INLINE_SITES)
        return JITGRIND_ERROR_TOO_LARGE;
    JG_PUSH(&builder->sites, site);
    JG_PUSH(&builder->depths, depth);
    return 1;
}

long jg_line_builder_add_row(struct jg_line_builder *builder, struct jg_line_row row)
{
    if (row.site > builder->sites.count)
        return JITGRIND_ERROR_BAD_ARGUMENT;
    if (builder->rows.count == JG_MAX_LINE_ROWS)
        return JITGRIND_ERROR_TOO_LARGE;
    JG_PUSH(&builder->rows, row);
    return 1;
}

struct jg_line_table jg_line_builder_table(const struct jg_line_builder *builder)
{
    return (struct jg_line_table){
        .rows = builder->rows.items,
        .sites = builder->sites.items,
        .row_count = (uint32_t)builder->rows.count,
        .site_count = (uint32_t)builder->sites.count,
    };
}

void jg_line_builder_clear(struct jg_line_builder *builder)
{
    builder->rows.count = builder->sites.count = builder->depths.count = 0;
}

void jg_line_builder_free(struct jg_line_builder *builder)
{
    JG_VECTOR_FREE(&builder->rows);
    JG_VECTOR_FREE(&builder->sites);
    JG_VECTOR_FREE(&builder->depths);
}
