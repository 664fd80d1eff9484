/* Stays beside the client while it runs, so that there is someone to report afterwards. */
#ifndef JG_LAUNCH_SUPERVISE_H
#define JG_LAUNCH_SUPERVISE_H

#include "options.h"
#include "program.h"

/* Starts the client, passes signals on to it and shows its progress. Returns its wait status, with
 * those signals still blocked so that the caller can clean up. */
int supervise(const struct options *options, const struct program *program, const char *session);

/* Ends this process as the client ended, with its status or by its signal. */
_Noreturn void exit_like(int wait_status);

#endif
