/* What the command and the library in follow.c agree on. */
#ifndef JG_LAUNCH_FOLLOW_H
#define JG_LAUNCH_FOLLOW_H

#define FOLLOW_LIBRARY "libjitgrind-follow.so"

/* Names the session's folder in the environment of a wrapper. */
#define FOLLOW_VARIABLE "JITGRIND_SESSION"

/* The library runs: SESSION/jitgrind FOLLOW_OPTION SESSION PATH ARGUMENT0 ARGUMENT... */
#define FOLLOW_OPTION "--followed-exec"

#endif
