#include "inspect/simulation/simulation.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/speed.h"
#include "inspect/simulation/computing.h"
#include "inspect/simulation/virtual_clocks.h"
#include "inspect/simulation/waiting.h"
#include "p2p/outgoing.h"
#include "transports/simulated/seat.h"
#include "transports/simulated/simulated.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

/* A failed test takes a little time, or a loop round it would stop the world. To get through a long
 * wait in few steps, the cost grows once the program seems to do nothing else. */
enum {
    POLL_NANOSECONDS = 50,
    PLAIN_POLLS = 1000,
    POLL_GROWTH = 64, /* each then costs this part of all before it */
    LONGEST_POLL_NANOSECONDS = 10000000,
    IDLE_GAP_NANOSECONDS = 300, /* on average; more than this between two tests is work */
};

bool simulating;

static bool has_left; /* by MPI_Finalize or by fork; the clock then runs in real time */
static int64_t lead_over_real_time;

static _Thread_local struct site outermost; /* calls from a callback count as part of this one */
static _Thread_local struct streak {
    int64_t polls, cost, work;
    uint64_t packets; /* a new packet ends the streak */
} streak;

int64_t simulation_time(void)
{
    if (!has_left)
        return outermost.function ? virtual_clock : computing_read_clock();

    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec + lead_over_real_time;
}

int64_t simulation_timestamp(void)
{
    return stage->origin + virtual_clock;
}

static void enter(void)
{
    streak.work += computing_end();
    waiting_enrol();
    seat_step_in();
}

static void leave(void)
{
    if (waiting_threads_exist())
        seat_news++; /* the call may have completed a request of theirs */
    else
        seat_step_out();
    computing_begin();
}

void simulation_enter(void)
{
    if (outermost.function)
        return;
    outermost = this_call.site;
    enter();
}

void simulation_leave(void)
{
    if (outermost.function != this_call.site.function || outermost.caller != this_call.site.caller)
        return;
    outermost.function = NULL;
    if (!has_left)
        leave();
}

SLOW_PATH void simulation_wait(const struct waiter *waiter)
{
    wait_for_news(waiter);
}

SLOW_PATH void simulation_catch_up(void)
{
    if (!stage->is_over)
        wait_for_the_past();
}

SLOW_PATH void simulation_poll(void)
{
    if (streak.packets != packets_shown ||
        (streak.polls >= PLAIN_POLLS && streak.work > IDLE_GAP_NANOSECONDS * streak.polls))
        streak = (struct streak){.packets = packets_shown};

    int64_t cost = ++streak.polls <= PLAIN_POLLS
                       ? POLL_NANOSECONDS
                       : smaller(streak.cost / POLL_GROWTH, LONGEST_POLL_NANOSECONDS);
    streak.cost += cost;
    wait_until(virtual_clock + cost, true);
}

/* On a real network a long message is read from the sender's buffer as it goes. */
SLOW_PATH bool simulation_holds(struct send *send, void (*finish)(void *send))
{
    if (is_eager(send->protocol) || send->peer->rank == job.rank ||
        buffer_size(send->data) <= SHORT_BYTES)
        return false;
    simulated_ask_receipt(finish, send);
    return true;
}

static int64_t monotonic_now(void)
{
    return this_call.inside ? -1 : stage->origin + simulation_time();
}

/* Only a thread that calls MPI may move the rank's clock. A watchdog's sleep would end at once. */
static bool try_sleep_until(int64_t time)
{
    if (has_left || !computing_is_under_way())
        return false;
    lock_acquire();
    this_call.inside = true;
    enter();
    streak = (struct streak){0};
    wait_until(time - stage->origin, false);
    leave();
    this_call.inside = false;
    lock_release();
    return true;
}

static void skip_to(int64_t time)
{
    computing_skip_to(time - stage->origin);
}

void simulation_close(void)
{
    if (has_left)
        return;

    int64_t now = simulation_time();
    has_left = true;
    lead_over_real_time = now - simulation_time();
}

/* Glass then chooses algorithms as it would on the simulated machine. Ranks never spin. */
static void move_to_simulated_nodes(void)
{
    for (int rank = 0; rank < job.size; rank++)
        job.host_of[rank] = rank / stage->ranks_per_node;
    job.host_count = job.host_of[job.size - 1] + 1;
    job.all_crowded = false;
    job.crowded = true;
}

void simulation_open(void)
{
    static const struct virtual_clocks clocks = {monotonic_now, try_sleep_until, skip_to};
    int fd = job_descriptor("GLASS_SIMULATION_FD");

    if (fd < 0) {
        if (job.rank == 0 && setting_text(SETTING_LINK))
            fputs("glass: nothing is simulated, since Glass's mpiexec did not start this job\n",
                  stderr);
        return;
    }
    seat_take(fd);
    simulating = true;
    outermost = this_call.site;
    waiting_enrol();
    move_to_simulated_nodes();
    pthread_atfork(NULL, NULL, simulation_close);

    __typeof__(&glass_virtual_clocks) preloaded = dlsym(RTLD_DEFAULT, "glass_virtual_clocks");
    if (preloaded)
        *preloaded = &clocks;
}

void simulation_finalize(void)
{
    struct waiter waiter = {.fence = &(int){-1}};

    seat_resume();
    seat->is_finalizing = true;
    while (!stage->is_over || seat_is_parked() || arrived.first)
        progress_wait(&waiter);
    seat->clock = virtual_clock;
}
