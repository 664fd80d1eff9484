/* Hands a report's JIT code to the image writer. */
#ifndef JG_OUTPUT_CODE_IMAGE_H
#define JG_OUTPUT_CODE_IMAGE_H

#include "output/report.h"

/* Whether any JIT code ran or was announced. */
bool jg_needs_image(const struct jg_report *report);

void jg_write_code_image(const struct jg_report *report, uint16_t elf_machine,
                         struct jg_sink *sink);

#endif
