#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "base/cursor.h"
#include "base/nearest.h"
#include "base/option.h"
#include "base/text.h"
#include "containers/names.h"
#include "containers/sink.h"
#include "containers/table.h"
#include "containers/tree.h"
#include "formats/abbreviations.h"

enum {
    ITEMS = 300,
    STEPS = 20000
};

TEST(the_table_equals_an_array_of_flags)
{
    static bool is_in[ITEMS];
    struct jg_table table = {0};
    uint64_t seed = 1;
    for (int step = 0; step < STEPS; step++) {
        size_t item = random_below(&seed, ITEMS);
        uint64_t hash = item % 17 * 0x3c; /* long clusters, which wrap around */
        struct jg_probe probe = jg_table_probe(&table, hash);
        const bool *found = NULL;
        while ((found = jg_probe_next(&probe)) && found != &is_in[item])
            continue;
        assert_int_equal(found != NULL, is_in[item]);
        if (found)
            jg_table_remove(&table, hash, &is_in[item]);
        else
            jg_table_add(&table, hash, &is_in[item]);
        is_in[item] = !found;
        if (step % 5000 == 4000) {
            jg_table_empty(&table);
            jg_fill(is_in, 0, sizeof is_in);
        }
    }
    jg_table_free(&table);
}

static struct jg_node nodes[ITEMS];
static bool is_in_tree[ITEMS];

static void check_neighbours(struct jg_node *root, uint64_t key)
{
    struct jg_node *floor = NULL;
    struct jg_node *ceiling = NULL;
    for (struct jg_node *node = nodes; node != nodes + ITEMS; node++) {
        if (!is_in_tree[node - nodes])
            continue;
        if (node->key <= key && (!floor || node->key >= floor->key))
            floor = node;
        if (node->key >= key && (!ceiling || node->key < ceiling->key))
            ceiling = node;
    }
    assert_ptr_equal(jg_tree_floor(root, key), floor);
    assert_ptr_equal(jg_tree_ceiling(root, key), ceiling);
}

TEST(the_tree_equals_a_linear_search)
{
    struct jg_node *root = NULL;
    uint64_t seed = 2;
    size_t count = 0;
    for (int step = 0; step < STEPS / 4; step++) {
        size_t item = random_below(&seed, ITEMS);
        if (is_in_tree[item]) {
            jg_tree_remove(&root, &nodes[item]);
        } else {
            nodes[item].key = random_below(&seed, 100);
            jg_tree_insert(&root, &nodes[item]);
        }
        is_in_tree[item] = !is_in_tree[item];
        count += is_in_tree[item] ? 1 : -1;
        check_neighbours(root, random_below(&seed, 101));
    }
    for (struct jg_node *node = jg_tree_ceiling(root, 0); node; node = jg_tree_next(root, node))
        count--;
    assert_int_equal(count, 0);
}

TEST(sorting_keeps_the_order_of_equal_keys)
{
    static char places[ITEMS];
    JG_VECTOR(struct jg_keyed) items = {0};
    uint64_t seed = 3;
    for (size_t i = 0; i < ITEMS; i++)
        JG_PUSH(&items, (struct jg_keyed){random_below(&seed, 20), &places[i]});
    JG_SORT(&items, jg_compare_keys);
    for (const struct jg_keyed *item = items.items + 1; item != items.items + ITEMS; item++)
        assert_true(item[-1].key < item->key ||
                    (item[-1].key == item->key && item[-1].item < item->item));
    JG_VECTOR_FREE(&items);
}

TEST(equal_names_are_one_pointer)
{
    struct jg_names names = {0};
    char text[16];
    const char *first = jg_name(&names, "name 7");
    for (int i = 0; i < STEPS; i++) {
        snprintf(text, sizeof text, "name %d", i);
        assert_string_equal(jg_name(&names, text), text);
        assert_int_equal(jg_name(&names, text) == first, i == 7);
    }
    assert_null(jg_name(&names, NULL));
    jg_names_free(&names);
}

TEST(a_reused_arena_gives_zeroed_memory)
{
    struct jg_arena arena = {0};
    for (size_t size = 1; size < 1 << 20; size *= 3) {
        char *bytes = jg_arena_take(&arena, size);
        assert_true(!bytes[0] && !bytes[size - 1] && (uintptr_t)bytes % 8 == 0);
        memset(bytes, 1, size);
        if (size % 4 == 1)
            jg_arena_reuse(&arena);
    }
    jg_arena_free(&arena);
}

TEST(a_sink_writes_numbers_and_printable_text)
{
    struct jg_sink sink = {0};
    jg_put_decimal(&sink, UINT64_MAX);
    jg_put_hex(&sink, 0xbeef, 6);
    jg_put_printable(&sink, " a\n\x7f\xc3\xa9");
    assert_string_equal(jg_sink_text(&sink), "1844674407370955161500beef a\\x0a\\x7f\xc3\xa9");
    jg_sink_close(&sink);
}

TEST(a_row_of_numbers_has_a_space_before_each)
{
    static const uint64_t values[] = {0, 9, 10, 99, 100, UINT64_MAX};
    struct jg_sink sink = {0};
    jg_put_decimals(&sink, values, 0);
    jg_put_decimals(&sink, values, JG_COUNT_OF(values));
    assert_string_equal(jg_sink_text(&sink), " 0 9 10 99 100 18446744073709551615");
    jg_sink_close(&sink);
}

TEST(no_control_character_of_unicode_is_printable)
{
    static const char *const cases[][2] = {
        {"\xc2\x9b", "\\xc2\\x9b"},
        {"\xc2\x85", "\\xc2\\x85"},
        {"\x9b", "\\x9b"},
        {"\xe2\x9b", "\xe2\\x9b"},
        {"\xd8\x9c", "\\xd8\\x9c"},
        {"\xe2\x80\x8f", "\\xe2\\x80\\x8f"},
        {"\xe2\x80\xa8", "\\xe2\\x80\\xa8"},
        {"\xe2\x80\xae\xe2\x80\xac", "\\xe2\\x80\\xae\\xe2\\x80\\xac"},
        {"\xe2\x81\xa9", "\\xe2\\x81\\xa9"},
        {"\u00a0\u00db\u2027\u202f\U0001d49b", "\u00a0\u00db\u2027\u202f\U0001d49b"},
        {"Latin-1: \xe9", "Latin-1: \xe9"},
    };
    for (size_t i = 0; i < JG_COUNT_OF(cases); i++) {
        struct jg_sink sink = {0};
        jg_put_printable(&sink, cases[i][0]);
        assert_string_equal(jg_sink_text(&sink), cases[i][1]);
        jg_sink_close(&sink);
    }
}

TEST(a_cursor_fails_for_good_at_the_end)
{
    struct jg_cursor cursor = jg_cursor_over("\x01\x02x\0yz", 6);
    assert_int_equal(jg_cursor_integer(&cursor, 2), 0x201);
    assert_string_equal(jg_cursor_text(&cursor), "x");
    assert_string_equal(jg_cursor_text(&cursor), "");
    assert_int_equal(jg_cursor_integer(&cursor, 1), 0);
    assert_true(cursor.failed);
}

TEST(patterns_match_whole_names)
{
    assert_true(jg_text_matches("a*b?d*", "axbxbcd"));
    assert_true(jg_text_matches("*", ""));
    assert_false(jg_text_matches("a*b", "abc"));
    assert_false(jg_text_matches("?", ""));
}

TEST(options_take_only_whole_values)
{
    const struct jg_option table[] = {{"--count", "<n>", "", jg_option_parse_number, 0}, {0}};
    const char *problem = NULL;
    uint64_t count = 0;
    assert_false(jg_option_apply(table, &count, "--counter=1", &problem));
    assert_true(jg_option_apply(table, &count, "--count=12", &problem));
    assert_true(!problem && count == 12);
    assert_true(jg_option_apply(table, &count, "--count=18446744073709551616", &problem));
    assert_non_null(problem);
    assert_int_equal(jg_option_choice("no|yes", "yes"), 1);
    assert_int_equal(jg_option_choice("no|yes", "no|yes"), -1);
    assert_int_equal(jg_option_choice("no|yes", ""), -1);
}

static void assert_nearest(const char *pattern, const char *expected)
{
    static const char *const names[] = {"remainder", "main",   "domain_of", "main",
                                        "Main2",     "settle", "",          "get_entry_count"};
    struct jg_nearest nearest = {.pattern = pattern};
    struct jg_sink found = {0};
    for (size_t i = 0; i < JG_COUNT_OF(names); i++) {
        struct jg_piece name = {names[i], names[i] + strlen(names[i])};
        jg_nearest_consider(&nearest, name, name);
    }
    for (size_t i = 0; i < nearest.count; i++) {
        jg_put_text(&found, nearest.names[i].name.start);
        jg_put_char(&found, ' ');
    }
    assert_string_equal(jg_sink_text(&found), expected);
    jg_sink_close(&found);
}

TEST(the_nearest_names_allow_for_case_and_slips)
{
    assert_nearest("MAIN", "main Main2 remainder ");
    assert_nearest("mian", "main Main2 remainder ");
    assert_nearest("setle", "settle ");
    assert_nearest("setttle", "settle ");
    assert_nearest("get*cuont", "get_entry_count ");
    assert_nearest("s?ttle*", "settle ");
    assert_nearest("zebra", "");
    assert_nearest("xet", "");
}

TEST(index_forms_become_older_ones_of_their_size)
{
    /* A unit with strx1, an implicit constant that looks like strx1, and a two-byte attribute with
     * addrx; then another table, whose unit has strx3. */
    uint8_t section[] = "\1\x11\1\3\x25\x13\x21\x25\x82\x42\x1b\0\0\0"
                        "\1\x11\0\3\x27\0\0";
    const uint8_t older[] = "\1\x11\1\3\x0b\x13\x21\x25\x82\x42\x0f\0\0\0"
                            "\1\x2b\0\3\x27\0\0";
    assert_false(jg_replace_index_forms(section, 4));
    assert_true(jg_replace_index_forms(section, sizeof section));
    assert_memory_equal(section, older, sizeof section);
    assert_false(jg_replace_index_forms(section, 14));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_equals_an_array_of_flags),
        cmocka_unit_test(the_tree_equals_a_linear_search),
        cmocka_unit_test(sorting_keeps_the_order_of_equal_keys),
        cmocka_unit_test(equal_names_are_one_pointer),
        cmocka_unit_test(a_reused_arena_gives_zeroed_memory),
        cmocka_unit_test(a_sink_writes_numbers_and_printable_text),
        cmocka_unit_test(a_row_of_numbers_has_a_space_before_each),
        cmocka_unit_test(no_control_character_of_unicode_is_printable),
        cmocka_unit_test(a_cursor_fails_for_good_at_the_end),
        cmocka_unit_test(patterns_match_whole_names),
        cmocka_unit_test(the_nearest_names_allow_for_case_and_slips),
        cmocka_unit_test(index_forms_become_older_ones_of_their_size),
        cmocka_unit_test(options_take_only_whole_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
