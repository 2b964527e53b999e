/* Smoothing with (N + S + E + W - 4p) / 5. Each rank holds one pixel of a picture that wraps around
 * and is one pixel high. The picture is a flat grey, so smoothing should leave it alone.
 *
 * Run: mpiexec -n 4 --check ./smoothing_formula
 * Diagnosis: none from MPI, which is used correctly. The answer shows it: "grey 128 became 0".
 * Cure: (N + S + E + W + p) / 5. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    int p = 128, north = p, south = p, east, west;
    MPI_Sendrecv(&p, 1, MPI_INT, left, 0, &east, 1, MPI_INT, right, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(&p, 1, MPI_INT, right, 1, &west, 1, MPI_INT, left, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    if (rank == 0)
        printf("grey %d became %d\n", p, (north + south + east + west - 4 * p) / 5);

    MPI_Finalize();
    return 0;
}
