/* Stencil steps; see stencil.h. */
#include "stencil.h"

#include "app.h"

#include <math.h>

void stencil_create(struct stencil *stencil, const struct grid *grid, struct field start,
                    struct weights weights, enum halo_mode mode)
{
    /* No step writes the boundary, so both arrays need it from the start. */
    *stencil = (struct stencil){.grid = grid,
                                .kernel = kernel_create(start.shape, weights),
                                .arrays = {start, field_copy(&start)}};
    for (int i = 0; i < 2; i++)
        halo_create(&stencil->halos[i], grid, stencil->arrays[i].cells, mode);
}

void stencil_free(struct stencil *stencil)
{
    for (int i = 0; i < 2; i++) {
        halo_free(&stencil->halos[i]);
        field_free(&stencil->arrays[i]);
    }
}

/* In floating point, because the number of cells in an absurd grid overflows any integer. */
static double bytes_in(struct shape shape)
{
    return (double)sizeof(double) * shape.size[Z] * shape.size[Y] * shape.size[X];
}

void stencil_check_memory(const struct grid *grid, int whole_fields)
{
    double wholes = grid->rank == ROOT ? whole_fields * bytes_in(grid->global) : 0;

    app_check_memory(2 * bytes_in(grid->local) + wholes, "this grid");
}

static void update_box(struct stencil *stencil, struct box box)
{
    const struct field *now = &stencil->arrays[stencil->current];
    double *next = stencil->arrays[!stencil->current].cells;

    for (int z = box.start[Z]; z < box.end[Z]; z++)
        for (int y = box.start[Y]; y < box.end[Y]; y++) {
            size_t first = shape_index(now->shape, z, y, box.start[X]);

            kernel_update_row(&stencil->kernel, next + first, now->cells + first,
                              box.end[X] - box.start[X]);
        }
    kernel_finish(&stencil->kernel);
}

/* Updates the layers of `box` that neighbours are waiting for, and returns what is left of it. */
static struct box update_edges(struct stencil *stencil, struct box box)
{
    for (int axis = 0; axis < AXES; axis++)
        for (int side = LOW; side < SIDES; side++) {
            struct box edge = box;

            if (stencil->grid->neighbour[axis][side] == MPI_PROC_NULL ||
                box.start[axis] == box.end[axis])
                continue;
            if (side == LOW)
                edge.end[axis] = ++box.start[axis];
            else
                edge.start[axis] = --box.end[axis];
            update_box(stencil, edge);
        }
    return box;
}

void stencil_step(struct stencil *stencil)
{
    struct halo *halo = &stencil->halos[!stencil->current];
    struct box inner = grid_inner(stencil->grid);

    if (halo_overlaps(halo)) {
        struct box interior = update_edges(stencil, inner);

        halo_start(halo);
        update_box(stencil, interior);
    } else {
        update_box(stencil, inner);
        halo_start(halo);
    }
    halo_finish(halo);
    stencil->current = !stencil->current;
    stencil->steps++;
}

const struct field *stencil_field(const struct stencil *stencil)
{
    return &stencil->arrays[stencil->current];
}

/* The halo is included, for one plain loop. It repeats changes that a neighbour sees too, which
 * makes no difference to the largest over all ranks. */
WIDE_VECTORS double stencil_largest_change(const struct stencil *stencil)
{
    const double *a = stencil->arrays[0].cells, *b = stencil->arrays[1].cells;
    size_t count = shape_cells(stencil->grid->local);
    double largest = 0;

#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < count; i++) {
        double change = fabs(a[i] - b[i]);

        largest = change > largest ? change : largest;
    }
    return largest;
}

void stencil_verify(const struct stencil *stencil, const struct field *start,
                    const struct field *result)
{
    struct grid grid = grid_create_serial(start->shape);
    struct stencil serial;

    stencil_create(&serial, &grid, field_copy(start), stencil->kernel.weights, HALO_NONE);
    while (serial.steps < stencil->steps) {
        stencil_step(&serial);
        app_progress((double)serial.steps / (double)stencil->steps);
    }
    double difference = field_difference(stencil_field(&serial), result);
    app_print("largest difference from the one-process result: %g\n", difference);
    if (difference != 0 && stencil->halos[0].mode != HALO_NONE)
        app_problem("the result differs from that of one process");
    stencil_free(&serial);
    grid_free(&grid);
}
