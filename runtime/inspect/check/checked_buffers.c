/* The memory that a collective uses on this rank. */
#include "inspect/check/checked_buffers.h"

#include "base/speed.h"
#include "inspect/check/checker.h"
#include "object/topology.h"

/* Equal blocks make one buffer; those of the v and w forms may lie anywhere. But those of a v
 * form that touch are one as well, so that a block past the end of an array is seen to be. */
static void declare_blocks(struct request *request, struct blocks blocks, int count,
                           bool is_written)
{
    if (!blocks.buffer.type)
        return;
    if (!blocks.spread)
        checker_declare(request, block_range(blocks, 0, count), is_written);
    for (int i = 0; blocks.spread && i < count;) {
        struct buffer joined = block_at(blocks, i++);

        while (i < count && !blocks.spread->types &&
               block_at(blocks, i).base == buffer_slice(joined, joined.count, 0).base)
            joined.count += block_at(blocks, i++).count;
        checker_declare(request, joined, is_written);
    }
}

/* The block of a neighbour past an edge is not touched. */
static void declare_neighbors(struct request *request, const struct coll_call *call)
{
    const struct topology *topology = call->comm->topology;
    bool one_for_all = call->collective == COLL_NEIGHBOR_ALLGATHER;

    for (int i = 0; i < topology->out_degree; i++)
        if (topology->destinations[i] != MPI_PROC_NULL)
            checker_declare(request, block_at(call->send, one_for_all ? 0 : i), false);
    for (int i = 0; i < topology->in_degree; i++)
        if (topology->sources[i] != MPI_PROC_NULL)
            checker_declare(request, block_at(call->recv, i), true);
}

static void declare_reduce_scatter(struct request *request, const struct coll_call *call)
{
    int64_t units = 0;

    for (int rank = 0; rank < call->comm->size; rank++)
        units += call->send.spread ? integer_at(call->send.spread->counts, rank) : 1;
    checker_declare(request, buffer_slice(call->send.buffer, 0, units * call->send.buffer.count),
                    call->in_place);
    if (!call->in_place)
        checker_declare(request, call->recv.buffer, true);
}

SLOW_PATH void declare_buffers(struct request *request, const struct coll_call *call)
{
    enum collective collective = call->collective;
    int peers = call->comm->peers->size, own_root = call->comm->local ? MPI_ROOT : call->comm->rank;
    bool sends_to_each = collective == COLL_SCATTER || collective == COLL_ALLTOALL;
    bool gets_from_each =
        collective == COLL_GATHER || collective == COLL_ALLGATHER || collective == COLL_ALLTOALL;

    if (collective == COLL_NEIGHBOR_ALLGATHER || collective == COLL_NEIGHBOR_ALLTOALL) {
        declare_neighbors(request, call);
    } else if (collective == COLL_REDUCE_SCATTER) {
        declare_reduce_scatter(request, call);
    } else {
        declare_blocks(request, call->send, sends_to_each ? peers : 1, false);
        declare_blocks(request, call->recv, gets_from_each ? peers : 1,
                       collective != COLL_BCAST || call->root != own_root);
    }
}
