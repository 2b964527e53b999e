#include "base/spare.h"

#include "base/pool.h"

enum { SMALLEST = 512, MOST_KEPT = 128 << 20 };

static struct pool pools[64]; /* by the logarithm of their size */
static size_t kept;

size_t spare_size(size_t size)
{
    if (size > MOST_KEPT)
        return size;
    return (size_t)1 << (64 - __builtin_clzll(larger(size, SMALLEST) - 1));
}

void *spare_take(size_t size)
{
    size = spare_size(size);

    struct pool *pool = &pools[__builtin_ctzll(size)];
    if (size > MOST_KEPT || !pool->first)
        return allocate(size);
    kept -= size;
    return pool_take(pool, size);
}

void spare_give(void *memory, size_t size)
{
    size = spare_size(size);
    if (kept + size > MOST_KEPT) {
        free(memory);
        return;
    }
    kept += size;
    pool_give(&pools[__builtin_ctzll(size)], memory);
}
