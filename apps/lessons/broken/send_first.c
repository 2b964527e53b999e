/* Everyone sends, and then everyone receives. This works while MPI buffers the messages, and hangs
 * on the day that they grow too large, or with --eager-limit 0.
 *
 * Run: mpiexec -n 4 --check ./send_first
 * Diagnosis: every rank is in "MPI_Send", which returns only if it is "buffered".
 * Cure: any of the three in ../ring.c. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int left = (rank + size - 1) % size, right = (rank + 1) % size, heard;
    MPI_Send(&rank, 1, MPI_INT, right, 0, MPI_COMM_WORLD); /* here */
    MPI_Recv(&heard, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("rank %d heard from %d\n", rank, heard);

    MPI_Finalize();
    return 0;
}
