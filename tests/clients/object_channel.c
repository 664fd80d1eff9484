/* Usage: object_channel gdb|request|LIBRARY OBJECT...
 * Loads the code of each object at one address, announces it, calls it n times for the nth, and
 * takes it back. After that the code runs once more. Then it asks for a dump, which starts the
 * symbolizer, and checks that it saw nothing of that.
 *
 * Built as a library, it offers a hook and a descriptor of its own. */
#include "sample_code.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <valgrind/jitgrind.h>

struct entry {
    struct entry *next;
    struct entry *previous;
    const char *object;
    uint64_t size;
};

static volatile struct {
    uint32_t version;
    uint32_t action;
    struct entry *relevant;
    struct entry *first;
} __jit_debug_descriptor = {.version = 1};

static __attribute__((noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

/* As after a linker has folded identical functions. */
void another_name(void) __attribute__((alias("__jit_debug_register_code")));
void tell_gdb(struct entry *entry, uint32_t action);

void tell_gdb(struct entry *entry, uint32_t action)
{
    __jit_debug_descriptor.action = action;
    __jit_debug_descriptor.relevant = entry;
    __jit_debug_descriptor.first = action == 1 ? entry : NULL;
    __jit_debug_register_code();
    another_name();
}

static void tell_by_request(struct entry *entry, uint32_t action)
{
    CHECK((action == 1 ? JITGRIND_OBJECT_LOAD(entry->object, entry->size)
                       : JITGRIND_OBJECT_UNLOAD(entry->object)) > 0);
}

static size_t load_object(const char *path, char *object, size_t capacity, uint8_t *code)
{
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t size = fread(object, 1, capacity, file);
    fclose(file);
    Elf64_Shdr *text = (Elf64_Shdr *)(object + ((Elf64_Ehdr *)object)->e_shoff);
    while (!(text->sh_flags & SHF_EXECINSTR))
        text++;
    text->sh_addr = (uintptr_t)code;
    memcpy(code, object + text->sh_offset, text->sh_size);
    return size;
}

static volatile sig_atomic_t child_signals;

static void count_signal(int number)
{
    child_signals += number == SIGCHLD;
}

static void dump_unnoticed(void)
{
    int next_free = dup(0);
    close(next_free);
    signal(SIGCHLD, getenv("IGNORE_CHILDREN") ? SIG_IGN : count_signal);
    CHECK(JITGRIND_DUMP(NULL) > 0);
    CHECK(waitpid(-1, NULL, __WALL | WNOHANG) < 0 && errno == ECHILD);
    usleep(1000);
    CHECK(!child_signals && dup(0) == next_free);
}

int main(int count, char **arguments)
{
    static _Alignas(8) char object[1 << 16];
    void (*tell)(struct entry *, uint32_t) = tell_gdb;
    if (!strcmp(arguments[1], "request"))
        tell = tell_by_request;
    if (arguments[1][0] == '/') {
        CHECK(!dlclose(dlopen(arguments[1], RTLD_NOW)));
        tell =
            (void (*)(struct entry *, uint32_t))dlsym(dlopen(arguments[1], RTLD_NOW), "tell_gdb");
    }
    uint8_t *code = map_code(4096);
    for (int i = 2; i < count; i++) {
        struct entry entry = {.object = object};
        entry.size = load_object(arguments[i], object, sizeof object, code);
        tell(&entry, 1);
        call_code(code, i - 1);
        tell(&entry, 2);
        memset(object, 0, sizeof object);
    }
    call_code(code, 1);
    dump_unnoticed();
    return 0;
}
