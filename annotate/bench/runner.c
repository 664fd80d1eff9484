#include "bench/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "bench/files.h"
#include "bench/marks.h"
#include "bench/progress.h"
#include "bench/result_file.h"

#include "bench/seed.h"
#include "bench/settings.h"
#include "support/messages.h"

#define LOG_NAME "log"
#define RESULT_NAME "result"

enum {
    PATIENCE_SECONDS = 5, /* with a command that was told to end */
};

/* A seed has two processes in turn: the command, and one of ours that reads its profiles. */
struct task {
    int seed;
    pid_t process; /* 0 while there is none */
    const char *folder;
    bool is_whole; /* instrumented from its start */
    bool is_reading;
};

struct runner {
    const struct bench_options *options;
    struct result *result;
    JG_VECTOR(struct task) tasks;
    size_t started, finished;
    sigset_t awaited, inherited_mask;
    struct progress progress;
};

static size_t usable_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (size_t)CPU_COUNT(&cores);
    return (size_t)sysconf(_SC_NPROCESSORS_ONLN); /* more than the set can hold */
}

static const char *path_in(struct runner *runner, const struct task *task, const char *name)
{
    return arena_format(&runner->result->arena, "%s/%s", task->folder, name);
}

static void stop_all(struct runner *runner)
{
    progress_clear(&runner->progress);
    JG_EACH (task, &runner->tasks)
        if (task->process)
            kill(task->process, SIGTERM);
    time_t deadline = time(NULL) + PATIENCE_SECONDS;
    JG_EACH (task, &runner->tasks) {
        while (task->process && waitpid(task->process, NULL, WNOHANG) == 0) {
            if (time(NULL) > deadline)
                kill(task->process, SIGKILL);
            nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
        }
        task->process = 0;
    }
}

/* Returns whether this is the new process. Its output goes to the log. */
static bool is_child_of(struct runner *runner, struct task *task)
{
    int log = open(path_in(runner, task, LOG_NAME), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    fflush(NULL);
    pid_t child = log < 0 ? -1 : fork();
    if (child < 0) {
        int error = errno;
        stop_all(runner);
        fail("cannot start a process in %s: %s", task->folder, strerror(error));
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigprocmask(SIG_SETMASK, &runner->inherited_mask, NULL);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
    }
    task->process = child;
    close(log);
    return child == 0;
}

/* Each seed reads a file from its start. A pipe or a terminal could not give them all the same. */
static void reopen_input(void)
{
    struct stat status;
    bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    if (!freopen(is_file ? "/proc/self/fd/0" : "/dev/null", "r", stdin))
        fail("cannot open standard input again: %s", strerror(errno));
}

/* In the name of a profile, % starts a code and %% stands for itself. */
static const char *without_codes(struct arena *arena, const char *path)
{
    char *text = arena_allocate(arena, 2 * strlen(path) + 1);
    for (char *end = text; *path; path++) {
        *end++ = *path;
        if (*path == '%')
            *end++ = '%';
    }
    return text;
}

static _Noreturn void become_command(struct runner *runner, const struct task *task)
{
    const struct bench_options *options = runner->options;
    struct arena *arena = &runner->result->arena;
    word_list words = {0};
    JG_PUSH(&words, options->launcher);
    JG_PUSH(&words, "-q");
    JG_PUSH(&words, arena_format(arena, "--seed=%d", task->seed));
    JG_PUSH(&words, arena_format(arena, "--jitgrind-out-file=%s/" SEED_PROFILE,
                                 without_codes(arena, task->folder)));
    if (!task->is_whole) {
        JG_PUSH(&words, "--benchmarks=yes");
        JG_PUSH(&words, "--instr-atstart=no");
    }
    JG_EACH (word, &options->passed_on)
        JG_PUSH(&words, *word);
    JG_PUSH(&words, "--");
    JG_EACH (word, &options->command)
        JG_PUSH(&words, *word);
    JG_PUSH(&words, NULL);
    reopen_input();
    execve(options->launcher, (char **)words.items,
           (char **)seed_environment(arena, task->seed).items);
    fail("cannot run %s: %s", options->launcher, strerror(errno));
}

static void start_command(struct runner *runner, struct task *task)
{
    task->is_whole = runner->result->has_no_marks;
    task->folder = scratch_folder(&runner->result->arena);
    if (is_child_of(runner, task))
        become_command(runner, task);
}

static void start_reading(struct runner *runner, struct task *task)
{
    task->is_reading = true;
    if (!is_child_of(runner, task))
        return;
    struct result *result = seed_read(task->folder, task->seed);
    require_event(result, runner->options->event, "the run");
    result_write(result, path_in(runner, task, RESULT_NAME));
    _exit(STATUS_SUCCESS);
}

static _Noreturn void fail_with(struct runner *runner, const struct task *task, int status)
{
    stop_all(runner);
    print_end_of(path_in(runner, task, LOG_NAME));
    const char *who = task->is_reading ? "reading the profiles" : runner->options->command.items[0];
    if (WIFSIGNALED(status))
        fail("seed %d: %s was ended by a signal: %s", task->seed, who, strsignal(WTERMSIG(status)));
    if (!task->is_reading)
        fail("seed %d: %s failed with status %d", task->seed, who, WEXITSTATUS(status));
    exit(STATUS_ERROR); /* the reader has said why */
}

/* Nothing is instrumented before the first mark. So if there was none, the seed runs again. */
static void take_next_step(struct runner *runner, struct task *task, int status)
{
    task->process = 0;
    if (status != 0)
        fail_with(runner, task, status);
    if (task->is_reading) {
        runner->finished++;
    } else if (task->is_whole || has_marks(task->folder)) {
        start_reading(runner, task);
    } else {
        runner->result->has_no_marks = true;
        start_command(runner, task);
    }
}

static void wait_a_while(struct runner *runner)
{
    int number = sigtimedwait(&runner->awaited, NULL, &(struct timespec){.tv_sec = 1});
    if (number > 0 && number != SIGCHLD) {
        stop_all(runner);
        scratch_remove();
        sigprocmask(SIG_SETMASK, &runner->inherited_mask, NULL);
        raise(number);
        exit(STATUS_ERROR);
    }
    JG_EACH (task, &runner->tasks) {
        int status = 0;
        if (task->process && waitpid(task->process, &status, WNOHANG) > 0)
            take_next_step(runner, task, status);
    }
}

static void block_signals(struct runner *runner)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigemptyset(&runner->awaited);
    for (size_t index = 0; index < JG_COUNT_OF(endings); index++) {
        struct sigaction action;
        sigaction(endings[index], NULL, &action);
        if (action.sa_handler != SIG_IGN) /* as under nohup */
            sigaddset(&runner->awaited, endings[index]);
    }
    sigaddset(&runner->awaited, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &runner->awaited, &runner->inherited_mask);
}

void run_seeds(const struct bench_options *options, struct result *result, int count)
{
    struct runner runner = {.options = options, .result = result};
    size_t cores = usable_cores();
    int first = (int)result->seed_count + 1;
    for (int seed = first; seed < first + count; seed++)
        JG_PUSH(&runner.tasks, (struct task){.seed = seed});
    runner.progress = progress_start(options->is_quiet, first - 1 + count);
    block_signals(&runner);
    while (runner.finished < runner.tasks.count) {
        while (runner.started < JG_MIN(runner.tasks.count, runner.finished + cores))
            start_command(&runner, &runner.tasks.items[runner.started++]);
        progress_show(&runner.progress, first - 1 + (int)runner.finished);
        wait_a_while(&runner);
    }
    progress_show(&runner.progress, first - 1 + count);
    progress_clear(&runner.progress);
    sigprocmask(SIG_SETMASK, &runner.inherited_mask, NULL);
    JG_EACH (task, &runner.tasks)
        result_add(result, result_read(path_in(&runner, task, RESULT_NAME)));
    JG_VECTOR_FREE(&runner.tasks);
}
