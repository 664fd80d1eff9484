/* Writes what has been counted to a profile and its code image. */
#ifndef JG_TOOL_DUMP_PART_WRITER_H
#define JG_TOOL_DUMP_PART_WRITER_H

#include "data/data.h"
#include "model/machine.h"
#include "output/callgrind.h"
#include "output/summary.h"
#include "tool/dump/settings.h"

struct jg_part_request {
    const char *path;
    const char *trigger;
    uint32_t number;
    bool is_combined;    /* goes after the earlier parts in their file */
    uint64_t iterations; /* of a benchmark, or 0 */
    bool is_last;        /* no more of the client will run */
};

/* The arguments outlive the run. */
void jg_part_writer_start(const struct jg_dump_settings *settings, struct jg_profile *profile,
                          struct jg_machine *machine, struct jg_data *data);

/* With --separate-threads there is a file for each thread. Adds what it has written to `summary`,
 * unless that is NULL. Returns false after an error, which it has reported. */
bool jg_write_part(const struct jg_part_request *request, struct jg_summary *summary);

/* The path of a file beside the profile at `profile`, up to its extension. */
void jg_put_side_stem(struct jg_sink *sink, const char *profile);

/* Removes what jg_write_part wrote to `path`. */
void jg_remove_part(const char *path);

/* The next combined part starts a new file. */
void jg_forget_combined_parts(void);

#endif
