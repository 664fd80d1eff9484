/* One row of an option table. The same row parses the option and prints its help. */
#ifndef JG_BASE_OPTION_H
#define JG_BASE_OPTION_H

#include <stdbool.h>
#include <stddef.h>

struct jg_option {
    const char *name;   /* "--cache-sim"; NULL ends a table */
    const char *values; /* "yes|no" */
    const char *help;   /* one short line that ends with the default in brackets; NULL hides it */
    /* Stores `value`, which outlives the options, in `field`. Returns NULL or what is wrong. */
    const char *(*parse)(void *field, const char *value);
    size_t field_offset; /* in the struct that the table describes */
};

/* Parsers for a bool, a const char * and a uint64_t. */
const char *jg_option_parse_flag(void *field, const char *value);
const char *jg_option_parse_text(void *field, const char *value);
const char *jg_option_parse_number(void *field, const char *value);

/* Returns the position of `value` in a list such as "a|b|c", or -1. */
int jg_option_choice(const char *choices, const char *value);

/* Applies "--name=value" to `settings`. Returns false if no row has that name; otherwise sets
 * *problem to NULL or to what is wrong with the value. */
bool jg_option_apply(const struct jg_option *table, void *settings, const char *argument,
                     const char **problem);

#endif
