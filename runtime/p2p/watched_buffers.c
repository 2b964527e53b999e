/* The checks on buffers: while MPI writes one, nothing else may use it, and while MPI reads one, it
 * must not change. */
#include "base/job.h"
#include "base/memory.h"
#include "base/speed.h"
#include "p2p/checker.h"

#include <string.h>

/* A new buffer is compared with only so many of the latest, which keeps the cost of each call
 * bounded. */
enum { MOST_COMPARED = 128 };

struct watch {
    struct link link;
    const struct request *request;
    struct buffer data;
    bool is_written;
    uint64_t checksum; /* if it is only read */
};

static struct link watches = EMPTY_LIST(watches);

/* Each step is one-to-one, so a change to any single word changes the result. */
static uint64_t checksum_of(struct buffer data)
{
    uint64_t words[512], sum = 0;

    for (int64_t position = 0; position < buffer_size(data); position += sizeof words) {
        int64_t length = smaller(sizeof words, buffer_size(data) - position),
                count = (length + 7) / 8;
        words[count - 1] = 0;
        buffer_pack(data, position, words, length);
        for (int64_t i = 0; i < count; i++)
            sum = ((sum << 23 | sum >> 41) ^ words[i]) * 0x9e3779b97f4a7c15;
    }
    return sum;
}

static void name_buffer(struct site site, struct buffer data, bool is_written)
{
    mistake_party(job.rank, site, " %s %s at %p", is_written ? "writes" : "reads",
                  checker_note_data(data.type, buffer_size(data)).description,
                  (void *)buffer_start(data));
}

static void check_entries_apart(struct buffer written)
{
    if (!buffer_overlaps(written))
        return;
    mistake_begin("the datatype of a receive buffer names some bytes twice");
    name_buffer(this_call.site, written, true);
    mistake_end("Are its stride, displacements and extent in the right units?");
}

SLOW_PATH void checker_watch(struct request *request, struct buffer data, struct address peer,
                             bool is_written)
{
    struct link *link = watches.previous;

    if (peer.rank == MPI_PROC_NULL || peer.context % CONTEXTS_PER_COMM != CONTEXT_P2P)
        return;

    if (is_written)
        check_entries_apart(data);
    for (int i = 0; i < MOST_COMPARED && link != &watches; i++, link = link->previous) {
        struct watch *other = CONTAINER(link, struct watch, link);
        if ((is_written || other->is_written) && buffers_intersect(data, other->data)) {
            mistake_begin(
                "two operations in flight use the same memory, and one of them writes it");
            name_buffer(other->request->origin, other->data, other->is_written);
            name_buffer(request->origin, data, is_written);
            mistake_end(
                "Give each its own buffer, or complete the first before starting the second.");
        }
    }

    struct watch *watch = allocate(sizeof *watch);
    *watch = (struct watch){.request = request,
                            .data = data,
                            .is_written = is_written,
                            .checksum = is_written ? 0 : checksum_of(data)};
    list_append(&watches, &watch->link);
    request->watch = watch;
}

SLOW_PATH void checker_unwatch(struct request *request, bool has_completed)
{
    struct watch *watch = request->watch;

    if (has_completed && !watch->is_written && checksum_of(watch->data) != watch->checksum) {
        mistake_begin("a send buffer was changed while the send was in flight");
        name_buffer(request->origin, watch->data, false);
        mistake_party(job.rank, this_call.site, " finds it different");
        mistake_end("Leave the buffer alone until the request has been completed.");
    }
    list_remove(&watch->link);
    free(watch);
    request->watch = NULL;
}

void checker_keep_apart(struct buffer read, struct buffer written, const char *advice)
{
    check_entries_apart(written);
    if (!buffers_intersect(read, written))
        return;
    mistake_begin("the send and receive buffers of one call overlap");
    name_buffer(this_call.site, read, false);
    name_buffer(this_call.site, written, true);
    mistake_end(advice);
}
