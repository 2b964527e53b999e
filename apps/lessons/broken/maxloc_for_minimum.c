/* MPI_MAXLOC is used to find the minimum. It finds the maximum, and on a tie the lowest index.
 * The ranks hold 5, 9, 1 and 9.
 *
 * Run: mpiexec -n 4 --check ./maxloc_for_minimum
 * Diagnosis: none from MPI, which is used correctly. The answer shows it: "9, on rank 1".
 * Cure: MPI_MINLOC. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const int held[4] = {5, 9, 1, 9};
    struct {
        int value, rank;
    } mine = {held[rank % 4], rank}, best;
    MPI_Reduce(&mine, &best, 1, MPI_2INT, MPI_MAXLOC, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("the minimum is %d, on rank %d\n", best.value, best.rank);

    MPI_Finalize();
    return 0;
}
