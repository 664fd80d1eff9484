/* Random machines on random traces: the models, the models behind their filters and the naive
 * reference must agree on every event. */
#include "base/text.h"
#include "machines.h"
#include "naive_memory.h"

enum {
    MACHINES = 100,
    ACCESSES = 4000,
    INSTRUCTIONS = 4, /* few enough for each to have its own stride entry */
};

struct trial {
    uint64_t seed;
    struct naive_design design;
    bool eviction_pairs;
    char options[1024];
    uint64_t addresses[INSTRUCTIONS + 1], strides[INSTRUCTIONS + 1];
    uint64_t skipped;
    jg_event_set seen;
};

#define PICK(trial, ...)                                                                           \
    ((const unsigned[]){__VA_ARGS__})[random_below(                                                \
        &(trial)->seed, sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned))]

#define ADD_OPTION(trial, ...)                                                                     \
    snprintf((trial)->options + strlen((trial)->options),                                          \
             sizeof(trial)->options - strlen((trial)->options), __VA_ARGS__)

static void choose_cache(struct trial *trial, int level, unsigned line_size,
                         enum naive_policy policy)
{
    static const char *const names[] = {"I1", "D1", "L2", "LL"};
    struct naive_shape *shape = &trial->design.caches[level];
    shape->sets = level < NAIVE_L2 ? PICK(trial, 1, 2, 3, 4, 4, 4) : PICK(trial, 1, 5, 8, 16);
    shape->ways = PICK(trial, 1, 2, 3, 4, 8, 12, 16, 20);
    shape->line_size = line_size;
    shape->policy = policy;
    ADD_OPTION(trial, " --%s=%u,%u,%u", names[level], shape->sets * shape->ways * line_size,
               shape->ways, line_size);
}

static void choose_caches(struct trial *trial, const enum naive_policy policies[3], bool has_middle)
{
    static const char *const names[] = {"lru", "plru", "srrip"};
    unsigned outer_line = PICK(trial, 32, 64, 64, 128);
    choose_cache(trial, NAIVE_I1, PICK(trial, 16, 64, 64), policies[0]);
    choose_cache(trial, NAIVE_D1, PICK(trial, 32, 64, 64, 128), policies[0]);
    if (has_middle)
        choose_cache(trial, NAIVE_L2, outer_line, policies[1]);
    choose_cache(trial, NAIVE_LL, outer_line, policies[2]);
    ADD_OPTION(trial, " --replacement=%s,%s,%s", names[policies[0]], names[policies[1]],
               names[policies[2]]);
}

static void choose_tlb(struct trial *trial, struct naive_shape *shape, const char *name,
                       unsigned sets)
{
    shape->sets = sets;
    shape->ways = PICK(trial, 1, 2, 4, 6, 20);
    ADD_OPTION(trial, " --%s=%u,%u", name, sets * shape->ways, shape->ways);
}

static void choose_tlbs(struct trial *trial)
{
    struct naive_design *design = &trial->design;
    choose_tlb(trial, &design->tlbs[0], "ITLB", PICK(trial, 1, 2));
    choose_tlb(trial, &design->tlbs[1], "DTLB", PICK(trial, 1, 4));
    choose_tlb(trial, &design->caches[NAIVE_STLB], "STLB", PICK(trial, 3, 4));
    if (PICK(trial, 0, 1))
        choose_tlb(trial, &design->caches[NAIVE_ISTLB], "ISTLB", 2);
    design->tlbs[0].line_size = PICK(trial, 4096, 4096, 2 << 20);
    design->tlbs[1].line_size = PICK(trial, 4096, 4096, 2 << 20);
    ADD_OPTION(trial, " --code-page-size=%u --data-page-size=%u", design->tlbs[0].line_size,
               design->tlbs[1].line_size);
}

static const char *yes_or_no(struct trial *trial, bool *flag, unsigned one_in)
{
    *flag = !random_below(&trial->seed, one_in);
    return *flag ? "yes" : "no";
}

static void choose_extras(struct trial *trial)
{
    static const char *const inclusions[] = {"independent", "inclusive", "victim"};
    struct naive_design *design = &trial->design;
    design->inclusion = random_below(&trial->seed, design->caches[NAIVE_L2].sets ? 3 : 2);
    ADD_OPTION(trial, " --LL-inclusion=%s", inclusions[design->inclusion]);
    ADD_OPTION(trial, " --simulate-wb=%s", yes_or_no(trial, &design->write_backs, 2));
    ADD_OPTION(trial, " --simulate-hwpref=%s", yes_or_no(trial, &design->prefetch, 2));
    ADD_OPTION(trial, " --miss-causes=%s", yes_or_no(trial, &design->causes, 6));
    ADD_OPTION(trial, " --eviction-pairs=%s", yes_or_no(trial, &trial->eviction_pairs, 2));
    if (PICK(trial, 0, 1))
        choose_tlbs(trial);
}

/* Two regions are low. The others come later in a trace, when the caches are full: one where the
 * last level's tags outgrow 30 bits, one high, and one at the top of memory. */
static uint64_t choose_region(struct trial *trial, int step)
{
    const struct naive_shape *last = &trial->design.caches[NAIVE_LL];
    uint64_t long_tags = (uint64_t)last->sets * last->line_size << 30;
    uint64_t regions[] = {1 << 16, 4 << 20, long_tags - 8192, 0x7ffffffff000, 0xffffffffff600000};
    if (step < ACCESSES / 2)
        return regions[PICK(trial, 0, 0, 1)];
    return regions[PICK(trial, 0, 0, 0, 1, 2, 2, 3, 4)];
}

/* Stays, strides, or jumps within a few pages. */
static uint64_t next_address(struct trial *trial, uint64_t instruction, int step)
{
    uint64_t *address = &trial->addresses[instruction], dice = random_below(&trial->seed, 16);
    if (!*address || dice < 3) {
        *address = choose_region(trial, step);
        *address += 4096 * random_below(&trial->seed, 10);
        *address += random_below(&trial->seed, 400) - 100;
        trial->strides[instruction] = (uint64_t)PICK(trial, 0, 72, 128, 264, 2112, 2113) - 64;
    }
    return dice < 10 ? *address : (*address += trial->strides[instruction]);
}

struct pair_check {
    const struct naive_memory *naive;
    uint64_t total;
};

static void check_pair(void *context, uint64_t evictor, uint64_t victim, uint64_t count)
{
    struct pair_check *check = context;
    assert_int_equal(count, naive_evictions(check->naive, evictor, victim));
    check->total += count;
}

static void check_pairs(const struct jg_machine *machine, const struct naive_memory *naive)
{
    struct pair_check check = {naive, 0};
    jg_machine_visit_evictions(machine, check_pair, &check);
    for (int i = 0; i < NAIVE_OWNERS * NAIVE_OWNERS; i++)
        check.total -= naive_evictions(naive, i / NAIVE_OWNERS, i % NAIVE_OWNERS);
    assert_int_equal(check.total, 0);
}

static void run_trace(struct trial *trial, struct jg_machine *plain, struct jg_machine *filtered)
{
    struct naive_memory *naive = naive_create(&trial->design);
    memset(trial->addresses, 0, sizeof trial->addresses);
    for (int step = 0; step < ACCESSES; step++) {
        uint64_t origin = 1 + random_below(&trial->seed, INSTRUCTIONS);
        enum jg_access_kind kind = origin == 1 ? JG_ACCESS_FETCH : PICK(trial, 0, 1, 1, 1, 2, 2);
        uint64_t address = next_address(trial, origin, step);
        uint32_t size = PICK(trial, 1, 4, 8, 16);
        jg_event_set expected = naive_access(naive, kind, address, size, origin);
        bool skips = jg_filter_skips(&filtered->filters[kind], address, size);
        if (plain->access[kind](plain->caches, address, size, origin) != expected ||
            (skips ? 0 : filtered->access[kind](filtered->caches, address, size, origin)) !=
                expected)
            fail_msg("step %d of%s", step, trial->options);
        assert_int_equal(expected & ~plain->events, 0);
        trial->skipped += skips;
        trial->seen |= expected;
    }
    if (trial->eviction_pairs)
        check_pairs(filtered, naive);
    naive_destroy(naive);
}

/* The second run shows that a reset leaves nothing behind. */
static void compare(struct trial *trial)
{
    ADD_OPTION(trial, " --branch-sim=no");
    struct jg_machine *plain = make_machine(trial->options);
    struct jg_machine *filtered = make_machine(trial->options);
    for (int run = 0; run < 2; run++) {
        run_trace(trial, plain, filtered);
        jg_machine_reset(plain);
        jg_machine_reset(filtered);
        jg_machine_zero_evictions(filtered);
    }
    jg_machine_destroy(plain);
    jg_machine_destroy(filtered);
}

/* A policy of -1 mixes them. Returns the events that occurred. */
static jg_event_set compare_many(int policy, bool with_extras)
{
    jg_event_set seen = 0;
    uint64_t skipped = 0;
    for (uint64_t i = 1; i <= MACHINES; i++) {
        struct trial trial = {.seed = jg_hash_word(i * 8 + policy)};
        enum naive_policy policies[3];
        for (int level = 0; level < 3; level++)
            policies[level] = policy < 0 ? PICK(&trial, 0, 1, 2) : (unsigned)policy;
        choose_caches(&trial, policies, with_extras && PICK(&trial, 0, 1, 1));
        if (with_extras)
            choose_extras(&trial);
        compare(&trial);
        seen |= trial.seen;
        skipped += trial.skipped;
    }
    assert_true(skipped > MACHINES * ACCESSES / 10);
    return seen;
}

#define CLASSIC_MISSES (JG_BIT(JG_BC) - JG_BIT(JG_I1MR))
#define ALL_MISSES (CLASSIC_MISSES | (JG_BIT(JG_BTB_MISSES) - JG_BIT(JG_IMMR)))

TEST(classic_caches_equal_the_reference)
{
    assert_int_equal(compare_many(NAIVE_LRU, false), CLASSIC_MISSES);
}

/* The last level puts hits off. Here they come in runs of any length, and a rare new line then
 * shows their order. */
TEST(the_classic_last_level_keeps_its_order_through_many_hits)
{
    struct naive_design design = {0};
    design.caches[NAIVE_I1] = design.caches[NAIVE_D1] =
        (struct naive_shape){.sets = 4, .ways = 1, .line_size = 64};
    design.caches[NAIVE_LL] = (struct naive_shape){.sets = 4, .ways = 8, .line_size = 64};
    struct naive_memory *naive = naive_create(&design);
    struct jg_machine *machine = make_machine("--I1=256,1,64 --D1=256,1,64 --LL=2048,8,64");
    uint64_t seed = 1;
    for (int step = 0; step < MACHINES * ACCESSES; step++) {
        uint64_t address = 64 * (random_below(&seed, 300) ? random_below(&seed, 32) : 32);
        assert_int_equal(machine->access[JG_ACCESS_READ](machine->caches, address, 1, 1),
                         naive_access(naive, JG_ACCESS_READ, address, 1, 1));
    }
    naive_destroy(naive);
    jg_machine_destroy(machine);
}

TEST(lru_hierarchies_equal_the_reference)
{
    assert_int_equal(compare_many(NAIVE_LRU, true), ALL_MISSES);
}

TEST(plru_hierarchies_equal_the_reference)
{
    assert_int_equal(compare_many(NAIVE_PLRU, true), ALL_MISSES);
}

TEST(srrip_hierarchies_equal_the_reference)
{
    assert_int_equal(compare_many(NAIVE_SRRIP, true), ALL_MISSES);
}

TEST(hierarchies_of_mixed_policies_equal_the_reference)
{
    assert_int_equal(compare_many(-1, true), ALL_MISSES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_caches_equal_the_reference),
        cmocka_unit_test(the_classic_last_level_keeps_its_order_through_many_hits),
        cmocka_unit_test(lru_hierarchies_equal_the_reference),
        cmocka_unit_test(plru_hierarchies_equal_the_reference),
        cmocka_unit_test(srrip_hierarchies_equal_the_reference),
        cmocka_unit_test(hierarchies_of_mixed_policies_equal_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
