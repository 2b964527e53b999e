/* Preloaded into an app, this ends rank $VICTIM in the middle of writing a file. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>

int MPI_File_sync(MPI_File fh)
{
    const char *victim = getenv("VICTIM");
    int rank;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (victim && rank == strtol(victim, NULL, 10))
        raise(SIGTERM);
    return PMPI_File_sync(fh);
}
