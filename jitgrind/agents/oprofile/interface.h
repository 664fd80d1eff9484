/* The binary interface of OProfile's libopagent, version 1. A function that can fail returns 0,
 * or -1 with errno set. */
#ifndef JG_AGENTS_OPROFILE_INTERFACE_H
#define JG_AGENTS_OPROFILE_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

typedef void *op_agent_t;

/* The position of the code from the address `vma` up to that of the next entry. */
struct debug_line_info {
    unsigned long vma;
    unsigned lineno;
    const char *filename;
};

op_agent_t op_open_agent(void);
int op_close_agent(op_agent_t agent);

/* The code runs at `address`. `bytes` is where a copy of it is, or NULL. */
int op_write_native_code(op_agent_t agent, const char *name, uint64_t address, const void *bytes,
                         unsigned size);

/* Follows the op_write_native_code that had the same `bytes`. */
int op_write_debug_line_info(op_agent_t agent, const void *bytes, size_t count,
                             const struct debug_line_info *entries);

int op_unload_native_code(op_agent_t agent, uint64_t address);
int op_major_version(void);
int op_minor_version(void);

#endif
