#include "base/lock.h"

#include "base/bias.h"
#include "base/job.h"
#include "base/speed.h"
#include "base/yield.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool has_mutex __attribute__((tls_model("initial-exec")));
static atomic_int contenders;

static pthread_cond_t watcher_woke = PTHREAD_COND_INITIALIZER;
static int wakeup = -1;
static bool is_watched, is_waking;

void lock_open(void)
{
    wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (wakeup < 0)
        job_fail("cannot make an eventfd: %m");
    bias_favour_this_thread();
}

/* Says whether that ended a bias. */
SLOW_PATH static bool take_mutex(void)
{
    contenders++;
    pthread_mutex_lock(&mutex);
    has_mutex = true;

    bool was_biased = bias_revoke();
    contenders--;
    return was_biased;
}

static void let_go(void)
{
    if (!has_mutex) {
        bias_leave();
        return;
    }
    has_mutex = false;
    pthread_mutex_unlock(&mutex);
}

void lock_acquire(void)
{
    if (!bias_try_enter())
        take_mutex();
}

void lock_release(void)
{
    if (has_mutex) /* or else this is the only thread */
        lock_wake_sleepers();
    let_go();
}

void lock_visit(void (*visit)(void))
{
    bool was_biased = take_mutex();

    visit();
    if (was_biased)
        bias_restore();
    lock_release();
}

bool lock_is_wanted(void)
{
    return atomic_load_explicit(&contenders, memory_order_relaxed) > 0;
}

void lock_yield(void)
{
    let_go();
    yield_core();
    lock_acquire();
}

int lock_wakeup_descriptor(void)
{
    return wakeup;
}

bool lock_is_watched(void)
{
    return is_watched;
}

void lock_watch_begin(void)
{
    is_watched = true;
    let_go();
}

void lock_watch_end(void)
{
    lock_acquire();
    if (is_waking)
        eventfd_read(wakeup, &(eventfd_t){0});
    is_watched = is_waking = false;
    pthread_cond_broadcast(&watcher_woke);
}

void lock_sleep_behind_watcher(void)
{
    pthread_cond_wait(&watcher_woke, &mutex);
}

/* Waking the watcher is enough: it wakes the rest. */
void lock_wake_sleepers(void)
{
    if (!is_watched || is_waking)
        return;
    is_waking = true;
    eventfd_write(wakeup, 1);
}
