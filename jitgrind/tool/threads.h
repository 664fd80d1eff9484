/* Follows the client's threads, signals and system calls. */
#ifndef JG_TOOL_THREADS_H
#define JG_TOOL_THREADS_H

#include "pub_tool_basics.h"

void jg_threads_register(void);

/* Makes this thread the profile's running one. */
void jg_enter_thread(ThreadId id);

#endif
