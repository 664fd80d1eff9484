/* The commands that vgdb, and so callgrind_control, can send. */
#ifndef JG_TOOL_MONITOR_H
#define JG_TOOL_MONITOR_H

#include <stdbool.h>

/* Returns false for a command that is not the tool's. */
bool jg_monitor_command(const char *command);

#endif
