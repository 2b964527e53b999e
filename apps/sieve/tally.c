/* See tally.h. A batch that is not full is a rank's last. */
#include "tally.h"

#include "app.h"

#include <stdio.h>

enum { TAG_PRIMES };

static void pass_on(struct tally *tally)
{
    if (app.rank == ROOT)
        for (int i = 0; i < tally->waiting; i++)
            printf("%ld\n", tally->batch[i]);
    else
        MPI_Ssend(tally->batch, tally->waiting, MPI_LONG, ROOT, TAG_PRIMES, app.comm);
    tally->waiting = 0;
}

void tally_add(struct tally *tally, long prime)
{
    tally->count++;
    if (!tally->listing)
        return;
    tally->batch[tally->waiting++] = prime;
    if (tally->waiting == TALLY_BATCH)
        pass_on(tally);
}

static void print_primes_of(int rank, struct tally *tally)
{
    for (bool more = true; more;) {
        MPI_Status status;

        MPI_Recv(tally->batch, TALLY_BATCH, MPI_LONG, rank, TAG_PRIMES, app.comm, &status);
        MPI_Get_count(&status, MPI_LONG, &tally->waiting);
        more = tally->waiting == TALLY_BATCH;
        pass_on(tally);
    }
}

long tally_finish(struct tally *tally)
{
    long total = 0;

    if (tally->listing) {
        pass_on(tally);
        for (int rank = 1; app.rank == ROOT && rank < app.size; rank++)
            print_primes_of(rank, tally);
    }
    MPI_Reduce(&tally->count, &total, 1, MPI_LONG, MPI_SUM, ROOT, app.comm);
    return total;
}
