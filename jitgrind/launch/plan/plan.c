#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/installation.h"
#include "base/session.h"
#include "jitgrind.h"
#include "plan/ir_lines.h"
#include "plan/user_flags.h"

struct planner {
    const struct options *options;
    const struct program *program;
    const struct runtime *runtime;
    const char *scratch;
    const char *probe_output; /* NULL until a switch asks for it */
    struct words user_flags;
    struct words arguments;
    struct plan plan;
};

/* The user's flags are left out, since they may load code or wait for a debugger. */
static const char *run_probe(const struct runtime *runtime, const struct program *program)
{
    struct words command = {0};
    words_add(&command, program->path);
    for (size_t i = 0; runtime->probe[i]; i++)
        words_add(&command, runtime->probe[i]);
    struct words unset = words_split(runtime->flag_variables, " ");
    return helper_output(&command, &unset);
}

static const char *probed(struct planner *planner)
{
    if (!planner->probe_output)
        planner->probe_output = run_probe(planner->runtime, planner->program);
    return planner->probe_output;
}

static bool has_agent(const char *name)
{
    return access(installed_agent(name), R_OK) == 0;
}

static bool follows_all_runtimes(const struct options *options)
{
    return options->children != CHILDREN_NONE &&
           !words_match_any(&options->tool_options, "--trace-children-skip*");
}

static bool applies(struct planner *planner, const struct runtime_switch *item)
{
    return (!item->stable || planner->options->stable) &&
           (!item->needs_tool || follows_all_runtimes(planner->options)) &&
           !words_match_any(&planner->user_flags, item->unless) &&
           (!item->only_if || words_match_any(&planner->user_flags, item->only_if)) &&
           (!item->agent || has_agent(item->agent)) &&
           (!item->without_agent || !has_agent(item->without_agent)) &&
           (!item->if_probed || strstr(probed(planner), item->if_probed)) &&
           (!item->unless_probed || !strstr(probed(planner), item->unless_probed)) &&
           (!item->since || strverscmp(probed(planner), item->since) >= 0) &&
           (!item->before || strverscmp(probed(planner), item->before) < 0);
}

static const char *expand(const struct planner *planner, const struct runtime_switch *item,
                          const char *text)
{
    if (item->agent)
        text = replace_all(text, "{agent}", installed_agent(item->agent));
    text = replace_all(text, "{agents}", installed_agent(""));
    return replace_all(text, "{scratch}", planner->scratch);
}

/* Returns false if the user's own value stands. */
static bool add_variable(struct planner *planner, const struct runtime_switch *item)
{
    const char *setting = expand(planner, item, item->variable);
    const char *own = getenv(format("%.*s", (int)strcspn(setting, "="), setting));
    if (own && !item->separator)
        return false;
    const char *rest = own && *own ? own : item->if_unset;
    words_add(&planner->plan.variables,
              rest ? format("%s%s%s", setting, item->separator, rest) : setting);
    return true;
}

static void add_switch(struct planner *planner, const struct runtime_switch *item)
{
    if (!applies(planner, item) || (item->variable && !add_variable(planner, item)))
        return;
    struct words arguments = words_split(item->arguments, " ");
    for (size_t i = 0; i < arguments.count; i++)
        words_add(&planner->arguments, expand(planner, item, arguments.items[i]));
    if (item->note && !planner->options->quiet)
        words_add(&planner->plan.notes, item->note);
    if (item->leaves)
        words_add(&planner->plan.leftovers, item->leaves);
}

static void move_arguments_to_list(struct planner *planner)
{
    const char *name = planner->runtime->flag_variables;
    const char *list = getenv(name);
    for (size_t i = planner->arguments.count; i-- > 0;)
        list = list && *list ? format("%s,%s", planner->arguments.items[i], list)
                             : planner->arguments.items[i];
    if (planner->arguments.count)
        words_add(&planner->plan.variables, format("%s=%s", name, list));
    planner->arguments = (struct words){0};
}

static void add_valgrind(struct planner *planner)
{
    const struct options *options = planner->options;
    struct words *command = &planner->plan.command;
    words_add(&planner->plan.variables, format("VALGRIND_LIB=%s", installed_tool_folder()));
    words_add(&planner->plan.variables, planner->runtime->resolves_links
                                            ? "JITGRIND_CONTROL=/dev/zero"
                                            : "JITGRIND_CONTROL=" JITGRIND_CONTROL_PATH);
    words_add(command, valgrind_program("valgrind"));
    /* The last --tool counts. The first makes callgrind_control see the process. */
    struct words defaults = words_split(
        "--tool=callgrind --tool=jitgrind --dump-instr=yes --collect-jumps=yes --stacks=yes", " ");
    words_add_all(command, &defaults, 0);
    /* Valgrind's own limit is 500, which servers pass. */
    const char *own_defaults = getenv("VALGRIND_OPTS");
    if (!own_defaults || !strstr(own_defaults, "--max-threads="))
        words_add(command, "--max-threads=2000");
    if (!options->verbose && !options->quiet)
        words_add(command, "-q");
    words_add(command, format("--jitgrind-out-file=%s", options->out_file));
    if (!options->dry_run)
        words_add(command, format("--progress-file=%s", session_progress_file(planner->scratch)));
    if (!options->dry_run && !options->plain && options->children != CHILDREN_NONE)
        words_add(command, format("--exec-through=%s", session_command(planner->scratch)));
    words_add_all(command, &options->tool_options, 0);
}

/* How many of the program's arguments, with its name, stay ahead of the switches. */
static size_t leading_arguments(const struct runtime *runtime, const struct words *arguments)
{
    for (size_t i = 1; i < arguments->count; i++) {
        if (matches_any(runtime->first_argument, arguments->items[i]))
            return i + 1;
        if (arguments->items[i][0] != '-')
            break;
    }
    return 1;
}

static void add_client(struct planner *planner)
{
    const struct runtime *runtime = planner->runtime;
    const struct program *program = planner->program;
    struct words *command = &planner->plan.command;
    struct words own = program->arguments;
    if (planner->options->ir_lines && runtime == runtime_named("lli"))
        own = ir_lines_prepare(program, planner->scratch, planner->options->dry_run);
    const char *path = runtime->needs_real_path ? program->real_path : program->path;
    words_add(command, path[0] == '-' ? format("./%s", path) : path);
    size_t next = 1;
    for (size_t count = leading_arguments(runtime, &own); next < count; next++)
        words_add(command, own.items[next]);
    words_add_all(command, &planner->arguments, 0);
    words_add_all(command, &own, next);
}

struct plan plan_make(const struct options *options, const struct program *program,
                      const char *scratch)
{
    const struct runtime *runtime = options->runtime ? options->runtime : program->runtime;
    if (!runtime)
        runtime = &other_runtime;
    if (options->ir_lines && runtime != runtime_named("lli"))
        fail(STATUS_FAILED, "--ir-lines works with lli, and the program is %s", program->path);
    struct planner planner = {.options = options,
                              .program = program,
                              .runtime = runtime,
                              .scratch = scratch,
                              .user_flags = user_flags_find(runtime, program)};
    for (size_t i = 0; i < MAX_SWITCHES && !options->plain && runtime->engine_switches; i++)
        add_switch(&planner, &runtime->engine_switches[i]);
    for (size_t i = 0; i < MAX_SWITCHES && !options->plain; i++)
        add_switch(&planner, &runtime->switches[i]);
    if (runtime->flag_list)
        move_arguments_to_list(&planner);
    add_valgrind(&planner);
    add_client(&planner);
    return planner.plan;
}
