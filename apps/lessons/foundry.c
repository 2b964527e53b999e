/* A foundry (rank 0) casts girders faster than a bridge (rank 1) can use them. Left alone, it runs
 * ahead, and MPI must store the girders as unexpected messages. With a second channel, on which the
 * bridge orders each girder, the foundry keeps pace and nothing piles up.
 *
 * Run: mpiexec -n 2 ./foundry */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <threads.h>

enum { FOUNDRY, BRIDGE };
enum { TAG_GIRDER, TAG_ORDER };
enum { GIRDERS = 20 };

static void foundry(bool takes_orders)
{
    double start = MPI_Wtime();

    for (int girder = 1; girder <= GIRDERS; girder++) {
        if (takes_orders)
            MPI_Recv(NULL, 0, MPI_INT, BRIDGE, TAG_ORDER, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&girder, 1, MPI_INT, BRIDGE, TAG_GIRDER, MPI_COMM_WORLD);
    }
    printf("%s flow control, the foundry is done after %.1f ms\n",
           takes_orders ? "with" : "without", (MPI_Wtime() - start) * 1e3);
}

static void bridge(bool gives_orders)
{
    int girder, in_order = 0;

    for (int place = 1; place <= GIRDERS; place++) {
        if (gives_orders)
            MPI_Send(NULL, 0, MPI_INT, FOUNDRY, TAG_ORDER, MPI_COMM_WORLD);
        MPI_Recv(&girder, 1, MPI_INT, FOUNDRY, TAG_GIRDER, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        in_order += girder == place; /* messages never overtake */
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    printf("the bridge got %d girders in order\n", in_order);
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int flow_control = 0; flow_control <= 1; flow_control++) {
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == FOUNDRY)
            foundry(flow_control);
        else if (rank == BRIDGE)
            bridge(flow_control);
    }
    MPI_Finalize();
    return 0;
}
