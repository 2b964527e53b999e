#include "inspect/exploring/early.h"

#include "base/memory.h"
#include "base/speed.h"
#include "inspect/exploring/parking.h"
#include "inspect/exploring/questions.h"
#include "p2p/send.h"

/* A send of the program's own that MPI may buffer. */
struct candidate {
    struct entry entry;
    struct link link;
    struct send *send;
    int number;
};

struct held_copy {
    struct task on_sent;
    char bytes[];
};

static struct table candidates;
static struct link in_order = EMPTY_LIST(in_order);
static int leave_number; /* while a collective that could go ahead is waiting */
static bool is_meeting, is_leaving;

void early_on_released(const struct request *request)
{
    struct entry *entry = table_oldest(&candidates, (struct key){0, (uintptr_t)request});

    if (!entry)
        return;

    struct candidate *candidate = CONTAINER(entry, struct candidate, entry);
    table_remove(&candidates, entry);
    list_remove(&candidate->link);
    free(candidate);
}

void early_on_send_queued(const struct send *send)
{
    if (send->mode == SEND_SYNCHRONOUS)
        return;
    early_on_released(&send->request); /* a persistent one comes again */

    struct candidate *candidate = allocate(sizeof *candidate);
    candidate->send = (struct send *)send;
    candidate->number = next_question_number(MOVE_BUFFER);
    table_add(&candidates, &candidate->entry, (struct key){0, (uintptr_t)send});
    list_append(&in_order, &candidate->link);
}

/* In the others, every rank needs data from every rank. */
static bool can_go_ahead(const struct coll_call *call)
{
    return call->collective != COLL_BARRIER && call->collective != COLL_ALLREDUCE &&
           call->collective != COLL_ALLGATHER && call->collective != COLL_ALLTOALL;
}

bool early_await_others(struct request *meeting, const struct coll_call *call)
{
    struct waiter waiter = {.request = meeting};

    leave_number = exploring && can_go_ahead(call) ? next_question_number(MOVE_LEAVE) : 0;
    is_meeting = true;
    while (!meeting->complete && !is_leaving)
        progress_wait(&waiter);
    is_meeting = false;
    leave_number = 0;
    return !is_leaving;
}

bool early_is_meeting(void)
{
    return is_meeting;
}

bool early_is_leaving(void)
{
    return is_leaving;
}

SLOW_PATH void early_collective_ended(void)
{
    is_leaving = false;
}

void early_offer(const struct waiter *waiter)
{
    if (leave_number)
        parking_offer(MOVE_LEAVE, leave_number, 0, this_call.site);
    LIST_FOR_EACH(link, &in_order) {
        const struct candidate *candidate = CONTAINER(link, struct candidate, link);
        const struct request *request = &candidate->send->request;

        /* The send of an MPI_Sendrecv has a task that follows it. */
        if (!candidate->send->sent && !candidate->send->cancelling &&
            (request == waiter->request || request->then || questions_concern(request)))
            parking_offer(MOVE_BUFFER, candidate->number, 0, request->origin);
    }
}

static void free_copy(struct task *on_sent)
{
    free(on_sent);
}

/* The offer has gone already. A copy takes the send's place in waiting for the reply. */
static void buffer_send(struct send *send)
{
    struct held_copy *held = allocate(sizeof *held + buffer_size(send->data));
    struct send *copy = (struct send *)send_copy_request(send->data, held->bytes, send->to);

    held->on_sent = (struct task){.run = free_copy};
    copy->request.origin = send->request.origin;
    copy->request.then = &held->on_sent;
    copy->request.was_started = copy->request.active = true;
    copy->request.complete = copy->sent = copy->cancelled = false;
    copy->protocol = send->protocol;
    copy->serial = send->serial;
    send_take_offered(send->peer, send->serial);
    table_add(&offered_sends, &copy->offered, (struct key){send->peer->rank, send->serial});
    request_release(&copy->request);
    send_finish(send);
}

void early_obey(const struct move *order)
{
    struct link *link = in_order.next;

    if (order->kind == MOVE_LEAVE) {
        is_leaving = true;
        return;
    }
    while (CONTAINER(link, struct candidate, link)->number != order->number)
        link = link->next;
    buffer_send(CONTAINER(link, struct candidate, link)->send);
}
