/* A time loop sends the same messages in every step, so they can be described once and only started
 * after that. Computing the boundary first lets them travel while the interior is computed.
 *
 * Each cell becomes the sum of its neighbours, on a ring, so a single 1 grows into a row of
 * Pascal's triangle, and the total doubles in every step.
 *
 * Run: mpiexec -n 4 ./persistent_halo */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { CELLS = 4, STEPS = 10 }; /* a rank has the cells 1 to CELLS, and halos at 0 and CELLS + 1 */
enum { LEFTWARDS, RIGHTWARDS };

int main(int argc, char **argv)
{
    int rank, size, now[CELLS + 2] = {0}, next[CELLS + 2], total = 0;
    MPI_Request requests[4];

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;

    MPI_Recv_init(&next[0], 1, MPI_INT, left, RIGHTWARDS, MPI_COMM_WORLD, &requests[0]);
    MPI_Recv_init(&next[CELLS + 1], 1, MPI_INT, right, LEFTWARDS, MPI_COMM_WORLD, &requests[1]);
    MPI_Send_init(&next[1], 1, MPI_INT, left, LEFTWARDS, MPI_COMM_WORLD, &requests[2]);
    MPI_Send_init(&next[CELLS], 1, MPI_INT, right, RIGHTWARDS, MPI_COMM_WORLD, &requests[3]);

    now[2] = rank == 0;
    for (int step = 0; step < STEPS; step++) {
        next[1] = now[0] + now[2];
        next[CELLS] = now[CELLS - 1] + now[CELLS + 1];
        MPI_Startall(4, requests);
        for (int i = 2; i < CELLS; i++)
            next[i] = now[i - 1] + now[i + 1];
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        memcpy(now, next, sizeof now); /* no swapping: the requests hold next's addresses */
    }
    for (int i = 0; i < 4; i++)
        MPI_Request_free(&requests[i]);

    for (int i = 1; i <= CELLS; i++)
        total += now[i];
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("after %d steps the total is %d\n", STEPS, total);

    MPI_Finalize();
    return 0;
}
