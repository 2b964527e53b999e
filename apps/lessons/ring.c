/* Each rank passes a number to the right until all have seen every number. If everyone sent first,
 * all could wait for ever (broken/send_first.c). Here are three cures, which give the same sum.
 *
 * Run: mpiexec -n 4 ./ring */
#include <mpi.h>
#include <stdio.h>

enum { ORDERED, SENDRECV, NONBLOCKING, CURES };

static int pass_on(int out, int cure, int rank, int size)
{
    int left = (rank + size - 1) % size, right = (rank + 1) % size, in;
    MPI_Request request;

    if (cure == ORDERED) { /* one rank that receives first is enough to break the cycle */
        if (rank % 2 == 0)
            MPI_Send(&out, 1, MPI_INT, right, cure, MPI_COMM_WORLD);
        MPI_Recv(&in, 1, MPI_INT, left, cure, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank % 2 == 1)
            MPI_Send(&out, 1, MPI_INT, right, cure, MPI_COMM_WORLD);
    } else if (cure == SENDRECV) {
        MPI_Sendrecv(&out, 1, MPI_INT, right, cure, &in, 1, MPI_INT, left, cure, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    } else {
        MPI_Irecv(&in, 1, MPI_INT, left, cure, MPI_COMM_WORLD, &request);
        MPI_Send(&out, 1, MPI_INT, right, cure, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return in;
}

int main(int argc, char **argv)
{
    const char *const names[CURES] = {"ordered", "sendrecv", "non-blocking"};
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    for (int cure = 0; cure < CURES; cure++) {
        int number = rank, sum = rank;

        for (int step = 1; step < size; step++) {
            number = pass_on(number, cure, rank, size);
            sum += number;
        }
        if (rank == 0)
            printf("%s: the ranks add up to %d\n", names[cure], sum);
    }

    MPI_Finalize();
    return 0;
}
