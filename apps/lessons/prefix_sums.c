/* The running sums of 1, 2, ... N look like work for one process, since each needs the one before.
 * But a rank can sum its own part first, and MPI_Scan then tells it the total up to its end.
 * N need not divide evenly: the counts differ, which is what MPI_Gatherv is for.
 *
 * Run: mpiexec -n 4 ./prefix_sums */
#include <mpi.h>
#include <stdio.h>

enum { N = 10 };

int main(int argc, char **argv)
{
    int rank, size, sums[N], all[N], my_total = 0, total_so_far;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int first = N * rank / size, count = N * (rank + 1) / size - first;

    for (int i = 0; i < count; i++) {
        my_total += first + i + 1;
        sums[i] = my_total;
    }
    MPI_Scan(&my_total, &total_so_far, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        sums[i] += total_so_far - my_total;

    int counts[size], firsts[size];
    MPI_Gather(&count, 1, MPI_INT, counts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Gather(&first, 1, MPI_INT, firsts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Gatherv(sums, count, MPI_INT, all, counts, firsts, MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < N; i++)
        printf("%d%c", all[i], i < N - 1 ? ' ' : '\n');

    MPI_Finalize();
    return 0;
}
