/* Kernels that differ in predictability and dispatch style. */
#include <sys/mman.h>

#include "kernels.h"

enum {
    OPERATIONS = 8,
    END = OPERATIONS
};

/* A byte for each step: random ones below `bound`, which repeat after `first` steps. */
static uint8_t *draw_bytes(struct work *work, size_t bound)
{
    uint8_t *bytes = work->data = map_memory(STEPS + 1, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < STEPS; i++)
        bytes[i] = i < work->first ? draw_below(bound) : bytes[i - work->first];
    return bytes;
}

static void draw_percentages(struct work *work)
{
    draw_bytes(work, 100);
}

static void draw_program(struct work *work)
{
    draw_bytes(work, OPERATIONS)[STEPS] = END;
}

/* Takes a branch in `second` of a hundred steps. */
static uint64_t branch(struct work *work)
{
    const uint8_t *bytes = work->data;
    uint64_t sum = 0;
    for (size_t step = 0; step < STEPS; step++) {
        if (bytes[step] < work->second) {
            sum += bytes[step];
            OPAQUE(sum);
        }
    }
    return sum;
}

static uint64_t branch_free(struct work *work)
{
    const uint8_t *bytes = work->data;
    uint64_t sum = 0;
    for (size_t step = 0; step < STEPS; step++)
        sum += bytes[step] & -(uint64_t)(bytes[step] < work->second);
    return sum;
}

/* Inner loops of 8 to 15 turns, until the turns add up to the steps. */
static uint64_t loops(struct work *work)
{
    const uint8_t *bytes = work->data;
    uint64_t turns = 0;
    while (turns < STEPS) {
        for (unsigned left = 8 + *bytes++; left; left--) {
            turns++;
            OPAQUE(turns);
        }
    }
    return turns;
}

#define EACH_OPERATION(DO)                                                                         \
    DO(0, value + 3)                                                                               \
    DO(1, value ^ 5)                                                                               \
    DO(2, value - 7)                                                                               \
    DO(3, value << 1)                                                                              \
    DO(4, value | 9)                                                                               \
    DO(5, ~value)                                                                                  \
    DO(6, value >> 1)                                                                              \
    DO(7, -value)

#define CASE(number, result)                                                                       \
    case number:                                                                                   \
        value = (result);                                                                          \
        break;

static uint64_t run_switch(struct work *work)
{
    uint64_t value = 0;
    for (const uint8_t *code = work->data;;) {
        switch (*code++) {
            EACH_OPERATION(CASE)
        default:
            return value;
        }
    }
}

#define LABEL(number, result) &&label_##number,
#define THREAD(number, result)                                                                     \
    label_##number : value = (result);                                                             \
    goto *labels[*code++];

static uint64_t run_threaded(struct work *work)
{
    static const void *const labels[] = {EACH_OPERATION(LABEL) && end};
    const uint8_t *code = work->data;
    uint64_t value = 0;
    goto *labels[*code++];
    EACH_OPERATION(THREAD)
end:
    return value;
}

#define NAME(number, result) operation_##number,
#define FUNCTION(number, result)                                                                   \
    static uint64_t operation_##number(uint64_t value)                                             \
    {                                                                                              \
        return (result);                                                                           \
    }
EACH_OPERATION(FUNCTION)

static uint64_t run_calls(struct work *work)
{
    static uint64_t (*const operations[])(uint64_t) = {EACH_OPERATION(NAME)};
    uint64_t value = 0;
    for (const uint8_t *code = work->data; *code != END; code++)
        value = operations[*code](value);
    return value;
}

const struct kernel branch_kernels[] = {
    {"branch", draw_percentages, branch},
    {"branch-free", draw_percentages, branch_free},
    {"loops", draw_program, loops},
    {"switch", draw_program, run_switch},
    {"threaded", draw_program, run_threaded},
    {"calls", draw_program, run_calls},
    {0},
};
