/* The shared-memory transport. Each rank of a host has a mailbox, a ring that all the others write
 * into, so memory grows with the number of ranks and not with its square.
 *
 * A large message streams through the ring in pieces, the sender copying in while the receiver
 * copies out. A very large one is better copied only once, by direct.h.
 *
 * A rank that sleeps is woken by its bell, a datagram socket. Two kinds of rank need waking: a
 * reader whose ring was empty, and a writer who found a ring full.
 *
 * With the option "self" there is one private mailbox. That is how a rank sends to itself when the
 * job uses another transport. */
#include "base/memory.h"
#include "base/settings.h"
#include "base/speed.h"
#include "transports/shm/direct.h"
#include "transports/shm/ring.h"
#include "transports/shm/segment.h"
#include "transports/shm/socket_name.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_LOCAL_RANKS = 4096, BITS = 64 };

struct mailbox {
    struct socket_name bell;
    _Atomic uint64_t stalled[MAX_LOCAL_RANKS / BITS]; /* writers asleep until there is room */
    struct desk desk;
    alignas(struct ring) char ring[];
};

static char *segment; /* the mailboxes, end to end, and then the cells */
static int mailbox_count, own_index;
static int *index_of_peer, *peer_of_index;
static bool *refused;               /* by index: a packet for that mailbox did not fit */
static struct ring_writer *writers; /* by index */
static struct ring_reader reader;
static struct cells cells;
static int bell;
static struct desk *own_desk;
static int64_t single_copy_from; /* negative for never */

static size_t mailbox_bytes(void)
{
    return sizeof(struct mailbox) + sizeof(struct ring) + ring_pool_bytes;
}

static size_t segment_bytes(void)
{
    return mailbox_count * mailbox_bytes() + cells_bytes(mailbox_count);
}

static struct mailbox *mailbox_at(int index)
{
    return (struct mailbox *)(segment + index * mailbox_bytes());
}

static int shm_start(const struct services *services, const char *option)
{
    bool shared = !option && job.size > 1;

    (void)services;
    index_of_peer = allocate_array(job.size, sizeof *index_of_peer);
    peer_of_index = allocate_array(job.local_size, sizeof *peer_of_index);
    for (int peer = 0; peer < job.size; peer++) {
        if (shared ? job.host_of[peer] == job.host_of[job.rank] : peer == job.rank) {
            index_of_peer[peer] = mailbox_count;
            peer_of_index[mailbox_count++] = peer;
        }
    }
    if (mailbox_count > MAX_LOCAL_RANKS)
        job_fail("shm: %d ranks share this host; the limit is %d", mailbox_count, MAX_LOCAL_RANKS);

    own_index = index_of_peer[job.rank];
    refused = allocate_array(mailbox_count, sizeof *refused);
    ring_choose_pool_size(mailbox_count);
    segment = segment_map(segment_bytes(), shared);
    cells = cells_deal(segment + mailbox_count * mailbox_bytes(), mailbox_count, own_index);
    writers = allocate_array(mailbox_count, sizeof *writers);
    for (int index = 0; index < mailbox_count; index++)
        writers[index] = (struct ring_writer){
            .ring = (struct ring *)mailbox_at(index)->ring, .cells = &cells, .name = own_index};
    reader = (struct ring_reader){.ring = writers[own_index].ring, .cells = &cells};
    single_copy_from = setting_number(SETTING_SINGLE_COPY, DEFAULT_SINGLE_COPY);
    own_desk = &mailbox_at(own_index)->desk;
    if (single_copy_from >= 0)
        direct_open(own_desk, shared);
    bell = socket_with_name(SOCK_DGRAM | SOCK_NONBLOCK, &mailbox_at(own_index)->bell);
    return bell;
}

static void shm_stop(void)
{
    close(bell);
    munmap(segment, segment_bytes());
    cells_free(&cells);
    free(index_of_peer);
    free(peer_of_index);
    free(refused);
    free(writers);
}

RARE static void wake(int index)
{
    struct sockaddr_un address;
    socklen_t length = socket_address(&mailbox_at(index)->bell, &address);

    if (sendto(bell, "", 1, 0, (struct sockaddr *)&address, length) == 1 || errno != EAGAIN)
        return;
    /* Either that bell is ringing already, or too many of our datagrams lie unread at other ranks.
     * A fresh socket has none. */
    int spare = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (spare < 0)
        job_fail("shm: cannot wake rank %d: %m", peer_of_index[index]);
    sendto(spare, "", 1, 0, (struct sockaddr *)&address, length);
    close(spare);
}

FAST_PATH static bool shm_try_send(int peer, const void *header, const void *body, size_t length)
{
    int index = index_of_peer[peer];
    enum ring_result result = ring_write(&writers[index], header, body, length);

    if (result == RING_FULL)
        refused[index] = true;
    else if (result == RING_WRITTEN_WAKE_READER)
        wake(index);
    return result != RING_FULL;
}

static bool shm_peek(struct packet *packet)
{
    if (!ring_peek(&reader, packet)) {
        direct_help(own_desk);
        return false;
    }
    if (packet->length <= RING_INLINE_BYTES) /* a small message is often answered by another */
        ring_expect_write(&writers[packet->peer]);
    packet->peer = peer_of_index[packet->peer];
    return true;
}

/* We store the tail and then load the bits; a writer, in shm_arm, stores its bit and then loads the
 * tail. All four are sequentially consistent, so at least one of us sees the other. */
SLOW_PATH static void wake_stalled_writers(void)
{
    _Atomic uint64_t *stalled = mailbox_at(own_index)->stalled;

    for (int word = 0; word * BITS < mailbox_count; word++) {
        if (!atomic_load(&stalled[word]))
            continue;
        for (uint64_t bits = atomic_exchange(&stalled[word], 0); bits; bits &= bits - 1)
            wake(word * BITS + __builtin_ctzll(bits));
    }
}

static void shm_release(void)
{
    if (ring_release(&reader))
        wake_stalled_writers();
}

static bool shm_arm(void)
{
    uint64_t own_bit = UINT64_C(1) << own_index % BITS;
    bool may_sleep = true;
    char ring;

    while (recv(bell, &ring, 1, 0) >= 0)
        continue;
    for (int index = 0; index < mailbox_count; index++) {
        if (!refused[index])
            continue;
        atomic_fetch_or(&mailbox_at(index)->stalled[own_index / BITS], own_bit);
        if (ring_has_room(writers[index].ring))
            refused[index] = may_sleep = false;
    }
    return may_sleep && direct_may_sleep(own_desk) && ring_arm(&reader);
}

static struct desk *desk_of(int peer)
{
    return &mailbox_at(index_of_peer[peer])->desk;
}

static bool shm_wants_put(int peer, size_t length)
{
    return single_copy_from >= 0 && length >= (size_t)single_copy_from &&
           direct_reaches(desk_of(peer));
}

static bool shm_expose(int peer, void *memory, size_t length, struct region *region)
{
    region->remote = (struct remote_region){.address = (uintptr_t)memory};
    return length > 0 && direct_reaches(desk_of(peer));
}

static bool shm_try_put(int peer, struct put *put)
{
    bool is_first_piece = put->done == 0, is_done = direct_put(desk_of(peer), put);

    if (is_first_piece && !is_done && ring_reader_sleeps(writers[index_of_peer[peer]].ring))
        wake(index_of_peer[peer]); /* to help */
    return is_done;
}

static void shm_withdraw(struct region *region)
{
    (void)region; /* nothing was registered */
}

const struct transport shm_transport = {
    .name = "shm",
    .max_body = RING_MAX_BODY,
    .eager_limit = 64 << 10,
    .open = shm_start,
    .close = shm_stop,
    .try_send = shm_try_send,
    .peek = shm_peek,
    .release = shm_release,
    .arm = shm_arm,
    .expose = shm_expose,
    .try_put = shm_try_put,
    .withdraw = shm_withdraw,
    .wants_put = shm_wants_put,
};
