/* mpiexec measures each host's clock through ssh, which is far slower than the messages in a trace.
 * The error that is left can show a message arriving before it was sent. But each message between
 * two hosts bounds the difference of their clocks, and the quickest bounds it best. So a host whose
 * quickest message came too early has its clock put forward, just far enough. That may make its own
 * messages too early elsewhere, and so it is repeated, as in the Bellman-Ford algorithm. */
#include "base/memory.h"
#include "base/table.h"
#include "trace/recording.h"

#include <glib.h>

/* No network is quicker. */
enum { LEAST_DELAY_NANOSECONDS = 500 };

struct crossing {
    struct entry entry;
    int64_t sent;
};

struct hosts {
    int count;
    int *of_rank;
    int64_t *least_delay; /* from * count + to */
};

static struct hosts number_hosts(const struct recording recordings[], int rank_count)
{
    struct hosts hosts = {.of_rank = allocate_array(rank_count, sizeof(int))};
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (int rank = 0; rank < rank_count; rank++) {
        guint host = names->len;

        if (!g_ptr_array_find(names, recordings[rank].host, &host))
            g_ptr_array_add(names, (char *)recordings[rank].host);
        hosts.of_rank[rank] = (int)host;
    }
    hosts.count = (int)names->len;
    hosts.least_delay = allocate_array((size_t)hosts.count * hosts.count, sizeof(int64_t));
    for (int64_t i = 0; i < (int64_t)hosts.count * hosts.count; i++)
        hosts.least_delay[i] = INT64_MAX;
    return hosts;
}

static struct key key_of(int from, int to, uint32_t serial)
{
    return (struct key){(uint64_t)from << 32 | to, serial};
}

static void note_sends(const struct recording *recording, int rank, const struct hosts *hosts,
                       struct table *crossings, GPtrArray *memory)
{
    struct event event;

    for (int64_t number = recording->first; number < recording->end; number++) {
        if (!recording_event(recording, number, &event) || event.kind != EVENT_SEND ||
            hosts->of_rank[rank] == hosts->of_rank[event.peer])
            continue;
        struct crossing *crossing = allocate(sizeof *crossing);
        crossing->sent = event.time;
        table_add(crossings, &crossing->entry, key_of(rank, event.peer, event.serial));
        g_ptr_array_add(memory, crossing);
    }
}

static void note_arrivals(const struct recording *recording, int rank, struct hosts *hosts,
                          const struct table *crossings)
{
    struct event event;

    for (int64_t number = recording->first; number < recording->end; number++) {
        if (!recording_event(recording, number, &event) ||
            (event.kind != EVENT_KEEP && event.kind != EVENT_MATCH))
            continue;
        struct entry *entry = table_oldest(crossings, key_of(event.peer, rank, event.serial));
        int64_t *least =
            &hosts->least_delay[hosts->of_rank[event.peer] * hosts->count + hosts->of_rank[rank]];
        if (entry)
            *least = smaller(*least, event.time - CONTAINER(entry, struct crossing, entry)->sent);
    }
}

static bool put_clocks_forward(const struct hosts *hosts, int64_t shifts[])
{
    bool moved = false;

    for (int from = 0; from < hosts->count; from++)
        for (int to = 0; to < hosts->count; to++) {
            int64_t delay = hosts->least_delay[from * hosts->count + to];

            if (delay != INT64_MAX && delay + shifts[to] - shifts[from] < LEAST_DELAY_NANOSECONDS) {
                shifts[to] = shifts[from] + LEAST_DELAY_NANOSECONDS - delay;
                moved = true;
            }
        }
    return moved;
}

void recordings_align(struct recording recordings[], int rank_count)
{
    struct hosts hosts = number_hosts(recordings, rank_count);
    struct table crossings = {0};
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(free);
    g_autofree int64_t *shifts = allocate_array(hosts.count, sizeof *shifts);

    for (int rank = 0; hosts.count > 1 && rank < rank_count; rank++)
        note_sends(&recordings[rank], rank, &hosts, &crossings, memory);
    for (int rank = 0; hosts.count > 1 && rank < rank_count; rank++)
        note_arrivals(&recordings[rank], rank, &hosts, &crossings);

    /* If it has not settled by now, the clocks run at different rates, and no shift would do. */
    bool settled = false;
    for (int round = 0; round < hosts.count && !settled; round++)
        settled = !put_clocks_forward(&hosts, shifts);
    for (int rank = 0; settled && rank < rank_count; rank++)
        recordings[rank].clock_offset += shifts[hosts.of_rank[rank]] - shifts[0];
    free(crossings.buckets);
    free(hosts.least_delay);
    free(hosts.of_rank);
}
