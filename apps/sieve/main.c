/* glass-sieve: counts or lists the primes up to N. */
#include "app.h"
#include "options.h"
#include "sieve.h"

#include <stdlib.h>

/* Days of work for a core, and small enough for a double to give exact square roots. */
#define MAX_LIMIT 1000000000000000L

enum algorithm { SEGMENTED, ALLREDUCE };
static const char *const algorithm_names[] = {"segmented", "allreduce", NULL};

int main(int argc, char **argv)
{
    static struct tally tally;
    long limit = 0;
    int algorithm = SEGMENTED;
    const struct app_option options[] = {
        {NULL, "N", "the largest number to try, such as 1000 or 1e10", .count = &limit,
         .maximum = MAX_LIMIT},
        {"algorithm", NULL, "segmented (the default) is fast; allreduce is the classroom form",
         .choice = &algorithm, .choices = algorithm_names},
        {"list", NULL, "print the primes too, one on a line", .flag = &tally.listing},
        {0},
    };

    app_start("glass-sieve", &argc, &argv);
    options_parse(argc, argv, "Counts the primes up to N with the sieve of Eratosthenes.", options);

    MPI_Barrier(app.comm);
    double start = MPI_Wtime();
    if (algorithm == SEGMENTED)
        sieve_segmented(limit, &tally);
    else
        sieve_allreduce(limit, &tally);
    long count = tally_finish(&tally);
    double seconds = app_seconds_since(start);

    app_print("primes up to %ld: %ld\n", limit, count);
    app_print("time: %.6f s (%s, %d rank%s)\n", seconds, algorithm_names[algorithm], app.size,
              plural(app.size));
    app_exit(EXIT_SUCCESS);
}
