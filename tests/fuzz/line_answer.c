/* What the tool reads back from the symbolizer. */
#include "code_recorder.h"
#include "formats/line_protocol.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct jg_cursor input = jg_cursor_over(bytes, size);
    struct jg_line_builder builder = {0};
    /* The recorder holds strings to the limit on names, as the symbolizer does. */
    for (uint32_t id; size <= UINT16_MAX && jg_read_line_answer(&input, &id, &builder);) {
        struct jg_line_table table = jg_line_builder_table(&builder);
        code_recorder.set_lines(NULL, id, &table);
    }
    jg_line_builder_free(&builder);
    take_events();
    return 0;
}
