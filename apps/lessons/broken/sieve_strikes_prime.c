/* The sieve deletes all the multiples of the minimum, and so the prime itself. There are 25 primes
 * up to 100; it loses 2, 3, 5 and 7.
 *
 * Run: mpiexec -n 4 --check ./sieve_strikes_prime
 * Diagnosis: none from MPI, which is used correctly. The answer shows it: "primes up to 100: 21".
 * Cure: strike from the prime's square on, and look for the next minimum above the prime. */
#include <mpi.h>
#include <stdio.h>

enum { N = 100 };

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int struck[N + 1] = {0}, count = 0; /* this rank looks after every size-th number */
    for (;;) {
        int prime = 2 + rank;

        while (prime <= N && struck[prime])
            prime += size;
        MPI_Allreduce(MPI_IN_PLACE, &prime, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
        if (prime * prime > N)
            break;
        for (int multiple = prime; multiple <= N; multiple += prime)
            struck[multiple] = 1;
    }
    for (int n = 2 + rank; n <= N; n += size)
        count += !struck[n];
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("primes up to %d: %d\n", N, count);

    MPI_Finalize();
    return 0;
}
