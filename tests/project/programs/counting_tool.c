/* A profiling tool: it replaces some MPI_ names, counts their calls, and passes each on. */
#include <mpi.h>
#include <stdio.h>

static int sends, receives, allreduces;

int MPI_Isend(const void *buffer, int count, MPI_Datatype datatype, int dest, int tag,
              MPI_Comm comm, MPI_Request *request)
{
    sends++;
    return PMPI_Isend(buffer, count, datatype, dest, tag, comm, request);
}

int MPI_Recv(void *buffer, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    receives++;
    return PMPI_Recv(buffer, count, datatype, source, tag, comm, status);
}

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm)
{
    allreduces++;
    return PMPI_Allreduce(in, out, count, datatype, op, comm);
}

int MPI_Finalize(void)
{
    printf("%d MPI_Isend, %d MPI_Recv, %d MPI_Allreduce\n", sends, receives, allreduces);
    return PMPI_Finalize();
}
