#ifndef JG_FORMATS_TIERS_H
#define JG_FORMATS_TIERS_H

/* The tier that a runtime's way of naming code implies, as a constant string, or NULL. */
const char *jg_tier_from_name(const char *name);

#endif
