/* The fast sieve. Every rank finds the primes up to the square root of N for itself, which is
 * cheaper than talking about them. It then sieves its own stretch of the numbers above that, one
 * segment at a time, so that the work stays in the cache and memory is of the order of sqrt(N).
 *
 * A prime strikes in whole turns (wheel.h), so it overshoots the segment. What lands in the margin
 * after it is the beginning of the next segment, and is carried over:
 *
 *     | margin |  block  |  block  |  block  |  block  | margin |
 *              '-------------- segment ----------------'
 *
 * The margin before takes the first turns, which begin before this rank's stretch. */
#include "app.h"
#include "presieve.h"
#include "sieve.h"
#include "wheel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_BYTES = 28 * 1024,         /* fits the first-level cache, with some overshoot */
    SEGMENT_BYTES = 8 * BLOCK_BYTES, /* fits the second */
    SMALL_PRIME = 8 * 1024,          /* up to here, a prime makes several turns in every block */
};

struct sieve {
    long first, last; /* this rank's numbers, both included */
    struct presieve presieve;
    struct strikers small, large;
    uint8_t *segment;
    long segment_bytes, margin;
};

/* The plain sieve of Eratosthenes. The list ends with 0. */
static int *primes_up_to(int limit)
{
    bool *struck = app_allocate(limit + 1, sizeof(bool));
    int *primes = app_allocate(limit / 2 + 2, sizeof(int)), count = 0;

    for (long n = 2; n <= limit; n++) {
        if (struck[n])
            continue;
        primes[count++] = (int)n;
        for (long multiple = n * n; multiple <= limit; multiple += n)
            struck[multiple] = true;
    }
    free(struck);
    return primes;
}

static long shorter(long a, long b)
{
    return a < b ? a : b;
}

static void sieve_create(struct sieve *sieve, const int *primes, long first, long last)
{
    int largest = (int)sqrt((double)last);

    sieve->first = first;
    sieve->last = last;
    presieve_create(&sieve->presieve, primes);
    strikers_create(&sieve->small, primes, PRESIEVE_LIMIT, (int)shorter(SMALL_PRIME, largest),
                    first / WHEEL);
    strikers_create(&sieve->large, primes, SMALL_PRIME, largest, first / WHEEL);

    /* A segment is no shorter than a turn, so that no prime is visited with nothing to strike. */
    sieve->margin = (largest / 64 + 1) * 64;
    sieve->segment_bytes = sieve->margin > SEGMENT_BYTES ? sieve->margin : SEGMENT_BYTES;
    sieve->segment =
        (uint8_t *)app_allocate(sieve->segment_bytes + 2 * sieve->margin, 1) + sieve->margin;
    memset(sieve->segment, 0xff, sieve->segment_bytes + sieve->margin);
}

static void sieve_free(struct sieve *sieve)
{
    presieve_free(&sieve->presieve);
    strikers_free(&sieve->small);
    strikers_free(&sieve->large);
    free(sieve->segment - sieve->margin);
}

static void strike_segment(struct sieve *sieve, long first_byte, long length)
{
    for (long done = 0; done < length; done += BLOCK_BYTES) {
        long block = shorter(BLOCK_BYTES, length - done);

        presieve_apply(&sieve->presieve, sieve->segment + done, first_byte + done, block);
        strikers_run(&sieve->small, sieve->segment + done, block);
    }
    strikers_run(&sieve->large, sieve->segment, length);
}

/* The first and last bytes of the stretch also hold numbers that are not ours. */
static void strike_outsiders(const struct sieve *sieve, long first_byte, long length)
{
    for (int spoke = 0; spoke < SPOKE_COUNT; spoke++) {
        if (WHEEL * first_byte + SPOKES[spoke] < sieve->first)
            sieve->segment[0] &= ~(1 << spoke);
        if (WHEEL * (first_byte + length - 1) + SPOKES[spoke] > sieve->last)
            sieve->segment[length - 1] &= ~(1 << spoke);
    }
}

WIDE_VECTORS static long count_bits(const uint8_t *bytes, long length)
{
    long count = 0, i = 0;

    for (uint64_t word; i + (long)sizeof word <= length; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        count += __builtin_popcountll(word);
    }
    for (; i < length; i++)
        count += __builtin_popcount(bytes[i]);
    return count;
}

static void report_primes(const uint8_t *bytes, long first_byte, long length, struct tally *tally)
{
    if (!tally->listing) {
        tally->count += count_bits(bytes, length);
        return;
    }
    for (long i = 0; i < length; i++)
        for (unsigned bits = bytes[i]; bits; bits &= bits - 1)
            tally_add(tally, WHEEL * (first_byte + i) + SPOKES[__builtin_ctz(bits)]);
}

static void sieve_stretch(const int *primes, long first, long last, struct tally *tally)
{
    long start_byte = first / WHEEL, end_byte = last / WHEEL + 1;
    struct sieve sieve;

    sieve_create(&sieve, primes, first, last);
    for (long byte = start_byte; byte < end_byte; byte += sieve.segment_bytes) {
        long length = shorter(sieve.segment_bytes, end_byte - byte);

        strike_segment(&sieve, byte, length);
        strike_outsiders(&sieve, byte, length);
        report_primes(sieve.segment, byte, length, tally);

        memcpy(sieve.segment, sieve.segment + sieve.segment_bytes, sieve.margin);
        memset(sieve.segment + sieve.margin, 0xff, sieve.segment_bytes);
        if (!tally->listing) /* the list is progress enough, and shares the terminal */
            app_progress((double)(byte + length - start_byte) / (double)(end_byte - start_byte));
    }
    sieve_free(&sieve);
}

void sieve_segmented(long limit, struct tally *tally)
{
    int known = (int)fmax(sqrt((double)limit), PRESIEVE_LIMIT);
    int *primes = primes_up_to(known);

    for (int i = 0; app.rank == ROOT && primes[i] && primes[i] <= limit; i++)
        tally_add(tally, primes[i]);

    long rest = limit > known ? limit - known : 0;
    long first = known + 1 + share_start(rest, app.size, app.rank);
    long count = share_size(rest, app.size, app.rank);
    if (count > 0)
        sieve_stretch(primes, first, first + count - 1, tally);
    free(primes);
}
