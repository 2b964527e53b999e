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
    int suspicion;         /* how many milliseconds the next rest will last */
    int64_t resting_until; /* 0 if yields pay */
} yields __attribute__((tls_model("initial-exec")));

void yield_took(int64_t began, int64_t ended)
{
    if (ended - began < SLOW_NANOSECONDS + (int64_t)NANOSECONDS_PER_RANK * job.local_size) {
        yields.suspicion -= (yields.suspicion + 15) / 16;
        return;
    }
    yields.resting_until = ended + (int64_t)yields.suspicion * 1000000;
    yields.suspicion = (int)smaller(2 * yields.suspicion + 4, MOST_SUSPICION);
}

SLOW_PATH void yield_core(void)
{
    bool is_timed = yields.suspicion > 0 || yields.count++ % YIELDS_PER_TIMING == 0;
    int64_t began = is_timed ? clock_nanoseconds() : 0;

    sched_yield();
    if (is_timed)
        yield_took(began, clock_nanoseconds());
}

bool yielding_pays(void)
{
    if (yields.resting_until && clock_nanoseconds() >= yields.resting_until)
        yields.resting_until = 0;
    return !yields.resting_until;
}
