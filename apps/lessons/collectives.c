/* Four ranks hold (2,4), (5,7), (0,3) and (6,2); further ranks repeat those. Work out on paper what
 * each collective gives, and then run it. Reductions work element by element.
 *
 * Run: mpiexec -n 4 ./collectives */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void show(int rank, const char *name, const int *values, int count)
{
    if (rank != 0)
        return;
    printf("%s: (", name);
    for (int i = 0; i < count; i++)
        printf("%d%s", values[i], i < count - 1 ? "," : ")\n");
}

int main(int argc, char **argv)
{
    const int held[4][2] = {{2, 4}, {5, 7}, {0, 3}, {6, 2}};
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int *mine = held[rank % 4];
    int pair[2] = {mine[0], mine[1]};

    MPI_Bcast(pair, 2, MPI_INT, 2 % size, MPI_COMM_WORLD);
    show(rank, "broadcast", pair, 2);

    MPI_Reduce(mine, pair, 2, MPI_INT, MPI_MIN, 0, MPI_COMM_WORLD);
    show(rank, "minimum", pair, 2);

    MPI_Allreduce(mine, pair, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    show(rank, "sum", pair, 2);

    int *all = calloc(2 * size, sizeof *all);
    MPI_Gather(mine, 2, MPI_INT, all, 2, MPI_INT, 0, MPI_COMM_WORLD); /* 2 from each rank */
    show(rank, "gather", all, 2 * size);
    free(all);

    pair[0] = mine[1];
    pair[1] = rank;
    MPI_Allreduce(MPI_IN_PLACE, pair, 1, MPI_2INT, MPI_MAXLOC, MPI_COMM_WORLD);
    show(rank, "largest second number, and its rank", pair, 2);

    MPI_Finalize();
    return 0;
}
