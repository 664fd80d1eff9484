#include "output/code_image.h"

#include "output/image.h"

/* The regions that ran come first, then the announced ones that did not. */
struct source {
    const struct jg_report *report;
    const struct jg_region *idle; /* the one at `idle_index` */
    size_t idle_index;
    struct jg_sink function;
    JG_VECTOR(struct jg_image_piece) pieces;
};

bool jg_needs_image(const struct jg_report *report)
{
    return report->placements.count || report->profile->map.first;
}

static const struct jg_region *first_idle(const struct jg_report *report,
                                          const struct jg_region *region)
{
    while (region && (region->origin != region || jg_placement_of(report, region)))
        region = region->next;
    return region;
}

static const struct jg_region *idle_region(struct source *source, size_t index)
{
    if (!source->idle || index < source->idle_index) {
        source->idle = first_idle(source->report, source->report->profile->map.first);
        source->idle_index = 0;
    }
    for (; source->idle_index < index; source->idle_index++)
        source->idle = first_idle(source->report, source->idle->next);
    return source->idle;
}

static int compare_births(const void *left, const void *right)
{
    return JG_ORDER((*(const struct jg_run *const *)left)->ledger->born,
                    (*(const struct jg_run *const *)right)->ledger->born);
}

static void add_piece(struct source *source, const struct jg_run *run)
{
    const struct jg_block *block = run->ledger->block;
    const struct jg_instruction *first = &jg_instructions(block)[run->first];
    const struct jg_instruction *last = first + run->count - 1;
    if (block->shape.is_site)
        return;
    JG_PUSH(
        &source->pieces,
        (struct jg_image_piece){block->shape.address + first->offset - jg_region_start(run->region),
                                (uint32_t)(last->offset + last->size - first->offset),
                                block->jit->bytes + first->offset});
}

/* Of code that was patched, the image shows what ran last. */
static void add_pieces(struct source *source, const struct jg_placement *placement)
{
    JG_VECTOR(const struct jg_run *) runs = {0};
    for (const struct jg_run *run = placement->runs; run; run = run->next)
        JG_PUSH(&runs, run);
    JG_SORT(&runs, compare_births);
    source->pieces.count = 0;
    JG_EACH (run, &runs)
        add_piece(source, *run);
    JG_VECTOR_FREE(&runs);
}

static void get_region(void *context, size_t index, struct jg_image_region *result)
{
    struct source *source = context;
    size_t placed = source->report->placements.count;
    const struct jg_placement *placement =
        index < placed ? source->report->placements.items[index] : NULL;
    const struct jg_region *region =
        placement ? placement->origin : idle_region(source, index - placed);
    source->function.buffer.count = 0;
    jg_put_function_name(&source->function, region);
    *result = (struct jg_image_region){
        .function = jg_sink_text(&source->function),
        .name = region->function->name,
        .tier = region->function->tier,
        .module = region->function->module,
        .version = region->function->version,
        .channels = region->channels,
        .address = jg_region_start(region),
        .size = region->size || !placement ? region->size : placement->end_offset,
        .loaded = region->loaded,
        .retired = region->retired,
        .is_retired = jg_origin_is_gone(region),
        .lines = region->lines,
    };
    if (!placement)
        return;
    add_pieces(source, placement);
    result->image_address = placement->image_address;
    result->image_offset = placement->first_offset;
    result->image_size = placement->end_offset - placement->first_offset;
    result->pieces = source->pieces.items;
    result->piece_count = source->pieces.count;
}

void jg_write_code_image(const struct jg_report *report, uint16_t elf_machine, struct jg_sink *sink)
{
    struct source source = {.report = report};
    struct jg_image image = {elf_machine, jg_profile_instructions(report->profile),
                             report->placements.count, &source, get_region};
    for (const struct jg_region *region = first_idle(report, report->profile->map.first); region;
         region = first_idle(report, region->next))
        image.region_count++;
    jg_image_write(&image, sink);
    jg_sink_close(&source.function);
    JG_VECTOR_FREE(&source.pieces);
}
