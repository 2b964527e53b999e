/* Copying straight from one rank's memory to another's, with process_vm_writev(2) and its twin.
 *
 * The kernel is slower than memcpy, and a copy by one core loses to the ring, where two are at
 * work. So the two ranks share the one copy. The sender leaves an order on the receiver's desk, and
 * each takes pieces of it until none is left. If the receiver is busy, the sender does them all. */
#pragma once

#include "transports/shm/ring.h"

#include <sys/types.h>

/* One for each rank, in shared memory. */
struct desk {
    /* A peer that finds `secret` at that address in that process can reach this rank's memory. */
    alignas(2 * CACHE_LINE) pid_t owner;
    uint64_t secret, secret_address;

    /* The order. Its sender holds the desk until every piece is finished. */
    _Atomic pid_t sender; /* 0 if the desk is free */
    uint64_t from, to;
    _Atomic size_t unclaimed, unfinished; /* bytes */
};

void direct_open(struct desk *own, bool has_peers);
bool direct_reaches(const struct desk *peer);

/* For the sender: copies a piece, and says whether the whole put is done. */
bool direct_put(struct desk *peer, struct put *put);

/* For the receiver: copies a piece of the order on its desk, if there is one. */
void direct_help(struct desk *own);

/* Nothing wakes a rank for a piece to copy, or when the last is finished. */
bool direct_may_sleep(const struct desk *own);
