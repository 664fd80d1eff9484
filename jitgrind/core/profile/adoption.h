/* Late names: which of the code that has already run belongs to an announcement. */
#ifndef JG_PROFILE_ADOPTION_H
#define JG_PROFILE_ADOPTION_H

#include "profile/profile.h"

/* The code map's observer; `context` is the profile. An announcement at once adopts the code that
 * is in its range now. */
void jg_code_vacated(void *context, uint64_t start, uint64_t end, bool is_unmapped);
void jg_code_announced(void *context, struct jg_region *region, const uint8_t *bytes);

/* Code that was gone before its name came is adopted here, before a profile is written. */
void jg_adopt_past_code(struct jg_profile *profile);

/* Gives `region` one instruction of a ledger. */
void jg_set_owner(struct jg_profile *profile, struct jg_ledger *ledger, unsigned instruction,
                  struct jg_region *region);

#endif
