/* Broadcast: every rank gets the root's data. */
#include "base/memory.h"
#include "base/speed.h"
#include "coll/algorithm.h"
#include "coll/hosts.h"
#include "coll/tree.h"

enum { SEGMENT_SIZE = 64 * 1024 };

/* Linear: the root sends to each rank in turn.
 * Cost: latency + (p - 1) * n / bandwidth. */
FAST_PATH void bcast_linear(struct coll *c, struct buffer data, int root)
{
    if (c->rank == root) {
        coll_send_to_all(c, data);
    } else {
        coll_recv(c, data, root);
        coll_wait(c);
    }
}

/* Binomial: in each round, every rank that has the data passes it to one that has not.
 * Cost: ceil(log2 p) * (latency + n / bandwidth). */
FAST_PATH static void bcast_binomial(struct coll *c, struct buffer data, int root)
{
    struct tree tree = binomial_tree(c->rank, c->size, root);

    if (tree.parent != NO_RANK) {
        coll_recv(c, data, tree.parent);
        coll_wait(c);
    }
    for (int i = 0; i < tree.child_count; i++)
        coll_send(c, data, tree.children[i]);
    coll_wait(c);
}

/* The next two algorithms cut the data up. One rank may see it as a single vector and another as a
 * million ints, so they cut its packed form, which is the same for all. */
static struct buffer as_bytes(struct coll *c, struct buffer data, int root)
{
    if (buffer_is_contiguous(data))
        return buffer_of_bytes(buffer_start(data), buffer_size(data));

    struct buffer bytes = coll_scratch_bytes(c, buffer_size(data));
    if (c->rank == root)
        coll_copy(c, bytes, data);
    return bytes;
}

static void from_bytes(struct coll *c, struct buffer data, struct buffer bytes, int root)
{
    if (c->rank != root && !buffer_is_contiguous(data))
        coll_copy(c, data, bytes);
}

/* Chain: the data flows round the ring in s segments, and a rank passes one on while the next
 * comes.
 * Cost: (p - 2 + s) * (latency + n / s / bandwidth), which for large n is near n / bandwidth. */
static void bcast_chain(struct coll *c, struct buffer data, int root)
{
    struct buffer bytes = as_bytes(c, data, root);
    struct spread cuts = {.pieces = larger(1, (bytes.count + SEGMENT_SIZE - 1) / SEGMENT_SIZE)};
    struct blocks segments = {bytes, &cuts};
    int previous = rank_after(c, -1), next = rank_after(c, 1);

    for (int i = 0; i <= cuts.pieces; i++) {
        if (i < cuts.pieces && c->rank != root)
            coll_recv(c, block_at(segments, i), previous);
        if (i > 0 && next != root)
            coll_send(c, block_at(segments, i - 1), next);
        coll_wait(c);
    }
    from_bytes(c, data, bytes, root);
}

/* Scatter-allgather: a piece goes down the binomial tree to each rank, and then all round the ring.
 * Cost: (ceil(log2 p) + p - 1) * latency + about 2 * n / bandwidth. */
static void bcast_scatter_allgather(struct coll *c, struct buffer data, int root)
{
    struct tree tree = binomial_tree(c->rank, c->size, root);
    struct buffer bytes = as_bytes(c, data, root);
    struct blocks pieces = {bytes, &(struct spread){.pieces = c->size}};

    if (tree.parent != NO_RANK) {
        coll_recv(c, block_range(pieces, c->rank, tree.span), tree.parent);
        coll_wait(c);
    }
    for (int i = 0; i < tree.child_count; i++)
        coll_send(c, block_range(pieces, tree.children[i], tree.spans[i]), tree.children[i]);
    coll_wait(c);

    /* The root's buffer may be read-only, and it needs nothing, so the ring is open there. */
    for (int round = 0; round < c->size - 1; round++) {
        if (rank_after(c, 1) != root)
            coll_send(c, block_at(pieces, rank_after(c, -round)), rank_after(c, 1));
        if (c->rank != root)
            coll_recv(c, block_at(pieces, rank_after(c, -round - 1)), rank_after(c, -1));
        coll_wait(c);
    }
    from_bytes(c, data, bytes, root);
}

/* Two-level: to one rank on each host, and from there to the others.
 * Cost: a broadcast among the hosts and one within a host. The data enters each host once. */
static void bcast_two_level(struct coll *c, struct buffer data, int root)
{
    struct levels levels = two_levels(c, root);

    if (levels.leads)
        bcast(&levels.leaders, data, levels.root);
    bcast(&levels.host, data, levels.leader);
}

const struct algorithm bcast_algorithms[] = {
    {"linear", .bcast = bcast_linear},
    {"binomial", .bcast = bcast_binomial},
    {"chain", .bcast = bcast_chain},
    {"scatter-allgather", .bcast = bcast_scatter_allgather},
    {"two-level", .bcast = bcast_two_level, .needs = SEVERAL_HOSTS},
    {0},
};

void bcast(struct coll *c, struct buffer data, int root)
{
    choose(c, COLL_BCAST, buffer_size(data), 0)->bcast(c, data, root);
}
