/* The language in which the algorithms are written: send, receive, reduce, copy and wait.
 *
 * A send or receive only begins a transfer, and its buffer is out of bounds until the next wait,
 * which ends every transfer begun so far. A reduce or copy is finished before the next primitive
 * starts.
 *
 * The primitives may be carried out at once, or written down to be carried out later (step.h). So
 * an algorithm never looks at the data, and never touches it except through a primitive. */
#pragma once

#include "coll/coll.h"

/* The ranks that take part in an algorithm, numbered from 0. */
struct coll {
    int rank, size;     /* on an intercommunicator, `size` counts the remote group */
    const int *members; /* each one's rank in `comm`, or NULL if they are all of it */
    struct comm *comm;
    int tag;
    struct work *work;
};

enum { NO_RANK = -1 };

void coll_send(struct coll *c, struct buffer data, int to);
void coll_recv(struct coll *c, struct buffer data, int from);
void coll_wait(struct coll *c);

/* A send to every other rank, and a wait. On one host, the data may be copied just once. */
void coll_send_to_all(struct coll *c, struct buffer data);

/* result = left op right. The result may be either operand. Lower ranks belong on the left. */
void coll_reduce(struct coll *c, struct buffer result, struct buffer left, struct buffer right);

/* The two may have different datatypes. Copying a buffer to itself costs nothing. */
void coll_copy(struct coll *c, struct buffer to, struct buffer from);

/* Room that lasts as long as the collective: laid out as `model` is, or so many bytes in a row. */
struct buffer coll_scratch(struct coll *c, struct buffer model);
struct buffer coll_scratch_bytes(struct coll *c, int64_t size);

/* The same for the algorithm's own arrays, which it may read and write directly. */
void *coll_memory(struct coll *c, size_t size);

/* The rank `distance` places further round the ring. The distance is between -size and size. */
static inline int rank_after(const struct coll *c, int distance)
{
    int rank = c->rank + distance;

    return rank < 0 ? rank + c->size : rank >= c->size ? rank - c->size : rank;
}

/* Combines what this rank has with what came from `peer`, the lower rank's on the left. */
static inline void reduce_in_order(struct coll *c, struct buffer result, struct buffer mine,
                                   struct buffer theirs, int peer)
{
    if (peer < c->rank)
        coll_reduce(c, result, theirs, mine);
    else
        coll_reduce(c, result, mine, theirs);
}
