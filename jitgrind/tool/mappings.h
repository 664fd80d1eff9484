/* What is mapped in the client, and what its object files say: the core's jg_client. */
#ifndef JG_TOOL_MAPPINGS_H
#define JG_TOOL_MAPPINGS_H

#include "pub_tool_basics.h"

#include "code/map.h"

extern const struct jg_client jg_valgrind_client;

/* Whether the code in a range can be overwritten without Valgrind hearing of it. */
bool jg_code_may_change(Addr start, SizeT size, bool is_native);

/* Whether this is the mapping with which a JIT says that it writes a jitdump file. */
bool jg_is_jitdump_marker(Addr address);

/* A listener that tidies announcements up and passes them to the profile's code map. */
const struct jg_code_listener *jg_announcement_listener(void);

/* Announced code inside an object file has to be translated again. This does it, at a time when
 * that is safe. */
void jg_discard_renamed_native_code(void);

#endif
