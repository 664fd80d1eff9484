/* The numbers on a line of a profile: counts and positions. */
#include <ctype.h>

#include "reader/parser.h"

#define MAX_SUM ((uint64_t)1 << MAX_SUM_BITS)

bool parser_fail(struct parser *parser, const char *format, ...)
{
    struct arena *arena = &parser->profile->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_format_list(arena, format, arguments);
    va_end(arguments);
    parser->error = arena_format(arena, "%s:%llu: %s%s", parser->path,
                                 (unsigned long long)JG_MAX(parser->lines.number, 1), cause,
                                 parser->lines.is_cut && parser->lines.start == parser->lines.end
                                     ? " (the file ends inside this line)"
                                     : "");
    return false;
}

static bool ends_field(char character)
{
    return character == ' ' || character == '\0' || character == '\t';
}

/* These two return the end of the number, or NULL if there is none or it overflows. */
static const char *scan_hexadecimal(const char *text, uint64_t *value)
{
    const char *start = text;
    for (*value = 0; isxdigit((unsigned char)*text); text++) {
        if (*value >> 60)
            return NULL;
        *value = *value << 4 | (uint64_t)(is_digit(*text) ? *text - '0' : (*text | ' ') - 'a' + 10);
    }
    return text > start ? text : NULL;
}

static inline const char *scan_number(const char *text, uint64_t *value)
{
    if (!is_digit(*text))
        return NULL;
    if (text[0] == '0' && (text[1] | ' ') == 'x')
        return scan_hexadecimal(text + 2, value);
    uint64_t number = (uint64_t)(*text++ - '0');
    for (; is_digit(*text); text++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, (unsigned)(*text - '0'), &number))
            return NULL;
    *value = number;
    return text;
}

static bool fail_on_field(struct parser *parser, const char *field, const char *expected)
{
    int length = (int)JG_MIN(strcspn(field, " \t"), 40);
    return parser_fail(parser, "expected %s, found '%.*s'", expected, length, field);
}

static inline bool account_for(struct parser *parser, uint64_t value)
{
    if (value < MAX_SUM && (parser->profile->magnitude += value) < MAX_SUM)
        return true;
    return parser_fail(parser, "the counts add up to more than the limit of 2^%d", MAX_SUM_BITS);
}

bool parser_read_number(struct parser *parser, const char **text, uint64_t *number)
{
    const char *end = scan_number(*text, number);
    if (!end || !ends_field(*end))
        return fail_on_field(parser, *text, "a number");
    *text = skip_blanks(end);
    return true;
}

bool parser_read_count(struct parser *parser, const char **text, int64_t *count)
{
    uint64_t value = 0;
    const char *end = scan_number(*text, &value);
    if (!end || !(ends_field(*end) || *end == '/'))
        return fail_on_field(parser, *text, "a count");
    *text = skip_blanks(end);
    *count = (int64_t)value;
    return account_for(parser, value);
}

/* Nearly all counts are short decimals with one space after them. Returns how many there are
 * before any other, and sets *sum, which they cannot overflow. */
static size_t read_plain_counts(const char **text, int64_t *counts, size_t room, uint64_t *sum)
{
    enum {
        MOST_DIGITS = 15
    };
    const char *start = *text;
    uint64_t total = 0;
    size_t count = 0;
    while (count < room && is_digit(*start)) {
        int64_t value = *start - '0';
        const char *end = start + 1;
        for (; *end != ' ' && is_digit(*end) && end - start < MOST_DIGITS; end++)
            value = 10 * value + (*end - '0');
        if (*end != ' ' && *end)
            break;
        counts[count++] = value;
        total += (uint64_t)value;
        start = *end ? end + 1 : end;
    }
    *text = skip_blanks(start);
    *sum = total;
    return count;
}

int parser_read_counts(struct parser *parser, const char *text, int64_t *counts)
{
    uint64_t sum = 0;
    size_t column = read_plain_counts(&text, counts, parser->column_count, &sum);
    if (!account_for(parser, sum))
        return -1;
    for (; *text; column++) {
        /* cg_diff writes negative counts, and old versions of Cachegrind a dot for none. */
        bool is_negative = *text == '-';
        uint64_t value = 0;
        const char *end = *text == '.' ? text + 1 : scan_number(text + is_negative, &value);
        if (!end || !ends_field(*end))
            fail_on_field(parser, text, "a count");
        else if (column == parser->column_count)
            parser_fail(parser, "there are more counts than the %zu events", column);
        if (parser->error || !account_for(parser, value))
            return -1;
        counts[column] = is_negative ? -(int64_t)value : (int64_t)value;
        text = skip_blanks(end);
    }
    return (int)column;
}

const char *parser_read_position(struct parser *parser, const char *text, uint64_t *position)
{
    for (size_t index = 0; index < parser->position_count && *text; index++) {
        char sign = *text;
        bool is_relative = sign == '+' || sign == '-' || sign == '*';
        uint64_t value = 0;
        const char *end = sign == '*' ? text + 1 : scan_number(text + is_relative, &value);
        if (!end || !ends_field(*end)) {
            fail_on_field(parser, text, "a position");
            return NULL;
        }
        uint64_t *field = &position[parser->positions[index]];
        *field = (is_relative ? *field : 0) + (sign == '-' ? -value : value);
        text = skip_blanks(end);
    }
    return text;
}

const char *read_name_number(const char *text, uint64_t *number)
{
    const char *end = *text == '(' ? scan_number(text + 1, number) : NULL;
    return end && *end == ')' ? end + 1 : NULL;
}
