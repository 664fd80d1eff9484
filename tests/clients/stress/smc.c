/* smc: rewrites code in each kind of mapping; prints how many of 100 calls ran
   stale code. smc loop N BODY: hot loop of BODY adds in anonymous memory. */
#include "jit.h"
#include <fcntl.h>
#include <sys/shm.h>

enum {
    RW = PROT_READ | PROT_WRITE,
    RX = PROT_READ | PROT_EXEC,
    RWX = RW | RX
};

static uint8_t *map(int prot, int flags, int fd)
{
    return mmap(NULL, 4096, prot, flags, fd, 0);
}

static int new_memfd(void)
{
    int fd = memfd_create("jit", 0);
    if (fd < 0 || ftruncate(fd, 4096))
        exit(2);
    return fd;
}

static void check(const char *name, uint8_t *w, uint8_t *x, int flip)
{
    int stale = 0;
    for (int i = 0; i < 100; i++) {
        if (flip)
            mprotect(w, 4096, RW);
        emit_const(w, 0, i);
        if (flip)
            mprotect(w, 4096, RX);
        stale += ((jit_fn)x)() != i;
    }
    printf("%s=%d ", name, stale);
}

static int hot_loop(long n, int body)
{
    uint8_t *code = map_rwx(4096), *p = code;
    for (int i = 0; i < body; i++, p += 3)
        memcpy(p, (unsigned char[]){0x48, 0x01, i & 1 ? 0xc2 : 0xd0}, 3); /* add */
    memcpy(p, (unsigned char[]){0x48, 0xff, 0xcf, 0x0f, 0x85}, 5);        /* dec %rdi; jnz */
    int32_t back = code - (p + 9);
    memcpy(p + 5, &back, 4);
    p[9] = 0xc3;
    ((void (*)(long))code)(n);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 3)
        return hot_loop(atol(argv[2]), atoi(argv[3]));
    uint8_t *p = map_rwx(4096);
    check("anon", p, p, 0);
    p = map_rwx(4096);
    check("anon-wx-flip", p, p, 1);
    p = map(RWX, MAP_SHARED | MAP_ANONYMOUS, -1);
    check("shared-anon", p, p, 0);
    int fd = new_memfd();
    check("memfd-dual", map(RW, MAP_SHARED, fd), map(RX, MAP_SHARED, fd), 0);
    p = map(RWX, MAP_SHARED, new_memfd());
    check("memfd-rwx", p, p, 0);
    p = map(RWX, MAP_PRIVATE, open("/dev/zero", O_RDWR));
    check("dev-zero", p, p, 0);
    p = map(RW, MAP_PRIVATE, new_memfd());
    check("file-wx-flip", p, p, 1);
    int id = shmget(IPC_PRIVATE, 4096, 0700);
    p = shmat(id, NULL, SHM_EXEC);
    shmctl(id, IPC_RMID, NULL);
    mprotect(p, 4096, RWX);
    check("sysv", p, p, 0);
    puts("");
    return 0;
}
