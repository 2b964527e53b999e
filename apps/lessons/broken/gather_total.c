/* MPI_Gather is given the total as its receive count. The root then spaces the parts that far
 * apart, and writes past the end of an array that holds only the total. (This one has room.)
 *
 * Run: mpiexec -n 4 --check ./gather_total
 * Diagnosis: the counts of "MPI_Gather" disagree.
 * Cure: the receive count is the count from each rank, 2. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int mine[2] = {rank, rank}, all[size][2 * size];
    MPI_Gather(mine, 2, MPI_INT, all, 2 * size, MPI_INT, 0, MPI_COMM_WORLD); /* here */
    if (rank == 0)
        printf("the first number is %d\n", all[0][0]);

    MPI_Finalize();
    return 0;
}
