/* Makes mistakes that only real memory can show. "good" then runs 3 x 10 instructions. */
#include "sample_code.h"

#include <valgrind/jitgrind.h>

int main(void)
{
    uint8_t *code = map_code(4096);
    emit_nops(code, 10);
    CHECK(JITGRIND_CODE_LOAD(code, 10, "good") > 0);

    char *pages = (char *)map_code(8192);
    memset(pages, 'n', 4096);
    CHECK(!mprotect(pages + 4096, 4096, PROT_NONE));
    char *past_the_end = mmap(NULL, 4096, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
    const char *bad[] = {NULL, pages + 4090, pages + 4096, past_the_end, (char *)UINTPTR_MAX};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        CHECK(JITGRIND_CODE_LOAD(code, 10, bad[i]) == JITGRIND_ERROR_BAD_POINTER);
        CHECK(JITGRIND_CODE_RENAME(code, bad[i]) == JITGRIND_ERROR_BAD_POINTER);
        CHECK(JITGRIND_CODE_LINES(bad[i]) == JITGRIND_ERROR_BAD_POINTER);
    }
    CHECK(JITGRIND_CODE_LOAD(code, SIZE_MAX, "wraps") == JITGRIND_ERROR_BAD_RANGE);
    CHECK(JITGRIND_CODE_MOVE(code + 64, code, 10) == JITGRIND_ERROR_UNKNOWN_ADDRESS);
    CHECK(JITGRIND_CODE_UNLOAD(code + 64, 10) == JITGRIND_ERROR_UNKNOWN_ADDRESS);
    CHECK(JITGRIND_OBJECT_LOAD(pages, 4096) == JITGRIND_ERROR_BAD_OBJECT);
    call_code(code, 3);
    return 0;
}
