/* Where control has landed after a transfer that was not an ordinary call or return: in which
 * frame, and on which stack. */
#ifndef JG_PROFILE_LANDING_H
#define JG_PROFILE_LANDING_H

#include "profile/profile.h"

struct jg_landing {
    uint64_t address;
    uint64_t stack_pointer;
    const struct jg_function *function; /* at the address; NULL without a name */
    bool is_entry;                      /* the address is the function's first */
};

enum jg_landed {
    JG_LANDED_IN_FRAME,  /* the top frame now is the one that goes on */
    JG_LANDED_ELSEWHERE, /* in another function than the top frame's */
    JG_LANDED_NEW_STACK,
};

/* Switches stacks if the stack pointer has jumped to another, and pops the frames that are gone.
 * Sets *left_by to the call that made the outermost of those, or to NULL. */
enum jg_landed jg_land(struct jg_profile *profile, const struct jg_landing *landing,
                       struct jg_edge **left_by);

#endif
