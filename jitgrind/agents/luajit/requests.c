/* The client requests that jitgrind.lua needs, as functions for LuaJIT's FFI. */
#include "agent.h"

EXPORTED int jitgrind_is_present(void);
EXPORTED void jitgrind_load(uintptr_t address, size_t size, const char *name, const char *tier,
                            const char *file, unsigned line);
EXPORTED void jitgrind_unload(uintptr_t address, size_t size);

int jitgrind_is_present(void)
{
    return JITGRIND_VERSION() != 0;
}

/* `tier` and `file` may be NULL. All the code is given the one line. */
void jitgrind_load(uintptr_t address, size_t size, const char *name, const char *tier,
                   const char *file, unsigned line)
{
    struct jitgrind_code code = {.struct_size = sizeof code,
                                 .address = address,
                                 .size = size,
                                 .name = JITGRIND_POINTER(name),
                                 .module = JITGRIND_POINTER(file),
                                 .tier = JITGRIND_POINTER(tier)};
    JITGRIND_CODE_LOAD_EX(&code);
    struct line_table table = {0};
    if (file)
        line_table_add_row(&table, 0, file, line, 0);
    line_table_finish(&table, address);
}

void jitgrind_unload(uintptr_t address, size_t size)
{
    JITGRIND_CODE_UNLOAD(address, size);
}
