/* The core's host, inside Valgrind. */
#include "base/host.h"

#include <stdbool.h>
#include <stdint.h>

#include "pub_tool_basics.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "tool/valgrind/system_call.h"

enum {
    MADV_DONTNEED = 4, /* Valgrind's heap is private and anonymous, so it then reads as zeroes */
    WORTH_A_SYSTEM_CALL = 1 << 17, /* in bytes; a page is at most half of that */
};

struct header {
    _Alignas(16) bool is_chunk; /* a vector of that size is none, or the spares would pile up */
    struct header *next_spare;
};

/* Released pieces of JG_CHUNK_SIZE. Valgrind would fill them with junk and unmap them, and the next
 * ones would fault page by page. */
static struct header *spare_chunks;

void jg_clear(void *memory, size_t size)
{
    char *start = memory, *end = start + size;
    char *first_page = start + (VG_PGROUNDUP(start) - (Addr)start);
    char *last_page = end - ((Addr)end - VG_PGROUNDDN(end));
    if (size < WORTH_A_SYSTEM_CALL ||
        JG_SYSTEM_CALL(__NR_madvise, (UWord)first_page, (UWord)(last_page - first_page),
                       MADV_DONTNEED)) {
        VG_(memset)(start, 0, size);
        return;
    }
    VG_(memset)(start, 0, (SizeT)(first_page - start));
    VG_(memset)(last_page, 0, (SizeT)(end - last_page));
}

void *jg_allocate(size_t size)
{
    struct header *chunk = spare_chunks;
    if (chunk && size == JG_CHUNK_SIZE) {
        spare_chunks = chunk->next_spare;
        return VG_(memset)(chunk + 1, 0, size);
    }
    void *memory = jg_reallocate(NULL, size);
    ((struct header *)memory - 1)->is_chunk = size == JG_CHUNK_SIZE;
    jg_clear(memory, size);
    return memory;
}

/* Reading debug information leaves many megabytes free in its own heap, which never gives them
 * back. So the tool uses that heap too. */
void *jg_reallocate(void *memory, size_t size)
{
    struct header *header = memory ? (struct header *)memory - 1 : NULL;
    if (size > SIZE_MAX / 2)
        jg_fail("out of memory");
    header = vgModuleLocal_dinfo_realloc("jitgrind", header, sizeof *header + size);
    header->is_chunk = false;
    return header + 1;
}

void jg_release(void *memory)
{
    if (!memory)
        return;
    struct header *header = (struct header *)memory - 1;
    if (!header->is_chunk) {
        vgModuleLocal_dinfo_free(header);
        return;
    }
    header->next_spare = spare_chunks;
    spare_chunks = header;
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
