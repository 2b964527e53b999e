/* An arena is a list of chunks, and is cut from the newest. */
#include "coll/scratch.h"

#include "base/memory.h"
#include "base/spare.h"
#include "base/speed.h"

#include <stdalign.h>
#include <string.h>

enum { SMALLEST_CHUNK = 2048 };

struct chunk {
    struct chunk *next;
    size_t size; /* of `bytes` */
    max_align_t bytes[];
};

SLOW_PATH static struct chunk *take_chunk(size_t size)
{
    size_t whole = spare_size(larger(sizeof(struct chunk) + size, SMALLEST_CHUNK));
    struct chunk *chunk = spare_take(whole);

    chunk->size = whole - sizeof *chunk;
    return chunk;
}

static int64_t align_down(int64_t offset)
{
    return offset & -(int64_t)alignof(max_align_t);
}

void *arena_take(struct arena *arena, size_t size)
{
    size = align_down(size + alignof(max_align_t) - 1); /* rounded up */
    if (!arena->chunks || arena->used + size > arena->chunks->size) {
        struct chunk *chunk = take_chunk(size);

        chunk->next = arena->chunks;
        *arena = (struct arena){chunk, 0};
    }
    arena->used += size;
    return (char *)arena->chunks->bytes + arena->used - size;
}

void *arena_grow(struct arena *arena, const void *old, size_t used, size_t size)
{
    void *room = arena_take(arena, size);

    return used > 0 ? memcpy(room, old, used) : room;
}

/* The data may begin before the base or far after it, and with a negative extent it runs backwards.
 * Each element gets at least its whole extent, because a user's op may assign whole structs. */
struct buffer arena_take_like(struct arena *arena, struct buffer model)
{
    const struct datatype *type = model.type;
    int64_t last = larger(model.count - 1, 0) * type->extent;
    int64_t lowest = align_down(type->true_lb + smaller(last, 0));
    int64_t end = type->true_lb + larger(last, 0) + larger(type->true_extent, type->extent);

    model.base = (void *)((uintptr_t)arena_take(arena, end - lowest) - lowest);
    return model;
}

size_t arena_size(const struct arena *arena)
{
    size_t size = 0;

    for (const struct chunk *chunk = arena->chunks; chunk; chunk = chunk->next)
        size += chunk == arena->chunks ? arena->used : chunk->size;
    return size;
}

void arena_release(struct arena *arena)
{
    while (arena->chunks) {
        struct chunk *chunk = arena->chunks;

        arena->chunks = chunk->next;
        spare_give(chunk, sizeof *chunk + chunk->size);
    }
}
