/* The neighbourhood collectives: an allgather or alltoall with only the ranks that the
 * communicator's topology names. A block's number is the neighbour's place in that list. */
#include "base/speed.h"
#include "coll/algorithm.h"

const struct algorithm neighbor_algorithms[] = {{.name = "direct"}, {0}};

/* Direct: all the transfers begin at once.
 * Cost: one round, with a message for each edge. */
SHARED_FAST_PATH void neighbor_exchange(struct coll *c, const struct coll_call *call)
{
    const struct topology *topology = c->comm->topology;
    bool one_for_all = call->collective == COLL_NEIGHBOR_ALLGATHER;

    announce(c, neighbor_algorithms);
    for (int i = 0; i < topology->out_degree; i++)
        if (topology->destinations[i] != MPI_PROC_NULL)
            coll_send(c, one_for_all ? call->send.buffer : block_at(call->send, i),
                      topology->destinations[i]);

    /* Along a periodic dimension of 1 or 2 ranks, both neighbours are the same rank. The first
     * thing it sends is for its lower neighbour, so here that is the block from above. */
    for (int turn = 0; turn < topology->in_degree; turn++) {
        int i = topology->kind == MPI_CART ? turn ^ 1 : turn;

        if (topology->sources[i] != MPI_PROC_NULL)
            coll_recv(c, block_at(call->recv, i), topology->sources[i]);
    }
    coll_wait(c);
}
