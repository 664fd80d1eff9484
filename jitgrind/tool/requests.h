/* Client requests: ours, callgrind's and cachegrind's. */
#ifndef JG_TOOL_REQUESTS_H
#define JG_TOOL_REQUESTS_H

#include "pub_tool_basics.h"

Bool jg_handle_request(ThreadId thread, UWord *arguments, UWord *result);

#endif
