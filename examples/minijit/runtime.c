#include "runtime.h"

#include <err.h>
#include <stdlib.h>

#include "compiler.h"
#include "heap.h"
#include "profiler.h"

enum {
    PACKED_ALIGNMENT = 16
};

struct runtime {
    struct program *program;
    struct code_heap heap;
    struct code_block *stub;
    struct compiled scratch;
};

static const char *const TIER_NAMES[] = {
    [TIER_BASELINE] = "baseline", [TIER_OPTIMIZED] = "optimized"};

static struct code_block *install(struct runtime *runtime)
{
    return heap_add(&runtime->heap, runtime->scratch.code.bytes, runtime->scratch.code.size);
}

/* Frees the baseline code that will not be called again and has no frame on the stack. */
static void free_dead_code(struct runtime *runtime)
{
    for (unsigned i = 0; i < runtime->program->function_count; i++) {
        struct function *function = &runtime->program->functions[i];
        if (function->baseline && function->calls_left < 0 && function->active_calls == 0) {
            announce_freed(function->baseline);
            heap_remove(&runtime->heap, function->baseline);
            function->baseline = NULL;
        }
    }
}

/* The stub calls this. */
static void *compile_next_tier(void *context, struct function *function)
{
    struct runtime *runtime = context;
    enum tier tier = function->calls_left > 0 ? TIER_BASELINE : TIER_OPTIMIZED;
    free_dead_code(runtime);
    compile_function(&runtime->scratch, function, tier, runtime->stub->start);

    struct code_block *block = install(runtime);
    announce_function(block, function->name, TIER_NAMES[tier], runtime->program->path,
                      &runtime->scratch.lines);
    if (tier == TIER_BASELINE)
        function->baseline = block;
    function->entry = block->start;
    return function->entry;
}

void run_program(struct program *program, struct function *entry, struct runtime_options options)
{
    struct runtime *runtime = calloc(1, sizeof *runtime);
    if (!runtime)
        err(EXIT_FAILURE, "cannot start");
    runtime->program = program;

    /* With pages of its own, a function stays executable while its neighbours are written. */
    heap_open(&runtime->heap, options.pack ? PACKED_ALIGNMENT : HEAP_PAGE_SIZE);

    compile_stub(&runtime->scratch, compile_next_tier, runtime);
    runtime->stub = install(runtime);
    announce_stub(runtime->stub, "compile stub");
    for (unsigned i = 0; i < program->function_count; i++) {
        program->functions[i].entry = runtime->stub->start;
        program->functions[i].calls_left = options.hot_calls;
    }

    /* Optimized code does not look at rax, so C can call it. */
    entry->calls_left = 0;
    ((void (*)(void))compile_next_tier(runtime, entry))();
    heap_close(&runtime->heap);
    free(runtime);
}
