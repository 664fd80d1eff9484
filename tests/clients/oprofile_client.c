/* A JIT that knows only OProfile's libopagent. */
#include <errno.h>
#include <stdio.h>

#include "../../jitgrind/agents/oprofile/interface.h"
#include "agent_code.h"

int main(void)
{
    op_agent_t agent = op_open_agent();
    char *code = new_code();
    char *copy = new_code();
    uintptr_t address = (uintptr_t)code;
    const struct debug_line_info lines[] = {
        {address + 6, 3, "b.x"}, {address + 1, 10, "a.x"}, {address + 4, 20, "a.x"}};

    int failures = op_write_native_code(agent, "first", address, copy, CODE_SIZE);
    failures += op_write_debug_line_info(agent, copy, 3, lines);
    run_code(code, 1);
    failures += op_write_native_code(agent, "second", address, NULL, CODE_SIZE);
    failures += op_write_debug_line_info(agent, NULL, 0, NULL);
    run_code(code, 2);
    failures += op_unload_native_code(agent, address);
    run_code(code, 4);
    failures += op_close_agent(agent);

    int refused = op_write_native_code(NULL, "f", address, code, 1) == -1 && errno == EINVAL;
    printf("%d.%d failures=%d refused=%d\n", op_major_version(), op_minor_version(), -failures,
           refused);
    return 0;
}
