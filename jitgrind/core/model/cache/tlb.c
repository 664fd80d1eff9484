#include "model/cache/tlb.h"

#include "base/host.h"
#include "base/text.h"

#define NO_PAGE UINT64_MAX

static size_t entry_count(const struct jg_tlb *tlb)
{
    return ((size_t)tlb->set_mask + 1) * tlb->stride;
}

void jg_tlb_init(struct jg_tlb *tlb, uint32_t entries, uint32_t ways, uint32_t page_shift,
                 struct jg_outer_cache *second_level, uint32_t size_key)
{
    tlb->page_shift = page_shift;
    tlb->ways = ways;
    tlb->set_mask = entries / ways - 1;
    tlb->stride = (ways + JG_LANES - 1) / JG_LANES * JG_LANES;
    tlb->second_level = second_level;
    tlb->size_key = (uint64_t)size_key << 52;
    tlb->pages = jg_allocate(entry_count(tlb) * sizeof *tlb->pages);
    tlb->fingerprints = jg_allocate(entry_count(tlb));
    tlb->marked = jg_allocate(entry_count(tlb) * sizeof *tlb->marked);
    tlb->sets = jg_allocate(entries / ways * sizeof *tlb->sets);
}

void jg_tlb_free(struct jg_tlb *tlb)
{
    jg_release(tlb->pages);
    jg_release(tlb->fingerprints);
    jg_release(tlb->marked);
    jg_release(tlb->sets);
}

void jg_tlb_empty(struct jg_tlb *tlb)
{
    if (!tlb->pages)
        return;
    jg_fill(tlb->pages, 0, entry_count(tlb) * sizeof *tlb->pages);
    jg_fill(tlb->marked, 0, entry_count(tlb) * sizeof *tlb->marked);
    jg_fill(tlb->sets, 0, ((size_t)tlb->set_mask + 1) * sizeof *tlb->sets);
    for (size_t i = 0; i < JG_TLB_KNOWN_PAGES; i++)
        tlb->known_marked[i] = NO_PAGE;
}

/* Returns the page's entry in the set that starts at `first`, or SIZE_MAX. */
static size_t find(const struct jg_tlb *tlb, size_t first, uint64_t page)
{
    jg_bytes fingerprint = jg_fingerprint_of(page);
    for (size_t group = first; group < first + tlb->stride; group += JG_LANES) {
        unsigned lanes = jg_signs(*(const jg_bytes *)&tlb->fingerprints[group] == fingerprint);
        for (; JG_UNLIKELY(lanes); lanes &= lanes - 1) {
            if (tlb->pages[group + __builtin_ctz(lanes)] == page + 1)
                return group + __builtin_ctz(lanes);
        }
    }
    return SIZE_MAX;
}

static size_t replace(struct jg_tlb *tlb, struct jg_tlb_set *set, size_t first, uint64_t page)
{
    while (tlb->marked[first + set->hand])
        set->hand++;
    size_t entry = first + set->hand;
    tlb->pages[entry] = page + 1;
    tlb->fingerprints[entry] = (uint8_t)jg_fingerprint_of(page)[0];
    return entry;
}

static void unmark_set(struct jg_tlb *tlb, struct jg_tlb_set *set, size_t first)
{
    for (size_t entry = first; entry < first + tlb->ways; entry++) {
        tlb->marked[entry] = false;
        tlb->known_marked[(tlb->pages[entry] - 1) % JG_TLB_KNOWN_PAGES] = NO_PAGE;
    }
    *set = (struct jg_tlb_set){0};
}

static bool is_in_second_level(struct jg_tlb *tlb, uint64_t page)
{
    return jg_outer_cache_use(tlb->second_level, (page | tlb->size_key) * JG_TLB_KEY_SIZE);
}

unsigned jg_tlb_use(struct jg_tlb *tlb, uint64_t address)
{
    uint64_t page = address >> tlb->page_shift;
    struct jg_tlb_set *set = &tlb->sets[page & tlb->set_mask];
    size_t first = (page & tlb->set_mask) * tlb->stride, entry = find(tlb, first, page);
    unsigned outcome = 0;
    if (entry == SIZE_MAX) {
        outcome = is_in_second_level(tlb, page) ? JG_TLB_MISSED : JG_TLB_MISSED | JG_TLB_WALKED;
        if (tlb->ways == 1) {
            unmark_set(tlb, set, first);
            outcome |= JG_TLB_UNMARKED;
        }
        entry = replace(tlb, set, first, page);
    }
    if (!tlb->marked[entry]) {
        if (set->marks + 1 == tlb->ways) {
            unmark_set(tlb, set, first);
            outcome |= JG_TLB_UNMARKED;
        }
        tlb->marked[entry] = true;
        set->marks++;
    }
    tlb->known_marked[page % JG_TLB_KNOWN_PAGES] = page;
    return outcome;
}
