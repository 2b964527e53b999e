/* Every collective against a serial model. meson.build runs this once for each algorithm. */
#include "trial.h"

#include <string.h>

/* Where a rank keeps a block for each peer. In a v form their sizes differ, some are empty, and
 * they lie in reverse order with gaps between. */
struct table {
    struct array array;
    int lengths[64], starts[64]; /* in elements */
    struct numbers counts, displacements, byte_displacements;
    MPI_Datatype types[64];
};

static const struct shape *own_shape(const struct trial *t, int which)
{
    return shape_number(mix(t, t->me, -1 - which));
}

/* The size of the block between two ranks, which is the same in both directions. */
static int block_length(const struct trial *t, bool varying, int a, int b)
{
    int length = t->count > 200 ? t->count / 8 : t->count;

    return varying ? (int)(mix(t, a + b, a * b) % (length + 1)) : length;
}

/* `me` is -1 if a block's size depends on its peer alone. */
static struct table table_create(const struct trial *t, const struct shape *shape, bool varying,
                                 int me)
{
    struct table table = {0};
    int total = 0;

    for (int i = 0; i < t->peers; i++) {
        int peer = varying ? t->peers - 1 - i : i;

        table.lengths[peer] = block_length(t, varying, t->first_peer + peer, me);
        table.starts[peer] = total;
        table.types[peer] = shape->type;
        number_set(&table.counts, peer, table.lengths[peer] * shape->per_element);
        number_set(&table.displacements, peer, total * shape->per_element);
        number_set(&table.byte_displacements, peer, total * shape->extent * (int)sizeof(unsigned));
        total += table.lengths[peer] + varying;
    }
    table.array = array_create(shape, total);
    return table;
}

typedef void store(struct array *array, int index, struct element element);

static void fill(const struct trial *t, store *how, struct array *array, int start, int length,
                 int owner)
{
    for (int i = 0; i < length; i++)
        how(array, start + i, element_of(t, owner, i));
}

static void fill_block(const struct trial *t, store *how, struct table *table, int peer, int owner)
{
    fill(t, how, &table->array, table->starts[peer], table->lengths[peer], owner);
}

#define WHOLE(buf, array, length) buf, (length) * (array).shape->per_element, (array).shape->type
#define EQUAL(buf, table)         WHOLE(buf, (table).array, (table).lengths[0])
#define VARYING(buf, table)                                                                        \
    buf, numbers_for(t, &(table).counts), numbers_for(t, &(table).displacements), (table).types[0]
#define TYPED(buf, table)                                                                          \
    buf, numbers_for(t, &(table).counts), numbers_for(t, &(table).byte_displacements), (table).types

static void check_bcast(const struct trial *t)
{
    struct array data = array_create(own_shape(t, 0), t->count);

    if (t->is_root || t->is_member)
        fill(t, t->is_root ? array_put : array_expect, &data, 0, t->count, 0);
    CALL(t, Bcast, bcast, WHOLE(data.base, data, t->count), t->root);
    array_check_and_free(&data);
}

static void check_gather(const struct trial *t)
{
    bool varying = t->salt % 4 == 0, in_place = t->in_place && t->is_root;
    int length = block_length(t, varying, t->me, -1);
    struct array mine = array_create(own_shape(t, 0), length);
    struct table all = table_create(t, own_shape(t, 1), varying, -1);
    void *send = in_place ? MPI_IN_PLACE : mine.base, *recv = t->is_root ? all.array.base : NULL;

    fill(t, array_put, &mine, 0, length, t->me);
    for (int r = 0; r < t->peers && t->is_root; r++)
        fill_block(t, in_place && r == t->rank ? array_put : array_expect, &all, r,
                   t->first_peer + r);
    if (varying)
        CALL(t, Gatherv, gatherv, WHOLE(send, mine, length), VARYING(recv, all), t->root);
    else
        CALL(t, Gather, gather, WHOLE(send, mine, length), EQUAL(recv, all), t->root);
    array_check_and_free(&mine);
    array_check_and_free(&all.array);
}

static void check_scatter(const struct trial *t)
{
    bool varying = t->salt % 4 == 0, in_place = t->in_place && t->is_root;
    int length = block_length(t, varying, t->me, -1);
    struct array mine = array_create(own_shape(t, 0), length);
    struct table all = table_create(t, own_shape(t, 1), varying, -1);
    void *recv = in_place ? MPI_IN_PLACE : mine.base, *send = t->is_root ? all.array.base : NULL;

    for (int r = 0; r < t->peers && t->is_root; r++)
        fill_block(t, array_put, &all, r, t->first_peer + r);
    if (t->is_member && !in_place)
        fill(t, array_expect, &mine, 0, length, t->me);
    if (varying)
        CALL(t, Scatterv, scatterv, VARYING(send, all), WHOLE(recv, mine, length), t->root);
    else
        CALL(t, Scatter, scatter, EQUAL(send, all), WHOLE(recv, mine, length), t->root);
    array_check_and_free(&mine);
    array_check_and_free(&all.array);
}

static void check_allgather(const struct trial *t)
{
    bool varying = t->salt % 3 == 0;
    int length = block_length(t, varying, t->me, -1);
    struct array mine = array_create(own_shape(t, 0), length);
    struct table all = table_create(t, own_shape(t, 1), varying, -1);
    void *send = t->in_place ? MPI_IN_PLACE : mine.base;

    fill(t, array_put, &mine, 0, length, t->me);
    for (int r = 0; r < t->peers; r++)
        fill_block(t, t->in_place && r == t->rank ? array_put : array_expect, &all, r,
                   t->first_peer + r);
    if (varying)
        CALL(t, Allgatherv, allgatherv, WHOLE(send, mine, length), VARYING(all.array.base, all));
    else
        CALL(t, Allgather, allgather, WHOLE(send, mine, length), EQUAL(all.array.base, all));
    array_check_and_free(&mine);
    array_check_and_free(&all.array);
}

static void check_alltoall(const struct trial *t)
{
    bool varying = t->salt % 4 < 2;
    struct table out = table_create(t, own_shape(t, 0), varying, t->me);
    struct table in = table_create(t, own_shape(t, 1), varying, t->me);
    void *send = t->in_place ? MPI_IN_PLACE : out.array.base;

    for (int r = 0; r < t->peers; r++) {
        fill_block(t, array_put, t->in_place ? &in : &out, r, t->me * size + t->first_peer + r);
        fill_block(t, array_expect, &in, r, (t->first_peer + r) * size + t->me);
    }
    if (!varying)
        CALL(t, Alltoall, alltoall, EQUAL(send, out), EQUAL(in.array.base, in));
    else if (t->salt % 2)
        CALL(t, Alltoallv, alltoallv, VARYING(send, out), VARYING(in.array.base, in));
    else
        CALL(t, Alltoallw, alltoallw, TYPED(send, out), TYPED(in.array.base, in));
    array_check_and_free(&out.array);
    array_check_and_free(&in.array);
}

/* A reduction uses MPI_SUM, a user's commutative op, or a user's op that is not. */
struct reduction {
    const struct shape *shape;
    MPI_Op op;
    struct element (*combine)(struct element, struct element);
    struct array input, result;
    void *send;
};

static const struct reduction *reducing;

static struct element add(struct element a, struct element b)
{
    return (struct element){a.scale + b.scale, a.shift + b.shift};
}

static struct element compose(struct element a, struct element b)
{
    return (struct element){a.scale * b.scale, a.scale * b.shift + a.shift};
}

static void user_function(void *in, void *inout, int *count, MPI_Datatype *type)
{
    const struct shape *shape = shape_with(*type);

    for (int i = 0; i < *count; i++) {
        unsigned *a = (unsigned *)in + i * shape->extent,
                 *b = (unsigned *)inout + i * shape->extent;
        struct element both =
            reducing->combine((struct element){a[shape->first], a[shape->second]},
                              (struct element){b[shape->first], b[shape->second]});

        b[shape->first] = both.scale;
        b[shape->second] = both.shift;
    }
}

static void reduction_begin(struct reduction *r, const struct trial *t, int count, bool in_place)
{
    int kind = t->salt % 3;

    r->shape = shape_number(kind == 0 ? 0 : 1 + mix(t, 0, -1) % 4);
    r->combine = kind == 2 ? compose : add;
    r->op = MPI_SUM;
    if (kind != 0)
        MPI_Op_create(user_function, r->combine == add, &r->op);
    r->input = array_create(r->shape, count);
    r->result = array_create(r->shape, count);
    r->send = in_place ? MPI_IN_PLACE : r->input.base;
    fill(t, array_put, in_place ? &r->result : &r->input, 0, count, t->me);
    reducing = r;
}

/* The result is to hold `length` elements, from `start` on, of the total of the first peers. */
static void expect_total(struct reduction *r, const struct trial *t, int peers, int start,
                         int length)
{
    for (int i = 0; i < length && peers > 0; i++) {
        struct element total = element_of(t, t->first_peer, start + i);

        for (int peer = 1; peer < peers; peer++)
            total = r->combine(total, element_of(t, t->first_peer + peer, start + i));
        array_expect(&r->result, i, total);
    }
}

static void reduction_end(struct reduction *r)
{
    array_check_and_free(&r->input);
    array_check_and_free(&r->result);
    if (r->op != MPI_SUM)
        MPI_Op_free(&r->op);
    reducing = NULL;
}

#define OPERANDS(r, recv, length) (r).send, WHOLE(recv, (r).result, length), (r).op

static void check_reduce(const struct trial *t)
{
    struct reduction r;

    reduction_begin(&r, t, t->count, t->in_place && t->is_root);
    expect_total(&r, t, t->is_root ? t->peers : 0, 0, t->count);
    CALL(t, Reduce, reduce, OPERANDS(r, t->is_root ? r.result.base : NULL, t->count), t->root);
    reduction_end(&r);
}

static void check_allreduce(const struct trial *t)
{
    struct reduction r;

    reduction_begin(&r, t, t->count, t->in_place);
    expect_total(&r, t, t->peers, 0, t->count);
    CALL(t, Allreduce, allreduce, OPERANDS(r, r.result.base, t->count));
    reduction_end(&r);
}

static void check_scan(const struct trial *t)
{
    struct reduction r;
    bool inclusive = mix(t, 1, -1) % 2;

    reduction_begin(&r, t, t->count, t->in_place);
    expect_total(&r, t, t->rank + inclusive, 0, t->count);
    if (inclusive)
        CALL(t, Scan, scan, OPERANDS(r, r.result.base, t->count));
    else
        CALL(t, Exscan, exscan, OPERANDS(r, r.result.base, t->count));
    reduction_end(&r);
}

/* Between groups, both must share out the same total, whatever their sizes. */
static void check_reduce_scatter(const struct trial *t)
{
    struct reduction r;
    struct numbers counts;
    bool varying = mix(t, 1, -1) % 2;
    int total =
        varying ? t->count : (t->count / t->size / t->peers + t->count % 2) * t->size * t->peers;
    int64_t parts = varying ? t->size * t->size : t->size, start = 0;

    reduction_begin(&r, t, total, t->in_place);
    for (int64_t i = 1; i <= t->size; i++) {
        int end = total * (varying ? i * i : i) / parts;

        number_set(&counts, i - 1, (end - start) * r.shape->per_element);
        if (i - 1 == t->rank)
            expect_total(&r, t, t->peers, start, end - start);
        start = end;
    }
    if (varying)
        CALL(t, Reduce_scatter, reduce_scatter, r.send, r.result.base, numbers_for(t, &counts),
             r.shape->type, r.op);
    else
        CALL(t, Reduce_scatter_block, reduce_scatter_block,
             OPERANDS(r, r.result.base, total / t->size));
    reduction_end(&r);
}

/* The root stays out of the barrier while it asks a peer, who is in it, whether it has got through.
 */
static void check_barrier(const struct trial *t)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int asked = t->salt % t->peers, through = false;

    if (t->form != NONBLOCKING || t->first_peer + t->rank != t->me || asked == t->root) {
        CALL_FORM(t, Barrier, barrier, , &request, t->comm);
        finish(t, &request);
        return;
    }
    if (t->is_root)
        MPI_Recv(&through, 1, MPI_INT, asked, 0, t->comm, MPI_STATUS_IGNORE);
    EXPECT(!through);
    MPI_Ibarrier(t->comm, &request);
    for (int i = 0; i < 20 && t->rank == asked; i++)
        MPI_Test(&request, &through, MPI_STATUS_IGNORE);
    if (t->rank == asked)
        MPI_Send(&through, 1, MPI_INT, t->root, 0, t->comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Floating-point addition rounds, and max keeps the sign of one zero or the other, so both show any
 * difference in the order of the operands. */
static void check_same_bits(const struct trial *t)
{
    enum { COUNT = 1500 };
    int count = t->count % COUNT;
    double input[COUNT], first[COUNT], again[COUNT];
    MPI_Op op = t->salt % 2 ? MPI_SUM : MPI_MAX;

    for (int i = 0; i < count; i++)
        input[i] = ((int)mix(t, t->me, i) / 3e5) * (op == MPI_SUM ? 1.0 : 0.0);
    MPI_Allreduce(input, first, count, MPI_DOUBLE, op, t->comm);
    MPI_Bcast(first, count, MPI_DOUBLE, t->root, t->comm);
    CALL(t, Allreduce, allreduce, input, again, count, MPI_DOUBLE, op);
    EXPECT(memcmp((char *)first, (char *)again, count * sizeof(double)) == 0);
}

static void barrier(void)
{
    for_each_trial(check_barrier, true);
}

static void bcast(void)
{
    for_each_trial(check_bcast, true);
}

static void gather(void)
{
    for_each_trial(check_gather, true);
}

static void scatter(void)
{
    for_each_trial(check_scatter, true);
}

static void allgather(void)
{
    for_each_trial(check_allgather, true);
}

static void alltoall(void)
{
    for_each_trial(check_alltoall, true);
}

static void reduce(void)
{
    for_each_trial(check_reduce, true);
}

static void allreduce(void)
{
    for_each_trial(check_allreduce, true);
}

static void reduce_scatter(void)
{
    for_each_trial(check_reduce_scatter, true);
}

static void scan(void)
{
    for_each_trial(check_scan, false);
}

static void same_bits(void)
{
    for_each_trial(check_same_bits, false);
}

const struct test tests[] = {
    TEST(barrier),        TEST(bcast),    TEST(gather),    TEST(scatter),
    TEST(allgather),      TEST(alltoall), TEST(reduce),    TEST(allreduce),
    TEST(reduce_scatter), TEST(scan),     TEST(same_bits), {0},
};
