/* one_collective NAME BYTES ROOT: makes the call that `glass explain NAME` imagines. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static void call(const char *name, int bytes, int root, int size, void *in, void *out)
{
    MPI_Comm world = MPI_COMM_WORLD;
    int doubles = bytes / (int)sizeof(double);

    if (strcmp(name, "barrier") == 0)
        MPI_Barrier(world);
    else if (strcmp(name, "bcast") == 0)
        MPI_Bcast(out, bytes, MPI_BYTE, root, world);
    else if (strcmp(name, "gather") == 0)
        MPI_Gather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, root, world);
    else if (strcmp(name, "scatter") == 0)
        MPI_Scatter(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, root, world);
    else if (strcmp(name, "allgather") == 0)
        MPI_Allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, world);
    else if (strcmp(name, "alltoall") == 0)
        MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, world);
    else if (strcmp(name, "reduce") == 0)
        MPI_Reduce(in, out, doubles, MPI_DOUBLE, MPI_SUM, root, world);
    else if (strcmp(name, "allreduce") == 0)
        MPI_Allreduce(in, out, doubles, MPI_DOUBLE, MPI_SUM, world);
    else if (strcmp(name, "reduce-scatter") == 0)
        MPI_Reduce_scatter_block(in, out, doubles / size, MPI_DOUBLE, MPI_SUM, world);
    else if (strcmp(name, "scan") == 0)
        MPI_Scan(in, out, doubles, MPI_DOUBLE, MPI_SUM, world);
    else if (strcmp(name, "exscan") == 0)
        MPI_Exscan(in, out, doubles, MPI_DOUBLE, MPI_SUM, world);
    else
        MPI_Abort(world, 1);
}

int main(int argc, char **argv)
{
    int bytes = (int)strtol(argv[2], NULL, 10), root = (int)strtol(argv[3], NULL, 10), size;

    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    void *in = calloc(size, bytes), *out = calloc(size, bytes);
    call(argv[1], bytes, root, size, in, out);
    free(in);
    free(out);
    MPI_Finalize();
}
