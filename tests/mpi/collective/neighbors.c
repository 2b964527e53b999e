/* The neighbourhood collectives, on grids and graphs where a rank meets one neighbour twice. */
#include "trial.h"

enum { MOST = 8, ROOM = 3 }; /* neighbours, and ints in a block */

/* For each incoming block: who sends it, and as which of that rank's outgoing blocks. */
struct neighborhood {
    MPI_Comm comm;
    int in_degree, out_degree;
    int sources[MOST], their_block[MOST];
};

enum variant { ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW, VARIANTS };

/* The v and w forms send two ints, and put the incoming blocks in reverse order. */
static void exchange(const struct trial *t, enum variant variant, const int *out, int *in)
{
    struct numbers twos, forwards, backwards;
    MPI_Aint forward_bytes[MOST], backward_bytes[MOST];
    MPI_Datatype ints[MOST];

    for (int i = 0; i < MOST; i++) {
        number_set(&twos, i, 2);
        number_set(&forwards, i, i * ROOM);
        number_set(&backwards, i, (MOST - 1 - i) * ROOM);
        forward_bytes[i] = forwards.wide[i] * sizeof(int);
        backward_bytes[i] = backwards.wide[i] * sizeof(int);
        ints[i] = MPI_INT;
    }

    const void *counts = numbers_for(t, &twos), *places = numbers_for(t, &backwards);
    if (variant == ALLGATHER)
        CALL(t, Neighbor_allgather, neighbor_allgather, out, ROOM, MPI_INT, in, ROOM, MPI_INT);
    if (variant == ALLGATHERV)
        CALL(t, Neighbor_allgatherv, neighbor_allgatherv, out, 2, MPI_INT, in, counts, places,
             MPI_INT);
    if (variant == ALLTOALL)
        CALL(t, Neighbor_alltoall, neighbor_alltoall, out, ROOM, MPI_INT, in, ROOM, MPI_INT);
    if (variant == ALLTOALLV)
        CALL(t, Neighbor_alltoallv, neighbor_alltoallv, out, counts, numbers_for(t, &forwards),
             MPI_INT, in, counts, places, MPI_INT);
    if (variant == ALLTOALLW)
        CALL(t, Neighbor_alltoallw, neighbor_alltoallw, out, counts, forward_bytes, ints, in,
             counts, backward_bytes, ints);
}

static void check_variant(const struct neighborhood *n, const struct trial *t, enum variant variant)
{
    bool varying = variant != ALLGATHER && variant != ALLTOALL;
    int out[MOST * ROOM], in[MOST][ROOM] = {0}, expected[MOST][ROOM] = {0};

    for (int i = 0; i < MOST * ROOM; i++)
        out[i] = 100 * (rank + 1) + i;
    for (int i = 0; i < n->in_degree; i++)
        for (int j = 0; j < (varying ? 2 : ROOM) && n->sources[i] != MPI_PROC_NULL; j++)
            expected[varying ? MOST - 1 - i : i][j] =
                100 * (n->sources[i] + 1) + (variant < ALLTOALL ? 0 : n->their_block[i] * ROOM) + j;
    exchange(t, variant, out, (int *)in);
    for (int i = 0; i < MOST * ROOM; i++)
        EXPECT_EQUAL(in[i / ROOM][i % ROOM], expected[i / ROOM][i % ROOM]);
}

static void check_and_free(struct neighborhood *n)
{
    for (int i = 0; i < VARIANTS * 6; i++) {
        struct trial trial = {.comm = n->comm, .wide = i % 2, .form = i % 3};
        check_variant(n, &trial, i / 6);
    }
    MPI_Comm_free(&n->comm);
}

static void grids(void)
{
    int extents[3] = {size % 2 ? 1 : 2, 1, size % 2 ? size : size / 2};

    for (int periodic = 0; periodic < 2; periodic++) {
        struct neighborhood n = {.in_degree = 6, .out_degree = 6};

        MPI_Cart_create(MPI_COMM_WORLD, 3, extents, (int[]){periodic, periodic, periodic}, false,
                        &n.comm);
        for (int i = 0; i < 6; i += 2) {
            MPI_Cart_shift(n.comm, i / 2, 1, &n.sources[i], &n.sources[i + 1]);
            n.their_block[i] = i + 1;
            n.their_block[i + 1] = i;
        }
        check_and_free(&n);
    }
}

/* Every rank has two edges to the next. The last has none out, and so the first none in. */
static void graph_with_double_edges(void)
{
    struct neighborhood n = {.in_degree = rank > 0 ? 2 : 0,
                             .out_degree = rank < size - 1 ? 2 : 0,
                             .sources = {rank - 1, rank - 1},
                             .their_block = {0, 1}};

    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, n.in_degree, n.sources, (int[]){1, 1},
                                   n.out_degree, (int[]){rank + 1, rank + 1}, (int[]){1, 1},
                                   MPI_INFO_NULL, false, &n.comm);
    check_and_free(&n);
}

static void needs_a_topology(void)
{
    int out = 0, in;

    let_errors_return();
    EXPECT_EQUAL(MPI_Neighbor_allgather(&out, 1, MPI_INT, &in, 1, MPI_INT, MPI_COMM_WORLD),
                 MPI_ERR_TOPOLOGY);
}

const struct test tests[] = {
    TEST(grids), TEST(graph_with_double_edges), TEST(needs_a_topology), {0}};
