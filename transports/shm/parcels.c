#include "transports/shm/parcels.h"

#include "transports/shm/ring.h"

enum { PARCEL_COUNT = 2, PARCEL_BYTES = 4 << 20 };

struct parcel {
    atomic_int holders;
    alignas(PAGE_BYTES) char bytes[PARCEL_BYTES];
};

static struct parcel *parcels;
static size_t bytes_in_all;

/* Two ranks have no use for them. */
size_t parcels_bytes(int rank_count)
{
    return rank_count > 2 ? PARCEL_COUNT * sizeof(struct parcel) : 0;
}

void parcels_open(char *memory, int rank_count)
{
    parcels = (struct parcel *)memory;
    bytes_in_all = parcels_bytes(rank_count);
}

void *parcel_take(size_t length)
{
    for (size_t i = 0; i < bytes_in_all / sizeof *parcels && length <= PARCEL_BYTES; i++)
        /* Pairs with parcel_release: the last readers have finished with what we overwrite. */
        if (atomic_compare_exchange_strong(&parcels[i].holders, &(int){0}, 1))
            return parcels[i].bytes;
    return NULL;
}

bool is_in_parcel(const void *bytes)
{
    return (uintptr_t)bytes - (uintptr_t)parcels < bytes_in_all;
}

static struct parcel *parcel_around(const void *bytes)
{
    return &parcels[((uintptr_t)bytes - (uintptr_t)parcels) / sizeof *parcels];
}

void parcel_hold(const void *bytes)
{
    parcel_around(bytes)->holders++;
}

void parcel_release(const void *bytes)
{
    parcel_around(bytes)->holders--;
}
