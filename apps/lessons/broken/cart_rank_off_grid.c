/* The last rank asks who is one place beyond it on a grid that does not wrap, and expects a null
 * rank. Only MPI_Cart_shift gives that.
 *
 * Run: mpiexec -n 4 ./cart_rank_off_grid
 * Diagnosis: an error in "MPI_Cart_rank" on "rank 3", whose coordinate is off the grid.
 * Cure: MPI_Cart_shift, which gives MPI_PROC_NULL at the ends. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int periodic = 0, beyond = rank + 1, right;
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
    MPI_Cart_rank(line, &beyond, &right); /* here */
    printf("to the right of rank %d is %d\n", rank, right);
    MPI_Comm_free(&line);

    MPI_Finalize();
    return 0;
}
