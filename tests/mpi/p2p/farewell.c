/* A rank inside MPI_Finalize still answers, even to a rank that it has never heard from. The
 * harness would introduce them with its barriers, so this program has its own main. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, size, refusals = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int peer = 1; peer < size && rank == 0; peer++) {
        MPI_Request request;
        MPI_Status status;
        int cancelled;

        usleep(100 * 1000);
        MPI_Issend(&rank, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, &request);
        MPI_Cancel(&request);
        MPI_Wait(&request, &status);
        MPI_Test_cancelled(&status, &cancelled);
        refusals += !cancelled;
    }
    MPI_Finalize();
    if (refusals)
        fprintf(stderr, "%d sends that nobody received could not be cancelled\n", refusals);
    return refusals != 0;
}
