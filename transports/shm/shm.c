/* The shared-memory transport. Each rank of a host has a mailbox, a ring that all the others write
 * into, so memory grows with the number of ranks and not with its square.
 *
 * A large message streams through the ring in pieces, the sender copying in while the receiver
 * copies out.
 *
 * A rank that sleeps is woken by its doorbell. Two kinds of rank need waking: a reader whose ring
 * was empty, and a writer who found a ring full.
 *
 * With the option "self" there is one private mailbox. That is how a rank sends to itself when the
 * job uses another transport. */
#include "base/memory.h"
#include "base/settings.h"
#include "base/speed.h"
#include "transports/shm/doorbell.h"
#include "transports/shm/parcels.h"
#include "transports/shm/ring.h"
#include "transports/shm/segment.h"
#include "transports/shm/single_copy.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_LOCAL_RANKS = 16384, BITS = 64 };

struct mailbox {
    sem_t doorbell;
    struct identity identity;
    _Atomic uint64_t stalled[MAX_LOCAL_RANKS / BITS]; /* writers asleep until there is room */
    alignas(struct ring) char ring[];
};

/* What the ring carries in place of a body that lies in a parcel. Its writer adds BY_REFERENCE to
 * its name. */
struct reference {
    size_t offset; /* in the segment */
    size_t length;
};
enum { BY_REFERENCE = MAX_LOCAL_RANKS };

static char *segment; /* the mailboxes, end to end, then the cells, and then the parcels */
static int mailbox_count, own_index;
static int *index_of_peer, *peer_of_index;
static bool *refused;               /* by index: a packet for that mailbox did not fit */
static struct ring_writer *writers; /* by index */
static struct ring_reader reader;
static struct cells cells;
static const void *shown_parcel; /* between peek and release */
static int64_t single_copy_from; /* negative for never */

const void *answer_line;

static size_t mailbox_bytes(void)
{
    return sizeof(struct mailbox) + sizeof(struct ring) + ring_pool_bytes;
}

static size_t segment_bytes(void)
{
    return mailbox_count * mailbox_bytes() + cells_bytes(mailbox_count) +
           parcels_bytes(mailbox_count);
}

static struct mailbox *mailbox_at(int index)
{
    return (struct mailbox *)(segment + index * mailbox_bytes());
}

static int shm_start(const char *option)
{
    bool shared = !option && job.size > 1;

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
    parcels_open(cells.memory + cells_bytes(mailbox_count), mailbox_count);
    writers = allocate_array(mailbox_count, sizeof *writers);
    for (int index = 0; index < mailbox_count; index++)
        writers[index] = (struct ring_writer){
            .ring = (struct ring *)mailbox_at(index)->ring, .cells = &cells, .name = own_index};
    reader = (struct ring_reader){.ring = writers[own_index].ring, .cells = &cells};
    single_copy_from = setting_number(SETTING_SINGLE_COPY, -1);
    if (single_copy_from >= 0)
        single_copy_open(&mailbox_at(own_index)->identity);
    return doorbell_open(&mailbox_at(own_index)->doorbell);
}

static void shm_stop(void)
{
    doorbell_close();
    munmap(segment, segment_bytes());
    cells_free(&cells);
    free(index_of_peer);
    free(peer_of_index);
    free(refused);
    free(writers);
}

SLOW_PATH static enum ring_result write_reference(struct ring_writer writer, const void *header,
                                                  const char *body, size_t length)
{
    struct reference reference = {body - segment, length};

    writer.name += BY_REFERENCE;
    parcel_hold(body);

    enum ring_result result = ring_write(&writer, header, &reference, sizeof reference);
    if (result == RING_FULL)
        parcel_release(body);
    return result;
}

static void follow_reference(struct packet *packet)
{
    struct reference reference;

    memcpy(&reference, packet->body, sizeof reference);
    packet->peer -= BY_REFERENCE;
    packet->body = shown_parcel = segment + reference.offset;
    packet->length = reference.length;
}

FAST_PATH static bool shm_try_send(int peer, const void *header, const void *body, size_t length)
{
    int index = index_of_peer[peer];
    enum ring_result result = is_in_parcel(body)
                                  ? write_reference(writers[index], header, body, length)
                                  : ring_write(&writers[index], header, body, length);

    answer_line = NULL;
    if (result == RING_FULL)
        refused[index] = true;
    else if (result == RING_WRITTEN_WAKE_READER)
        doorbell_ring(&mailbox_at(index)->doorbell);
    return result != RING_FULL;
}

static bool shm_peek(struct packet *packet)
{
    if (!ring_peek(&reader, packet))
        return false;
    if (packet->peer >= BY_REFERENCE)
        follow_reference(packet);
    answer_line = writers[packet->peer].next_slot;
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
            doorbell_ring(&mailbox_at(word * BITS + __builtin_ctzll(bits))->doorbell);
    }
}

static void shm_release(void)
{
    if (shown_parcel) {
        parcel_release(shown_parcel);
        shown_parcel = NULL;
    }
    if (ring_release(&reader))
        wake_stalled_writers();
}

static bool shm_arm(void)
{
    uint64_t own_bit = UINT64_C(1) << own_index % BITS;
    bool may_sleep = true;

    doorbell_listen();
    for (int index = 0; index < mailbox_count; index++) {
        if (!refused[index])
            continue;
        atomic_fetch_or(&mailbox_at(index)->stalled[own_index / BITS], own_bit);
        if (ring_has_room(writers[index].ring))
            refused[index] = may_sleep = false;
    }
    return may_sleep && ring_arm(&reader);
}

static struct identity *identity_of(int peer)
{
    return &mailbox_at(index_of_peer[peer])->identity;
}

static bool shm_wants_put(int peer, size_t length)
{
    return single_copy_from >= 0 && length >= (size_t)single_copy_from &&
           single_copy_reaches(identity_of(peer));
}

static bool shm_expose(int peer, void *memory, size_t length, struct region *region)
{
    (void)peer;
    region->remote = (struct remote_region){.address = (uintptr_t)memory};
    return length > 0 && single_copy_from >= 0;
}

static bool shm_try_put(int peer, struct put *put)
{
    int error = single_copy_put(identity_of(peer), put);

    if (error == ESRCH)
        connection_lost("shm", peer, "its process has ended");
    else if (error)
        job_fail("shm: the kernel cannot copy a message to rank %d: %s. Is each buffer as long as "
                 "its count says?",
                 peer, strerror(error));
    return error || put->done == put->length;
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
    .borrow = parcel_take,
    .give_back = parcel_release,
};
