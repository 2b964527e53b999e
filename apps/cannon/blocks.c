/* Cutting a matrix into padded blocks, and putting it together again. The root keeps the blocks one
 * after another in rank order, which is row-major, as MPI_Scatter and MPI_Gather expect. */
#include "app.h"
#include "cannon.h"

#include <stdlib.h>
#include <string.h>

struct shape block_shape(const struct torus *torus, struct shape matrix)
{
    return matrix_shape((matrix.size[Y] - 1) / torus->side + 1,
                        (matrix.size[X] - 1) / torus->side + 1);
}

MPI_Datatype block_type(struct shape block)
{
    MPI_Datatype type;

    MPI_Type_vector(block.size[Y], block.size[X], block.size[X], MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void copy_rows(const struct torus *torus, double *blocks, const struct field *whole,
                      bool into_blocks)
{
    struct shape block = block_shape(torus, whole->shape);
    long height = block.size[Y], width = block.size[X], columns = whole->shape.size[X];

    for (long y = 0; y < whole->shape.size[Y]; y++)
        for (long x = 0; x < columns; x += width) {
            long rank = y / height * torus->side + x / width;
            double *in_block = blocks + (rank * height + y % height) * width;
            double *in_whole = whole->cells + y * columns + x;
            size_t bytes = (x + width < columns ? width : columns - x) * sizeof(double);

            memcpy(into_blocks ? in_block : in_whole, into_blocks ? in_whole : in_block, bytes);
        }
}

struct field blocks_scatter(const struct torus *torus, const struct field *whole)
{
    struct field block = field_create(block_shape(torus, whole->shape));
    MPI_Datatype type = block_type(block.shape);
    double *blocks = NULL;

    if (app.rank == ROOT) {
        blocks = app_allocate(app.size * shape_cells(block.shape), sizeof(double));
        copy_rows(torus, blocks, whole, true);
    }
    MPI_Scatter(blocks, 1, type, block.cells, 1, type, ROOT, torus->comm);
    MPI_Type_free(&type);
    free(blocks);
    return block;
}

struct field blocks_gather(const struct torus *torus, const struct field *block, struct shape whole)
{
    struct field matrix = {.shape = whole};
    MPI_Datatype type = block_type(block->shape);
    double *blocks = NULL;

    if (app.rank == ROOT)
        blocks = app_allocate(app.size * shape_cells(block->shape), sizeof(double));
    MPI_Gather(block->cells, 1, type, blocks, 1, type, ROOT, torus->comm);
    if (blocks) {
        matrix = field_create(whole);
        copy_rows(torus, blocks, &matrix, false);
    }
    MPI_Type_free(&type);
    free(blocks);
    return matrix;
}
