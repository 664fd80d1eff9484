/* jitgrind control PID ACTION: steers a running profile, through vgdb. */
#ifndef JG_LAUNCH_CONTROL_H
#define JG_LAUNCH_CONTROL_H

#include "support.h"

/* `arguments` is what follows "control". Returns the exit status. */
int control(const struct words *arguments);

#endif
