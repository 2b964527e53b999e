/* A transport carries packets between processes. It knows bytes and peers, not MPI: the protocols
 * are all in runtime/core/p2p, once, so a comparison of transports compares nothing else.
 *
 * The contract:
 *  - Delivery is reliable, and in order between each pair of peers. A peer is a world rank.
 *  - Nothing blocks. What cannot be done now is refused, and p2p tries again later.
 *  - There are no upcalls. A transport does its own housekeeping inside peek.
 *  - A peer is looked up in open, or in the first try_send to it, which lets a large job start
 *    sooner. Not even then if a packet has come from it: a rank in MPI_Finalize must still answer,
 *    but can no longer ask the launcher.
 *  - Calls never overlap: p2p holds the library's lock, if there is one.
 *  - A connection that breaks is reported to connection_lost.
 *
 * To add a transport, give it a row in the table in meson.build. */
#pragma once

#include "base/job.h"
#include "transports/support.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HEADER_BYTES = 32, /* every packet has a header of this size, which only p2p reads */
    WIRE_VERSION = 3,  /* of everything that ranks send each other */
};

/* A packet that has arrived. Neither part need be aligned. */
struct packet {
    int peer;
    const void *header;
    const void *body;
    size_t length; /* of the body */
};

/* Memory that one peer may write into. `remote` travels to that peer; `state` stays here. */
struct region {
    struct remote_region {
        uint64_t address, key;
    } remote;
    void *state;
};

/* A bulk copy into a peer's region. `done` and `state` start as zero, and the transport keeps them.
 */
struct put {
    const char *from;
    size_t length;
    struct remote_region to;
    size_t done;
    void *state;
};

struct transport {
    const char *name;
    size_t max_body;    /* of one packet */
    size_t eager_limit; /* the default; a longer eager message goes as several packets */

    /* Gives a descriptor that becomes readable when an armed transport has news. `option` is what
     * followed a colon in the transport's name, or NULL. Only here may it call job_fence, and
     * equally often on every rank. A transport that cannot work says why through job_fail. */
    int (*open)(const char *option);
    void (*close)(void);

    /* Only for a transport that "auto" may choose: tries what open would do, and undoes it. Gives
     * the kind of network in one word, or else NULL and a problem for the caller to free. */
    const char *(*probe)(char **problem);

    /* Takes the whole packet, after which its memory may be reused, or none of it. */
    bool (*try_send)(int peer, const void *header, const void *body, size_t length);

    /* Shows the next packet, which stays valid until release, and until then is shown again by each
     * peek. try_send may come between the two. */
    bool (*peek)(struct packet *packet);
    void (*release)(void);

    /* Call before sleeping. True promises that the descriptor will become readable when a packet
     * arrives, or when a refused try_send, or a try_put that added nothing to `done`, is worth
     * trying again. False means that there is something to do already. */
    bool (*arm)(void);

    /* Bulk transfer, straight between user buffers. Optional: if expose is NULL or declines, the
     * data goes as packets. try_put is called until it gives true, when `from` may be reused; a
     * packet sent after that arrives after the data. A peer has one put under way at a time, and
     * try_send may refuse packets meanwhile. */
    bool (*expose)(int peer, void *memory, size_t length, struct region *region);
    bool (*try_put)(int peer, struct put *put);
    void (*withdraw)(struct region *region);
    bool (*wants_put)(int peer, size_t length); /* lets the sender decline too; may be NULL */

    /* Optional: memory whose contents try_send passes on without copying them, so that one copy
     * serves many peers. borrow may give NULL. After the first send, nothing may be written. */
    void *(*borrow)(size_t length);
    void (*give_back)(const void *memory);
};

/* A hint, which changes only the time. A message is often answered by another, and in shared
 * memory half the cost of a small one is to take a cache line from the core that spins on it. So
 * shm says which line an answer would need, and the taking overlaps the work before the send. It
 * must not begin too soon, or the other core has the line back by then. */
extern const void *answer_line; /* or NULL */

/* If this proves too soon, a later claim can still help. */
static inline void claim_answer_line_early(void)
{
    if (answer_line)
        __builtin_prefetch(answer_line, true);
}

static inline void claim_answer_line(void)
{
    claim_answer_line_early();
    answer_line = NULL;
}

extern const struct transport shm_transport, tcp_transport;
