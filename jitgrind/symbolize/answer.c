#include "answer.h"

#include "units.h"

static bool read_object(const struct jg_line_question *question, struct source_map *map)
{
    struct sections sections;
    struct dwarf_file file = {0};
    bool is_sound = sections_open(&sections, question->object, question->object_size);
    if (is_sound && dwarf_file_open(&file, &sections)) {
        read_units(&file, map);
        dwarf_file_close(&file);
    }
    sections_close(&sections);
    source_map_sort(map);
    return is_sound && !file.is_damaged;
}

bool answer_question(struct jg_line_question question, struct jg_sink *answer)
{
    struct source_map map = {0};
    struct jg_line_builder builder = {0};
    bool is_sound = read_object(&question, &map);
    for (struct jg_line_region region; jg_read_line_region(&question.regions, &region);) {
        if (source_map_table(&map, region.address, region.size, &builder)) {
            struct jg_line_table table = jg_line_builder_table(&builder);
            jg_put_line_answer(answer, region.id, &table);
        }
    }
    jg_line_builder_free(&builder);
    source_map_free(&map);
    return is_sound;
}
