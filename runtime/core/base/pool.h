/* A free list of objects of one size, for those made and destroyed for every message. It keeps what
 * it is given, so it grows to the most that were ever in use at once. */
#pragma once

#include "base/memory.h"

struct pool {
    void *first; /* each free object begins with a pointer to the next */
};

static inline void *pool_take(struct pool *pool, size_t size)
{
    void *object = pool->first;

    if (!object)
        return allocate(size);
    pool->first = *(void **)object;
    /* Objects that were given back in no order lie far apart, so fetch the next one now. */
    for (size_t line = 0; pool->first && line < 256; line += 64)
        __builtin_prefetch((char *)pool->first + line, 1);
    return object;
}

static inline void pool_give(struct pool *pool, void *object)
{
#ifdef __SANITIZE_ADDRESS__ /* it can see a use after free only if we really free */
    (void)pool;
    free(object);
#else
    *(void **)object = pool->first;
    pool->first = object;
#endif
}
