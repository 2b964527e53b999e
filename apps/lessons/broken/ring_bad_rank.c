/* A ring that uses rank - 1 and rank + 1, with no wrap-around. The last rank sends off the end.
 *
 * Run: mpiexec -n 4 ./ring_bad_rank
 * Diagnosis: an error in "MPI_Sendrecv_replace" on "rank 3", whose destination is not a rank.
 * Cure: (rank + 1) % size and (rank + size - 1) % size. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int left = rank - 1, right = rank + 1, x = rank;
    MPI_Status status;
    MPI_Sendrecv_replace(&x, 1, MPI_INT, right, 0, left, 0, MPI_COMM_WORLD, &status); /* here */
    printf("rank %d of %d heard from %d\n", rank, size, x);

    MPI_Finalize();
    return 0;
}
