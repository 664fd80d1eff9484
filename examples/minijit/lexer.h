/* Splits a source file into tokens: names, numbers and punctuation. */
#ifndef MINIJIT_LEXER_H
#define MINIJIT_LEXER_H

#include <stdbool.h>

#include "program.h"

struct lexer {
    const char *path;
    char *text;
    const char *next, *end;
    uint32_t line;
    char token[MAX_NAME_SIZE]; /* the one that comes next; empty at the end of the file */
};

/* Reads the file and its first token. The caller frees `text`. */
void lexer_open(struct lexer *lexer, const char *path);

void lexer_advance(struct lexer *lexer);

/* Steps over the next token if it is `token`. */
bool lexer_accept(struct lexer *lexer, const char *token);
void lexer_expect(struct lexer *lexer, const char *token);

/* Prints "FILE:LINE: message" and exits. */
_Noreturn void lexer_fail(const struct lexer *lexer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
