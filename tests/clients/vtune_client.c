/* Sends every event of VTune's JIT API, finding the collector as Intel's static library does. */
#include <dlfcn.h>
#include <stdlib.h>

#include "../../jitgrind/agents/vtune/interface.h"
#include "agent_code.h"

static __typeof__(NotifyEvent) *notify;

static void expect(unsigned result, unsigned event, const void *data)
{
    if (notify(event, data) != result)
        abort();
}

static char *load(unsigned id, const char *name, char *code)
{
    expect(1, VTUNE_LOAD, &(struct vtune_load){id, name, code, CODE_SIZE, .file = NULL});
    return code;
}

static void with_lines(void)
{
    const struct vtune_line lines[] = {{8, 20}, {4, 10}, {8, 99}, {11, 30}};
    struct vtune_load_v2 event = {1,     "lined", new_code(), CODE_SIZE, 4,
                                  lines, "C",     "a.x",      "engine"};
    expect(1, VTUNE_LOAD_V2, &event);
    run_code(event.address, 2);
}

static void in_two_regions(void)
{
    char *hot = load(2, "split", new_code());
    char *cold = load(2, "only the first name counts", new_code());
    run_code(hot, 2);
    run_code(cold, 1);
}

/* The innermost range is reported before its parent. */
static void with_inlining(void)
{
    char *code = new_code();
    struct vtune_load_v2 outer = {3,    "outer",   code, CODE_SIZE, 1, &(struct vtune_line){11, 5},
                                  NULL, "outer.x", NULL};
    struct vtune_inline_load middle = {
        4, 3, "middle", code + 2, 6, 1, &(struct vtune_line){6, 6}, NULL, "middle.x"};
    struct vtune_inline_load inner = {
        5, 4, "inner", code + 4, 2, 1, &(struct vtune_line){2, 7}, NULL, "inner.x"};
    expect(1, VTUNE_LOAD_V3, &outer);
    expect(1, VTUNE_INLINE_LOAD, &inner);
    expect(1, VTUNE_INLINE_LOAD, &middle);
    run_code(code, 1);
}

static void updated(void)
{
    char *code = load(6, "patched", new_code());
    run_code(code, 1);
    expect(1, VTUNE_UPDATE, &(struct vtune_load){.id = 6, .address = code + 3, .size = 2});
    run_code(code, 2);
    expect(1, VTUNE_UPDATE_V2, &(struct vtune_update_v2){.address = code + 3, .size = 2});
    run_code(code, 3);
}

static void overwritten_then_unloaded(void)
{
    char *code = load(7, "old", new_code());
    run_code(code, 1);
    load(8, "new", code);
    expect(0, VTUNE_UNLOAD, &(unsigned){7});
    run_code(code, 2);
    expect(1, VTUNE_UNLOAD, &(unsigned){8});
    run_code(code, 4);
}

static void refused(void)
{
    char *code = new_code();
    expect(0, VTUNE_LOAD, NULL);
    expect(0, VTUNE_LOAD, &(struct vtune_load){.id = 0, .name = "f", .address = code, .size = 1});
    expect(0, VTUNE_LOAD, &(struct vtune_load){.id = 9, .name = NULL, .address = code, .size = 1});
    expect(0, VTUNE_LOAD, &(struct vtune_load){.id = 9, .name = "f", .address = NULL, .size = 1});
    expect(0, VTUNE_LOAD, &(struct vtune_load){.id = 9, .name = "f", .address = code, .size = 0});
    expect(0, VTUNE_UPDATE, &(struct vtune_load){.id = 9, .address = code, .size = 1});
    expect(0, 1000, code);
}

int main(void)
{
    void *collector = dlopen(getenv("INTEL_JIT_PROFILER64"), RTLD_LAZY);
    __typeof__(Initialize) *initialize = dlsym(collector, "Initialize");
    notify = dlsym(collector, "NotifyEvent");
    if (initialize() != 1)
        return 3;
    with_lines();
    in_two_regions();
    with_inlining();
    updated();
    overwritten_then_unloaded();
    refused();
    expect(1, VTUNE_SHUTDOWN, NULL);
    return 0;
}
