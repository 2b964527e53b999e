/* Allreduce: a reduction whose result every rank gets, and gets bit for bit the same. Either one
 * rank works out an element and the others are sent it, or all work it out from the same operands
 * in the same order. Even a commutative op is not turned round: the larger of 0.0 and -0.0 depends
 * on it. */
#include "base/speed.h"
#include "coll/algorithm.h"
#include "coll/hosts.h"
#include "coll/tree.h"

/* Where to receive an operand that will be combined with `mine` into `result`: the result itself,
 * unless `mine` is there. `spare` is scratch that is made when first needed, and then kept. */
static struct buffer receive_buffer(struct coll *c, struct buffer result, struct buffer mine,
                                    struct buffer *spare)
{
    if (mine.base != result.base)
        return result;
    if (spare->type && spare->count >= result.count)
        return buffer_slice(*spare, 0, result.count);
    *spare = coll_scratch(c, result);
    return *spare;
}

/* Two of the algorithms pair ranks along each dimension of a hypercube, and so need a power of two.
 * If there are e ranks too many, the first 2e pair up: the even rank hands its input to the odd
 * one, sits out, and is sent the result. The rest are the corners, still in rank order. */
struct cube {
    int corners, extra;
    int corner;           /* this rank's, or NO_RANK if it sits out */
    struct buffer so_far; /* what this rank has combined: at first its input, and then `result` */
    struct buffer spare;
};

static int rank_across(const struct cube *cube, int bit)
{
    int corner = cube->corner ^ bit;

    return corner < cube->extra ? 2 * corner + 1 : corner + cube->extra;
}

static struct cube enter_cube(struct coll *c, struct buffer input, struct buffer result)
{
    int corners = power_of_two_within(c->size), extra = c->size - corners;
    struct cube cube = {corners, extra, c->rank - extra, .so_far = input};

    if (c->rank >= 2 * extra)
        return cube;
    if (c->rank % 2 == 0) {
        coll_send(c, input, c->rank + 1);
        coll_wait(c);
        cube.corner = NO_RANK;
    } else {
        struct buffer incoming = receive_buffer(c, result, input, &cube.spare);

        coll_recv(c, incoming, c->rank - 1);
        coll_wait(c);
        coll_reduce(c, result, incoming, input);
        cube.so_far = result;
        cube.corner = c->rank / 2;
    }
    return cube;
}

static void leave_cube(struct coll *c, const struct cube *cube, struct buffer result)
{
    if (c->size == 1)
        coll_copy(c, result, cube->so_far);
    if (c->rank >= 2 * cube->extra)
        return;
    if (cube->corner == NO_RANK)
        coll_recv(c, result, c->rank + 1);
    else
        coll_send(c, result, c->rank - 1);
    coll_wait(c);
}

/* Recursive doubling: in round k, ranks 2^k apart exchange all that they have, and both combine it.
 * Cost: log2 p * (latency + n / bandwidth + the op on n bytes). */
FAST_PATH static void allreduce_recursive_doubling(struct coll *c, struct buffer input,
                                                   struct buffer result)
{
    struct cube cube = enter_cube(c, input, result);

    for (int bit = 1; bit < cube.corners && cube.corner != NO_RANK; bit *= 2) {
        int partner = rank_across(&cube, bit);

        coll_send(c, cube.so_far, partner);
        struct buffer incoming = receive_buffer(c, result, cube.so_far, &cube.spare);
        coll_recv(c, incoming, partner);
        coll_wait(c);
        reduce_in_order(c, result, cube.so_far, incoming, partner);
        cube.so_far = result;
    }
    leave_cube(c, &cube, result);
}

/* Partners split the stretch that they share; each combines one half, and they recurse on their
 * halves with new partners. On the way back, each gives the other its finished half. */
static void halve_and_double(struct coll *c, struct cube *cube, int bit, struct buffer so_far,
                             struct buffer result)
{
    if (bit == cube->corners)
        return;

    const struct spread two = {.pieces = 2};
    int partner = rank_across(cube, bit), half = c->rank > partner;
    struct blocks operands = {so_far, &two}, results = {result, &two};
    struct buffer mine = block_at(operands, half), combined = block_at(results, half);
    struct buffer incoming = receive_buffer(c, combined, mine, &cube->spare);

    coll_send(c, block_at(operands, !half), partner);
    coll_recv(c, incoming, partner);
    coll_wait(c);
    reduce_in_order(c, combined, mine, incoming, partner);

    halve_and_double(c, cube, 2 * bit, combined, combined);

    coll_send(c, combined, partner);
    coll_recv(c, block_at(results, !half), partner);
    coll_wait(c);
}

/* Rabenseifner: a reduce-scatter by recursive halving, and an allgather by recursive doubling.
 * Cost: 2 * log2 p * latency + about 2 * n / bandwidth + the op on about n bytes. */
static void allreduce_rabenseifner(struct coll *c, struct buffer input, struct buffer result)
{
    struct cube cube = enter_cube(c, input, result);

    if (cube.corner != NO_RANK)
        halve_and_double(c, &cube, 1, cube.so_far, result);
    leave_cube(c, &cube, result);
}

/* Ring: each of p pieces goes once round the ring to collect its operands, and once more to be
 * shared. Each starts at a different rank, so the op must be commutative.
 * Cost: 2 * (p - 1) * latency + about 2 * n / bandwidth + the op on about n bytes. */
static void allreduce_ring(struct coll *c, struct buffer input, struct buffer result)
{
    const struct spread cuts = {.pieces = c->size};
    struct blocks inputs = {input, &cuts}, results = {result, &cuts};
    struct buffer outgoing = block_at(inputs, rank_after(c, -1)), spare = {0};

    for (int round = 1; round < c->size; round++) {
        int piece = rank_after(c, -round - 1);
        struct buffer mine = block_at(inputs, piece), combined = block_at(results, piece);
        struct buffer incoming = receive_buffer(c, combined, mine, &spare);

        coll_send(c, outgoing, rank_after(c, 1));
        coll_recv(c, incoming, rank_after(c, -1));
        coll_wait(c);
        coll_reduce(c, combined, mine, incoming);
        outgoing = combined;
    }
    allgather_ring(c, outgoing, results);
}

/* Linear: rank 0 does all the work.
 * Cost: 2 rounds, in each of which rank 0 handles p - 1 messages of n bytes. */
static void allreduce_linear(struct coll *c, struct buffer input, struct buffer result)
{
    reduce_linear(c, input, result, 0);
    bcast_linear(c, result, 0);
}

/* Reduce, then broadcast: the same, but the ranks may share the work of combining.
 * Cost: that of the two collectives. */
static void reduce_then_bcast(struct coll *c, struct buffer input, struct buffer result)
{
    reduce(c, input, result, 0);
    bcast(c, result, 0);
}

/* Two-level: each host reduces to its leader, and only the leaders use the network.
 * Cost: an allreduce among the hosts; a reduction and a broadcast within a host. */
static void allreduce_two_level(struct coll *c, struct buffer input, struct buffer result)
{
    struct levels levels = two_levels(c, 0);

    reduce(&levels.host, input, result, levels.leader);
    if (levels.leads)
        allreduce(&levels.leaders, result, result);
    bcast(&levels.host, result, levels.leader);
}

const struct algorithm allreduce_algorithms[] = {
    {"linear", .allreduce = allreduce_linear},
    {"reduce-then-bcast", .allreduce = reduce_then_bcast},
    {"recursive-doubling", .allreduce = allreduce_recursive_doubling},
    {"rabenseifner", .allreduce = allreduce_rabenseifner},
    {"ring", .allreduce = allreduce_ring, .needs = COMMUTATIVE},
    {"two-level", .allreduce = allreduce_two_level, .needs = HOST_BY_HOST},
    {0},
};

void allreduce(struct coll *c, struct buffer input, struct buffer result)
{
    choose(c, COLL_ALLREDUCE, buffer_size(input), 0)->allreduce(c, input, result);
}
