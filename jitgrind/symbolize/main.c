/* jitgrind-symbolize: looks up source lines in the DWARF of a JIT's objects, for the tool, which
 * cannot link libdwarf. formats/line_protocol.h describes its input and output, both files.
 *
 * The objects come from a program that is under development, and libdwarf may crash or loop on a
 * damaged one. So a worker process reads them, and if it dies, another goes on after that one. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "answer.h"

enum {
    SECONDS_FOR_AN_OBJECT = 60, /* of processor time */
    EXIT_USAGE = 2,
};

/* Shared with the workers. */
struct progress {
    struct jg_cursor input;
    bool has_seen_damage;
};

static _Noreturn void work(struct progress *progress)
{
    struct jg_sink answer = {0};
    for (struct jg_line_question question; jg_read_line_question(&progress->input, &question);) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = SECONDS_FOR_AN_OBJECT}, NULL);
        if (!answer_question(question, &answer))
            progress->has_seen_damage = true;
        size_t size = answer.buffer.count;
        if (size && write(STDOUT_FILENO, answer.buffer.items, size) != (ssize_t)size)
            _exit(EXIT_FAILURE);
        answer.buffer.count = 0;
    }
    _exit(EXIT_SUCCESS);
}

static int supervise(struct progress *progress)
{
    while (progress->input.left && !progress->input.failed) {
        size_t left = progress->input.left;
        int status = 0;
        pid_t worker = fork();
        if (!worker)
            work(progress);
        if (worker < 0 || waitpid(worker, &status, 0) < 0 || progress->input.left == left ||
            (WIFEXITED(status) && WEXITSTATUS(status)))
            return EXIT_FAILURE;
        if (WIFSIGNALED(status))
            progress->has_seen_damage = true;
    }
    return progress->has_seen_damage ? JG_SYMBOLIZER_SOME_DAMAGED : EXIT_SUCCESS;
}

static struct jg_cursor map_input(void)
{
    struct stat status;
    size_t size = fstat(STDIN_FILENO, &status) ? 0 : (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    return jg_cursor_over(bytes, bytes == MAP_FAILED ? 0 : size);
}

/* The state of signals is inherited from the client and from Valgrind, which blocks them. */
static void prepare_process(void)
{
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGPROF);
    signal(SIGPROF, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &timer, NULL);
    prctl(PR_SET_DUMPABLE, 0); /* no core files in the client's folder */
}

int main(void)
{
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        return EXIT_FAILURE;
    progress->input = map_input();
    if (jg_cursor_integer(&progress->input, 4) != JG_LINE_QUESTION_MAGIC) {
        fputs("jitgrind-symbolize is run by the jitgrind tool of the same version.\n", stderr);
        return EXIT_USAGE;
    }
    prepare_process();
    return supervise(progress);
}
