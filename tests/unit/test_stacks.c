/* The stacks file of a random run, against a model that works out the whole stack at each step. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/stacks.h"
#include "profile/counting.h"
#include "profile/transfers.h"
#include "profile/tree/merging.h"
#include "toy_run.h"

/* Each function is named by a letter: a to k are machine code, and X to Z are interpreted. */
enum {
    BOTTOM = 10,
    SLOT_SIZE = 256,
    /* In each function, after its entry of 1 to 11 instructions. */
    CALL_AT = 16,
    RETURN_AT = 20,
    DISPATCH_AT = 24,
    JUMPS_AT = 32,
    RESTORER = TOY_START + TOY_SIZE - 1,
    MAX_DEPTH = 24,
    THREADS = 3,
    KEY_SIZE = 2 * MAX_DEPTH + 8,
    MAX_KEYS = 1 << 13,
};

enum entry {
    CALLED,
    SIGNALLED,
    JUMPED,
    DISPATCHED
};

struct frame {
    unsigned function;
    enum entry entry;
    uint64_t return_address;
    char interpreted[MAX_DEPTH + 1];
};

struct thread {
    struct frame frames[MAX_DEPTH];
    unsigned depth, interpreted_count, role;
    char name;
    uint64_t stack_pointer;
    struct jg_thread *real;
};

struct sums {
    struct {
        char key[KEY_SIZE];
        uint64_t cost, calls;
    } items[MAX_KEYS];
};

struct rules {
    unsigned functions;
    bool jumps, sets_roles, names_late;
    size_t max_paths;
    /* Reduces a folded stack, which starts with the thread's name, to what is compared. */
    void (*describe)(char *key, const char *stack, unsigned role);
};

static struct {
    struct rules rules;
    struct thread threads[THREADS], *thread;
    struct sums expected, written;
    uint64_t merged;
    unsigned seed;
} model;

static unsigned choose(unsigned count)
{
    return (unsigned)rand_r(&model.seed) / 16 % count;
}

/* The functions of the first `length` letters, each once, the innermost first. */
static void recent(char *order, const char *stack, size_t length, size_t limit)
{
    size_t count = 0;
    for (order[0] = 0; --length && count < limit; order[count] = 0)
        if (!strchr(order, stack[length]))
            order[count++] = stack[length];
}

static void whole_stack(char *key, const char *stack, unsigned role)
{
    sprintf(key, "%s %u", stack, role);
}

/* What folding promises to keep. */
static void set_and_order(char *key, const char *stack, unsigned role)
{
    char order[KEY_SIZE];
    recent(order, stack, strlen(stack), 8);
    key += sprintf(key, "%c %u %.8s ", stack[0], role, order);
    for (const char *letter = "abcdefghijkXYZ"; *letter; letter++)
        *key++ = strchr(stack, *letter) ? '+' : '-';
    *key = 0;
}

static void thread_and_role(char *key, const char *stack, unsigned role)
{
    sprintf(key, "%c %u", stack[0], role);
}

static void add(struct sums *sums, const char *stack, unsigned role, uint64_t cost, uint64_t calls)
{
    char key[KEY_SIZE];
    model.rules.describe(key, stack, role);
    size_t slot = 0;
    for (const char *next = key; *next; next++)
        slot = (slot * 131 + (size_t)*next) % MAX_KEYS;
    while (*sums->items[slot].key && strcmp(sums->items[slot].key, key) != 0)
        slot = (slot + 1) % MAX_KEYS;
    snprintf(sums->items[slot].key, KEY_SIZE, "%s", key);
    sums->items[slot].cost += cost;
    sums->items[slot].calls += calls;
}

static void append_and_fold(char *stack, char function)
{
    size_t length = strlen(stack) + 1;
    char whole[KEY_SIZE];
    stack[length - 1] = function;
    stack[length] = 0;
    for (size_t shorter = length - 1; shorter > 1; shorter--) {
        if (stack[shorter - 1] != function)
            continue;
        set_and_order(whole, stack, 0);
        char prefix[KEY_SIZE] = "";
        char key[KEY_SIZE];
        set_and_order(key, memcpy(prefix, stack, shorter), 0);
        if (!strcmp(key, whole)) {
            stack[shorter] = 0;
            return;
        }
    }
}

static struct frame *top(void)
{
    return &model.thread->frames[model.thread->depth - 1];
}

/* The frame that the first indirect jump of this one's chain came from; or this one. */
static struct frame *lasting(struct frame *frame)
{
    struct frame *found = frame;
    for (; frame->entry >= JUMPED; frame--)
        found = frame->entry == DISPATCHED ? frame - 1 : found;
    return found;
}

/* The stack up to the entry of `last`, and then with its interpreted functions if wanted. */
static void stack_of(char *stack, struct frame *last, bool with_interpreted)
{
    if (last == model.thread->frames)
        sprintf(stack, "%c", model.thread->name);
    else
        stack_of(stack, last->entry == DISPATCHED ? lasting(last) : last - 1, true);
    append_and_fold(stack, (char)('a' + last->function));
    for (const char *next = last->interpreted; with_interpreted && *next; next++)
        append_and_fold(stack, *next);
}

static void expect(struct frame *frame, bool with_interpreted, uint64_t cost, uint64_t calls)
{
    char stack[KEY_SIZE];
    stack_of(stack, frame, with_interpreted);
    add(&model.expected, stack, model.thread->role, cost, calls);
}

static uint64_t start_of(unsigned function)
{
    return TOY_START + function * SLOT_SIZE;
}

static void run(unsigned offset, unsigned count, enum jg_exit exit, uint64_t target)
{
    expect(top(), true, count, 0);
    toy_run(start_of(top()->function) + offset, count, exit, target);
}

static void work(void)
{
    run(0, top()->function + 1, JG_EXIT_FALL_THROUGH, 0);
}

static void push(unsigned function, enum entry entry, uint64_t return_address)
{
    model.thread->frames[model.thread->depth++] =
        (struct frame){function, entry, return_address, ""};
    expect(top(), false, 0, 1);
    work();
}

static void pop_to(struct frame *frame)
{
    for (struct frame *gone = frame + 1; gone <= top(); gone++)
        strncat(lasting(frame)->interpreted, gone->interpreted, MAX_DEPTH);
    model.thread->depth = (unsigned)(frame - model.thread->frames) + 1;
}

static void call(unsigned function)
{
    run(CALL_AT, 1, JG_EXIT_INDIRECT_CALL, start_of(function));
    push(function, CALLED, start_of(top()->function) + CALL_AT + 1);
}

static void take_signal(unsigned handler)
{
    uint64_t address = start_of(top()->function) + CALL_AT + 2;
    toy.stack_pointer -= 128;
    jg_signal_entered(&toy.profile, jg_site_at(&toy.profile, address), toy.stack_pointer + 128,
                      start_of(handler), (struct jg_point){RESTORER, toy.stack_pointer + 8});
    push(handler, SIGNALLED, address);
}

static void jump(unsigned function, enum entry entry)
{
    if (function == top()->function || model.thread->depth == 1)
        return;
    if (entry == JUMPED)
        run(JUMPS_AT + function, 1, JG_EXIT_JUMP, start_of(function));
    else
        run(DISPATCH_AT, 1, JG_EXIT_INDIRECT_JUMP, start_of(function));
    struct frame *frame = top();
    while (frame->function != function && frame->entry >= JUMPED)
        frame--;
    if (frame->function != function) {
        push(function, entry, 0);
        return;
    }
    pop_to(frame);
    expect(frame, false, 0, 1);
}

static void go_back(void)
{
    struct frame *frame = top();
    while (frame->entry >= JUMPED)
        frame--;
    if (frame == model.thread->frames)
        return;
    run(RETURN_AT, 1, JG_EXIT_RETURN, frame->entry == CALLED ? frame->return_address : RESTORER);
    if (frame->entry == SIGNALLED) {
        toy.stack_pointer += 120;
        jg_signal_left(&toy.profile, (struct jg_point){frame->return_address, toy.stack_pointer},
                       0);
    }
    pop_to(frame - 1);
}

static void interpret(char name)
{
    struct jg_running *running = &toy.profile.running;
    struct frame *frame = lasting(top());
    jg_enter_interpreted(running, jg_interpreted_function(running, (char[]){name, 0}, NULL, 0), 0);
    frame->interpreted[strlen(frame->interpreted) + 1] = 0;
    frame->interpreted[strlen(frame->interpreted)] = name;
    model.thread->interpreted_count++;
    expect(frame, true, 0, 1);
}

static void leave_interpreted(void)
{
    struct frame *frame = top();
    while (!*frame->interpreted)
        frame--;
    frame->interpreted[strlen(frame->interpreted) - 1] = 0;
    jg_leave_interpreted(&toy.profile.running, --model.thread->interpreted_count);
}

static void rename_thread(void)
{
    model.thread->name = (char)('1' + choose(2));
    jg_name_thread(&toy.profile.running,
                   jg_name(&toy.profile.map.names, (char[]){model.thread->name, 0}));
}

static void switch_to(unsigned index)
{
    if (model.thread)
        model.thread->stack_pointer = toy.stack_pointer;
    struct thread *thread = model.thread = &model.threads[index];
    bool is_new = !thread->real;
    if (is_new)
        *thread = (struct thread){{{.function = BOTTOM}},
                                  .depth = 1,
                                  .stack_pointer = (index + 1) << 20,
                                  .real = jg_thread_start(&toy.profile.threads, index + 1)};
    jg_thread_run(&toy.profile.threads, thread->real);
    toy.stack_pointer = thread->stack_pointer;
    if (is_new) {
        rename_thread();
        jg_note_start(&toy.profile, start_of(BOTTOM));
        work();
    }
}

static void take_rare_step(void)
{
    unsigned kind = choose(200);
    if (kind == 0) {
        jg_profile_zero(&toy.profile);
        memset(&model.expected, 0, sizeof model.expected);
    } else if (kind < 20) {
        rename_thread();
    } else if (kind < 60) {
        switch_to(choose(THREADS));
    } else if (kind < 62) {
        /* Enough to fill the tally. */
        expect(top(), true, 20000ULL * (top()->function + 1), 0);
        for (int i = 0; i < 20000; i++)
            toy_run(start_of(top()->function), top()->function + 1, JG_EXIT_FALL_THROUGH, 0);
    } else if (model.rules.sets_roles) {
        unsigned role = choose(3);
        assert_int_equal(jg_set_role(&toy.profile.running, role), model.thread->role);
        model.thread->role = role;
    }
}

static void take_step(void)
{
    unsigned function = choose(model.rules.functions);
    unsigned kind = choose(20);
    bool has_room = model.thread->depth < MAX_DEPTH;
    if (kind < 5 && has_room)
        call(function);
    else if (kind == 5 && has_room)
        take_signal(function);
    else if (kind > 5 && kind < 10 && has_room && model.rules.jumps)
        jump(function, kind < 8 ? JUMPED : DISPATCHED);
    else if (kind == 10 && model.thread->interpreted_count < MAX_DEPTH / 2)
        interpret((char)('X' + choose(3)));
    else if (kind == 11 && model.thread->interpreted_count)
        leave_interpreted();
    else if (kind == 12)
        take_rare_step();
    else if (kind > 12)
        go_back();
}

static void read_stacks(char *text)
{
    static char names[256], functions[256], stacks[2 * MAX_KEYS][KEY_SIZE];
    unsigned name_count = 0, function_count = 0, node_count = 0;
    functions[0] = '+';
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        uint64_t fields[6] = {0};
        char *next = strchr(line, ' ');
        for (int i = 0; i < 6; i++)
            fields[i] = strtoull(next, &next, 10);
        if (!strncmp(line, "merged", 6))
            model.merged = fields[0];
        if (line[1] != ' ' || line[0] == 'S')
            continue;
        if (line[0] == 'N') {
            names[++name_count] = line[2];
        } else if (line[0] == 'F' || line[0] == 'I') {
            functions[++function_count] = names[fields[0]];
        } else if (line[0] == 't') {
            sprintf(stacks[++node_count], "%c", names[fields[0]]);
        } else {
            char *stack = memcpy(stacks[++node_count], stacks[fields[0]], KEY_SIZE);
            strncat(stack, (char[]){functions[fields[1]], 0}, 2);
            if (fields[4] || fields[5])
                add(&model.written, stack, (unsigned)fields[3], fields[5], fields[4]);
        }
    }
}

static void write_and_read(void)
{
    static const uint32_t weights[JG_EVENT_COUNT];
    struct jg_report report;
    struct jg_sink sink = {0};
    jg_prepare_reports(&toy.profile);
    jg_report_build(&report, &toy.profile, 0);
    jg_write_stacks(&report, &(struct jg_part){.centicycles = weights}, &sink);
    read_stacks((char *)jg_sink_text(&sink));
    jg_sink_close(&sink);
    jg_report_free(&report);
}

static void name_functions(void)
{
    for (unsigned i = 0; i <= BOTTOM; i++)
        toy_load(JG_CHANNEL_REQUEST, start_of(i), SLOT_SIZE, (char[]){(char)('a' + i), 0}, 0);
}

static void start(unsigned seed, struct rules rules)
{
    memset(&model, 0, sizeof model);
    model.rules = rules;
    model.seed = seed;
    toy_start_with_stacks(rules.max_paths ? rules.max_paths : MAX_KEYS);
    if (!rules.names_late)
        name_functions();
    switch_to(0);
}

static int compare_items(const void *left, const void *right)
{
    return strcmp(left, right);
}

static void finish(void)
{
    if (model.rules.names_late)
        name_functions();
    write_and_read();
    jg_profile_free(&toy.profile);
    qsort(model.expected.items, MAX_KEYS, sizeof *model.expected.items, compare_items);
    qsort(model.written.items, MAX_KEYS, sizeof *model.written.items, compare_items);
    for (size_t i = MAX_KEYS; i--;) {
        assert_string_equal(model.written.items[i].key, model.expected.items[i].key);
        assert_int_equal(model.written.items[i].cost, model.expected.items[i].cost);
        if (!model.rules.max_paths)
            assert_int_equal(model.written.items[i].calls, model.expected.items[i].calls);
    }
}

static void play(struct rules rules)
{
    for (unsigned seed = 1; seed <= 8; seed++) {
        rules.functions = 2 + seed;
        start(seed, rules);
        for (int step = 0; step < 800; step++)
            take_step();
        finish();
    }
}

TEST(every_stack_has_the_models_cost_and_calls)
{
    play((struct rules){.jumps = true, .describe = whole_stack});
}

TEST(late_names_give_the_same_stacks)
{
    play((struct rules){.names_late = true, .describe = whole_stack});
}

TEST(with_roles_folding_keeps_the_set_and_the_order_of_functions)
{
    play((struct rules){.jumps = true, .sets_roles = true, .describe = set_and_order});
}

TEST(past_the_limit_threads_and_roles_keep_their_costs)
{
    play((struct rules){
        .jumps = true, .sets_roles = true, .max_paths = 64, .describe = thread_and_role});
}

/* The old paths are freed as it goes, so the sanitizer has a part in this test. */
TEST(merging_a_large_tree_keeps_the_dear_paths_and_sums_the_rest)
{
    static struct jg_interpreted functions[10000];
    toy_start_with_stacks(JG_COUNT_OF(functions));
    struct jg_call_tree *tree = &toy.profile.tree;
    jg_free_paths(jg_take_paths(tree));
    struct jg_path *top = jg_add_path(tree, &(struct jg_path){.kind = JG_PATH_TOP});
    for (size_t i = 0; i < JG_COUNT_OF(functions); i++) {
        struct jg_path *path = jg_extend_path(tree, top, JG_PATH_INTERPRETED, &functions[i], NULL);
        jg_path_costs(tree, path)[tree->columns->of[JG_IR]] = i % 2 ? 1 : 1000000;
    }
    /* The second time, the paths are those that the first has made. */
    for (int round = 0; round < 2; round++) {
        jg_merge_cheap_paths(tree, 5001);
        assert_int_equal(tree->paths.all.count, 5002);
        for (size_t i = 1; i < tree->paths.all.count; i++) {
            const struct jg_path *path = tree->paths.all.items[i];
            assert_ptr_equal(path->parent, tree->paths.all.items[0]);
            assert_int_equal(jg_path_instructions(tree, path), i == 2 ? 5000 : 1000000);
        }
    }
    jg_profile_free(&toy.profile);
}

TEST(merging_bounds_the_tree_and_spares_a_hot_stack_that_comes_late)
{
    start(1, (struct rules){9, .max_paths = 200, .describe = whole_stack});
    for (int step = 0; step < 6000; step++) {
        if (choose(2) && model.thread->depth < 8)
            call(choose(9));
        else
            go_back();
        assert_true(toy.profile.tree.paths.all.count <= 200);
        if (step != 3000)
            continue;
        while (model.thread->depth > 1)
            go_back();
        call(9);
        for (int i = 0; i < 999; i++)
            work();
        go_back();
    }
    write_and_read();
    jg_profile_free(&toy.profile);
    uint64_t hot = 0;
    for (size_t i = 0; i < MAX_KEYS; i++)
        hot += strcmp(model.written.items[i].key + 1, "kj 0") ? 0 : model.written.items[i].cost;
    assert_int_equal(hot, 1000 * 10 + 1);
    assert_true(model.merged > 500);
}

static size_t paths_after_recursion(unsigned functions, unsigned depth)
{
    start(1, (struct rules){.describe = whole_stack});
    for (unsigned i = 0, caller = BOTTOM; i < depth; caller = i++ % functions) {
        toy_run(start_of(caller) + CALL_AT, 1, JG_EXIT_INDIRECT_CALL, start_of(i % functions));
        toy_run(start_of(i % functions), 1, JG_EXIT_FALL_THROUGH, 0);
    }
    size_t count = toy.profile.tree.paths.all.count;
    jg_profile_free(&toy.profile);
    return count;
}

TEST(depth_does_not_grow_the_tree)
{
    for (unsigned functions = 1; functions < BOTTOM; functions++)
        assert_int_equal(paths_after_recursion(functions, 10000),
                         paths_after_recursion(functions, 30));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stack_has_the_models_cost_and_calls),
        cmocka_unit_test(late_names_give_the_same_stacks),
        cmocka_unit_test(with_roles_folding_keeps_the_set_and_the_order_of_functions),
        cmocka_unit_test(past_the_limit_threads_and_roles_keep_their_costs),
        cmocka_unit_test(merging_a_large_tree_keeps_the_dear_paths_and_sums_the_rest),
        cmocka_unit_test(merging_bounds_the_tree_and_spares_a_hot_stack_that_comes_late),
        cmocka_unit_test(depth_does_not_grow_the_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
