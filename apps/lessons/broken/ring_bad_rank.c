/* A ring that uses rank - 1 and rank + 1, with no wrap-around. The last rank sends off the end.
 *
 * Run: mpiexec -n 4 ./ring_bad_rank
 * Diagnosis: an error in "MPI_Sendrecv" on "rank 3", whose destination is not a rank.
 * Cure: (rank + 1) % size and (rank + size - 1) % size. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int left = rank - 1, right = rank + 1, heard;
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &heard, 1, MPI_INT, left, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE); /* here */
    printf("rank %d of %d heard from %d\n", rank, size, heard);

    MPI_Finalize();
    return 0;
}
