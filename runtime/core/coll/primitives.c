/* The primitives: each makes a step, and either takes it or has it recorded.
 *
 * When steps are taken at once, the latest receive is held back. Most are followed by a wait, and
 * the two together are then a plain blocking receive. */
#include "base/memory.h"
#include "base/speed.h"
#include "coll/step.h"
#include "p2p/peer.h"

enum { PIECE_BYTES = 16 << 10, LEAST_WORTH_SHARING = 2 << 10 };

static struct address address_of(const struct coll *c, int rank)
{
    return (struct address){c->comm, c->comm->context + CONTEXT_COLLECTIVE,
                            c->members ? c->members[rank] : rank, c->tag};
}

/* Programs often give the v and w forms a receive count that is only an upper bound. The standard
 * forbids it, but no algorithm is misled, so it is left for `mpiexec --check` to point out. */
static bool may_fall_short(const struct work *work)
{
    return work->call->send.spread || work->call->recv.spread;
}

static void take_or_record(struct work *work, const struct step *step)
{
    if (work->record)
        work->record(work, step);
    else
        step_take(work, step);
}

void coll_send(struct coll *c, struct buffer data, int to)
{
    take_or_record(c->work, &(struct step){STEP_SEND, .data = data, .peer = address_of(c, to)});
}

static struct step receive_step(const struct coll *c, struct buffer data, int from)
{
    return (struct step){STEP_RECEIVE, may_fall_short(c->work), data, .peer = address_of(c, from)};
}

void coll_recv(struct coll *c, struct buffer data, int from)
{
    struct work *work = c->work;

    if (work->record) {
        struct step step = receive_step(c, data, from);
        work->record(work, &step);
        return;
    }
    if (work->is_holding)
        step_take(work, work->held);
    *work->held = receive_step(c, data, from);
    work->is_holding = true;
}

void coll_wait(struct coll *c)
{
    struct work *work = c->work;

    if (work->record) {
        work->record(work, &(struct step){.kind = STEP_WAIT});
        return;
    }
    if (work->is_holding)
        step_receive_now(work, work->held);
    work->is_holding = false;
    if (work->outstanding_count == 0)
        return;
    for (int i = 0; i < work->outstanding_count; i++)
        request_wait(work->outstanding[i].request);
    transfers_finish(work);
}

void coll_send_to_all(struct coll *c, struct buffer data)
{
    const struct transport *lender = NULL;
    int64_t size = buffer_size(data);

    if (size >= LEAST_WORTH_SHARING && c->size > 2 && !c->work->record)
        lender = peer_of(address_of(c, rank_after(c, 1)))->transport;

    void *shared = lender && lender->borrow ? lender->borrow(size) : NULL;
    if (shared) {
        buffer_pack(data, 0, shared, size);
        data = buffer_of_bytes(shared, size);
    }
    for (int distance = 1; distance < c->size; distance++)
        coll_send(c, data, rank_after(c, distance));
    coll_wait(c);
    if (shared)
        lender->give_back(shared);
}

void coll_reduce(struct coll *c, struct buffer result, struct buffer left, struct buffer right)
{
    struct step step = {STEP_REDUCE, .data = result,
                        .reduce = {c->work->call->op, left.base, right.base}};

    take_or_record(c->work, &step);
}

/* A rank that copies answers no offers, and its peers would idle. So a long copy goes in pieces.
 * One that only sends lets its packets go first. In an exchange they take turns with the pieces,
 * which then often find their source in the cache. */
SLOW_PATH static void copy_beside_transfers(struct work *work, struct buffer to, struct buffer from)
{
    bool receives = work->is_holding;

    if (receives)
        step_take(work, work->held);
    work->is_holding = false;
    for (int64_t done = 0, size = buffer_size(to); done < size; done += PIECE_BYTES) {
        if (receives)
            progress_poll();
        else
            progress_drain();
        buffer_pack(from, done, buffer_start(to) + done, smaller(PIECE_BYTES, size - done));
    }
}

void coll_copy(struct coll *c, struct buffer to, struct buffer from)
{
    struct work *work = c->work;

    if (same_buffer(to, from))
        return;
    if (buffer_size(to) > 4 * (int64_t)PIECE_BYTES && buffer_size(to) == buffer_size(from) &&
        buffer_is_contiguous(to) && !work->record)
        copy_beside_transfers(work, to, from);
    else
        take_or_record(work, &(struct step){STEP_COPY, may_fall_short(work), to, .source = from});
}

struct buffer coll_scratch(struct coll *c, struct buffer model)
{
    if (!c->work->imaginary)
        return arena_take_like(&c->work->arena, model);
    model.base = arena_take(&c->work->arena, 1); /* an address of its own is enough */
    return model;
}

struct buffer coll_scratch_bytes(struct coll *c, int64_t size)
{
    return coll_scratch(c, buffer_of_bytes(NULL, size));
}

void *coll_memory(struct coll *c, size_t size)
{
    return arena_take(&c->work->arena, size);
}
