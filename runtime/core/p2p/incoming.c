/* A receive and its message meet in one of two ways: the message finds the receive in the posted
 * queue, or the receive finds the message in the unexpected queue. Both lead to `meet`.
 *
 * A message that no receive wants yet is kept: all of an eager one, and just the envelope of a
 * rendezvous. Lengths come from another process, so each is checked. */
#include "p2p/incoming.h"

#include "base/pool.h"
#include "base/spare.h"
#include "base/speed.h"
#include "hooks.h"

#include <inttypes.h>
#include <string.h>

enum { SMALL_MESSAGE_BYTES = 32 };

static struct pool small_messages;

static void require(bool makes_sense, const struct peer *peer)
{
    if (!makes_sense)
        job_fail("rank %d sent a packet that makes no sense", peer->rank);
}

static void take_data(struct receive *receive, const void *data, int64_t length)
{
    int64_t fits = smaller(length, buffer_size(receive->data) - receive->position);

    if (fits > 0)
        buffer_unpack(receive->data, receive->position, data, fits);
    receive->position += length;
}

RARE static void fail_as_truncated(struct receive *receive)
{
    request_fail(&receive->request, MPI_ERR_TRUNCATE,
                 "the message from rank %d has %" PRId64
                 " bytes, but the buffer has room for %" PRId64 " (%" PRId64 " x %s)",
                 receive->source, receive->size, buffer_size(receive->data), receive->data.count,
                 datatype_label(receive->data.type));
}

static void send_accept(const struct arrival *arrival, const struct remote_region *region)
{
    peer_send_control(arrival->peer, &arrival->peer->replies,
                      (struct header){.kind = PACKET_ACCEPT, .serial = arrival->header.serial},
                      region, region ? sizeof *region : 0);
}

/* Asks for the data: straight into the buffer if the transport can do that, and else as packets. */
SLOW_PATH static void accept_offer(struct receive *receive, const struct arrival *offer)
{
    struct peer *peer = offer->peer;

    receive->is_exposed = peer->transport->expose && offer->can_put &&
                          buffer_is_contiguous(receive->data) &&
                          offer->size <= buffer_size(receive->data) &&
                          peer->transport->expose(peer->rank, buffer_start(receive->data),
                                                  offer->size, &receive->region);
    list_append(&peer->filling, &receive->filling);
    send_accept(offer, receive->is_exposed ? &receive->region.remote : NULL);
}

static void meet(struct receive *receive, const struct arrival *arrival)
{
    on_match(receive, arrival);
    receive->source = arrival->header.envelope.source;
    receive->tag = arrival->header.envelope.tag;
    receive->size = arrival->size;
    receive->position = 0;
    if (receive->size > buffer_size(receive->data))
        fail_as_truncated(receive);
    if (arrival->header.kind == PACKET_OFFER) {
        accept_offer(receive, arrival);
        return;
    }

    if (arrival->header.is_synchronous)
        send_accept(arrival, NULL);
    take_data(receive, arrival->bytes, arrival->length);
    peer_repay(arrival->peer, arrival->size);
    if (arrival->length == arrival->size)
        request_complete(&receive->request);
    else /* the rest comes next, ahead of the data of any rendezvous */
        list_append(arrival->peer->filling.next, &receive->filling);
}

static int64_t bytes_kept(const struct arrival *arrival)
{
    return arrival->header.kind == PACKET_EAGER ? arrival->size : arrival->length;
}

void message_free(struct message *message)
{
    if (bytes_kept(&message->arrival) <= SMALL_MESSAGE_BYTES)
        pool_give(&small_messages, message);
    else
        spare_give(message, sizeof *message + bytes_kept(&message->arrival));
}

static void keep(const struct arrival *arrival)
{
    int64_t whole = bytes_kept(arrival);
    struct message *message =
        whole <= SMALL_MESSAGE_BYTES
            ? pool_take(&small_messages, sizeof *message + SMALL_MESSAGE_BYTES)
            : spare_take(sizeof *message + whole);

    message->arrival = *arrival;
    message->arrival.bytes = memcpy(message->bytes, arrival->bytes, arrival->length);
    message->arrival.was_unexpected = true;
    if (arrival->length < whole)
        arrival->peer->assembling = message;
    match_keep(&message->queued, arrival->header.envelope, arrival->header.serial);
    on_unexpected(&message->arrival);
}

static void match_or_keep(const struct arrival *arrival)
{
    bool may_match = choice_at(CHOICE_ARRIVAL, arrival, 0) == AS_USUAL;
    struct posted *posted = may_match ? match_take_receive(arrival->header.envelope) : NULL;

    if (!posted) {
        keep(arrival);
        return;
    }

    struct receive *receive = CONTAINER(posted, struct receive, posted);
    receive->is_posted = false;
    meet(receive, arrival);
}

void receive_meet_kept(struct receive *receive, struct message *message)
{
    if (message->arrival.peer->assembling == message)
        message->arrival.peer->assembling = NULL;
    meet(receive, &message->arrival);
    message_free(message);
}

void receive_nothing(struct receive *receive, int source)
{
    receive->source = source;
    receive->tag = MPI_ANY_TAG;
    receive->size = 0;
    request_complete(&receive->request);
}

void receive_on_eager(struct peer *peer, const struct header *header, const struct packet *packet)
{
    require(packet->length <= header->amount && !peer->assembling, peer);
    if (header->is_synchronous)
        claim_answer_line();
    match_or_keep(&(struct arrival){*header, peer, header->amount, packet->body,
                                    .length = (int64_t)packet->length});
}

SHARED_FAST_PATH void receive_on_offer(struct peer *peer, const struct header *header,
                                       const struct packet *packet)
{
    struct offer offer;

    require(packet->length == offsetof(struct offer, note) + header->amount &&
                packet->length <= sizeof offer,
            peer);
    memcpy(&offer, packet->body, packet->length);
    require(offer.size >= 0 && !peer->assembling, peer);
    match_or_keep(&(struct arrival){*header, peer, offer.size, offer.note, header->amount,
                                    .can_put = offer.can_put});
}

static void assemble(struct peer *peer, const struct packet *packet)
{
    struct arrival *arrival = &peer->assembling->arrival;

    require((int64_t)packet->length <= arrival->size - arrival->length, peer);
    memcpy(peer->assembling->bytes + arrival->length, packet->body, packet->length);
    arrival->length += packet->length;
    if (arrival->length == arrival->size)
        peer->assembling = NULL;
}

static struct receive *oldest_filling(struct peer *peer, int64_t length, bool by_put)
{
    struct receive *receive = CONTAINER(peer->filling.next, struct receive, filling);

    require(!list_is_empty(&peer->filling) && receive->is_exposed == by_put &&
                length <= receive->size - receive->position,
            peer);
    return receive;
}

static void finish_filling(struct receive *receive)
{
    on_filled(receive);
    list_remove(&receive->filling);
    request_complete(&receive->request);
}

void receive_on_data(struct peer *peer, const struct packet *packet)
{
    if (peer->assembling) {
        assemble(peer, packet);
        return;
    }

    struct receive *receive = oldest_filling(peer, packet->length, false);
    on_filling(receive);
    take_data(receive, packet->body, packet->length);
    if (receive->position == receive->size)
        finish_filling(receive);
}

void receive_on_put_done(struct peer *peer)
{
    struct receive *receive = oldest_filling(peer, 0, true);

    peer->transport->withdraw(&receive->region);
    receive->is_exposed = false;
    finish_filling(receive);
}
