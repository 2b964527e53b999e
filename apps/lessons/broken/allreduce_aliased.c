/* One variable serves as both the input and the output of a reduction. MPI may write the result
 * while it still needs the input.
 *
 * Run: mpiexec -n 4 --check ./allreduce_aliased
 * Diagnosis: an error in "MPI_Allreduce" that suggests "MPI_IN_PLACE".
 * Cure: MPI_Allreduce(MPI_IN_PLACE, &x, ...). */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int x = rank;
    MPI_Allreduce(&x, &x, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* here */
    printf("the sum is %d\n", x);

    MPI_Finalize();
    return 0;
}
