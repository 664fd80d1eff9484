/* Stands between Valgrind and its table of translations, to see them come and go. */
#ifndef JG_TOOL_DISCARDS_H
#define JG_TOOL_DISCARDS_H

#include "pub_tool_basics.h"

#define JG_ALL_CODE_SIZE (~(Addr)0) /* from address 0 */

void jg_discards_register(void);

/* Has all code translated again. Not for use inside a translation. Inside generated code, where a
 * debugger may have stopped the client, it takes effect once that is left. */
void jg_discard_translations(void);

/* Due whenever Valgrind enters generated code. */
void jg_discards_note_running(void);

/* Returns an address whose discard removes the translation that is being made, and as a rule no
 * other. To discard by the code's own address, Valgrind looks at every translation that it has ever
 * made near there, so a JIT that reuses memory would get slower with each version. */
Addr jg_alias_translation(void);

#endif
