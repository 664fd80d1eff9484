/* All of a machine, for the files of this folder. */
#ifndef JG_MODEL_CORE_H
#define JG_MODEL_CORE_H

#include "model/branches.h"
#include "model/memory.h"
#include "model/plain_levels.h"

struct jg_core {
    struct jg_machine machine;
    struct jg_branches branches;
    /* One of these two stays zeroed. */
    struct jg_plain_levels plain_levels;
    struct jg_memory memory;
    struct jg_machine_settings settings; /* resolved */
};

JG_INLINE struct jg_core *jg_core_of(struct jg_machine *machine)
{
    return (struct jg_core *)machine;
}

JG_INLINE struct jg_branches *jg_branches_of(struct jg_machine *machine)
{
    return &jg_core_of(machine)->branches;
}

#endif
