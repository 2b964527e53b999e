/* Each rank takes N / size of the numbers 1 to N, and nobody takes the remainder. The sum should be
 * 55, and on 1, 2 or 5 ranks it is.
 *
 * Run: mpiexec -n 4 --check ./lost_remainder
 * Diagnosis: none from MPI, which is used correctly. The answer shows it: "the sum is 36".
 * Cure: rank r takes those from N * r / size up to N * (r + 1) / size, as in ../prefix_sums.c. */
#include <mpi.h>
#include <stdio.h>

enum { N = 10 };

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int each = N / size, mine = 0, sum;
    for (int n = rank * each + 1; n <= (rank + 1) * each; n++)
        mine += n;
    MPI_Reduce(&mine, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("the sum is %d\n", sum);

    MPI_Finalize();
    return 0;
}
