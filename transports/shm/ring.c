#include "transports/shm/ring.h"

#include <string.h>

enum { ASLEEP = 1, SLOT_STEP = 2, SLOTS_AHEAD = 4 };

_Static_assert(sizeof(struct ring_slot) == SLOT_BYTES, "a slot has no padding");

uint32_t ring_pool_bytes;

/* A line is cheapest to overwrite once it has left the reader's own cache for the one that all
 * cores share. So a pool should be larger than the first, and all pools together fit in the second.
 */
void ring_choose_pool_size(int ring_count)
{
    enum { ALL_POOLS_BYTES = 4 << 20 };

    ring_pool_bytes = RING_LARGEST_POOL;
    while (ring_pool_bytes > RING_SMALLEST_POOL &&
           ring_pool_bytes > ALL_POOLS_BYTES / (uint32_t)ring_count)
        ring_pool_bytes /= 2;
}

static uint32_t offset_in_pool(uint32_t position)
{
    return position & (ring_pool_bytes - 1);
}

static struct ring_slot *slot_at(struct ring *ring, union ring_position at)
{
    return &ring->slots[at.slot / SLOT_STEP % RING_SLOTS];
}

static uint32_t round_up(uint32_t bytes, uint32_t unit)
{
    return (bytes + unit - 1) & -unit;
}

/* A body skips the end of the pool rather than wrap round it. A large one begins on a page, since
 * the processor's prefetcher stops at the end of each. */
static uint32_t body_start(union ring_position at, uint32_t length)
{
    uint32_t start = length >= PAGE_BYTES ? round_up(at.pool, PAGE_BYTES) : at.pool;

    if (offset_in_pool(start) + length > ring_pool_bytes)
        return round_up(start, ring_pool_bytes);
    return start;
}

static char *body_in_pool(struct ring *ring, union ring_position at, uint32_t length)
{
    return &ring->pool[offset_in_pool(body_start(at, length))];
}

/* Where a packet that begins at `at` ends. Writer and reader both work this out, so it is not sent.
 */
static union ring_position position_after(union ring_position at, uint32_t length, int32_t cell)
{
    at.slot = (at.slot & ~ASLEEP) + SLOT_STEP;
    if (length > RING_INLINE_BYTES && cell == NO_CELL)
        at.pool = body_start(at, length) + round_up(length, CACHE_LINE);
    return at;
}

static bool fits(union ring_position end, union ring_position tail)
{
    return end.slot - tail.slot <= RING_SLOTS * SLOT_STEP &&
           end.pool - tail.pool <= ring_pool_bytes;
}

enum ring_result ring_write(struct ring_writer *writer, const void *header, const void *body,
                            size_t length)
{
    struct ring *ring = writer->ring;
    int32_t cell = length > RING_INLINE_BYTES ? cell_next(writer->cells) : NO_CELL;
    union ring_position at, end, tail;
    uint64_t head;

    do {
        /* Pairs with the store in ring_release: the reader has finished with what we overwrite.
         * The tail is read first, so that it cannot be ahead of the head. */
        tail.word = atomic_load_explicit(&ring->tail, memory_order_acquire);
        at.word = head = atomic_load_explicit(&ring->head, memory_order_relaxed);
        end = position_after(at, length, cell);
        if (!fits(end, tail))
            return RING_FULL;
    } while (!atomic_compare_exchange_weak(&ring->head, &head, end.word));

    /* The reader spins on the slot's line, and each look takes the line away from us. So the slot
     * is written last, and all at once, though we ask for it while the body is copied. */
    struct ring_slot *slot = slot_at(ring, at);
    if (length > RING_INLINE_BYTES)
        __builtin_prefetch(slot, true);
    if (cell != NO_CELL) {
        cell_give_away(writer->cells, body, length);
        slot->cell = cell;
    } else if (length > RING_INLINE_BYTES) {
        memcpy(body_in_pool(ring, at, length), body, length);
        slot->cell = NO_CELL;
    } else if (length > 0) {
        memcpy(slot->body, body, length);
    }
    memcpy(slot->header, header, HEADER_BYTES);
    slot->writer = writer->name;
    slot->length = length;
    /* Pairs with the load in ring_peek. */
    atomic_store_explicit(&slot->mark, (at.slot & ~ASLEEP) + 1, memory_order_release);
    writer->next_slot = slot_at(ring, end);
    /* If more follow, their lines will be ours by the time they are needed. */
    union ring_position ahead = {.slot = at.slot + SLOTS_AHEAD * SLOT_STEP};
    __builtin_prefetch(slot_at(ring, ahead), true);
    return at.slot & ASLEEP ? RING_WRITTEN_WAKE_READER : RING_WRITTEN;
}

bool ring_has_room(struct ring *ring)
{
    union ring_position tail = {.word = atomic_load(&ring->tail)};
    union ring_position head = {.word = atomic_load(&ring->head)};

    return fits(position_after(head, RING_MAX_BODY, NO_CELL), tail);
}

bool ring_peek(const struct ring_reader *reader, struct packet *packet)
{
    struct ring_slot *slot = slot_at(reader->ring, reader->next);

    /* Pairs with the store in ring_write. */
    if (atomic_load_explicit(&slot->mark, memory_order_acquire) != reader->next.slot + 1)
        return false;
    packet->peer = slot->writer;
    packet->header = slot->header;
    packet->length = slot->length;
    if (slot->length <= RING_INLINE_BYTES)
        packet->body = slot->body;
    else if (slot->cell != NO_CELL)
        packet->body = cell_memory(reader->cells, slot->cell);
    else
        packet->body = body_in_pool(reader->ring, reader->next, slot->length);
    return true;
}

/* Every writer reads the tail for every packet. It changes only four times a lap, so it stays in
 * their caches. */
bool ring_release(struct ring_reader *reader)
{
    const struct ring_slot *slot = slot_at(reader->ring, reader->next);
    int32_t cell = slot->length > RING_INLINE_BYTES ? slot->cell : NO_CELL;
    union ring_position next = position_after(reader->next, slot->length, cell);

    if (cell != NO_CELL)
        cell_keep(reader->cells, cell);
    reader->next = next;
    if (next.slot - reader->published.slot < RING_SLOTS * SLOT_STEP / 4 &&
        next.pool - reader->published.pool < ring_pool_bytes / 4)
        return false;
    reader->published = next;
    /* Sequentially consistent, as the caller goes on to look for sleeping writers. */
    atomic_store(&reader->ring->tail, next.word);
    return true;
}

/* The flag shares a word with the head, so "the ring is empty" and "wake me" are one atomic step,
 * and writers learn of it from the compare-and-swap that they do anyway. */
bool ring_arm(const struct ring_reader *reader)
{
    union ring_position seen = reader->next, armed = reader->next;

    armed.slot |= ASLEEP;
    return atomic_compare_exchange_strong(&reader->ring->head, &seen.word, armed.word) ||
           seen.slot == armed.slot;
}
