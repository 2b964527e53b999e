/* Reduce-scatter: a reduction whose result is shared out, a block to each rank. With MPI_IN_PLACE
 * the result overwrites the start of the input, so it is written last. Here n is the whole input.
 */
#include "base/speed.h"
#include "coll/algorithm.h"
#include "coll/hosts.h"

/* The input's blocks lie end to end. */
static struct buffer whole_of(const struct coll *c, struct blocks input)
{
    if (!input.spread)
        return block_range(input, 0, c->size);

    int64_t count = integer_at(input.spread->displacements, c->size - 1) +
                    integer_at(input.spread->counts, c->size - 1);
    return buffer_slice(input.buffer, 0, count);
}

struct buffer lay_end_to_end(struct coll *c, struct blocks *input, struct spread *spread)
{
    if (input->spread) {
        int64_t *starts = coll_memory(c, c->size * sizeof *starts);

        starts[0] = 0;
        for (int rank = 1; rank < c->size; rank++)
            starts[rank] = starts[rank - 1] + integer_at(input->spread->counts, rank - 1);
        *spread =
            (struct spread){.counts = input->spread->counts, .displacements = INTEGERS(starts)};
        input->spread = spread;
    }
    return whole_of(c, *input);
}

/* Reduce, then scatter: through rank 0.
 * Cost: that of the two collectives. */
static void reduce_then_scatter(struct coll *c, struct blocks input, struct buffer result)
{
    struct buffer whole = whole_of(c, input);
    struct blocks totals = input;

    if (c->rank == 0)
        totals.buffer.base = coll_scratch(c, whole).base;
    reduce(c, whole, buffer_slice(totals.buffer, 0, whole.count), 0);
    scatter(c, result, totals, 0);
}

/* Pairwise: each rank is sent its block by every other. They come from rank - 1 down to 0 and then
 * from p - 1 down, so each goes on the left of one of two totals, which are joined at the end.
 * Cost: (p - 1) * latency + about n / bandwidth + the op on about n bytes. */
FAST_PATH static void reduce_scatter_pairwise(struct coll *c, struct blocks input,
                                              struct buffer result)
{
    struct buffer incoming = coll_scratch(c, result), upper = coll_scratch(c, result);
    struct buffer lower = block_at(input, c->rank), room = coll_scratch(c, result);
    int last = c->size - 1;

    if (c->rank == last && input.buffer.base != result.base) /* `lower` will be the whole total */
        room = result;
    for (int distance = 1; distance < c->size; distance++) {
        int to = rank_after(c, distance), from = rank_after(c, -distance);

        coll_send(c, block_at(input, to), to);
        coll_recv(c, from == last ? upper : incoming, from);
        coll_wait(c);
        if (from < c->rank) {
            coll_reduce(c, room, incoming, lower);
            lower = room;
        } else if (from != last) {
            coll_reduce(c, upper, incoming, upper);
        }
    }
    if (c->rank == last)
        coll_copy(c, result, lower);
    else
        coll_reduce(c, result, lower, upper);
}

/* Two-level: each leader reduces its host's inputs, the leaders share out the totals by host, and
 * each hands its share on.
 * Cost: a reduce-scatter among the hosts, and a reduction and a scatter within a host. */
static void reduce_scatter_two_level(struct coll *c, struct blocks input, struct buffer result)
{
    struct levels levels = two_levels(c, 0);
    struct packing packing = pack_by_host(c, &levels, input, UNIT_ELEMENT);
    struct buffer whole = whole_of(c, input);
    struct buffer totals = levels.leads ? coll_scratch(c, whole) : whole;
    struct buffer element = buffer_slice(totals, 0, 1);

    reduce(&levels.host, whole, totals, levels.leader);
    if (levels.leads) {
        struct buffer packed = buffer_slice(coll_scratch(c, whole), 0, 1);
        struct blocks by_rank = {buffer_slice(totals, 0, input.buffer.count), input.spread};

        for (int place = 0; place < c->size; place++)
            coll_copy(c, block_at((struct blocks){packed, &packing.by_place}, place),
                      block_at(by_rank, levels.ranks[place]));
        reduce_scatter(&levels.leaders, (struct blocks){packed, &packing.by_host},
                       block_at((struct blocks){element, &packing.by_host}, levels.leaders.rank));
    }
    scatter(&levels.host, result, (struct blocks){element, &packing.ours}, levels.leader);
}

const struct algorithm reduce_scatter_algorithms[] = {
    {"reduce-then-scatter", .reduce_scatter = reduce_then_scatter},
    {"pairwise", .reduce_scatter = reduce_scatter_pairwise},
    {"two-level", .reduce_scatter = reduce_scatter_two_level, .needs = HOST_BY_HOST},
    {0},
};

void reduce_scatter(struct coll *c, struct blocks input, struct buffer result)
{
    struct spread spread;
    struct buffer whole = lay_end_to_end(c, &input, &spread);

    choose(c, COLL_REDUCE_SCATTER, buffer_size(whole), 0)->reduce_scatter(c, input, result);
}
