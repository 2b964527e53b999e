/* A message of N bytes takes about T = T_setup + N / B. Ranks 0 and 1 pass one to and fro, so that
 * one clock can time it. The smallest size gives T_setup, and the largest the bandwidth B.
 *
 * Run: mpiexec -n 2 ./ping_pong */
#include <mpi.h>
#include <stdio.h>

enum { LARGEST = 1 << 20, WARM_UP = 2, TRIPS = 20 };

static char message[LARGEST];

static double one_way_time(int rank, int bytes)
{
    double start = 0;

    for (int trip = -WARM_UP; trip < TRIPS; trip++) {
        if (trip == 0)
            start = MPI_Wtime();
        if (rank == 0)
            MPI_Send(message, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(message, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1)
            MPI_Send(message, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
    return (MPI_Wtime() - start) / TRIPS / 2;
}

int main(int argc, char **argv)
{
    int rank, size;
    double setup = 0, time = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        fprintf(stderr, "ping_pong needs at least 2 ranks\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    for (int bytes = 1; rank < 2 && bytes <= LARGEST; bytes *= 4) {
        time = one_way_time(rank, bytes);
        if (bytes == 1)
            setup = time;
        if (rank == 0)
            printf("%8d bytes %10.2f us\n", bytes, time * 1e6);
    }
    if (rank == 0)
        printf("T_setup = %.2f us, B = %.0f MB/s\n", setup * 1e6, LARGEST / (time - setup) / 1e6);

    MPI_Finalize();
    return 0;
}
