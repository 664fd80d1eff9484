/* The parts of a machine that options and presets choose. Both give them as text. */
#ifndef JG_MODEL_SETTINGS_H
#define JG_MODEL_SETTINGS_H

#include "model/registry.h"

/* Each is the position of its row in jg_machine_options. The comments name the `numbers`. */
enum jg_part {
    JG_PART_CPU, /* a position in jg_presets */
    JG_PART_CACHE_SIM,
    JG_PART_BRANCH_SIM,
    JG_PART_I1, /* size, ways, line size */
    JG_PART_D1,
    JG_PART_L2, /* 0 for none */
    JG_PART_LL,
    JG_PART_INCLUSION,
    JG_PART_REPLACEMENT, /* the positions in JG_POLICIES for L1, L2 and LL */
    JG_PART_WRITE_BACKS,
    JG_PART_PREFETCH, /* a set of positions in JG_PREFETCHERS */
    JG_PART_TLB_SIM,
    JG_PART_ITLB, /* entries, ways */
    JG_PART_DTLB,
    JG_PART_STLB,
    JG_PART_ISTLB,      /* 0 if code shares the STLB */
    JG_PART_CODE_PAGES, /* the bits of an offset in a page */
    JG_PART_DATA_PAGES,
    JG_PART_DIRECTION_PREDICTOR, /* a position in its list, entries */
    JG_PART_TARGET_PREDICTOR,
    JG_PART_BTB,
    JG_PART_RETURN_STACK,
    JG_PART_MISS_CAUSES,
    JG_PART_EVICTIONS,
    JG_PART_CYCLES,
    JG_PART_COUNT
};

#define JG_INCLUSIONS "independent|inclusive|victim"
enum jg_inclusion {
    JG_INDEPENDENT,
    JG_INCLUSIVE,
    JG_VICTIM
};

struct jg_setting {
    bool is_given;
    uint64_t numbers[3];
};

struct jg_cycle_costs {
    jg_event_set given;
    uint32_t centicycles[JG_EVENT_COUNT];
};

struct jg_machine_settings {
    struct jg_setting parts[JG_PART_COUNT];
    struct jg_cycle_costs costs;
    const char *host_core; /* the preset that --cpu=host started from */
};

struct jg_preset {
    const char *name;
    const char *parts[JG_PART_COUNT]; /* as an option's value; NULL for the shared default */
    const char *cycle_costs;
};

/* "host" comes last and has no row. */
#define JG_PRESET_NAMES "classic|zen4|zen5|skylake|golden-cove|neoverse-v2|host"
extern const struct jg_preset jg_presets[];

/* Gives every part that has no value the one of its preset. Returns false, with the reason in
 * `problem`, if the parts do not fit together. */
bool jg_settings_resolve(struct jg_machine_settings *settings, jg_host_file_reader *read_host_file,
                         struct jg_sink *problem);

/* Gives the caches that have no value the host's, and returns the name of the nearest preset, or
 * NULL with the reason in `problem`. */
const char *jg_settings_detect_host(struct jg_machine_settings *settings,
                                    jg_host_file_reader *read_host_file, struct jg_sink *problem);

/* Adds "event:cycles,..." to a struct jg_cycle_costs. Returns NULL or what is wrong. */
const char *jg_parse_cycle_costs(void *costs, const char *value);

static inline uint64_t jg_setting(const struct jg_machine_settings *settings, enum jg_part part)
{
    return settings->parts[part].numbers[0];
}

/* The position in JG_POLICIES for one of the four caches. */
static inline uint64_t jg_policy_of(const struct jg_machine_settings *settings, enum jg_part cache)
{
    int level = cache == JG_PART_I1 ? 0 : (int)cache - JG_PART_D1;
    return settings->parts[JG_PART_REPLACEMENT].numbers[level];
}

#endif
