/* Handing out prime factors greedily makes 72 into 12 x 6, where 9 x 8 is better. So this searches
 * all non-increasing lists of divisors, smallest first, and abandons a list as soon as it cannot
 * equal the best so far. */
#include "comm/balance.h"

#include "base/memory.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_DIVISORS = 1600 }; /* of any int; 2,095,133,040 has that many */

struct search {
    int *divisors, divisor_count; /* ascending */
    int count;
    int trial[MOST_FACTORS], *best;
    int best_spread;
};

static void list_divisors(struct search *search, int product)
{
    int *divisors = search->divisors, count = 0;

    for (int divisor = 1; divisor <= product / divisor; divisor++)
        if (product % divisor == 0)
            divisors[count++] = divisor;
    for (int i = count - 1; i >= 0; i--)
        if (product / divisors[i] != divisors[i])
            divisors[count++] = product / divisors[i];
    search->divisor_count = count;
}

/* base to the power of exponent, or some number above INT_MAX if that is. */
static int64_t power(int64_t base, int exponent)
{
    int64_t result = 1;

    while (exponent-- > 0 && result <= INT_MAX)
        result *= base;
    return result;
}

/* The trial is known to spread no wider than the best. */
static void keep_if_better(struct search *search)
{
    int *trial = search->trial, last = search->count - 1, spread = trial[0] - trial[last];

    if (spread == search->best_spread) {
        while (last > 0 && trial[last] == search->best[last])
            last--;
        if (trial[last] < search->best[last])
            return;
    }
    search->best_spread = spread;
    memcpy(search->best, trial, search->count * sizeof *trial);
}

/* Tries every way to make `rest` from the factors at `position` and after. */
static void extend(struct search *search, int position, int rest)
{
    int *trial = search->trial, places = search->count - position;
    int ceiling = position > 0 ? smaller(trial[position - 1], rest) : rest;

    if (places == 0) {
        keep_if_better(search);
        return;
    }
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= ceiling; i++) {
        int factor = trial[position] = search->divisors[i];
        if (rest % factor != 0 || power(factor, places) < rest)
            continue; /* the later factors are no larger, and could not make up the rest */

        int least_useful = larger(1, trial[0] - search->best_spread);
        if (factor < least_useful || power(least_useful, places - 1) > rest / factor)
            continue;
        extend(search, position + 1, rest / factor);
    }
}

void balance_factors(int product, int count, int factors[])
{
    int divisors[MOST_DIVISORS];
    struct search search = {divisors, .count = count, .best = factors, .best_spread = INT_MAX};

    list_divisors(&search, product);
    extend(&search, 0, product);
}
