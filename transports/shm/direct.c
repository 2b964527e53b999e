#include "transports/shm/direct.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/speed.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PIECE_BYTES = 256 << 10 };

static pid_t own_process;
static uint64_t secret;
static int desks_held;

static struct iovec span(uint64_t address, size_t length)
{
    return (struct iovec){(void *)(uintptr_t)address, length};
}

void direct_open(struct desk *own, bool has_peers)
{
    /* Where Yama lets only a process's ancestors in, this lets in the launcher's descendants. */
    if (has_peers)
        prctl(PR_SET_PTRACER, getppid());
    own->owner = own_process = getpid();
    own->secret = secret = clock_nanoseconds();
    own->secret_address = (uintptr_t)&secret;
}

/* The system may forbid it, and in another PID namespace the number means some other process. */
bool direct_reaches(const struct desk *peer)
{
    uint64_t found;
    struct iovec here = {&found, sizeof found}, there = span(peer->secret_address, sizeof found);

    return process_vm_readv(peer->owner, &here, 1, &there, 1, 0) == sizeof found &&
           found == peer->secret;
}

static void copy(bool is_sender, pid_t other, uint64_t to, uint64_t from, size_t length)
{
    struct iovec target = span(to, length), source = span(from, length);
    ssize_t copied = is_sender ? process_vm_writev(other, &source, 1, &target, 1, 0)
                               : process_vm_readv(other, &target, 1, &source, 1, 0);

    if (copied == (ssize_t)length)
        return;
    if (copied >= 0)
        errno = EFAULT;
    job_fail("shm: cannot copy a long message between two ranks: %m. Is each buffer as long as "
             "its count says? If so, try --single-copy never");
}

/* An order cannot change while a piece is unfinished, so it is read after the piece is claimed. */
SLOW_PATH static void copy_piece(struct desk *desk, bool is_sender)
{
    size_t end = atomic_load(&desk->unclaimed), length;

    do
        length = smaller(end, PIECE_BYTES);
    while (length > 0 && !atomic_compare_exchange_weak(&desk->unclaimed, &end, end - length));
    if (length == 0)
        return;
    copy(is_sender, is_sender ? desk->owner : desk->sender, desk->to + end - length,
         desk->from + end - length, length);
    atomic_fetch_sub(&desk->unfinished, length);
}

static bool try_leave_order(struct desk *desk, const struct put *put)
{
    if (!atomic_compare_exchange_strong(&desk->sender, &(pid_t){0}, own_process))
        return false;
    desks_held++;
    desk->from = (uintptr_t)put->from;
    desk->to = put->to.address;
    atomic_store(&desk->unfinished, put->length);
    atomic_store(&desk->unclaimed, put->length);
    return true;
}

/* The rank that holds the desk may be away for hours, so we do not wait for it. */
static bool put_alone(const struct desk *peer, struct put *put)
{
    size_t length = smaller(put->length - put->done, PIECE_BYTES);

    copy(true, peer->owner, put->to.address + put->done, (uintptr_t)put->from + put->done, length);
    put->done += length;
    return put->done == put->length;
}

bool direct_put(struct desk *peer, struct put *put)
{
    if (!put->state && (put->done > 0 || !try_leave_order(peer, put)))
        return put_alone(peer, put);
    put->state = peer;
    copy_piece(peer, true);
    put->done = put->length - atomic_load(&peer->unfinished);
    if (put->done < put->length)
        return false;
    atomic_store(&peer->sender, 0);
    desks_held--;
    return true;
}

void direct_help(struct desk *own)
{
    if (atomic_load_explicit(&own->unclaimed, memory_order_relaxed) > 0)
        copy_piece(own, false);
}

bool direct_may_sleep(const struct desk *own)
{
    return desks_held == 0 && atomic_load(&own->unclaimed) == 0;
}
