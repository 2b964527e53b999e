/* MPI_Rsend promises that the receive is already posted, and here it cannot be. The program is
 * erroneous, although most MPIs deliver the message and say nothing.
 *
 * Run: mpiexec -n 2 --check ./early_rsend
 * Diagnosis: the "MPI_Rsend" came before its receive.
 * Cure: MPI_Irecv, then the barrier, then MPI_Rsend; or a plain MPI_Send. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int value = 42;
    if (rank == 0)
        MPI_Rsend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); /* here */
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("received %d\n", value);
    }

    MPI_Finalize();
    return 0;
}
