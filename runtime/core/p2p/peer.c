#include "p2p/peer.h"

#include "base/memory.h"
#include "base/settings.h"
#include "base/speed.h"
#include "hooks.h"
#include "transports/routes.h"

enum {
    CREDIT_PER_PEER = 32 << 20,
    CREDIT_FOR_ALL_PEERS = 128 << 20,
    REPAYMENTS_PER_WINDOW = 4,
};

static struct peer **peers; /* by world rank; in a large job, most stay NULL */
static struct link blocked = EMPTY_LIST(blocked);
static int64_t chosen_eager_limit, credit_window;

void peers_open(void)
{
    peers = allocate_array(job.size, sizeof *peers);
    chosen_eager_limit = setting_number(SETTING_EAGER_LIMIT, -1);
    /* Whatever the eager limit, a peer that keeps up must never run out of credit. */
    credit_window = larger(smaller(CREDIT_PER_PEER, CREDIT_FOR_ALL_PEERS / job.size),
                           2 * credit_cost(larger(chosen_eager_limit, 64 << 10)));
}

RARE static struct peer *meet_peer(int rank)
{
    struct peer *peer = peers[rank] = allocate(sizeof *peer);
    const struct transport *transport = route_to(rank);

    *peer = (struct peer){
        .transport = transport,
        .rank = rank,
        .eager_limit =
            chosen_eager_limit < 0 ? (int64_t)transport->eager_limit : chosen_eager_limit,
        .credit = credit_window,
        .backlog = EMPTY_LIST(peer->backlog),
        .replies = EMPTY_LIST(peer->replies),
        .filling = EMPTY_LIST(peer->filling),
    };
    on_peer_met(peer);
    return peer;
}

struct peer *peer_at(int world_rank)
{
    return peers[world_rank] ? peers[world_rank] : meet_peer(world_rank);
}

struct peer *peer_of(struct address address)
{
    return address.rank < 0 ? NULL : peer_at(address.comm->peers->world_ranks[address.rank]);
}

/* Valid until the next call. */
SLOW_PATH static const char *pack_part(struct buffer data, int64_t position, int64_t length)
{
    static char *packed;
    static int64_t capacity;

    if (length > capacity) {
        capacity = length;
        packed = reallocate(packed, capacity, 1);
    }
    buffer_pack(data, position, packed, length);
    return packed;
}

bool peer_try_send(struct peer *peer, const struct header *header, struct buffer body,
                   int64_t position, int64_t length)
{
    const char *bytes = buffer_is_contiguous(body) ? buffer_start(body) + position
                                                   : pack_part(body, position, length);

    on_packet_leaving();
    if (!peer->transport->try_send(peer->rank, header, bytes, length))
        return false;
    on_packet_sent(peer);
    return true;
}

enum push_result { PUSH_STUCK, PUSH_ADVANCED, PUSH_FINISHED };

/* An eager message goes as far as it can, for the program may not call MPI again for a long time.
 * Other data goes a packet at a time, as progress takes them in. In an exchange neither rank then
 * runs ahead, and the same few buffers go to and fro. */
static enum push_result push(struct peer *peer, struct outgoing *outgoing)
{
    const int64_t size = buffer_size(outgoing->body), start = outgoing->position;

    if (outgoing->put) {
        size_t before = outgoing->put->done;
        if (!peer->transport->try_put(peer->rank, outgoing->put))
            return outgoing->put->done > before ? PUSH_ADVANCED : PUSH_STUCK;
        outgoing->put = NULL;
    }
    do {
        struct header header = outgoing->header;
        int64_t length = smaller(size - outgoing->position, (int64_t)peer->transport->max_body);

        if (outgoing->position > 0)
            header.kind = PACKET_DATA;
        if (!peer_try_send(peer, &header, outgoing->body, outgoing->position, length))
            return outgoing->position > start ? PUSH_ADVANCED : PUSH_STUCK;
        outgoing->position += length;
    } while (outgoing->position < size && outgoing->header.kind == PACKET_EAGER);
    return outgoing->position < size ? PUSH_ADVANCED : PUSH_FINISHED;
}

SHARED_FAST_PATH static bool flush(struct peer *peer, struct link *queue)
{
    enum push_result result = PUSH_FINISHED;
    bool advanced = false;

    while (result == PUSH_FINISHED && !list_is_empty(queue)) {
        struct outgoing *first = CONTAINER(queue->next, struct outgoing, link);

        result = push(peer, first);
        advanced |= result != PUSH_STUCK;
        if (result == PUSH_FINISHED) {
            list_remove(&first->link);
            first->on_gone(first);
        }
    }

    bool is_blocked = !list_is_empty(&peer->backlog) || !list_is_empty(&peer->replies);
    if (is_blocked && !peer->is_blocked)
        list_append(&blocked, &peer->blocked);
    if (!is_blocked && peer->is_blocked)
        list_remove(&peer->blocked);
    peer->is_blocked = is_blocked;
    return advanced;
}

void peer_enqueue(struct peer *peer, struct link *queue, struct outgoing *outgoing)
{
    list_append(queue, &outgoing->link);
    flush(peer, queue);
}

bool peers_are_blocked(void)
{
    return !list_is_empty(&blocked);
}

bool peers_flush(void)
{
    bool advanced = false;

    for (struct link *link = blocked.next, *next; link != &blocked; link = next) {
        struct peer *peer = CONTAINER(link, struct peer, blocked);
        next = link->next;
        advanced |= flush(peer, &peer->replies);
        advanced |= flush(peer, &peer->backlog);
    }
    return advanced;
}

static void free_copy(struct outgoing *copy)
{
    free(copy);
}

SHARED_FAST_PATH void peer_send_control(struct peer *peer, struct link *queue, struct header header,
                                        const void *body, size_t length)
{
    struct buffer bytes = buffer_of_bytes(body, (int64_t)length);

    if (list_is_empty(queue) && peer_try_send(peer, &header, bytes, 0, bytes.count))
        return;

    struct outgoing *copy = allocate(sizeof *copy + length);
    buffer_pack(bytes, 0, copy + 1, bytes.count);
    bytes.base = copy + 1;
    *copy = (struct outgoing){.header = header, .body = bytes, .on_gone = free_copy};
    peer_enqueue(peer, queue, copy);
}

void peer_repay(struct peer *peer, int64_t size)
{
    peer->credit_owed += credit_cost(size);
    if (peer->credit_owed * REPAYMENTS_PER_WINDOW < credit_window)
        return;
    on_repaying(peer);
    peer_send_control(peer, &peer->replies,
                      (struct header){.kind = PACKET_CREDIT, .amount = peer->credit_owed}, NULL, 0);
    peer->credit_owed = 0;
}
