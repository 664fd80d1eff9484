#include "support/rewrite.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "support/messages.h"

enum {
    MAX_GROUPS = 10
};

typedef JG_VECTOR(char) text_buffer;

static void append(text_buffer *buffer, const char *bytes, size_t length)
{
    JG_RESERVE(buffer, length + 1);
    jg_copy(buffer->items + buffer->count, bytes, length);
    buffer->count += length;
    buffer->items[buffer->count] = '\0';
}

/* Returns the text up to the next slash that has no backslash, and steps past that slash. */
static char *take_part(struct arena *arena, const char **rest, const char *expression)
{
    const char *start = *rest;
    const char *end = start;
    for (; *end != '/'; end += end[0] == '\\' && end[1] ? 2 : 1)
        if (!*end)
            fail("'%s' is not of the form s/old/new/", expression);
    *rest = end + 1;
    return arena_copy(arena, start, (size_t)(end - start));
}

/* Perl's and Python's escapes as POSIX spells them. glibc has \w and \s outside brackets. */
static const char *posix_escape(char letter, bool in_brackets)
{
    if (letter == 'd')
        return in_brackets ? "0-9" : "[0-9]";
    if (letter == 'D' && !in_brackets)
        return "[^0-9]";
    if (letter == 'w' && in_brackets)
        return "[:alnum:]_";
    if (letter == 's' && in_brackets)
        return "[:space:]";
    return NULL;
}

static void translate(text_buffer *posix, const char *pattern)
{
    bool in_brackets = false;
    append(posix, "", 0);
    for (const char *at = pattern; *at; at++) {
        if (*at != '\\') {
            if (!in_brackets && at[1] == '?' && strchr("*+?}(", *at))
                fail("'%s': POSIX regular expressions have no '%c?'", pattern, *at);
            in_brackets = *at == '[' || (in_brackets && *at != ']');
            append(posix, at, 1);
            continue;
        }
        const char *escape = posix_escape(*++at, in_brackets);
        if (escape)
            append(posix, escape, strlen(escape));
        else if (in_brackets && (isalnum((unsigned char)*at) || strchr("]-^", *at)))
            fail("'%s': POSIX regular expressions have no '\\%c' in brackets", pattern, *at);
        else if (in_brackets || strchr("/<>`'", *at))
            append(posix, at, 1);
        else
            append(posix, at - 1, 2);
    }
}

struct rewrite *rewrite_compile(struct arena *arena, const char *expression)
{
    const char *rest = jg_text_after(expression, "s/");
    if (!rest)
        fail("'%s' is not of the form s/old/new/", expression);
    struct rewrite *rewrite = arena_allocate(arena, sizeof *rewrite);
    text_buffer posix = {0};
    translate(&posix, take_part(arena, &rest, expression));
    rewrite->replacement = take_part(arena, &rest, expression);
    if (rest[strspn(rest, "gi")])
        fail("'%s': the only flags are g and i", expression);
    rewrite->is_global = strchr(rest, 'g');
    int flags = REG_EXTENDED | (strchr(rest, 'i') ? REG_ICASE : 0);
    int error = regcomp(&rewrite->pattern, posix.items, flags);
    if (error) {
        char cause[256];
        regerror(error, &rewrite->pattern, cause, sizeof cause);
        fail("'%s': %s", expression, cause);
    }
    JG_VECTOR_FREE(&posix);
    return rewrite;
}

static void substitute(text_buffer *result, const char *replacement, const char *text,
                       const regmatch_t *groups)
{
    for (const char *at = replacement; *at; at++) {
        if ((*at == '\\' || *at == '$') && isdigit((unsigned char)at[1])) {
            const regmatch_t *group = &groups[*++at - '0'];
            if (group->rm_so >= 0)
                append(result, text + group->rm_so, (size_t)(group->rm_eo - group->rm_so));
        } else {
            at += *at == '\\';
            append(result, at, 1);
        }
    }
}

char *rewrite_apply(const struct rewrite *rewrite, const char *text)
{
    text_buffer result = {0};
    regmatch_t groups[MAX_GROUPS];
    for (int flags = 0; regexec(&rewrite->pattern, text, MAX_GROUPS, groups, flags) == 0;
         flags = REG_NOTBOL) {
        append(&result, text, (size_t)groups[0].rm_so);
        substitute(&result, rewrite->replacement, text, groups);
        text += groups[0].rm_eo;
        if (!rewrite->is_global || !*text)
            break;
        if (groups[0].rm_so == groups[0].rm_eo)
            append(&result, text++, 1);
    }
    append(&result, text, strlen(text));
    return result.items;
}
