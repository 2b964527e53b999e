#include "base/yield.h"

#include "base/clock.h"
#include "base/job.h"
#include "base/memory.h"
#include "base/speed.h"

#include <sched.h>

enum {
    SLOW_NANOSECONDS = 1500 * 1000,
    NANOSECONDS_PER_RANK = 25 * 1000, /* more, since each of the host's ranks may take a turn */
    MOST_SUSPICION = 128,
    YIELDS_PER_TIMING = 16, /* while there is no suspicion; the clock is slow after a switch */
};

static _Thread_local struct {
    unsigned count;
    int suspicion;           /* how many milliseconds the next rest will last */
    int64_t resting_until;   /* 0 if yields pay */
    int64_t last_slow, used; /* the last slow yield, and the processor time by then */
} yields __attribute__((tls_model("initial-exec")));

void yield_was_quick(void)
{
    yields.suspicion -= (yields.suspicion + 15) / 16;
}

/* A rank that has its share of the time is only waiting for others that are as busy as itself. */
void yield_was_slow(int64_t now, int64_t used)
{
    bool has_share = (used - yields.used) * job.local_size > now - yields.last_slow;

    yields.last_slow = now;
    yields.used = used;
    if (has_share)
        return;
    yields.resting_until = now + (int64_t)yields.suspicion * 1000000;
    yields.suspicion = (int)smaller(2 * yields.suspicion + 4, MOST_SUSPICION);
}

SLOW_PATH void yield_core(void)
{
    bool is_timed = yields.suspicion > 0 || yields.count++ % YIELDS_PER_TIMING == 0;
    int64_t began = is_timed ? clock_nanoseconds() : 0;

    sched_yield();
    if (!is_timed)
        return;

    int64_t now = clock_nanoseconds();
    if (now - began < SLOW_NANOSECONDS + (int64_t)NANOSECONDS_PER_RANK * job.local_size)
        yield_was_quick();
    else
        yield_was_slow(now, nanoseconds_on(CLOCK_THREAD_CPUTIME_ID));
}

bool yielding_pays(void)
{
    if (yields.resting_until && clock_nanoseconds() >= yields.resting_until)
        yields.resting_until = 0;
    return !yields.resting_until;
}
