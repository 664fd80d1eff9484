/* The lines of JSON in the image's .jitgrind section. docs/formats.md specifies them. */
#ifndef JG_OUTPUT_IMAGE_FACTS_H
#define JG_OUTPUT_IMAGE_FACTS_H

#include "output/image.h"

/* The first line. */
void jg_put_image_facts(struct jg_sink *sink, const struct jg_image *image);

void jg_put_region_facts(struct jg_sink *sink, const struct jg_image_region *region);

#endif
