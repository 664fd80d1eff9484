/* The s/old/new/flags expressions of --mod-filename and --mod-funcname. */
#ifndef ANNOTATE_REWRITE_H
#define ANNOTATE_REWRITE_H

#include <regex.h>
#include <stdbool.h>

#include "support/arena.h"

struct rewrite {
    regex_t pattern;
    const char *replacement;
    bool is_global;
};

/* Ends the program with a message if the expression is wrong. */
struct rewrite *rewrite_compile(struct arena *arena, const char *expression);

/* Returns the new text, which the caller frees with jg_release. */
char *rewrite_apply(const struct rewrite *rewrite, const char *text);

#endif
