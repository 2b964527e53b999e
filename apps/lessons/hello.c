/* Every rank runs the same program, and only its rank tells it apart. Lines that different ranks
 * print may appear in any order, so here rank 0 collects the greetings and prints them itself.
 *
 * Run: mpiexec -n 4 ./hello */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int rank, size;
    char greeting[64];

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    snprintf(greeting, sizeof greeting, "hello from rank %d of %d", rank, size);
    if (rank == 0) {
        puts(greeting);
        for (int source = 1; source < size; source++) {
            /* A receive gives the room that there is. The message may be shorter. */
            MPI_Recv(greeting, sizeof greeting, MPI_CHAR, source, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
            puts(greeting);
        }
    } else {
        MPI_Send(greeting, (int)strlen(greeting) + 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
