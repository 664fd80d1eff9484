/* A first-level TLB: the cache of address translations, one for each page. It replaces a page that
 * was not recently used. Each use marks its entry; marking a set's last unmarked entry unmarks the
 * others; the victim is the first unmarked way. Using a marked page therefore changes nothing,
 * which lets one filter stand for both the cache and the TLB. */
#ifndef JG_MODEL_CACHE_TLB_H
#define JG_MODEL_CACHE_TLB_H

#include "model/cache/outer_cache.h"

enum {
    JG_TLB_KNOWN_PAGES = 512,
};

/* What jg_tlb_use reports, as a set. */
enum {
    JG_TLB_MISSED = 1,
    JG_TLB_WALKED = 2,   /* the second level missed too */
    JG_TLB_UNMARKED = 4, /* the other pages of the set lost their marks */
};

struct jg_tlb_set {
    uint32_t marks;
    uint32_t hand; /* every way before it is marked */
};

struct jg_tlb {
    uint32_t page_shift, ways, set_mask;
    uint32_t stride; /* the ways, rounded up to whole vectors */
    uint64_t *pages; /* page number + 1, or 0; NULL without TLB simulation */
    uint8_t *fingerprints;
    bool *marked;
    struct jg_tlb_set *sets;
    struct jg_outer_cache *second_level;
    uint64_t size_key;                         /* is added to a page there */
    uint64_t known_marked[JG_TLB_KNOWN_PAGES]; /* some marked pages, by their low bits */
};

/* `entries / ways` must be a power of two. The second level, which two TLBs may share, has lines
 * of JG_TLB_KEY_SIZE bytes. `size_key` tells their pages apart there, if the sizes differ. Call
 * jg_tlb_empty next. */
#define JG_TLB_KEY_SIZE 16
void jg_tlb_init(struct jg_tlb *tlb, uint32_t entries, uint32_t ways, uint32_t page_shift,
                 struct jg_outer_cache *second_level, uint32_t size_key);

/* These two also accept a zeroed TLB. */
void jg_tlb_free(struct jg_tlb *tlb);
void jg_tlb_empty(struct jg_tlb *tlb);

unsigned jg_tlb_use(struct jg_tlb *tlb, uint64_t address);

/* True only if jg_tlb_use would change and report nothing. */
JG_INLINE bool jg_tlb_is_marked(const struct jg_tlb *tlb, uint64_t address)
{
    uint64_t page = address >> tlb->page_shift;
    return tlb->known_marked[page % JG_TLB_KNOWN_PAGES] == page;
}

#endif
