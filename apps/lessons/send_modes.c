/* The four send modes differ in when they may return. Rank 1 is late for each message, and rank 0
 * times its send. MPI_Ssend waits for the receive; MPI_Bsend never does; MPI_Send may do either.
 * MPI_Rsend is a promise that the receive is already posted.
 *
 * Run: mpiexec -n 2 ./send_modes */
#include <mpi.h>
#include <stdio.h>
#include <threads.h>

enum { STANDARD, SYNCHRONOUS, BUFFERED, READY, MODES };

static void send_in(int mode)
{
    static const char *const names[MODES] = {"MPI_Send", "MPI_Ssend", "MPI_Bsend", "MPI_Rsend"};
    double start = MPI_Wtime();

    if (mode == STANDARD)
        MPI_Send(&mode, 1, MPI_INT, 1, mode, MPI_COMM_WORLD);
    else if (mode == SYNCHRONOUS)
        MPI_Ssend(&mode, 1, MPI_INT, 1, mode, MPI_COMM_WORLD);
    else if (mode == BUFFERED)
        MPI_Bsend(&mode, 1, MPI_INT, 1, mode, MPI_COMM_WORLD);
    else
        MPI_Rsend(&mode, 1, MPI_INT, 1, mode, MPI_COMM_WORLD);
    printf("%-9s returned after %5.1f ms\n", names[mode], (MPI_Wtime() - start) * 1e3);
}

int main(int argc, char **argv)
{
    static char buffer[sizeof(int) + MPI_BSEND_OVERHEAD];
    int rank, value, bytes;
    void *detached;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Buffer_attach(buffer, sizeof buffer);

    for (int mode = 0; mode < MODES; mode++) {
        MPI_Request request = MPI_REQUEST_NULL;

        if (rank == 1 && mode == READY)
            MPI_Irecv(&value, 1, MPI_INT, 0, mode, MPI_COMM_WORLD, &request);
        MPI_Barrier(MPI_COMM_WORLD); /* so that rank 0 can keep the promise */
        if (rank == 0)
            send_in(mode);
        thrd_sleep(&(struct timespec){.tv_nsec = rank == 1 ? 20000000 : 0}, NULL);
        if (rank == 1 && mode != READY)
            MPI_Irecv(&value, 1, MPI_INT, 0, mode, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }

    MPI_Buffer_detach(&detached, &bytes);
    MPI_Finalize();
    return 0;
}
