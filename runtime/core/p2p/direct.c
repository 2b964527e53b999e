/* A blocking receive needs no request if the whole of its message is already here: in the
 * unexpected queue, or as the next packet, on which nobody else has a claim while no receive is
 * posted. A probe that finds its message in the next packet can leave it there. */
#include "p2p/direct.h"

#include "base/lock.h"
#include "base/yield.h"
#include "hooks.h"
#include "p2p/incoming.h"
#include "p2p/status.h"
#include "transports/routes.h"

#include <string.h>

struct next {
    const struct transport *transport;
    struct packet packet;
    struct header header;
};

/* Nothing else makes progress meanwhile, so the wait for the next packet is a few microseconds at
 * most, or a few turns on a crowded core. */
static int most_looks(void)
{
    if (routes.network)
        return job.crowded ? 1 : 128;
    return !job.crowded ? 2048 : yielding_pays() ? 4 : 1;
}

/* Says whether the next packet begins an eager message that `from` accepts. */
static bool find_next(struct address from, int looks, struct next *next)
{
    if (match_posted_count() > 0 || peers_are_blocked())
        return false;
    next->transport = !routes.network  ? routes.local
                      : from.rank >= 0 ? peer_of(from)->transport
                                       : routes.network;
    while (!next->transport->peek(&next->packet)) {
        if (--looks == 0 || lock_is_wanted())
            return false;
        if (job.crowded)
            yield_core();
    }
    memcpy(&next->header, next->packet.header, sizeof next->header);
    return next->header.kind == PACKET_EAGER &&
           match_accepts(wanted_by(from), next->header.envelope);
}

static bool is_whole_and_fits(const struct header *header, int64_t length, struct buffer data)
{
    return header->kind == PACKET_EAGER && !header->is_synchronous && header->amount == length &&
           length <= buffer_size(data);
}

static void account(struct address from, struct peer *peer, const struct header *header,
                    MPI_Status *status)
{
    on_received_directly(&from, peer, header);
    status_set(status, header->envelope.source, header->envelope.tag, header->amount);
    peer_repay(peer, header->amount);
}

static bool take_kept(struct message *message, struct buffer data, struct address from,
                      MPI_Status *status)
{
    const struct arrival *arrival = &message->arrival;

    if (!is_whole_and_fits(&arrival->header, arrival->length, data))
        return false;
    match_drop(&message->queued);
    buffer_unpack(data, 0, arrival->bytes, arrival->size);
    account(from, arrival->peer, &arrival->header, status);
    message_free(message);
    return true;
}

static bool take_next_packet(struct buffer data, struct address from, MPI_Status *status)
{
    struct next next;

    if (!find_next(from, most_looks(), &next) ||
        !is_whole_and_fits(&next.header, (int64_t)next.packet.length, data))
        return false;

    if (context_use(from.context) == CONTEXT_P2P || next.packet.length == 0)
        claim_answer_line_early(); /* the way from here to the next send is often short */

    struct peer *peer = peer_at(next.packet.peer);
    buffer_unpack(data, 0, next.packet.body, next.header.amount);
    next.transport->release();
    account(from, peer, &next.header, status);
    on_packet_handled(peer);
    return true;
}

bool try_receive_directly(struct buffer data, struct address from, MPI_Status *status)
{
    if (!may_receive_directly() || from.rank == MPI_PROC_NULL)
        return false;

    struct unexpected *found = match_find_message(wanted_by(from));
    return found ? take_kept(CONTAINER(found, struct message, queued), data, from, status)
                 : take_next_packet(data, from, status);
}

/* With two transports, a wildcard receive might get another message than the one that was seen. */
bool try_probe_directly(struct address from, bool wait, MPI_Status *status)
{
    struct next next;

    if (!may_receive_directly() || routes.network || match_find_message(wanted_by(from)) ||
        !find_next(from, wait ? most_looks() : 1, &next))
        return false;
    status_set(status, next.header.envelope.source, next.header.envelope.tag, next.header.amount);
    return true;
}
