/* Prints its arguments, and "followed" if it can see how wrappers are followed. Then it obeys the
 * lines of its input: "exit N", "raise N", or any other, which it echoes. SIGUSR1 makes it exit 42.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void leave(int number)
{
    (void)number;
    _exit(42);
}

__attribute__((noinline)) static void obey(const char *line)
{
    if (strncmp(line, "exit ", 5) == 0)
        exit(atoi(line + 5));
    if (strncmp(line, "raise ", 6) == 0)
        raise(atoi(line + 6));
    fputs(line, stdout);
}

int main(int argc, char **argv)
{
    signal(SIGUSR1, leave);
    setvbuf(stdout, NULL, _IOLBF, 0);
    const char *preload = getenv("LD_PRELOAD");
    for (int i = 1; i < argc; i++)
        printf("[%s]", argv[i]);
    puts(getenv("JITGRIND_SESSION") || (preload && strstr(preload, "follow")) ? "followed" : "");
    for (char line[256]; fgets(line, sizeof line, stdin);)
        obey(line);
    return 0;
}
