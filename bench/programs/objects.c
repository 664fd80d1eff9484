/* Registers copies of one relocatable object through the GDB JIT interface, as LLVM does: with
 * the load address in the section header. Each has its own name and is called once.
 * Usage: objects OBJECT COUNT */
#define _GNU_SOURCE
#include <elf.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MAX_OBJECT_SIZE = 1 << 16,
    CODE_SIZE = 256,
    JIT_REGISTER = 1
};

struct jit_code_entry {
    struct jit_code_entry *next, *previous;
    char *object;
    uint64_t size;
};

struct {
    uint32_t version, action;
    struct jit_code_entry *relevant, *first;
} __jit_debug_descriptor = {.version = 1};

void __jit_debug_register_code(void);

__attribute__((noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

static void rename_function(struct jit_code_entry *entry, int number)
{
    static const char OLD_NAME[] = "generated_00000000";
    char name[32], *found = entry->object, *end = entry->object + entry->size;
    snprintf(name, sizeof name, "generated_%08d", number);
    while ((found = memmem(found, end - found, OLD_NAME, sizeof OLD_NAME)))
        found = mempcpy(found, name, sizeof OLD_NAME);
}

static void load_code(struct jit_code_entry *entry, uint8_t *code)
{
    const Elf64_Ehdr *header = (Elf64_Ehdr *)entry->object;
    Elf64_Shdr *section = (Elf64_Shdr *)(entry->object + header->e_shoff);
    while (!(section->sh_flags & SHF_EXECINSTR))
        section++;
    if (section->sh_size > CODE_SIZE)
        errx(1, "the object has more than %d bytes of code", CODE_SIZE);
    memcpy(code, entry->object + section->sh_offset, section->sh_size);
    section->sh_addr = (uintptr_t)code;
}

static void register_copy(const char *object, size_t size, uint8_t *code, int number)
{
    struct jit_code_entry *entry = malloc(sizeof *entry + size);
    if (!entry)
        err(1, "malloc");
    *entry = (struct jit_code_entry){__jit_debug_descriptor.first, NULL, (char *)(entry + 1), size};
    memcpy(entry->object, object, size);
    rename_function(entry, number);
    load_code(entry, code);

    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = __jit_debug_descriptor.relevant = entry;
    __jit_debug_descriptor.action = JIT_REGISTER;
    __jit_debug_register_code();
}

int main(int argc, char **argv)
{
    static char object[MAX_OBJECT_SIZE];
    if (argc != 3)
        errx(2, "usage: objects OBJECT COUNT");
    FILE *file = fopen(argv[1], "rb");
    if (!file)
        err(1, "%s", argv[1]);
    size_t size = fread(object, 1, sizeof object, file);
    fclose(file);

    int count = atoi(argv[2]);
    uint8_t *code = mmap(NULL, (size_t)count * CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        err(1, "mmap");
    unsigned value = 1;
    for (int number = 0; number < count; number++, code += CODE_SIZE) {
        register_copy(object, size, code, number);
        value = ((unsigned (*)(unsigned))code)(value);
    }
    printf("%u\n", value);
    return 0;
}
