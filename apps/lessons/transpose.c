/* Each rank holds BLOCK rows of a square matrix. To transpose it, rank i gives its j-th block to
 * rank j, which is exactly MPI_Alltoall, and every block is itself transposed on the way.
 *
 * Run: mpiexec -n 3 ./transpose */
#include <mpi.h>
#include <stdio.h>

enum { BLOCK = 2 };

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int n = BLOCK * size;
    int rows[BLOCK][n], out[n][BLOCK], in[size][BLOCK][BLOCK], whole[n][n];

    for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < n; j++)
            rows[i][j] = (rank * BLOCK + i) * n + j; /* 0, 1, 2, ... along the rows */

    /* With the columns laid one after another, each rank's block is in one piece. */
    for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < n; j++)
            out[j][i] = rows[i][j];
    MPI_Alltoall(out, BLOCK * BLOCK, MPI_INT, in, BLOCK * BLOCK, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < n; j++)
            rows[i][j] = in[j / BLOCK][i][j % BLOCK];

    MPI_Gather(rows, BLOCK * n, MPI_INT, whole, BLOCK * n, MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < n; i++)
        for (int j = 0; j < n; j++)
            printf("%4d%s", whole[i][j], j < n - 1 ? "" : "\n");

    MPI_Finalize();
    return 0;
}
