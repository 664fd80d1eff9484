/* Builds machines from option text, for the tests of the models. */
#ifndef JG_TESTS_MACHINES_H
#define JG_TESTS_MACHINES_H

#include <stdio.h>
#include <string.h>

#include "model/machine.h"
#include "unit.h"

enum {
    PROBLEM_SIZE = 256
};

/* `options` has spaces between them. Returns NULL, with the reason in `problem`, if refused. */
static inline struct jg_machine *try_machine(const char *options, jg_host_file_reader *read_file,
                                             char problem[PROBLEM_SIZE])
{
    struct jg_machine_settings *settings = jg_machine_settings_create();
    struct jg_machine *machine = NULL;
    struct jg_sink reason = {0};
    const char *complaint = NULL;
    char words[1024], *rest;
    snprintf(words, sizeof words, "%s", options);
    for (char *word = strtok_r(words, " ", &rest); word && !complaint;
         word = strtok_r(NULL, " ", &rest))
        assert_true(jg_option_apply(jg_machine_options, settings, word, &complaint));
    if (!complaint)
        machine = jg_machine_create(settings, read_file, &reason);
    snprintf(problem, PROBLEM_SIZE, "%s", complaint ? complaint : jg_sink_text(&reason));
    jg_sink_close(&reason);
    jg_release(settings);
    return machine;
}

static inline struct jg_machine *make_machine(const char *options)
{
    char problem[PROBLEM_SIZE];
    struct jg_machine *machine = try_machine(options, NULL, problem);
    assert_string_equal(problem, "");
    return machine;
}

#endif
