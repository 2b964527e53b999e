/* See presieve.h. */
#include "presieve.h"

#include "app.h"
#include "wheel.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PERIOD = 28000, /* short enough for all the patterns to share the second-level cache */
    AT_ONCE = 4,        /* patterns applied in one pass, to save loads and stores of the sieve */
};

static struct pattern pattern_of(const int *primes, int count, long period)
{
    struct pattern pattern = {app_allocate(period, 1), period};

    memset(pattern.bytes, 0xff, period);
    for (int i = 0; i < count; i++)
        for (long byte = 0; byte < primes[i]; byte++)
            for (int spoke = 0; spoke < SPOKE_COUNT; spoke++) {
                if ((WHEEL * byte + SPOKES[spoke]) % primes[i] != 0)
                    continue;
                for (long repeat = byte; repeat < period; repeat += primes[i])
                    pattern.bytes[repeat] &= ~(1 << spoke);
            }
    return pattern;
}

void presieve_create(struct presieve *presieve, const int *primes)
{
    presieve->count = 0;
    primes += 3; /* the wheel itself leaves out 2, 3 and 5 */
    while (*primes && *primes <= PRESIEVE_LIMIT) {
        long period = 1;
        int count = 0;

        while (primes[count] && primes[count] <= PRESIEVE_LIMIT &&
               period * primes[count] <= MAX_PERIOD)
            period *= primes[count++];
        /* Whole repeats of a short period are a period too, and make for longer loops. */
        presieve->patterns[presieve->count++] =
            pattern_of(primes, count, period * (1 + MAX_PERIOD / 4 / period));
        primes += count;
    }
    while (presieve->count % AT_ONCE != 0)
        presieve->patterns[presieve->count++] = pattern_of(NULL, 0, MAX_PERIOD);
}

void presieve_free(struct presieve *presieve)
{
    for (int i = 0; i < presieve->count; i++)
        free(presieve->patterns[i].bytes);
}

WIDE_VECTORS static void and_into(uint8_t *restrict bytes, const uint8_t *from[AT_ONCE], long count)
{
    const uint8_t *a = from[0], *b = from[1], *c = from[2], *d = from[3];

#pragma omp simd
    for (long i = 0; i < count; i++)
        bytes[i] &= a[i] & b[i] & c[i] & d[i];
}

/* Goes as far as it can before one of the patterns must start again, and returns how far. */
static long apply_run(const struct pattern *patterns, uint8_t *bytes, long first_byte, long length)
{
    const uint8_t *from[AT_ONCE];

    for (int i = 0; i < AT_ONCE; i++) {
        long phase = first_byte % patterns[i].period;

        from[i] = patterns[i].bytes + phase;
        if (length > patterns[i].period - phase)
            length = patterns[i].period - phase;
    }
    and_into(bytes, from, length);
    return length;
}

void presieve_apply(const struct presieve *presieve, uint8_t *bytes, long first_byte, long length)
{
    for (int i = 0; i < presieve->count; i += AT_ONCE)
        for (long done = 0; done < length;)
            done +=
                apply_run(presieve->patterns + i, bytes + done, first_byte + done, length - done);
}
