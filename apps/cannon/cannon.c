/* Cannon's algorithm. Rank (i, j) must add up A(i, k) B(k, j) over every k.
 *
 * First the skew: row i of A moves i places left, and column j of B moves j places up. Now rank
 * (i, j) holds A(i, k) and B(k, j) for the same k = i + j. It multiplies them; then A moves one
 * place left and B one place up, which brings everyone the next k.
 *
 * Cost, for n x n matrices on p ranks: 2 n^3 / p operations, and 2 sqrt(p) messages of n^2 / p
 * numbers. No rank ever holds more than a few blocks. */
#include "cannon.h"

#include "app.h"

#include <cblas.h>
#include <math.h>

/* The axes of the communicator. They serve as tags too. */
enum direction { UP, LEFT };

struct torus torus_create(void)
{
    int side = (int)sqrt(app.size), coordinates[2];
    const int sides[2] = {side, side}, periodic[2] = {true, true};
    struct torus torus = {.side = side};

    if (side * side != app.size)
        app_usage_error("Cannon's algorithm needs a square number of ranks, not %d; the nearest "
                        "are %d and %d",
                        app.size, side * side, (side + 1) * (side + 1));
    MPI_Cart_create(app.comm, 2, sides, periodic, false, &torus.comm);
    MPI_Comm_set_name(torus.comm, "torus");
    MPI_Cart_coords(torus.comm, app.rank, 2, coordinates);
    torus.row = coordinates[0];
    torus.column = coordinates[1];
    return torus;
}

void multiply_add(const struct field *a, const struct field *b, struct field *c)
{
    int m = c->shape.size[Y], n = c->shape.size[X], k = a->shape.size[X];

    openblas_set_num_threads(1); /* the ranks already fill the cores */
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a->cells, k, b->cells, n, 1,
                c->cells, n);
}

static void shift_in_place(const struct torus *torus, struct field *block, enum direction direction,
                           int places)
{
    int source, destination;

    if (places == 0)
        return;
    MPI_Datatype type = block_type(block->shape);
    MPI_Cart_shift(torus->comm, direction, -places, &source, &destination);
    MPI_Sendrecv_replace(block->cells, 1, type, destination, direction, source, direction,
                         torus->comm, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
}

static void rounds_blocking(const struct torus *torus, struct field *a, struct field *b,
                            struct field *c)
{
    for (int round = 1; round < torus->side; round++) {
        multiply_add(a, b, c);
        shift_in_place(torus, a, LEFT, 1);
        shift_in_place(torus, b, UP, 1);
        app_progress((double)round / torus->side);
    }
}

static void start_shift(const struct torus *torus, const struct field *block, struct field *next,
                        enum direction direction, MPI_Request requests[2])
{
    MPI_Datatype type = block_type(block->shape);
    int source, destination;

    MPI_Cart_shift(torus->comm, direction, -1, &source, &destination);
    MPI_Irecv(next->cells, 1, type, source, direction, torus->comm, &requests[0]);
    MPI_Isend(block->cells, 1, type, destination, direction, torus->comm, &requests[1]);
    MPI_Type_free(&type); /* MPI keeps it for as long as the requests need it */
}

static void swap(struct field *one, struct field *other)
{
    struct field kept = *one;

    *one = *other;
    *other = kept;
}

/* A block may be read while it is being sent, but the next one needs a buffer of its own. */
static void rounds_overlapped(const struct torus *torus, struct field *a, struct field *b,
                              struct field *c)
{
    struct field next_a = field_create(a->shape), next_b = field_create(b->shape);

    for (int round = 1; round < torus->side; round++) {
        MPI_Request requests[4];

        start_shift(torus, a, &next_a, LEFT, &requests[0]);
        start_shift(torus, b, &next_b, UP, &requests[2]);
        multiply_add(a, b, c);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        swap(a, &next_a);
        swap(b, &next_b);
        app_progress((double)round / torus->side);
    }
    field_free(&next_a);
    field_free(&next_b);
}

struct field cannon_multiply(const struct torus *torus, struct field *a, struct field *b,
                             enum shift_mode mode)
{
    struct field c = field_create(matrix_shape(a->shape.size[Y], b->shape.size[X]));

    shift_in_place(torus, a, LEFT, torus->row);
    shift_in_place(torus, b, UP, torus->column);
    if (mode == SHIFT_BLOCKING)
        rounds_blocking(torus, a, b, &c);
    else
        rounds_overlapped(torus, a, b, &c);
    multiply_add(a, b, &c); /* the last round needs no shift after it */
    app_progress(1);
    return c;
}
