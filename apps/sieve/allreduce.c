/* The classroom sieve. The numbers 2..N are spread over the ranks, a byte each. The ranks agree on
 * the smallest number that is neither struck nor used, which must be prime, and each strikes its
 * own multiples of it. Past the square root of N, whatever is left is prime.
 *
 * Cost: N / p bytes per rank, and one MPI_Allreduce and one pass through memory for each prime. */
#include "app.h"
#include "sieve.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

struct stretch {
    long first, end;
    bool *struck; /* struck[i] is about the number first + i */
};

/* LONG_MAX if this rank has none left, which loses every MPI_MIN. */
static long smallest_above(const struct stretch *mine, long used)
{
    for (long n = used < mine->first ? mine->first : used + 1; n < mine->end; n++)
        if (!mine->struck[n - mine->first])
            return n;
    return LONG_MAX;
}

/* The prime itself stays, and its multiples below its square have a smaller factor. */
static void strike_multiples(struct stretch *mine, long prime)
{
    long multiple = (mine->first + prime - 1) / prime * prime;

    if (multiple < prime * prime)
        multiple = prime * prime;
    for (; multiple < mine->end; multiple += prime)
        mine->struck[multiple - mine->first] = true;
}

void sieve_allreduce(long limit, struct tally *tally)
{
    long numbers = limit < 2 ? 0 : limit - 1;
    struct stretch mine = {.first = 2 + share_start(numbers, app.size, app.rank),
                           .end = 2 + share_start(numbers, app.size, app.rank + 1)};

    app_check_memory((double)(mine.end - mine.first), "--algorithm allreduce, unlike segmented,");
    mine.struck = app_allocate(mine.end - mine.first, sizeof(bool));

    for (long prime = 1;;) {
        long candidate = smallest_above(&mine, prime);

        MPI_Allreduce(&candidate, &prime, 1, MPI_LONG, MPI_MIN, app.comm);
        if (prime > limit / prime)
            break;
        strike_multiples(&mine, prime);
        app_progress(2 * log((double)prime) / log((double)limit));
    }
    app_progress(1);

    for (long n = mine.first; n < mine.end; n++)
        if (!mine.struck[n - mine.first])
            tally_add(tally, n);
    free(mine.struck);
}
