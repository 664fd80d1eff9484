#include "lexer.h"

#include <ctype.h>
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

void lexer_fail(const struct lexer *lexer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%u: ", lexer->path, lexer->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void lexer_open(struct lexer *lexer, const char *path)
{
    char *text = calloc(MAX_SOURCE_SIZE + 1, 1);
    FILE *file = fopen(path, "r");
    if (!text || !file)
        err(EXIT_FAILURE, "%s", path);
    size_t size = fread(text, 1, MAX_SOURCE_SIZE + 1, file);
    if (ferror(file))
        err(EXIT_FAILURE, "%s", path);
    if (size > MAX_SOURCE_SIZE)
        errx(EXIT_FAILURE, "%s: larger than %d bytes", path, MAX_SOURCE_SIZE);
    fclose(file);

    *lexer =
        (struct lexer){.path = path, .text = text, .next = text, .end = text + size, .line = 1};
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        lexer->next += strlen(BYTE_ORDER_MARK);
    lexer_advance(lexer);
}

static void skip_blanks(struct lexer *lexer)
{
    while (*lexer->next == '#' || isspace((unsigned char)*lexer->next)) {
        if (*lexer->next == '#')
            lexer->next += strcspn(lexer->next, "\r\n");
        else if (*lexer->next++ == '\n')
            lexer->line++;
    }
}

static size_t token_length(const struct lexer *lexer)
{
    const char *start = lexer->next;
    if (start == lexer->end)
        return 0;
    if (!isgraph((unsigned char)*start))
        lexer_fail(lexer, "unexpected byte 0x%02x", (unsigned char)*start);

    size_t length = 0;
    while (isalnum((unsigned char)start[length]) || start[length] == '_')
        length++;
    if (length)
        return length;
    bool is_comparison = strchr("<>=!", start[0]) && start[1] == '=';
    bool is_logical = strchr("&|", start[0]) && start[1] == start[0];
    return is_comparison || is_logical ? 2 : 1;
}

void lexer_advance(struct lexer *lexer)
{
    skip_blanks(lexer);
    size_t length = token_length(lexer);
    if (length >= MAX_NAME_SIZE)
        lexer_fail(lexer, "a word is longer than %d characters", MAX_NAME_SIZE - 1);
    memcpy(lexer->token, lexer->next, length);
    lexer->token[length] = '\0';
    lexer->next += length;
}

bool lexer_accept(struct lexer *lexer, const char *token)
{
    if (strcmp(lexer->token, token) != 0)
        return false;
    lexer_advance(lexer);
    return true;
}

void lexer_expect(struct lexer *lexer, const char *token)
{
    if (!lexer_accept(lexer, token))
        lexer_fail(lexer, "expected '%s' before '%s'", token, lexer->token);
}
