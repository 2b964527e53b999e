/* Grids, graphs and MPI_Dims_create. */
#include "checks.h"

#define SAME(array, ...) (memcmp(array, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__})) == 0)

static int kind_of(MPI_Comm comm)
{
    int kind;

    MPI_Topo_test(comm, &kind);
    return kind;
}

static int least_spread_of_three(int nodes)
{
    int least = nodes;

    for (int c = 1; c * c * c <= nodes; c++)
        for (int b = c; c * b * b <= nodes; b++)
            if (nodes % (b * c) == 0 && nodes / (b * c) - c < least)
                least = nodes / (b * c) - c;
    return least;
}

static void dims_are_as_close_as_can_be(void)
{
    for (int nodes = 1 + rank; nodes < 3000; nodes += size) {
        int dims[3] = {0};
        MPI_Dims_create(nodes, 3, dims);
        EXPECT(dims[0] >= dims[1] && dims[1] >= dims[2]);
        EXPECT_EQUAL(dims[0] * dims[1] * dims[2], nodes);
        EXPECT_EQUAL(dims[0] - dims[2], least_spread_of_three(nodes));
    }
}

static void dims_in_special_cases(void)
{
    int fixed[3] = {0, 5, 0}, tied[3] = {0}, prime[2] = {0}, rich[4] = {0}, many[40] = {0};

    MPI_Dims_create(360, 3, fixed);
    EXPECT(SAME(fixed, 9, 5, 8));
    MPI_Dims_create(5040, 3, tied);
    EXPECT(SAME(tied, 21, 16, 15));
    MPI_Dims_create(INT32_MAX, 2, prime);
    EXPECT(SAME(prime, INT32_MAX, 1));
    MPI_Dims_create(2095133040, 4, rich); /* no int has more divisors */
    EXPECT_EQUAL((int64_t)rich[0] * rich[1] * rich[2] * rich[3], 2095133040);
    MPI_Dims_create(1 << 30, 40, many);
    EXPECT(many[0] == 2 && many[29] == 2 && many[30] == 1 && many[39] == 1);
    let_errors_return();
    EXPECT_EQUAL(MPI_Dims_create(1, 0, NULL), MPI_SUCCESS);
    EXPECT_ERROR(MPI_Dims_create(7, 2, (int[]){3, 0}), MPI_ERR_DIMS, "multiply to 3");
    EXPECT_ERROR(MPI_Dims_create(7, 2, (int[]){0, -1}), MPI_ERR_DIMS, "dims[1] is -1");
}

/* Rows wrap around, and columns do not. */
static MPI_Comm make_cylinder(int dims[2])
{
    MPI_Comm grid, copy;

    MPI_Dims_create(size, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, (int[]){5, 0}, true, &grid);
    MPI_Comm_dup(grid, &copy); /* which keeps the topology */
    MPI_Comm_free(&grid);
    return copy;
}

static void grids_are_row_major(void)
{
    int dims[2] = {0}, got[2], periods[2], coords[2], from, to;
    MPI_Comm grid = make_cylinder(dims);
    int row = rank / dims[1], column = rank % dims[1];

    EXPECT_EQUAL(kind_of(grid), MPI_CART);
    EXPECT_EQUAL(kind_of(MPI_COMM_WORLD), MPI_UNDEFINED);
    MPI_Cart_get(grid, 2, got, periods, coords);
    EXPECT(SAME(got, dims[0], dims[1]) && SAME(periods, 1, 0) && SAME(coords, row, column));
    MPI_Cart_coords(grid, size - 1, 2, coords);
    EXPECT(SAME(coords, dims[0] - 1, dims[1] - 1));
    MPI_Cart_rank(grid, (int[]){row - 3 * dims[0], column}, &to);
    EXPECT_EQUAL(to, rank);
    MPI_Cart_shift(grid, 0, 1 + 2 * dims[0], &from, &to);
    EXPECT(from == (rank + size - dims[1]) % size && to == (rank + dims[1]) % size);
    MPI_Cart_shift(grid, 1, -1, &from, &to);
    EXPECT_EQUAL(from, column + 1 < dims[1] ? rank + 1 : MPI_PROC_NULL);
    EXPECT_EQUAL(to, column > 0 ? rank - 1 : MPI_PROC_NULL);

    MPI_Comm_set_errhandler(grid, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_Cart_rank(grid, (int[]){0, -1}, &to), MPI_ERR_ARG, "not periodic");
    EXPECT_ERROR(MPI_Cart_shift(grid, 2, 1, &from, &to), MPI_ERR_ARG, "from 0 to 1");
    EXPECT_ERROR(MPI_Graphdims_get(grid, &from, &to), MPI_ERR_TOPOLOGY, "MPI_Graph_create");
    MPI_Comm_free(&grid);
}

static void grids_are_sliced(void)
{
    int dims[2] = {0}, ndims, extent, periodic, coordinate;
    MPI_Comm grid = make_cylinder(dims), slice;

    MPI_Cart_sub(grid, (int[]){true, false}, &slice);
    MPI_Cart_get(slice, 1, &extent, &periodic, &coordinate);
    EXPECT(extent == dims[0] && periodic && coordinate == rank / dims[1]);
    EXPECT_EQUAL(sum_over(slice, rank % dims[1]), dims[0] * (rank % dims[1]));
    MPI_Comm_free(&slice);
    MPI_Cart_sub(grid, (int[]){false, false}, &slice);
    MPI_Cartdim_get(slice, &ndims);
    EXPECT(ndims == 0 && size_of(slice) == 1);
    MPI_Comm_free(&slice);
    MPI_Comm_free(&grid);
}

static void spare_ranks_are_left_out(void)
{
    int nodes = (size + 1) / 2, mapped;
    MPI_Comm line;

    MPI_Cart_map(MPI_COMM_WORLD, 1, &nodes, (int[]){false}, &mapped);
    MPI_Cart_create(MPI_COMM_WORLD, 1, &nodes, (int[]){false}, false, &line);
    EXPECT_EQUAL(mapped, rank < nodes ? rank : MPI_UNDEFINED);
    EXPECT_EQUAL(line == MPI_COMM_NULL, rank >= nodes);
    if (line != MPI_COMM_NULL)
        MPI_Comm_free(&line);
    let_errors_return();
    EXPECT_ERROR(
        MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){1 << 16, 1 << 16}, (int[]){0, 0}, false, &line),
        MPI_ERR_ARG, "multiply to more than");
}

/* Every node has two edges: to the next, and to node 0. */
static void graphs_are_known_whole(void)
{
    int *index = scratch(size * sizeof(int)), *edges = scratch(2 * size * sizeof(int));
    int *index_back = scratch(size * sizeof(int)), *edges_back = scratch(2 * size * sizeof(int));
    int nodes, count, neighbours[2] = {-1, -1};
    MPI_Comm graph;

    for (int node = 0; node < size; node++) {
        index[node] = 2 * node + 2;
        edges[2 * node] = (node + 1) % size;
    }
    MPI_Graph_map(MPI_COMM_WORLD, size, index, edges, &nodes);
    EXPECT_EQUAL(nodes, rank);
    MPI_Graph_create(MPI_COMM_WORLD, size, index, edges, false, &graph);
    EXPECT_EQUAL(kind_of(graph), MPI_GRAPH);
    MPI_Graphdims_get(graph, &nodes, &count);
    EXPECT(nodes == size && count == 2 * size);
    MPI_Graph_get(graph, nodes, count, index_back, edges_back);
    EXPECT(memcmp(index, index_back, nodes * sizeof(int)) == 0);
    EXPECT(memcmp(edges, edges_back, count * sizeof(int)) == 0);
    MPI_Graph_neighbors_count(graph, rank, &count);
    EXPECT_EQUAL(count, 2);
    MPI_Graph_neighbors(graph, rank, 1, neighbours);
    EXPECT(SAME(neighbours, (rank + 1) % size, -1));
    MPI_Comm_free(&graph);

    let_errors_return();
    edges[1] = size;
    EXPECT_ERROR(MPI_Graph_create(MPI_COMM_WORLD, size, index, edges, false, &graph), MPI_ERR_RANK,
                 "edges[1]");
}

/* A ring, in which the edge that leaves rank r weighs 100 + r. */
static void expect_ring_and_free(MPI_Comm ring, bool has_weights)
{
    int in, out, weighted, source, destination, weights[2] = {0};

    EXPECT_EQUAL(kind_of(ring), MPI_DIST_GRAPH);
    MPI_Dist_graph_neighbors_count(ring, &in, &out, &weighted);
    EXPECT(in == 1 && out == 1 && weighted == has_weights);
    MPI_Dist_graph_neighbors(ring, 1, &source, &weights[0], 1, &destination, &weights[1]);
    EXPECT(source == (rank + size - 1) % size && destination == (rank + 1) % size);
    EXPECT(has_weights ? SAME(weights, 100 + source, 100 + rank) : SAME(weights, 0, 0));
    MPI_Comm_free(&ring);
}

static void edges_find_their_ends(void)
{
    int before = (rank + size - 1) % size, after = (rank + 1) % size;
    int far = size - 1 - rank, beyond = (far + 1) % size;
    MPI_Comm ring;

    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &before, (int[]){100 + before}, 1, &after,
                                   (int[]){100 + rank}, MPI_INFO_NULL, false, &ring);
    expect_ring_and_free(ring, true);
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &far, (int[]){1}, &beyond, (int[]){100 + far},
                          MPI_INFO_NULL, false, &ring);
    expect_ring_and_free(ring, true);
    MPI_Dist_graph_create(MPI_COMM_WORLD, 2, (int[]){0, far}, (int[]){0, 1}, &beyond,
                          MPI_UNWEIGHTED, MPI_INFO_NULL, true, &ring);
    expect_ring_and_free(ring, false);
}

const struct test tests[] = {
    TEST(dims_are_as_close_as_can_be), TEST(dims_in_special_cases),
    TEST(grids_are_row_major),         TEST(grids_are_sliced),
    TEST(spare_ranks_are_left_out),    TEST(graphs_are_known_whole),
    TEST(edges_find_their_ends),       {0},
};
