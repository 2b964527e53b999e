/* What no single rank could know: who kept whom waiting, and the shape of each collective. */
#include "base/memory.h"
#include "trace/timeline.h"

int64_t transfer_begin(const struct transfer *transfer)
{
    enum moment moment = MOMENT_SEND;

    while (moment < MOMENT_RECEIVED && transfer->times[moment] == NEVER)
        moment++;
    return transfer->times[moment];
}

int transfer_thread(const struct transfer *transfer, enum moment moment)
{
    return transfer->calls[moment] ? transfer->calls[moment]->thread : 0;
}

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* g_ptr_array_sort passes the addresses of the elements, and keeps equal ones in order. */
static int by_beginning(const void *a, const void *b)
{
    return compare(transfer_begin(*(void *const *)a), transfer_begin(*(void *const *)b));
}

static int by_step(const void *a, const void *b)
{
    const struct transfer *first = *(void *const *)a, *second = *(void *const *)b;

    return compare(first->step, second->step) ?: compare(first->from, second->from);
}

static int by_first_entry(const void *a, const void *b)
{
    return compare((*(struct collective *const *)a)->begin,
                   (*(struct collective *const *)b)->begin);
}

static int by_posting(const void *a, const void *b)
{
    return compare((*(struct posted_receive *const *)a)->time,
                   (*(struct posted_receive *const *)b)->time);
}

static int by_most_time(const void *a, const void *b)
{
    return compare((*(struct place_total *const *)b)->time,
                   (*(struct place_total *const *)a)->time);
}

/* The call that was waiting for a moment, if any. Every call of every thread makes progress, but
 * only the one that began the operation, or a wait, is held up by it. */
static struct mpi_call *call_held_up(const struct transfer *transfer, enum moment beginning,
                                     enum moment moment)
{
    struct mpi_call *beginner = transfer->calls[beginning], *call = transfer->calls[moment];

    if (transfer->times[moment] == NEVER)
        return NULL;
    if (beginner && beginner->end >= transfer->times[moment])
        return beginner;
    return call && g_str_has_prefix(call->place->function, "MPI_Wait") ? call : NULL;
}

static bool is_probe(const struct mpi_call *call)
{
    return call && (strcmp(call->place->function, "MPI_Probe") == 0 ||
                    strcmp(call->place->function, "MPI_Mprobe") == 0);
}

static void blame_sender(struct transfer *transfer)
{
    struct mpi_call *call = is_probe(transfer->calls[MOMENT_KEEP])
                                ? transfer->calls[MOMENT_KEEP]
                                : call_held_up(transfer, MOMENT_POST, MOMENT_MATCH);

    if (!call)
        return;

    int64_t wait = smaller(transfer->times[MOMENT_SEND], call->end) - call->begin;
    if (wait > call->late_sender) {
        call->late_sender = wait;
        call->latest_message = transfer;
    }
}

static void blame_receiver(const struct transfer *transfer)
{
    struct mpi_call *call = call_held_up(transfer, MOMENT_SEND, MOMENT_ACCEPTED);
    int64_t posted = transfer->times[transfer->was_unexpected ? MOMENT_MATCH : MOMENT_POST];

    if (call)
        call->late_receiver = larger(call->late_receiver,
                                     smaller(posted, call->end) - call->begin - call->late_sender);
}

/* A message comes one step after all that its sender had sent or received in the collective. */
struct happening {
    int64_t time;
    struct transfer *transfer;
    bool is_receipt;
};

static int by_time(const void *a, const void *b)
{
    return compare(((const struct happening *)a)->time, ((const struct happening *)b)->time);
}

/* `steps`, by rank, is all zero before and after. */
static void number_steps(struct collective *collective, int steps[])
{
    g_autoptr(GArray) happenings = g_array_new(FALSE, FALSE, sizeof(struct happening));

    FOR_EACH(struct transfer, transfer, collective->transfers) {
        struct happening both[] = {{transfer_begin(transfer), transfer, false},
                                   {transfer->times[MOMENT_RECEIVED], transfer, true}};
        g_array_append_vals(happenings, both, both[1].time == NEVER ? 1 : 2);
    }
    g_array_sort(happenings, by_time);
    for (guint i = 0; i < happenings->len; i++) {
        struct happening next = g_array_index(happenings, struct happening, i);

        if (next.is_receipt)
            steps[next.transfer->to] = (int)larger(steps[next.transfer->to], next.transfer->step);
        else
            next.transfer->step = ++steps[next.transfer->from];
    }
    FOR_EACH(struct transfer, transfer, collective->transfers)
        steps[transfer->from] = steps[transfer->to] = 0;
    g_ptr_array_sort(collective->transfers, by_step);
}

static struct place_total *total_of(struct timeline *timeline, GHashTable *totals,
                                    const struct place *place)
{
    struct place_total *total = g_hash_table_lookup(totals, place);

    if (!total) {
        total = allocate_array(1, sizeof *total);
        total->place = place;
        g_hash_table_insert(totals, (void *)place, total);
        g_ptr_array_add(timeline->place_totals, total);
    }
    return total;
}

/* The time in MPI_Init and MPI_Finalize is not part of the run. */
static void spend(struct timeline *timeline, GHashTable *totals, struct lane *lane,
                  struct place_total spent)
{
    const char *function = spent.place->function;

    if (strcmp(function, "MPI_Init") == 0 || strcmp(function, "MPI_Init_thread") == 0 ||
        strcmp(function, "MPI_Finalize") == 0) {
        lane->run_time -= spent.time;
        return;
    }

    struct place_total *total = total_of(timeline, totals, spent.place);
    total->calls += spent.calls;
    total->time += spent.time;
    total->late_sender += spent.late_sender;
    total->late_receiver += spent.late_receiver;
    lane->mpi_time += spent.time;
    lane->late_sender += spent.late_sender;
    lane->late_receiver += spent.late_receiver;
}

/* The ranks' own totals cover every call that returned, dropped from the ring or not. */
static void add_up_time(struct timeline *timeline)
{
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);

    FOR_EACH(struct mpi_call, call, timeline->calls) {
        struct lane *lane = &timeline->lanes[call->rank];

        spend(timeline, totals, lane,
              (struct place_total){call->place, 0, call->unfinished ? call->end - call->begin : 0,
                                   call->late_sender, call->late_receiver});
        if (strcmp(call->place->function, "MPI_Finalize") == 0)
            lane->end = call->end;
    }
    for (struct lane *lane = timeline->lanes; lane < timeline->lanes + timeline->rank_count;
         lane++) {
        const struct journal_head *head = lane->recording.head;

        if (!head)
            continue;
        lane->run_time += head->paused_at ? head->paused_at - head->began : lane->end - lane->begin;
        lane->run_time -= head->paused_nanoseconds;
        for (uint32_t label = 0; label < head->label_count; label++)
            if (head->labels[label].calls > 0)
                spend(timeline, totals, lane,
                      (struct place_total){recording_place(&lane->recording, label),
                                           head->labels[label].calls,
                                           .time = head->labels[label].nanoseconds});
    }
    g_ptr_array_sort(timeline->place_totals, by_most_time);
}

struct traffic lane_traffic(const struct timeline *timeline, int rank)
{
    const struct journal_head *head = timeline->lanes[rank].recording.head;
    struct traffic sum = {0};

    for (int peer = 0; head && peer < timeline->rank_count; peer++) {
        const struct traffic *traffic = &head->traffic[peer];

        sum.sent.messages += traffic->sent.messages;
        sum.sent.bytes += traffic->sent.bytes;
        sum.received.messages += traffic->received.messages;
        sum.received.bytes += traffic->received.bytes;
        sum.offered += traffic->offered;
        sum.unexpected += traffic->unexpected;
    }
    return sum;
}

void timeline_analyse(struct timeline *timeline)
{
    g_autofree int *steps = allocate_array(timeline->rank_count, sizeof *steps);
    int number = 0;

    g_ptr_array_sort(timeline->transfers, by_beginning);
    g_ptr_array_sort(timeline->collectives, by_first_entry);
    g_ptr_array_sort(timeline->unmatched_receives, by_posting);
    FOR_EACH(struct transfer, transfer, timeline->transfers) {
        transfer->number = number++;
        if (transfer->fate == FATE_NEVER_RECEIVED &&
            (transfer_begin(transfer) < timeline->lanes[transfer->to].blind_until ||
             (transfer->times[MOMENT_SEND] == NEVER && timeline->lanes[transfer->to].blind_until)))
            transfer->fate = FATE_NOT_RECORDED;
        blame_sender(transfer);
    }
    FOR_EACH(struct transfer, transfer, timeline->transfers)
        blame_receiver(transfer);
    number = 0;
    FOR_EACH(struct collective, collective, timeline->collectives) {
        collective->number = number++;
        number_steps(collective, steps);
    }
    add_up_time(timeline);
}
