/* Each rank of the top row sends to the one below it, and works out that rank as if the grid were
 * numbered down the columns. MPI numbers it along the rows:
 *
 *     0 1 2    and not    0 2 4
 *     3 4 5               1 3 5
 *
 * Run: mpiexec -n 6 ./column_major
 * Diagnosis: a "deadlock", with ranks in "MPI_Recv" whose messages went elsewhere.
 * Cure: row * COLUMNS + column; better, ask MPI_Cart_shift or MPI_Cart_rank. */
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 2, COLUMNS = 3 };

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int shape[2] = {ROWS, COLUMNS}, periodic[2] = {0, 0}, place[2], above, below, heard;
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 2, shape, periodic, 0, &grid);
    MPI_Cart_coords(grid, rank, 2, place);
    MPI_Cart_shift(grid, 0, 1, &above, &below);

    if (place[0] == 0) {
        MPI_Send(&rank, 1, MPI_INT, place[1] * ROWS + 1, 0, grid);
    } else {
        MPI_Recv(&heard, 1, MPI_INT, above, 0, grid, MPI_STATUS_IGNORE); /* here */
        printf("rank %d heard from %d\n", rank, heard);
    }
    MPI_Comm_free(&grid);

    MPI_Finalize();
    return 0;
}
