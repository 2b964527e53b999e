/* Temporary memory for a collective, taken piece by piece and given back all at once. */
#pragma once

#include "object/datatype/buffer.h"

/* All zero when empty. */
struct arena {
    struct chunk *chunks; /* the newest first */
    size_t used;          /* of the newest */
};

void *arena_take(struct arena *arena, size_t size);

/* New room of `size` bytes, which begins with the first `used` bytes of `old`. */
void *arena_grow(struct arena *arena, const void *old, size_t used, size_t size);

/* A buffer with the count and datatype of `model`, wherever that datatype puts its bytes. */
struct buffer arena_take_like(struct arena *arena, struct buffer model);

void arena_release(struct arena *arena);

/* About how many bytes have been taken. */
size_t arena_size(const struct arena *arena);
