/* Threads and coroutines: which shadow stack is the running one. */
#ifndef JG_PROFILE_THREADS_H
#define JG_PROFILE_THREADS_H

#include "profile/profile.h"

/* `number` is the client's for it. A new thread that gets the number of an ended one is counted
 * with that one. */
struct jg_thread *jg_thread_start(struct jg_profile *profile, uint32_t number);
void jg_thread_run(struct jg_profile *profile, struct jg_thread *thread);
void jg_thread_end(struct jg_profile *profile, struct jg_thread *thread);

/* Parks the running stack, and goes on with `parked` or, for NULL, with a new one. */
void jg_switch_stack(struct jg_profile *profile, struct jg_parked_stack *parked);

/* Closes the frames of a stack that will not run again. */
void jg_discard_parked(struct jg_profile *profile, struct jg_parked_stack *parked);

/* A function of --toggle-collect has been entered or left on the running stack. */
void jg_toggle_stack(struct jg_profile *profile);

/* Gives the root of the running stack the function of `site`. */
void jg_set_root(struct jg_profile *profile, struct jg_ledger *site);

/* Late names have changed which function some open frames are in. */
void jg_rename_frames(struct jg_profile *profile);

/* Passes the costs of all open frames to their edges. */
void jg_settle_stacks(struct jg_profile *profile, bool zeroes_roots);

/* Closes every frame, when calls and returns are no longer going to be seen. */
void jg_reset_stacks(struct jg_profile *profile);

void jg_threads_free(struct jg_profile *profile);

#endif
