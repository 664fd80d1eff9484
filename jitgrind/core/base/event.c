#include "base/event.h"

const struct jg_event_name jg_event_names[JG_EVENT_COUNT] = {
    [JG_IR] = {.name = "Ir"},
    [JG_DR] = {.name = "Dr"},
    [JG_DW] = {.name = "Dw"},
    [JG_I1MR] = {.name = "I1mr"},
    [JG_D1MR] = {.name = "D1mr"},
    [JG_D1MW] = {.name = "D1mw"},
    [JG_ILMR] = {.name = "ILmr"},
    [JG_DLMR] = {.name = "DLmr"},
    [JG_DLMW] = {.name = "DLmw"},
    [JG_BC] = {.name = "Bc"},
    [JG_BCM] = {.name = "Bcm"},
    [JG_BI] = {.name = "Bi"},
    [JG_BIM] = {.name = "Bim"},
    [JG_BUS_LOCKS] = {.name = "Ge"},
    [JG_SYSTEM_CALLS] = {.name = "sysCount"},
    [JG_SYSTEM_TIME] = {.name = "sysTime"},
    [JG_SYSTEM_CPU_TIME] = {.name = "sysCpuTime"},
    [JG_CODE_STORES] = {"CodeW", "Stores into code that has run"},
    [JG_CYCLES] = {"Cycles", "Estimated cycles"},
};
