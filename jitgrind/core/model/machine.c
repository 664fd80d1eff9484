#include "model/machine.h"

#include "base/host.h"
#include "base/text.h"
#include "model/cache.h"

enum level {
    I1,
    D1,
    LL,
    LEVEL_COUNT
};

static const char *const level_names[] = {"I1", "D1", "LL"};

struct jg_machine_settings {
    bool cache_sim, branch_sim;
    struct jg_geometry caches[LEVEL_COUNT];
};

struct core {
    struct jg_machine machine;
    struct jg_cache caches[LEVEL_COUNT];
    uint64_t *slots[LL];
    struct jg_classic_predictor classic;
};

static const char *parse_geometry(void *field, const char *value)
{
    struct jg_geometry *geometry = field;
    if (!jg_text_read_decimal(&value, &geometry->size) || *value++ != ',' ||
        !jg_text_read_decimal(&value, &geometry->ways) || *value++ != ',' ||
        !jg_text_read_decimal(&value, &geometry->line_size) || *value)
        return "expected size,ways,line size";
    uint64_t line = geometry->line_size;
    if (line < 16 || line > 4096 || line & (line - 1))
        return "the line size must be a power of two from 16 to 4096";
    if (!geometry->size || geometry->size > line << 25)
        return "a cache holds from 1 to 33554432 lines";
    if (!geometry->ways || geometry->size % line || geometry->size / line % geometry->ways)
        return "the size must be a multiple of ways times line size";
    return NULL;
}

#define FIELD(name) offsetof(struct jg_machine_settings, name)

const struct jg_option jg_machine_options[] = {
    {"--cache-sim", "yes|no", "simulate caches [yes]", jg_option_parse_flag, FIELD(cache_sim)},
    {"--simulate-cache", "yes|no", NULL, jg_option_parse_flag, FIELD(cache_sim)},
    {"--branch-sim", "yes|no", "simulate branch prediction [yes]", jg_option_parse_flag,
     FIELD(branch_sim)},
    {"--I1", "<size>,<ways>,<line>", "instruction cache [32768,8,64]", parse_geometry,
     FIELD(caches[I1])},
    {"--D1", "<size>,<ways>,<line>", "data cache [32768,8,64]", parse_geometry, FIELD(caches[D1])},
    {"--LL", "<size>,<ways>,<line>", "last-level cache [8388608,16,64]", parse_geometry,
     FIELD(caches[LL])},
    {"--L2", "<size>,<ways>,<line>", NULL, parse_geometry, FIELD(caches[LL])},
    {0},
};

struct jg_machine_settings *jg_machine_settings_create(void)
{
    struct jg_machine_settings *settings = jg_allocate(sizeof *settings);
    *settings = (struct jg_machine_settings){
        true, true, {{32768, 8, 64}, {32768, 8, 64}, {8388608, 16, 64}}};
    return settings;
}

JG_INLINE bool misses(struct jg_cache *cache, uint64_t *slots, uint64_t address, uint32_t size)
{
    uint64_t step = cache->geometry.line_size, last = (address + size - 1) & -step;
    bool hit = true;
    for (uint64_t line = address & -step;; line += step) {
        size_t set = jg_cache_set(cache, line);
        hit &= jg_cache_use(cache, set, line);
        if (slots)
            slots[set] = line;
        if (JG_LIKELY(line == last))
            return !hit;
    }
}

JG_INLINE jg_event_set access(struct jg_machine *machine, enum jg_access_kind kind,
                              uint64_t address, uint32_t size)
{
    struct core *core = (struct core *)machine;
    enum level first = kind == JG_ACCESS_FETCH ? I1 : D1;
    if (!misses(&core->caches[first], core->slots[first], address, size))
        return 0;
    if (!misses(&core->caches[LL], NULL, address, size))
        return JG_BIT(JG_I1MR + kind);
    return JG_BIT(JG_I1MR + kind) | JG_BIT(JG_ILMR + kind);
}

#define ACCESS_FUNCTION(name, kind)                                                                \
    static jg_event_set name(struct jg_machine *machine, uint64_t address, uint32_t size,          \
                             uint64_t origin __attribute__((unused)))                              \
    {                                                                                              \
        return access(machine, kind, address, size);                                               \
    }

ACCESS_FUNCTION(fetch, JG_ACCESS_FETCH)
ACCESS_FUNCTION(load, JG_ACCESS_READ)
ACCESS_FUNCTION(store, JG_ACCESS_WRITE)

#if defined(__aarch64__)
#define ALIGNMENT_BITS 2
#else
#define ALIGNMENT_BITS 0
#endif

static jg_event_set conditional(struct jg_machine *machine, uint64_t address, uint64_t next,
                                uint64_t target, bool taken)
{
    (void)next, (void)target;
    struct jg_classic_predictor *classic = machine->classic_predictor;
    size_t row = (address >> ALIGNMENT_BITS) % JG_COUNT_OF(classic->counters);
    uint8_t *counter = &classic->counters[row][classic->history];
    bool predicted = *counter >= 2;
    *counter += taken ? *counter < 3 : -(*counter > 0);
    classic->history = (classic->history * 2 + taken) % (1 << JG_CLASSIC_HISTORY_BITS);
    return predicted == taken ? 0 : JG_BIT(JG_BCM);
}

static jg_event_set indirect(struct jg_machine *machine, uint64_t address, uint64_t next,
                             uint64_t target, bool taken)
{
    (void)next, (void)taken;
    uint64_t *last =
        &machine->classic_predictor->targets[(address >> ALIGNMENT_BITS) % JG_CLASSIC_TARGETS];
    bool right = *last == target;
    *last = target;
    return right ? 0 : JG_BIT(JG_BIM);
}

static void add_caches(struct core *core, const struct jg_geometry *geometries)
{
    struct jg_machine *machine = &core->machine;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        jg_cache_init(&core->caches[level], geometries[level]);
        if (level != LL)
            core->slots[level] = jg_allocate(core->caches[level].set_count * sizeof(uint64_t));
    }
    machine->fetch_line_size = geometries[I1].line_size;
    machine->smallest_line_size = JG_MIN(JG_MIN(geometries[I1].line_size, geometries[D1].line_size),
                                         geometries[LL].line_size);
    machine->access[JG_ACCESS_FETCH] = fetch;
    machine->access[JG_ACCESS_READ] = load;
    machine->access[JG_ACCESS_WRITE] = store;
    for (int kind = 0; kind < JG_ACCESS_KIND_COUNT; kind++) {
        enum level level = kind == JG_ACCESS_FETCH ? I1 : D1;
        const struct jg_cache *cache = &core->caches[level];
        machine->events |= JG_BIT(JG_IR + kind) | JG_BIT(JG_I1MR + kind) | JG_BIT(JG_ILMR + kind);
        if (!(cache->set_count & (cache->set_count - 1))) {
            machine->filters[kind][0] =
                (struct jg_filter){core->slots[level], cache->set_count - 1, cache->line_shift, 0};
        }
    }
}

struct jg_machine *jg_machine_create(const struct jg_machine_settings *settings,
                                     jg_host_file_reader *read_host_file, struct jg_sink *problem)
{
    (void)read_host_file, (void)problem;
    struct core *core = jg_allocate(sizeof *core);
    struct jg_machine *machine = &core->machine;
    machine->events = JG_BIT(JG_IR);
    machine->fetch_line_size = machine->smallest_line_size = 64;
    if (settings->cache_sim)
        add_caches(core, settings->caches);
    if (settings->branch_sim) {
        machine->events |= JG_BIT(JG_BC) | JG_BIT(JG_BCM) | JG_BIT(JG_BI) | JG_BIT(JG_BIM);
        machine->classic_predictor = &core->classic;
        machine->branch[JG_BRANCH_CONDITIONAL] = conditional;
        machine->branch[JG_BRANCH_INDIRECT_JUMP] = indirect;
        machine->branch[JG_BRANCH_INDIRECT_CALL] = indirect;
    }
    jg_machine_reset(machine);
    return machine;
}

void jg_machine_destroy(struct jg_machine *machine)
{
    struct core *core = (struct core *)machine;
    for (int level = 0; level < LEVEL_COUNT; level++)
        jg_cache_free(&core->caches[level]);
    jg_release(core->slots[I1]);
    jg_release(core->slots[D1]);
    jg_release(core);
}

void jg_machine_reset(struct jg_machine *machine)
{
    struct core *core = (struct core *)machine;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        jg_cache_empty(&core->caches[level]);
        if (level != LL)
            jg_fill(core->slots[level], 0xff, core->caches[level].set_count * sizeof(uint64_t));
    }
    jg_fill(&core->classic, 0, sizeof core->classic);
}

void jg_machine_describe(const struct jg_machine *machine, struct jg_sink *sink)
{
    const struct core *core = (const struct core *)machine;
    for (int level = 0; machine->access[JG_ACCESS_FETCH] && level < LEVEL_COUNT; level++) {
        const struct jg_geometry *geometry = &core->caches[level].geometry;
        jg_put_text(sink, "desc: ");
        jg_put_text(sink, level_names[level]);
        jg_put_text(sink, " cache: ");
        jg_put_decimal(sink, geometry->size);
        jg_put_text(sink, " B, ");
        jg_put_decimal(sink, geometry->line_size);
        jg_put_text(sink, " B, ");
        if (geometry->ways > 1)
            jg_put_decimal(sink, geometry->ways);
        jg_put_text(sink, geometry->ways > 1 ? "-way associative\n" : "direct-mapped\n");
    }
}

void jg_machine_visit_evictions(const struct jg_machine *machine, jg_eviction_visitor *visit,
                                void *context)
{
    (void)machine, (void)visit, (void)context;
}

void jg_machine_zero_evictions(struct jg_machine *machine)
{
    (void)machine;
}
