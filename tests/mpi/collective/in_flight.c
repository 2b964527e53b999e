/* Collectives that overlap, restart, outlive their objects, or are called wrongly. */
#include "../harness.h"

#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int class_of(int code)
{
    int class;

    MPI_Error_class(code, &class);
    return class;
}

static void many_at_once(void)
{
    enum { CALLS = 60 };
    MPI_Request requests[CALLS];
    int values[CALLS], sum;

    for (int i = 0; i < CALLS; i++) {
        values[i] = i + rank;
        if (i % 2)
            MPI_Ibcast(&values[i], 1, MPI_INT, i % size, WORLD, &requests[i]);
        else
            MPI_Iallreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, MPI_MAX, WORLD, &requests[i]);
    }
    MPI_Allreduce(&(int){1}, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT_EQUAL(sum, size);
    for (int i = CALLS - 1; i >= 0; i--) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        EXPECT_EQUAL(values[i], i + (i % 2 ? i % size : size - 1));
    }
}

static void persistent_started_in_any_order(void)
{
    enum { CALLS = 3, COUNT = 5000 };
    MPI_Request requests[CALLS];
    int(*in)[COUNT] = scratch(CALLS * sizeof *in), (*out)[COUNT] = scratch(CALLS * sizeof *out);

    for (int i = 0; i < CALLS; i++)
        MPI_Allreduce_init(in[i], out[i], COUNT, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL,
                           &requests[i]);
    for (int round = 0; round < 5; round++) {
        for (int turn = 0; turn < CALLS; turn++) {
            int i = (turn + rank + round) % CALLS;

            in[i][0] = in[i][COUNT - 1] = 10 * round + i;
            MPI_Start(&requests[i]);
        }
        MPI_Waitall(CALLS, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < CALLS; i++)
            EXPECT(out[i][0] == (10 * round + i) * size && out[i][COUNT - 1] == out[i][0]);
    }
    for (int i = 0; i < CALLS; i++)
        MPI_Request_free(&requests[i]);
}

static void add_pairs(void *in, void *inout, int *count, MPI_Datatype *type)
{
    int bytes;

    MPI_Type_size(*type, &bytes);
    for (size_t i = 0; i < *count * (bytes / sizeof(int)); i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

static void objects_freed_while_in_use(void)
{
    MPI_Datatype pair;
    MPI_Op op;
    MPI_Comm comm;
    MPI_Request request;
    int in[2] = {1, 2}, out[2];

    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Op_create(add_pairs, true, &op);
    MPI_Allreduce_init(in, out, 1, pair, op, comm, MPI_INFO_NULL, &request);
    MPI_Type_free(&pair);
    MPI_Op_free(&op);
    MPI_Comm_free(&comm);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    EXPECT(out[0] == size && out[1] == 2 * size);
}

/* Rank 0 cannot go on until the last rank has finished, which needs rank 0 to play its part. */
static void progress_while_waiting_for_something_else(void)
{
    MPI_Request request;
    int count = 1, seen = size;

    MPI_Iallreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, WORLD, &request);
    if (rank == 0 && size > 1)
        MPI_Recv(&seen, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == size - 1 && size > 1)
        MPI_Send(&count, 1, MPI_INT, 0, 0, WORLD);
    EXPECT(seen == size && count == size);
}

static void bad_arguments(void)
{
    int *a = scratch(size * sizeof *a), *b = scratch(size * sizeof *b),
        *counts = scratch(size * sizeof *counts);
    MPI_Request request;

    let_errors_return();
    EXPECT_EQUAL(class_of(MPI_Bcast(a, 1, MPI_INT, size, WORLD)), MPI_ERR_ROOT);
    EXPECT_EQUAL(class_of(MPI_Bcast(a, 1, MPI_INT, MPI_ROOT, WORLD)), MPI_ERR_ROOT);
    EXPECT_EQUAL(class_of(MPI_Bcast(a, -1, MPI_INT, 0, WORLD)), MPI_ERR_COUNT);
    EXPECT_EQUAL(class_of(MPI_Bcast(MPI_IN_PLACE, 1, MPI_INT, 0, WORLD)), MPI_ERR_BUFFER);
    EXPECT_EQUAL(class_of(MPI_Barrier(MPI_COMM_NULL)), MPI_ERR_COMM);
    EXPECT_EQUAL(class_of(MPI_Ibarrier(WORLD, NULL)), MPI_ERR_ARG);
    EXPECT_EQUAL(class_of(MPI_Allreduce(a, a, 1, MPI_INT, MPI_SUM, WORLD)), MPI_ERR_BUFFER);
    EXPECT_EQUAL(class_of(MPI_Iscan(a, a, 1, MPI_INT, MPI_SUM, WORLD, &request)), MPI_ERR_BUFFER);
    EXPECT_EQUAL(class_of(MPI_Exscan(a, a, 1, MPI_INT, MPI_SUM, WORLD)), MPI_ERR_BUFFER);
    EXPECT_EQUAL(class_of(MPI_Allreduce(a, b, 1, MPI_FLOAT, MPI_BOR, WORLD)), MPI_ERR_OP);
    EXPECT_EQUAL(class_of(MPI_Alltoall(a, 1, MPI_INT, a, 1, MPI_INT, WORLD)), MPI_ERR_BUFFER);
    EXPECT_EQUAL(class_of(MPI_Allgather(a + rank, 1, MPI_INT, a, 1, MPI_INT, WORLD)),
                 MPI_ERR_BUFFER);
    EXPECT_EQUAL(class_of(MPI_Allgatherv(a, 1, MPI_INT, b, NULL, counts, MPI_INT, WORLD)),
                 MPI_ERR_ARG);
    counts[size - 1] = -1;
    EXPECT_EQUAL(class_of(MPI_Allgatherv(a, 0, MPI_INT, b, counts, a, MPI_INT, WORLD)),
                 MPI_ERR_COUNT);
    EXPECT_EQUAL(class_of(MPI_Reduce_scatter(a, b, counts, MPI_INT, MPI_SUM, WORLD)),
                 MPI_ERR_COUNT);
}

/* The last rank is a leaf of every tree, so it alone is affected. */
static void counts_that_disagree(void)
{
    bool odd_one = rank == size - 1 && rank > 0;
    int data[3] = {rank, rank, rank};
    MPI_Request request;

    let_errors_return();
    EXPECT_EQUAL(class_of(MPI_Bcast(data, odd_one ? 1 : 2, MPI_INT, 0, WORLD)),
                 odd_one ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    EXPECT_EQUAL(data[1], odd_one ? rank : 0);
    EXPECT_EQUAL(class_of(MPI_Bcast(data, odd_one ? 3 : 2, MPI_INT, 0, WORLD)),
                 odd_one ? MPI_ERR_COUNT : MPI_SUCCESS);
    MPI_Ibcast(data, odd_one ? 1 : 2, MPI_INT, 0, WORLD, &request);
    EXPECT_EQUAL(class_of(MPI_Wait(&request, MPI_STATUS_IGNORE)),
                 odd_one ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    EXPECT_EQUAL(class_of(MPI_Gather(data, 2, MPI_INT, data + 2, 1, MPI_INT, 0, MPI_COMM_SELF)),
                 MPI_ERR_TRUNCATE);
}

static void generous_receive_count_in_a_v_form(void)
{
    int *ones = scratch(size * sizeof *ones), *places = scratch(size * sizeof *places);
    int mine[2] = {-1, -1};

    for (int i = 0; i < size; i++) {
        ones[i] = 1;
        places[i] = i;
    }
    MPI_Scatterv(places, ones, places, MPI_INT, mine, 2, MPI_INT, 0, WORLD);
    EXPECT(mine[0] == rank && mine[1] == -1);
}

static void absolute_addresses(void)
{
    int value = rank + 1, one = 1;
    MPI_Aint address;
    MPI_Datatype type;

    MPI_Get_address(&value, &address);
    MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(MPI_BOTTOM, 1, type, size - 1, WORLD);
    EXPECT_EQUAL(value, size);
    MPI_Type_free(&type);
}

/* The root runs ahead of a late rank, and so must not reuse memory that it has yet to read. */
static void broadcasts_with_a_late_rank(void)
{
    enum { ROUNDS = 12, MOST = (1 << 20) + 1 };
    static const int counts[] = {600, 5000, 70001, MOST};
    int *values = scratch(MOST * sizeof *values);

    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        if (rank == size - 1)
            usleep(5000);
        for (int round = 0; round < (counts[i] == MOST ? 2 : ROUNDS); round++) {
            for (int j = 0; j < counts[i]; j++)
                values[j] = rank == 0 ? j + round : -1;
            MPI_Bcast(values, counts[i], MPI_INT, 0, WORLD);
            for (int j = 0; j < counts[i]; j++)
                EXPECT_EQUAL(values[j], j + round);
        }
    }
}

const struct test tests[] = {
    TEST(many_at_once),
    TEST(persistent_started_in_any_order),
    TEST(objects_freed_while_in_use),
    TEST(progress_while_waiting_for_something_else),
    TEST(bad_arguments),
    TEST(counts_that_disagree),
    TEST(generous_receive_count_in_a_v_form),
    TEST(absolute_addresses),
    TEST(broadcasts_with_a_late_rank),
    {0},
};
