#include "code/twins.h"

#include "base/text.h"

/* The start of the code is enough to notice that it was replaced. */
enum {
    CHECKED_BYTES = 256
};

struct waiting_region {
    struct jg_region *region;
    struct waiting_region *next;
};

/* One file may be buffered for long while another is prompt, so a twin may have been retired by
 * the time it comes. The versions of one name at one address pair up in order. */
struct queue {
    uint64_t address;
    const char *name;
    struct waiting_region *first;
    struct waiting_region *last;
};

static uint32_t checksum(const struct jg_code_map *map, uint64_t address, uint64_t size)
{
    size = JG_MIN(size, CHECKED_BYTES);
    const uint8_t *bytes = map->client->peek(address, size);
    return bytes ? (uint32_t)jg_hash_bytes(0, bytes, size) : 0;
}

static struct queue *find_queue(const struct jg_code_map *map, uint64_t address, const char *name)
{
    struct jg_probe probe = jg_table_probe(&map->twins, jg_hash_pair(address, (uintptr_t)name));
    struct queue *queue = NULL;
    while ((queue = jg_probe_next(&probe)) && (queue->address != address || queue->name != name))
        continue;
    return queue;
}

static struct jg_region *take_waiting(struct queue *queue, const struct jg_code_load *load)
{
    while (queue && queue->first) {
        struct waiting_region *first = queue->first;
        if (first->region->channels == 1U << load->channel)
            return NULL;
        queue->first = first->next;
        bool is_older_code = load->time && first->next && first->next->region->arrived < load->time;
        if (!is_older_code && !(first->region->channels >> load->channel & 1))
            return first->region;
    }
    return NULL;
}

static struct jg_region *live_twin(const struct jg_code_map *map, const struct jg_code_load *load,
                                   const char *name)
{
    struct jg_region *live = jg_region_at(map->announced, load->address);
    if (!live || jg_region_start(live) != load->address || live->channels >> load->channel & 1)
        return NULL;
    if (live->function->name == name)
        return live;
    /* Channels pad sizes differently, so only the start and the bytes have to agree. */
    uint64_t size = JG_MIN(live->size, CHECKED_BYTES);
    uint32_t sum = load->bytes && load->size >= size && load->time < live->arrived
                       ? (uint32_t)jg_hash_bytes(0, load->bytes, size)
                       : checksum(map, load->address, size);
    return sum == live->checksum ? live : NULL;
}

static bool is_file(enum jg_channel channel)
{
    return channel == JG_CHANNEL_PERF_MAP || channel == JG_CHANNEL_JITDUMP;
}

struct jg_region *jg_find_twin(struct jg_code_map *map, const struct jg_code_load *load,
                               const char *name)
{
    struct jg_region *twin = NULL;
    if (is_file(load->channel))
        twin = take_waiting(find_queue(map, load->address, name), load);
    return twin ? twin : live_twin(map, load, name);
}

void jg_await_twin(struct jg_code_map *map, struct jg_region *region, enum jg_channel channel)
{
    uint64_t address = jg_region_start(region);
    const char *name = region->function->name;
    region->checksum = checksum(map, address, region->size);
    if (!is_file(channel))
        return;
    struct queue *queue = find_queue(map, address, name);
    if (!queue) {
        queue = JG_NEW(&map->arena, struct queue);
        *queue = (struct queue){.address = address, .name = name};
        jg_table_add(&map->twins, jg_hash_pair(address, (uintptr_t)name), queue);
    }
    if (queue->first && queue->last->region == region)
        return;
    struct waiting_region *waiting = JG_NEW(&map->arena, struct waiting_region);
    waiting->region = region;
    *(queue->first ? &queue->last->next : &queue->first) = waiting;
    queue->last = waiting;
}
