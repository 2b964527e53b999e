/* A ring with no wrap-around, where the last rank knows not to send off the end. Rank 0 receives
 * from rank -1, and that is no error: in the standard ABI, -1 is MPI_ANY_SOURCE.
 *
 * Run: mpiexec -n 4 ./ring_minus_one
 * Diagnosis: a "deadlock", with rank 0 waiting for "MPI_ANY_SOURCE".
 * Cure: wrap around, or use MPI_PROC_NULL at the ends. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int heard;
    if (rank < size - 1)
        MPI_Send(&rank, 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&heard, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* here */
    printf("rank %d heard from %d\n", rank, heard);

    MPI_Finalize();
    return 0;
}
