/* What one or more profile files say, summed.
 *
 * A cost is an array with one count for each event. In a comparison it is twice as long: the
 * changes come first, so that every table works on them as on counts, then the old counts. */
#ifndef ANNOTATE_PROFILE_H
#define ANNOTATE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "profile/contexts.h"
#include "profile/data.h"
#include "support/bounds.h"
#include "support/records.h"
#include "support/rewrite.h"

/* Each name is stored once, so equal names are the same pointer. */
struct name {
    const char *text; /* `raw`, made safe to print */
    size_t length;
    char raw[];
};

typedef JG_VECTOR(const struct name *) name_list;

/* A program, a library or a code image. */
struct object {
    struct object_key {
        const struct name *name;
        const struct input *image_of; /* the profile that it is the code image of, or NULL */
    } key;
    const char *path;
};

/* A file beside a profile, such as its code image, whose checksum the profile gives. */
struct side_file {
    struct side_file_key {
        const struct name *name;
        const struct input *input;
    } key;
    uint64_t checksum;
};

struct file {
    const struct name *name;
    /* Where to read it. With --mod-filename, two files may have been given one name. */
    const struct name *path, *other_path;
};

struct function {
    struct function_key {
        const struct name *name;
        /* NULL for JIT code, which is in another image in each part, and in a comparison. */
        const struct object *object;
    } key;
    const struct object *object; /* the first that has it */
    const struct file *file;     /* NULL if it is only ever called */
    uint64_t first_line;
    size_t index; /* in `functions` */
    bool is_jit;
    int64_t cost[];
};

/* A function's cost in one file. With inlining, a function has code from several files. */
struct share {
    struct share_key {
        struct function *function;
        const struct file *file;
    } key;
    int64_t cost[];
};

struct line {
    struct line_key {
        const struct file *file;
        uint64_t number;
    } key;
    int64_t cost[];
};

/* The smallest place that has a cost: an instruction or, without addresses, a function's line. */
struct site {
    struct site_key {
        const struct function *function;
        const struct object *object;
        uint64_t address;
        struct line_key line;
    } key;
    struct transfer *transfers;
    struct site *next_in_function; /* see profile_sites_by_function */
    int64_t cost[];
};

/* The calls or the jumps from one site to one place. Only calls have a cost. */
struct transfer {
    struct transfer_key {
        const struct site *site;
        const struct function *callee; /* NULL for a jump */
        uint64_t target;               /* of a jump */
    } key;
    struct transfer *next;
    int64_t count;
    int64_t cost[];
};

/* All the calls from one function to another. */
struct call {
    struct call_key {
        const struct function *caller, *callee;
    } key;
    int64_t count;
    int64_t cost[];
};

struct eviction {
    struct eviction_key {
        const struct name *evictor, *victim;
    } key;
    int64_t count;
};

struct event {
    const struct name *name;
    bool is_missing; /* from one side of a comparison */
};

struct input {
    const char *path;
    const char *folder;            /* with its slash, or "" */
    const char *command, *process; /* or NULL */
    JG_VECTOR(const struct name *) descriptions;
    name_list stacks_files, data_files; /* one for each part */
    time_t modified;                    /* 0 for a pipe */
    long format;                        /* jitgrind's version of it */
    int64_t totals[MAX_EVENTS];
    bool is_jitgrind;
    bool is_baseline;
};

/* Whatever is not asked for is read and dropped, which keeps a plain report small and fast. */
enum detail {
    KEEP_LINES = 1 << 0,
    KEEP_CALLS = 1 << 1,
    KEEP_SITES = 1 << 2,
    KEEP_ADDRESSES = 1 << 3, /* of sites */
    KEEP_STACKS = 1 << 4,    /* and, if there are any, the sites that their inlining needs */
    KEEP_DATA = 1 << 5,
    /* Addresses serve only to find inlining, so code without a source file needs none. That is
     * nearly all of a runtime. */
    KEEP_FEW_ADDRESSES = 1 << 6,
};

struct reading {
    unsigned detail;
    bool is_comparison;
    bool merges_versions;
    const struct rewrite *file_rewrite, *function_rewrite; /* or NULL */
    bool needs_objects; /* of code without symbols, even in a comparison: they tell its role */
};

/* A profile starts zeroed but for `reading`. */
struct profile {
    struct reading reading;
    struct arena arena;
    struct jg_table names;
    JG_VECTOR(struct input *) inputs;
    JG_VECTOR(struct event) events;
    size_t cost_length;
    int64_t totals[2 * MAX_EVENTS];
    uint64_t magnitude; /* the sum of all counts, signs aside: no other sum can be larger */
    struct records objects, files, functions, shares, lines, sites, transfers, calls, evictions;
    struct records side_files, interpreted_names;
    context_list contexts;
    struct profile_data data;
    bool has_addresses, has_jumps;
};

/* Returns the record with this key in one of the profile's sets, adding it with a zero cost. */
#define PROFILE_GET(profile, set, type, key)                                                       \
    ((type *)records_get(&(profile)->set, &(profile)->arena, &(key), sizeof(key),                  \
                         sizeof(type) + (profile)->cost_length * sizeof(int64_t)))

/* Blanks around a name are not part of it. The empty name is "???", the format's "unknown". */
const struct name *profile_name(struct profile *profile, const char *bytes, size_t length);

/* These apply the rewrites and merges of `reading`. */
const struct file *profile_file(struct profile *profile, const struct name *name);
const struct name *profile_rewritten_file(struct profile *profile, const struct name *name);
const struct name *profile_function_name(struct profile *profile, const struct name *name,
                                         bool is_jit);
struct function *profile_function(struct profile *profile, const struct object *object,
                                  const struct name *name);

/* Sums the functions' costs and the totals. Call it once, after the last file. */
void profile_finish(struct profile *profile);

/* Whether a cost has any count in the old run of a comparison, or else in the new or only one. */
bool has_counted(const struct profile *profile, const int64_t *cost, bool in_old_run);

/* Returns the first file of a run that counted nothing, or NULL. A comparison has two runs. */
const struct input *profile_empty_run(const struct profile *profile);

/* Returns the event's index, or -1. */
int profile_event(const struct profile *profile, const char *name);

/* Returns each function's first site, by the function's index. */
struct site **profile_sites_by_function(struct profile *profile);

/* Returns a zero cost that lives as long as the profile. */
int64_t *profile_new_cost(struct profile *profile);

void profile_free(struct profile *profile);

static inline void add_counts(int64_t *sum, const int64_t *cost, size_t length)
{
    for (size_t event = 0; event < length; event++)
        sum[event] += cost[event];
}

static inline void add_cost(const struct profile *profile, int64_t *sum, const int64_t *cost)
{
    add_counts(sum, cost, profile->cost_length);
}

static inline const char *function_name(const struct function *function)
{
    return function->key.name->text;
}

static inline const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static inline bool is_unknown(const struct name *name)
{
    return name->length == 3 && memcmp(name->raw, "???", 3) == 0;
}

/* The tool and callgrind name native code that has no symbol by its address. */
static inline bool is_address(const struct name *name)
{
    return jg_text_after(name->raw, "0x");
}

static inline bool is_unnamed_jit(const struct function *function)
{
    return function->is_jit && jg_text_after(function->key.name->raw, "unnamed JIT code");
}

#endif
