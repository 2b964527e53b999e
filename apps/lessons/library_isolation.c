/* Rank 0 has a wildcard receive posted while it calls a library. If the library uses the same
 * communicator, that receive steals the library's message, whatever its tag, and the library waits
 * for ever. A duplicate has the same ranks but a context of its own, which no wildcard crosses.
 *
 * Run: mpiexec -n 2 ./library_isolation
 * To see the theft, add the argument "shared". */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { TAG_APPLICATION = 1, TAG_LIBRARY = 99 };

static void library_call(MPI_Comm comm)
{
    char text[32] = "the library's message";
    int rank;

    MPI_Comm_rank(comm, &rank);
    if (rank == 1)
        MPI_Send(text, sizeof text, MPI_CHAR, 0, TAG_LIBRARY, comm);
    if (rank == 0) {
        MPI_Recv(text, sizeof text, MPI_CHAR, 1, TAG_LIBRARY, comm, MPI_STATUS_IGNORE);
        printf("the library got %s\n", text);
    }
}

int main(int argc, char **argv)
{
    char text[32] = "the application's message";
    MPI_Comm duplicate;
    MPI_Request request;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &duplicate);
    MPI_Comm_set_name(duplicate, "library");

    if (rank == 0)
        MPI_Irecv(text, sizeof text, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                  &request);
    library_call(argc > 1 && strcmp(argv[1], "shared") == 0 ? MPI_COMM_WORLD : duplicate);
    if (rank == 1)
        MPI_Send(text, sizeof text, MPI_CHAR, 0, TAG_APPLICATION, MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        printf("the application got %s\n", text);
    }

    MPI_Comm_free(&duplicate);
    MPI_Finalize();
    return 0;
}
