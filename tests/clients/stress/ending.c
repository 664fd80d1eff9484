/* ending fork|exec|kill|killed|term|segv|chdir: 2M instructions of work_before,
   then the named event. "killed" gets SIGKILL from its own child. */
#include "work.h"
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

WORK(work_before);
WORK(work_child);

int main(int argc, char **argv)
{
    const char *how = argc > 1 ? argv[1] : "";
    work_before(1000000);
    if (!strcmp(how, "fork")) {
        if (fork() == 0)
            work_child(1000);
        wait(NULL);
    } else if (!strcmp(how, "exec")) {
        execl("/bin/true", "true", (char *)NULL);
    } else if (!strcmp(how, "kill")) {
        kill(getpid(), SIGKILL);
    } else if (!strcmp(how, "killed")) {
        pid_t parent = getpid();
        if (fork() == 0)
            return kill(parent, SIGKILL);
        pause();
    } else if (!strcmp(how, "term")) {
        raise(SIGTERM);
    } else if (!strcmp(how, "segv")) {
        *(volatile int *)8 = 1;
    } else if (!strcmp(how, "chdir")) {
        return chdir("/") != 0;
    }
    return 0;
}
