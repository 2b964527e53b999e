/* The shared-memory ring: any rank of the host may write, and one reads.
 *
 * A packet takes one slot, which holds its ready mark, its header and, if it is small, its body. A
 * slot is a pair of cache lines, which a processor fetches together, and the smallest messages use
 * only the first. A larger body goes in a cell if the writer holds one (cells.h), and otherwise in
 * the ring's pool. Slots and pool are both used in order, and one compare-and-swap on `head`
 * reserves the two.
 *
 * A ring of all zeroes is empty, so no rank has to set it up. */
#pragma once

#include "transports/shm/cells.h"
#include "transports/transport.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    PAGE_BYTES = 4096,
    RING_SLOTS = 1024,
    RING_SMALLEST_POOL = 256 << 10,
    RING_LARGEST_POOL = 2 << 20,
    RING_MAX_BODY = CELL_BYTES,
    SLOT_BYTES = 2 * CACHE_LINE,
    RING_INLINE_BYTES = SLOT_BYTES - 8 - HEADER_BYTES,
};

struct ring_slot {
    alignas(SLOT_BYTES) _Atomic uint32_t mark; /* its position plus one, once it is written */
    uint16_t writer;
    uint16_t length;
    char header[HEADER_BYTES];
    union {
        char body[RING_INLINE_BYTES];
        int32_t cell; /* of a larger body; NO_CELL if that is in the pool */
    };
};

/* How far round a ring has gone. Both counts run on, and wrap only as integers do. */
union ring_position {
    struct {
        uint32_t slot; /* in steps of two; the low bit of `head` says "reader asleep" */
        uint32_t pool; /* in bytes */
    };
    uint64_t word; /* the two together, for atomic access */
};

/* Processors fetch cache lines in pairs, so each shared word has a pair to itself. */
struct ring {
    alignas(2 * CACHE_LINE) _Atomic uint64_t head; /* reserved up to here */
    alignas(2 * CACHE_LINE) _Atomic uint64_t tail; /* free again up to here */
    alignas(2 * CACHE_LINE) struct ring_slot slots[RING_SLOTS];
    alignas(PAGE_BYTES) char pool[];
};

/* The size of every pool, a power of two. All ranks of a host set it alike, before any ring is
 * used. */
extern uint32_t ring_pool_bytes;
void ring_choose_pool_size(int ring_count);

/* A writer's private side. */
struct ring_writer {
    struct ring *ring;
    struct cells *cells;
    int name;                    /* which the reader sees as packet->peer */
    struct ring_slot *next_slot; /* the one after the last that it wrote; only a hint */
};

/* The reader's private side. */
struct ring_reader {
    struct ring *ring;
    struct cells *cells;
    union ring_position next;      /* the packet to read */
    union ring_position published; /* the last value given to `tail` */
};

enum ring_result { RING_FULL, RING_WRITTEN, RING_WRITTEN_WAKE_READER };

enum ring_result ring_write(struct ring_writer *writer, const void *header, const void *body,
                            size_t length);

/* Whether a packet of any size would fit. If not, the reader is sure to publish a new tail. */
bool ring_has_room(struct ring *ring);

bool ring_peek(const struct ring_reader *reader, struct packet *packet);

/* Says whether it published a new tail, which writers may be waiting for. */
bool ring_release(struct ring_reader *reader);

/* If the ring is empty, asks the next writer to wake the reader, and gives true. */
bool ring_arm(const struct ring_reader *reader);
