/* A seal is a checksum. That of a send buffer must hold for the whole flight. That of a receive
 * buffer is opened before MPI writes the data, and made anew afterwards.
 *
 * A collective may write its result at any step. So its buffer is sealed only while the program is
 * outside MPI, and only where nothing else can take a step meanwhile: no other thread, and no peer
 * that writes straight into this rank's memory. */
#include "inspect/check/seals.h"

#include "base/job.h"
#include "base/speed.h"
#include "inspect/check/checksum.h"
#include "inspect/check/mistake.h"
#include "inspect/check/watch.h"
#include "inspect/check/wrong_buffers.h"
#include "p2p/incoming.h"

/* A receive's room may be far larger than its message, and a loop may test a request for ever. */
enum { WHOLE_BYTES = 256 << 20, END_BYTES = 16 << 10, MOST_PAUSES = 8 };

static struct link results = EMPTY_LIST(results);
static bool others_may_write;
static struct site outermost_call; /* a user's op may call MPI again; no function between calls */

void seals_open(int thread_level)
{
    others_may_write = thread_level == MPI_THREAD_MULTIPLE;
}

static void close_seal(struct watch *watch)
{
    static int64_t whole_bytes_left = WHOLE_BYTES;

    watch->ends = buffer_size(watch->data);
    if (watch->is_written && watch->ends > whole_bytes_left)
        watch->ends = END_BYTES;
    else if (watch->is_written)
        whole_bytes_left -= watch->ends;
    watch->checksum = checksum_of(watch->data, watch->ends);
    watch->seal = SEALED;
}

static void open_seal(struct watch *watch)
{
    const char *kind = watch->is_written ? "receive" : "send";

    watch->seal = OPEN;
    if (checksum_of(watch->data, watch->ends) == watch->checksum)
        return;
    mistake_begin("a %s buffer was changed while the %s was in flight", kind, kind);
    name_buffer(watch->request->origin, watch->data, watch->is_written);
    mistake_party(job.rank, this_call.site, " finds it different");
    mistake_end("Leave the buffer alone until the request has been completed.");
}

void seal_buffer(struct watch *watch, bool is_collective)
{
    if (watch->is_written && !watch->request->has_handle)
        return; /* the call blocks */
    if (!watch->is_written || !is_collective) {
        close_seal(watch);
    } else if (!others_may_write) {
        if (list_is_empty(&results))
            outermost_call = this_call.site;
        watch->pauses_left = MOST_PAUSES;
        list_append(&results, &watch->link);
    }
}

void unseal_buffer(struct watch *watch, bool has_completed)
{
    if (has_completed && watch->seal == SEALED)
        open_seal(watch);
    if (watch->pauses_left > 0)
        list_remove(&watch->link);
    watch->pauses_left = 0;
    watch->seal = UNGUARDED;
}

SLOW_PATH void seals_on_match(const struct receive *receive, const struct arrival *arrival)
{
    struct watch *watch = receive->request.watch;
    bool is_offer = arrival->header.kind == PACKET_OFFER;
    bool may_be_put = is_offer && arrival->can_put && arrival->peer->transport->expose;

    others_may_write |= may_be_put;
    if (!watch || watch->seal != SEALED)
        return;
    if (is_offer && !may_be_put)
        watch->seal = SEALED_UNTIL_DATA;
    else
        open_seal(watch);
}

SLOW_PATH void seals_on_data(const struct receive *receive)
{
    struct watch *watch = receive->request.watch;

    if (watch && watch->seal == SEALED_UNTIL_DATA)
        open_seal(watch);
}

SLOW_PATH void seals_on_filled(const struct receive *receive)
{
    struct watch *watch = receive->request.watch;

    if (watch && watch->seal != UNGUARDED)
        close_seal(watch);
}

void seals_on_call_begun(void)
{
    if (outermost_call.function)
        return;
    outermost_call = this_call.site;
    for (struct link *link = results.next, *next; link != &results; link = next) {
        struct watch *watch = CONTAINER(link, struct watch, link);

        next = link->next;
        if (watch->seal == SEALED)
            open_seal(watch);
        if (--watch->pauses_left == 0)
            list_remove(link);
    }
}

void seals_on_call_ending(void)
{
    if (this_call.site.caller != outermost_call.caller ||
        this_call.site.function != outermost_call.function)
        return;
    outermost_call.function = NULL;
    LIST_FOR_EACH(link, &results)
        if (!others_may_write)
            close_seal(CONTAINER(link, struct watch, link));
}
