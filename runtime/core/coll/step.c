/* Taking a step. A step that fails, because ranks disagree about a size, is noted and the
 * collective carries on: the other ranks are counting on this one's messages. */
#include "coll/step.h"

#include "base/memory.h"
#include "base/speed.h"
#include "p2p/status.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

__attribute__((cold)) static void fail(struct work *work, int error, const char *problem)
{
    if (work->request)
        request_fail(work->request, error, "%s", problem);
    else
        error_set(error, "%s", problem);
}

__attribute__((cold)) static void reject_size(struct work *work, const char *sender, int64_t sent,
                                              int64_t room)
{
    char *problem = format_text("%s %" PRId64 " bytes where this rank expects %" PRId64
                                "; in a collective, the counts on both sides must agree",
                                sender, sent, room);

    fail(work, sent > room ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT, problem);
    free(problem);
}

static void check_arrival(struct work *work, const MPI_Status *status, int64_t room)
{
    char sender[32];

    if (status_bytes(status) == room)
        return;
    snprintf(sender, sizeof sender, "rank %d sent", status->MPI_SOURCE);
    reject_size(work, sender, status_bytes(status), room);
}

SLOW_PATH static void begin_transfer(struct work *work, struct outstanding begun)
{
    if (work->outstanding_count == work->outstanding_capacity) {
        work->outstanding_capacity = 2 * work->outstanding_capacity + 16;
        work->outstanding =
            arena_grow(&work->arena, work->outstanding, work->outstanding_count * sizeof begun,
                       work->outstanding_capacity * sizeof begun);
    }
    work->outstanding[work->outstanding_count++] = begun;
    if (work->request)
        begun.request->origin = work->request->origin;
    request_start(begun.request);
}

SLOW_PATH void transfers_finish(struct work *work)
{
    for (int i = 0; i < work->outstanding_count; i++) {
        struct outstanding begun = work->outstanding[i];
        struct request *request = begun.request;

        if (request->error) {
            fail(work, request->error, request->problem);
        } else if (begun.bytes_due > 0) {
            MPI_Status status;

            request_report(request, &status);
            check_arrival(work, &status, begun.bytes_due);
        }
        request_release(request);
    }
    work->outstanding_count = 0;
}

static void start_send(struct work *work, const struct step *step)
{
    if (p2p_try_send(step->data, step->peer))
        return;
    struct request *request = p2p_send_request(step->data, step->peer, SEND_STANDARD);
    begin_transfer(work, (struct outstanding){.request = request});
}

SLOW_PATH static void start_receive(struct work *work, const struct step *step)
{
    struct request *request = p2p_receive_request(step->data, step->peer);

    begin_transfer(
        work, (struct outstanding){request, step->may_fall_short ? 0 : buffer_size(step->data)});
}

void step_receive_now(struct work *work, const struct step *step)
{
    MPI_Status status;

    p2p_receive(step->data, step->peer, &status);
    if (!step->may_fall_short && call_ok())
        check_arrival(work, &status, buffer_size(step->data));
}

static void copy(struct work *work, const struct step *step)
{
    int64_t size = buffer_size(step->source), room = buffer_size(step->data);

    if (size > room || (size < room && !step->may_fall_short))
        reject_size(work, "this rank sends itself", size, room);
    buffer_copy(step->data, step->source);
}

/* A user's function can only overwrite its right operand, so for a result that belongs in the left
 * one it is given a copy of the right. */
SLOW_PATH static void reduce_into_left(const struct op *op, struct buffer left, const void *right)
{
    struct arena arena = {0};
    struct buffer result = arena_take_like(&arena, left);

    op_apply(op, result, left.base, right);
    buffer_copy(left, result);
    arena_release(&arena);
}

static void reduce(const struct step *step)
{
    if (!step->reduce.op->predefined && step->reduce.left == step->data.base)
        reduce_into_left(step->reduce.op, step->data, step->reduce.right);
    else
        op_apply(step->reduce.op, step->data, step->reduce.left, step->reduce.right);
}

void step_take(struct work *work, const struct step *step)
{
    switch (step->kind) {
    case STEP_SEND:
        start_send(work, step);
        break;
    case STEP_RECEIVE:
        start_receive(work, step);
        break;
    case STEP_REDUCE:
        reduce(step);
        break;
    case STEP_COPY:
        copy(work, step);
        break;
    case STEP_CALLBACK:
        step->callback.function(work->request, step->callback.argument);
        break;
    case STEP_WAIT: /* how to wait is the caller's business */
        break;
    }
}

int coll_next_tag(struct comm *comm, enum collective collective, enum form form)
{
    unsigned number = comm->collective_count++;

    return ((number << TAG_FORM_BITS | form) << TAG_COLLECTIVE_BITS | collective) & INT_MAX;
}
