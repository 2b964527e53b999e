/* Waiting: spin, then yield, then sleep.
 *
 * Spinning answers fastest, but only pays while the peer has a core of its own, and only for about
 * as long as a wake-up would take. Yielding lets another rank or thread have the core, and is where
 * a crowded host begins. Sleeping costs nothing, and needs the transports' promise to wake us. */
#include "base/clock.h"
#include "base/lock.h"
#include "base/speed.h"
#include "base/yield.h"
#include "hooks.h"
#include "p2p/progress.h"
#include "transports/routes.h"

#include <poll.h>

enum {
    SPINS_PER_CLOCK_READING = 64,
    SPIN_NANOSECONDS = 50 * 1000,
    YIELD_NANOSECONDS = 2 * 1000 * 1000,
};

SLOW_PATH static void give_way(const struct waiter *waiter)
{
    on_pause(waiter);
    lock_yield();
    on_resume();
}

static bool arm(const struct transport *transport)
{
    return !transport || transport->arm();
}

static void watch_transports(const struct waiter *waiter)
{
    int limit = longest_sleep_milliseconds(waiter);
    struct pollfd watched[] = {
        {.fd = routes.descriptors[0], .events = POLLIN},
        {.fd = routes.descriptors[1], .events = POLLIN},
        {.fd = lock_wakeup_descriptor(), .events = POLLIN},
        {.fd = waiter->fence ? *waiter->fence : -1, .events = POLLIN},
    };

    lock_watch_begin();
    int ready = poll(watched, sizeof watched / sizeof *watched, limit);
    lock_watch_end();
    if (ready == 0)
        on_long_sleep();
}

SLOW_PATH static void sleep_until_news(const struct waiter *waiter)
{
    /* Every sleeper arms, since this one may have been refused room after the watcher armed. */
    if (!arm(routes.local) || !arm(routes.network))
        return;
    on_pause(waiter);
    if (lock_is_watched())
        lock_sleep_behind_watcher();
    else
        watch_transports(waiter);
    on_resume();
}

SLOW_PATH static void idle(struct waiter *waiter)
{
    int64_t now = clock_nanoseconds();

    if (waiter->idle.since == 0)
        waiter->idle.since = now;
    if (waits_in_virtual_time(waiter))
        return;
    if (now - waiter->idle.since < SPIN_NANOSECONDS && !job.crowded) {
        waiter->idle.spins = 0;
    } else if (!yielding_pays() && !waiter->idle.has_hurried) {
        waiter->idle.may_sleep = waiter->idle.has_hurried = true;
    } else {
        /* Any other sleep follows a yield, in case the transports have nothing yet will not arm. */
        waiter->idle.may_sleep =
            waiter->idle.has_hurried || now - waiter->idle.since >= YIELD_NANOSECONDS;
        give_way(waiter);
    }
}

void progress_wait(struct waiter *waiter)
{
    if (progress_poll()) {
        waiter->idle = (struct idleness){0};
        lock_wake_sleepers();
    } else if (waiter->idle.may_sleep) {
        waiter->idle.may_sleep = false;
        sleep_until_news(waiter);
    } else if (++waiter->idle.spins >= SPINS_PER_CLOCK_READING || job.crowded) {
        idle(waiter);
    } else if (lock_is_wanted()) {
        give_way(waiter);
    }
}

SLOW_PATH void progress_test(void)
{
    if (progress_drain())
        return;
    on_polled_in_vain();
    if (!is_time_virtual() && (job.crowded || lock_is_wanted()))
        give_way(NULL);
}

void request_wait(struct request *request)
{
    struct waiter waiter = {.request = request};

    while (!request->complete)
        progress_wait(&waiter);
}

void request_conclude(struct request *request, MPI_Status *status)
{
    request_wait(request);
    request_report(request, status);
    request_release(request);
}

SHARED_FAST_PATH void request_run(struct request *request, MPI_Status *status)
{
    request_start(request);
    request_conclude(request, status);
}

void progress_until_all_finalize(void)
{
    int fence = job_fence_begin();
    struct waiter waiter = {.fence = &fence, .idle.since = clock_nanoseconds()};

    expect_goodbyes(fence);
    while (fence >= 0 && poll(&(struct pollfd){.fd = fence, .events = POLLIN}, 1, 0) <= 0) {
        waiter.idle.may_sleep = true; /* the launcher has to run for this, so leave it the core */
        progress_wait(&waiter);
    }
    job_fence_end();
    expect_goodbyes(-1);
}
