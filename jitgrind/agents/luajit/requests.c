/* The client requests that jitgrind.lua needs, as functions for LuaJIT's FFI. */
#include "agent.h"

EXPORTED int jitgrind_is_present(void);
EXPORTED void jitgrind_load(uintptr_t address, size_t size, const char *name, const char *tier,
                            const char *file, unsigned line);

int jitgrind_is_present(void)
{
    return JITGRIND_VERSION() != 0;
}

void jitgrind_load(uintptr_t address, size_t size, const char *name, const char *tier,
                   const char *file, unsigned line)
{
    announce_on_one_line(address, size, name, tier, file, line);
}
