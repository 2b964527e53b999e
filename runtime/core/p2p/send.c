/* A send begins here: it chooses its protocol, and goes at once if it is small and the way is
 * clear. Any other needs a request to wait on, and is carried on by outgoing.c. */
#include "p2p/send.h"

#include "base/pool.h"
#include "base/speed.h"
#include "hooks.h"
#include "p2p/cancel.h"
#include "p2p/status.h"

static struct pool pool;

static enum protocol choose_protocol(const struct peer *peer, int64_t size, enum send_mode mode)
{
    if (!may_buffer_send(peer))
        return RENDEZVOUS_NO_BUFFERING;
    if (size > peer->eager_limit || peer->eager_limit == 0)
        return RENDEZVOUS_TOO_LONG;
    if (credit_cost(size) > peer->credit)
        return RENDEZVOUS_NO_CREDIT;
    if (mode != SEND_SYNCHRONOUS)
        return EAGER;
    return size <= (int64_t)peer->transport->max_body ? EAGER_SYNCHRONOUS : RENDEZVOUS_SYNCHRONOUS;
}

static bool try_send_at_once(struct peer *peer, struct buffer data, struct address to,
                             enum send_mode mode, const struct site *origin)
{
    int64_t size = buffer_size(data);

    if (choose_protocol(peer, size, mode) != EAGER || size > (int64_t)peer->transport->max_body ||
        peer->is_blocked)
        return false;

    struct header header = header_for(PACKET_EAGER, to, peer->next_serial, origin->caller);
    header.amount = size;
    if (!peer_try_send(peer, &header, data, 0, size))
        return false;
    on_sent_at_once(peer, &to, size, origin);
    peer->credit -= credit_cost(size);
    peer->next_serial++;
    return true;
}

SHARED_FAST_PATH static void queue_send(struct send *send)
{
    int64_t size = buffer_size(send->data);

    /* Credit comes back in packets, and a rank that only sends would never see them. */
    if (credit_cost(smaller(size, send->peer->eager_limit)) > send->peer->credit)
        progress_drain();
    send->protocol = choose_protocol(send->peer, size, send->mode);
    send->serial = send->peer->next_serial++;
    on_send_queued(send);
    if (is_eager(send->protocol))
        send_eagerly(send);
    else
        send_offer(send);
}

bool send_try_at_once(struct send *send)
{
    send->serial = send->peer->next_serial;
    return try_send_at_once(send->peer, send->data, send->to, send->mode, &send->request.origin);
}

FAST_PATH static void start_send(struct request *request)
{
    struct send *send = (struct send *)request;

    send->sent = send->cancelled = false;
    on_send_started(send);
    if (!send->peer || send_try_at_once(send))
        send_finish(send);
    else
        queue_send(send);
}

void send_report(struct request *request, MPI_Status *status)
{
    status_set_empty(status);
    if (status)
        status->MPI_internal[STATUS_CANCELLED] = ((struct send *)request)->cancelled;
}

void send_destroy(struct request *request)
{
    object_release(((struct send *)request)->declared_type);
    pool_give(&pool, request);
}

struct send *send_create(struct buffer data, struct address to, enum send_mode mode,
                         const struct request_operations *operations)
{
    struct send *send = pool_take(&pool, sizeof *send);

    request_init(&send->request, operations, &to.comm->subject);
    send->data = data;
    send->to = to;
    send->mode = mode;
    send->peer = peer_of(to);
    send->declared_type = object_retain(data.type);
    send->is_copy = send->cancelling = false;
    return send;
}

struct request *p2p_send_request(struct buffer data, struct address to, enum send_mode mode)
{
    static const struct request_operations operations = {start_send, cancel_send, send_report,
                                                         send_destroy};

    return &send_create(data, to, mode, &operations)->request;
}

struct request *send_copy_request(struct buffer data, void *memory, struct address to)
{
    struct send *send = (struct send *)p2p_send_request(data, to, SEND_STANDARD);

    buffer_pack(data, 0, memory, buffer_size(data));
    send->data = buffer_of_bytes(memory, buffer_size(data));
    send->is_copy = true;
    return &send->request;
}

FAST_PATH bool p2p_try_send(struct buffer data, struct address to)
{
    struct peer *peer = peer_of(to);

    return !peer || try_send_at_once(peer, data, to, SEND_STANDARD, &this_call.site);
}

void p2p_send(struct buffer data, struct address to, enum send_mode mode)
{
    struct peer *peer = peer_of(to);

    if (peer && !try_send_at_once(peer, data, to, mode, &this_call.site))
        request_run(p2p_send_request(data, to, mode), MPI_STATUS_IGNORE);
}
