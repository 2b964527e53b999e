/* Probing is a look at the unexpected queue. A matched probe also takes the message out, so that no
 * other thread can receive it. */
#include "hooks.h"
#include "p2p/direct.h"
#include "p2p/incoming.h"
#include "p2p/status.h"

static struct message *find(struct address from, bool wait, MPI_Status *status)
{
    int chosen = choice_at(CHOICE_PROBE, &from, wait);

    if (chosen == NOT_YET)
        return NULL;

    struct envelope wanted = {from.context, chosen == AS_USUAL ? from.rank : chosen, from.tag};
    struct unexpected *found = match_find_message(wanted);
    struct waiter waiter = {.probe = &from};

    if (wait && !found)
        on_probe_waiting(&from);
    while (!found) {
        if (wait)
            progress_wait(&waiter);
        else
            progress_test();
        found = match_find_message(wanted);
        if (!found && !wait) {
            on_probe_failed(&from);
            return NULL;
        }
    }

    struct message *message = CONTAINER(found, struct message, queued);
    status_set(status, found->envelope.source, found->envelope.tag, message->arrival.size);
    return message;
}

bool p2p_probe(struct address from, bool wait, MPI_Status *status)
{
    return try_probe_directly(from, wait, status) || find(from, wait, status);
}

struct message *p2p_claim(struct address from, bool wait, MPI_Status *status)
{
    struct message *message = find(from, wait, status);

    if (message) {
        match_drop(&message->queued);
        on_message_claimed(&message->arrival);
        message->comm = object_retain(from.comm);
    }
    return message;
}

struct comm *p2p_claimed_comm(const struct message *message)
{
    return message->comm;
}
