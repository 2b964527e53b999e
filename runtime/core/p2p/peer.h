/* What this rank keeps about each other rank: the transport that reaches it, the packets that wait
 * for room in that transport, and the credit each way. */
#pragma once

#include "base/list.h"
#include "p2p/p2p.h"
#include "p2p/wire.h"

struct message;

/* Something that is waiting to be sent. A body too long for one packet goes on in PACKET_DATA. */
struct outgoing {
    struct link link;
    struct header header;
    struct buffer body;
    int64_t position; /* how much of the body has gone */
    struct put *put;  /* if set, this is done first */
    void (*on_gone)(struct outgoing *);
};

struct peer {
    const struct transport *transport;
    int rank; /* in MPI_COMM_WORLD */

    /* To the peer. Messages must not overtake each other, so while anything is in the backlog, new
     * ones join it. Replies have a queue of their own and may overtake, so that they never wait
     * behind a long message. */
    struct link backlog, replies;
    struct link blocked; /* among the peers with anything in either queue */
    bool is_blocked;
    uint32_t next_serial;
    int64_t eager_limit; /* 0 if nothing goes eagerly, not even an empty message */
    int64_t credit;      /* bytes that we may still send eagerly */

    /* From the peer. */
    struct link filling;        /* receives that have matched and wait for data, oldest first */
    struct message *assembling; /* an unexpected eager message of which more is to come */
    int64_t credit_owed;
};

void peers_open(void);
struct peer *peer_at(int world_rank);
struct peer *peer_of(struct address address); /* NULL for MPI_PROC_NULL and MPI_ANY_SOURCE */

/* Hands one packet to the transport, now or not at all. Its body is part of a buffer. */
bool peer_try_send(struct peer *peer, const struct header *header, struct buffer body,
                   int64_t position, int64_t length);

/* Puts something in one of the peer's two queues, and sends what can be sent. */
void peer_enqueue(struct peer *peer, struct link *queue, struct outgoing *outgoing);

/* The same for one small packet, which is copied if it has to wait. */
void peer_send_control(struct peer *peer, struct link *queue, struct header header,
                       const void *body, size_t length);

bool peers_are_blocked(void);

/* Retries the queues of every peer, and says whether anything went. */
bool peers_flush(void);

/* Flow control. An eager message may have to wait in the receiver's memory, so the sender pays for
 * it from its credit, and gets the credit back once a receive has taken the message. A sender
 * without credit uses rendezvous instead, which leaves the data where it is. */
static inline int64_t credit_cost(int64_t size)
{
    enum { BOOKKEEPING_BYTES = 256 };

    return size + BOOKKEEPING_BYTES;
}

void peer_repay(struct peer *peer, int64_t size);
