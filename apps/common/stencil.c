/* Stencil steps; see stencil.h. A step reads each cell from memory once and writes it once: the
 * neighbouring rows are still in the cache from a moment ago. */
#include "stencil.h"

#include "app.h"

#include <math.h>

void stencil_create(struct stencil *stencil, const struct grid *grid, struct field start,
                    struct weights weights, enum halo_mode mode)
{
    /* No step writes the boundary, so both arrays need it from the start. */
    *stencil =
        (struct stencil){.grid = grid, .weights = weights, .arrays = {start, field_copy(&start)}};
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

WIDE_VECTORS static void update_row(double *restrict next, const double *restrict c, int count,
                                    const struct shape *shape, struct weights weights)
{
    ptrdiff_t row = shape_stride(*shape, Y), plane = shape_stride(*shape, Z);
    double own = weights.own, neighbour = weights.neighbour;

    if (shape->dims == 1) {
#pragma omp simd
        for (ptrdiff_t i = 0; i < count; i++)
            next[i] = own * c[i] + neighbour * (c[i - 1] + c[i + 1]);
    } else if (shape->dims == 2) {
#pragma omp simd
        for (ptrdiff_t i = 0; i < count; i++)
            next[i] = own * c[i] + neighbour * ((c[i - 1] + c[i + 1]) + (c[i - row] + c[i + row]));
    } else {
#pragma omp simd
        for (ptrdiff_t i = 0; i < count; i++)
            next[i] = own * c[i] + neighbour * ((c[i - 1] + c[i + 1]) + (c[i - row] + c[i + row]) +
                                                (c[i - plane] + c[i + plane]));
    }
}

static void update_box(struct stencil *stencil, struct box box)
{
    const struct field *now = &stencil->arrays[stencil->current];
    double *next = stencil->arrays[!stencil->current].cells;

    for (int z = box.start[Z]; z < box.end[Z]; z++)
        for (int y = box.start[Y]; y < box.end[Y]; y++) {
            size_t first = shape_index(now->shape, z, y, box.start[X]);

            update_row(next + first, now->cells + first, box.end[X] - box.start[X], &now->shape,
                       stencil->weights);
        }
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

double stencil_verify(struct field start, struct weights weights, long steps,
                      const struct field *result)
{
    struct grid grid = grid_create_serial(start.shape);
    struct stencil stencil;

    stencil_create(&stencil, &grid, start, weights, HALO_NONE);
    for (long step = 1; step <= steps; step++) {
        stencil_step(&stencil);
        app_progress((double)step / steps);
    }
    double difference = field_difference(stencil_field(&stencil), result);
    app_print("largest difference from the one-process result: %g\n", difference);
    stencil_free(&stencil);
    grid_free(&grid);
    return difference;
}
