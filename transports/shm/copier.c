#include "transports/shm/copier.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/speed.h"
#include "transports/shm/ring.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* What a store costs depends on how the line was written the lap before, so a trial gives each kind
 * one lap of the pool to settle and times the next. */
enum lap { SETTLE_ORDINARY, TIME_ORDINARY, SETTLE_STREAMING, TIME_STREAMING, LAPS_PER_TRIAL = 128 };

enum {
    SMALLEST_STREAMED = 2048,      /* less does not repay the trip to memory */
    MOST_NANOSECONDS_PER_BYTE = 1, /* a slower copy was interrupted */
};

static void stream(char *to, const char *from, size_t length)
{
    size_t done = 0;

#ifdef __SSE2__
    for (; done + CACHE_LINE <= length; done += CACHE_LINE)
        for (size_t i = done; i < done + CACHE_LINE; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
    _mm_sfence(); /* streaming stores are ordered by nothing else */
#endif
    memcpy(to + done, from + done, length - done);
}

/* Streaming also sends the reader to memory, so it must win by a margin. */
static bool streaming_pays(const struct copier *copier)
{
    return 3 * copier->streaming_nanoseconds < 2 * copier->ordinary_nanoseconds;
}

static void try_out(struct copier *copier, enum lap lap, char *to, const char *from, size_t length)
{
    uint32_t *total =
        lap <= TIME_ORDINARY ? &copier->ordinary_nanoseconds : &copier->streaming_nanoseconds;
    int64_t start = clock_nanoseconds();

    if (lap <= TIME_ORDINARY)
        memcpy(to, from, length);
    else
        stream(to, from, length);
    if (lap == TIME_ORDINARY || lap == TIME_STREAMING)
        *total += smaller(clock_nanoseconds() - start, MOST_NANOSECONDS_PER_BYTE * (int64_t)length);
    else
        *total = 0;
}

SLOW_PATH static void copy_large(struct copier *copier, char *to, const char *from, size_t length)
{
    enum lap lap = copier->copied / ring_pool_bytes;

    copier->copied = (copier->copied + length) % (LAPS_PER_TRIAL * ring_pool_bytes);
    if (lap <= TIME_STREAMING)
        try_out(copier, lap, to, from, length);
    else if (streaming_pays(copier))
        stream(to, from, length);
    else
        memcpy(to, from, length);
}

void copier_copy(struct copier *copier, char *to, const char *from, size_t length)
{
    if (length < SMALLEST_STREAMED)
        memcpy(to, from, length);
    else
        copy_large(copier, to, from, length);
}
