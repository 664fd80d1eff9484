#include "fake_client.h"

#include <assert.h>
#include <string.h>

uint8_t client_memory[CLIENT_SIZE];
static size_t used;

const void *view_client(uint64_t address, uint64_t size)
{
    assert(size);
    if (address < CLIENT_START || address > CLIENT_END || size > CLIENT_END - address)
        return NULL;
    return client_memory + (address - CLIENT_START);
}

void reset_client(void)
{
    memset(client_memory, 0, used);
    used = 0;
}

uint64_t place_bytes(const void *bytes, size_t size)
{
    assert(size <= CLIENT_SIZE - used);
    memcpy(client_memory + used, bytes, size);
    used += size;
    return CLIENT_START + used - size;
}

uint64_t place_text(const char *text)
{
    return place_bytes(text, strlen(text) + 1);
}
