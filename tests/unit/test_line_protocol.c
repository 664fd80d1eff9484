#include "unit.h"

#include <string.h>

#include "code_recorder.h"
#include "formats/line_protocol.h"

static const char *describe(const struct jg_line_table *table)
{
    code_recorder.set_lines(NULL, 0, table);
    return take_events();
}

TEST(a_question_comes_back_as_it_was_put)
{
    struct jg_sink sink = {0};
    struct jg_line_question question;
    struct jg_line_region region;
    jg_put_line_question(&sink, (const uint8_t *)"object", 6, 1);
    jg_put_line_region(&sink, (struct jg_line_region){7, 0x7f0000001000, 32});
    struct jg_cursor input = jg_cursor_over(sink.buffer.items, sink.buffer.count);
    assert_true(jg_read_line_question(&input, &question));
    assert_memory_equal(question.object, "object", question.object_size);
    assert_true(jg_read_line_region(&question.regions, &region));
    assert_true(region.id == 7 && region.address == 0x7f0000001000 && region.size == 32);
    assert_false(jg_read_line_region(&question.regions, &region));
    assert_false(jg_read_line_question(&input, &question));
    jg_sink_close(&sink);
}

TEST(random_answers_come_back_as_they_were_put_and_never_in_part)
{
    static const char *const texts[] = {"", "a.c", "b\n.h", "f(int)"};
    for (uint64_t round = 1; round <= 100; round++) {
        uint64_t seed = round;
        struct jg_line_row rows[8];
        struct jg_inline_site sites[8];
        struct jg_line_table table = {rows, sites, round % 9, round / 9 % 9};
        for (uint32_t i = 0; i < 8; i++) {
            uint32_t number = (uint32_t)next_random(&seed);
            rows[i] = (struct jg_line_row){number, ~number, i, number % (table.site_count + 1),
                                           texts[number % 4]};
            sites[i] = (struct jg_inline_site){texts[number / 4 % 4], texts[number / 16 % 4],
                                               number, i, number % (i + 1)};
        }
        char expected[1024];
        strncpy(expected, describe(&table), sizeof expected - 1);
        struct jg_sink sink = {0};
        struct jg_line_builder builder = {0};
        uint32_t id;
        jg_put_line_answer(&sink, 5, &table);
        for (size_t size = 0; size <= sink.buffer.count; size++) {
            struct jg_cursor input = jg_cursor_over(sink.buffer.items, size);
            assert_int_equal(jg_read_line_answer(&input, &id, &builder), size == sink.buffer.count);
        }
        table = jg_line_builder_table(&builder);
        assert_int_equal(id, 5);
        assert_string_equal(describe(&table), expected);
        jg_line_builder_free(&builder);
        jg_sink_close(&sink);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_question_comes_back_as_it_was_put),
        cmocka_unit_test(random_answers_come_back_as_they_were_put_and_never_in_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
