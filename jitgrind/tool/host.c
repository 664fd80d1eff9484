/* The core's host, inside Valgrind. */
#include "base/host.h"

#include "pub_tool_basics.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

void *jg_allocate(size_t size)
{
    return VG_(calloc)("jitgrind", 1, size ? size : 1);
}

void *jg_reallocate(void *memory, size_t size)
{
    return VG_(realloc)("jitgrind", memory, size ? size : 1);
}

void jg_release(void *memory)
{
    if (memory)
        VG_(free)(memory);
}

void jg_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    VG_(umsg)("jitgrind: ");
    VG_(vmessage)(Vg_UserMsg, format, arguments);
    VG_(umsg)("\n");
    va_end(arguments);
}

void jg_fail(const char *reason)
{
    jg_warn("%s", reason);
    VG_(exit)(1);
}
