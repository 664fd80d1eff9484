#include "code/inlining.h"

const struct inlining *inlining_at(struct job *job, const struct binary *binary, uint64_t address)
{
    (void)job;
    return image_inlining(binary, address);
}
