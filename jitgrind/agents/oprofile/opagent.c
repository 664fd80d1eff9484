/* Stands in for OProfile's libopagent.so.1, so that a JIT written for OProfile works unchanged.
 * Like the original, it fails only where the caller has passed something unusable. */
#include <errno.h>

#include "agent.h"
#include "interface.h"

static int invalid(void)
{
    errno = EINVAL;
    return -1;
}

EXPORTED op_agent_t op_open_agent(void)
{
    static char handle;
    return &handle;
}

EXPORTED int op_close_agent(op_agent_t agent)
{
    return agent ? 0 : invalid();
}

EXPORTED int op_write_native_code(op_agent_t agent, const char *name, uint64_t address,
                                  const void *bytes, unsigned size)
{
    (void)bytes; /* the tool keeps the bytes that ran */
    if (!agent || !name)
        return invalid();
    JITGRIND_CODE_LOAD(address, size, name);
    return 0;
}

/* The entries' own addresses say which code they are for: `bytes` may be a copy. */
EXPORTED int op_write_debug_line_info(op_agent_t agent, const void *bytes, size_t count,
                                      const struct debug_line_info *entries)
{
    (void)bytes;
    if (!agent || (count > 0 && !entries))
        return invalid();
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        lowest = entries[i].vma < lowest ? entries[i].vma : lowest;
    struct line_table table = {0};
    for (size_t i = 0; i < count; i++)
        if (entries[i].vma - lowest <= UINT32_MAX)
            line_table_add_row(&table, entries[i].vma - lowest, entries[i].filename,
                               entries[i].lineno, 0);
    line_table_finish(&table, lowest);
    return 0;
}

EXPORTED int op_unload_native_code(op_agent_t agent, uint64_t address)
{
    if (!agent)
        return invalid();
    JITGRIND_CODE_UNLOAD(address, 1);
    return 0;
}

EXPORTED int op_major_version(void)
{
    return 1;
}

EXPORTED int op_minor_version(void)
{
    return 0;
}
