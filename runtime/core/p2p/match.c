/* An envelope is accepted by just four patterns: itself, itself with any source, with any tag, and
 * with both. Call these the four shapes.
 *
 * A posted receive is filed under its pattern. An arriving message looks under its four, and of the
 * receives that it finds takes the one with the lowest sequence number. An unexpected message is
 * filed under its four, so a new receive looks only under its own pattern. Entries with equal keys
 * stay in order of age, which is MPI's rule that messages do not overtake.
 *
 * Shapes that the program has never used are skipped, so with no wildcards there is one look-up.
 * And most messages come in the order of their receives, so a receive waits in a plain list, and is
 * filed only when a message passes it by.
 *
 * A sender cancels a message by its serial number, so for messages that is a fifth shape. */
#include "p2p/match.h"

#include "base/speed.h"

#include <mpi.h>

enum { ANY_SOURCE_SHAPE = 1, ANY_TAG_SHAPE = 2, SERIAL_SHAPE = 4 };

static struct table filed; /* posted receives, all older than any in `unfiled` */
static struct link unfiled = EMPTY_LIST(unfiled);
static size_t posted_count;
static uint64_t last_sequence;

static struct table unexpected_queue;
static struct link arrivals = EMPTY_LIST(arrivals);
static unsigned shapes_in_use = 1; /* a bit for each; shape 0, with no wildcard, always is */

static struct key key_of(struct envelope envelope, int shape)
{
    uint32_t source = shape & ANY_SOURCE_SHAPE ? MPI_ANY_SOURCE : envelope.source;
    uint32_t tag = shape & ANY_TAG_SHAPE ? MPI_ANY_TAG : envelope.tag;

    return (struct key){envelope.context, (uint64_t)source << 32 | tag};
}

static struct key serial_key(struct envelope envelope, uint32_t serial)
{
    return (struct key){~envelope.context, (uint64_t)envelope.source << 32 | serial};
}

static void file_message(struct unexpected *message, int shape)
{
    table_add(&unexpected_queue, &message->entries[shape],
              shape == SERIAL_SHAPE ? serial_key(message->envelope, message->serial)
                                    : key_of(message->envelope, shape));
}

RARE static void begin_using(int shape)
{
    shapes_in_use |= 1U << shape;
    LIST_FOR_EACH(link, &arrivals)
        file_message(CONTAINER(link, struct unexpected, arrival), shape);
}

static int use_shape(int shape)
{
    if (!(shapes_in_use >> shape & 1))
        begin_using(shape);
    return shape;
}

static int shape_of(struct envelope wanted)
{
    return use_shape((wanted.source == MPI_ANY_SOURCE ? ANY_SOURCE_SHAPE : 0) |
                     (wanted.tag == MPI_ANY_TAG ? ANY_TAG_SHAPE : 0));
}

bool match_accepts(struct envelope wanted, struct envelope sent)
{
    return wanted.context == sent.context &&
           (wanted.source == sent.source || wanted.source == MPI_ANY_SOURCE) &&
           (wanted.tag == sent.tag || wanted.tag == MPI_ANY_TAG);
}

void match_post(struct posted *receive, struct envelope wanted)
{
    receive->wanted = wanted;
    receive->sequence = 0;
    list_append(&unfiled, &receive->entry.link);
    posted_count++;
}

void match_unpost(struct posted *receive)
{
    if (receive->sequence)
        table_remove(&filed, &receive->entry);
    else
        list_remove(&receive->entry.link);
    posted_count--;
}

static struct posted *search_filed(const struct envelope *envelope)
{
    struct posted *oldest = NULL;

    for (unsigned shapes = shapes_in_use & ~(1U << SERIAL_SHAPE); shapes; shapes &= shapes - 1) {
        struct entry *entry = table_oldest(&filed, key_of(*envelope, __builtin_ctz(shapes)));
        struct posted *receive = entry ? CONTAINER(entry, struct posted, entry) : NULL;
        if (receive && (!oldest || receive->sequence < oldest->sequence))
            oldest = receive;
    }
    return oldest;
}

/* Files each receive that it passes, so none is passed twice. */
static struct posted *search_unfiled(struct envelope envelope)
{
    while (!list_is_empty(&unfiled)) {
        struct posted *receive = CONTAINER(unfiled.next, struct posted, entry.link);
        if (match_accepts(receive->wanted, envelope))
            return receive;
        list_remove(&receive->entry.link);
        receive->sequence = ++last_sequence;
        table_add(&filed, &receive->entry, key_of(receive->wanted, shape_of(receive->wanted)));
    }
    return NULL;
}

struct posted *match_take_receive(struct envelope envelope)
{
    struct posted *receive = filed.count > 0 ? search_filed(&envelope) : NULL;

    if (!receive)
        receive = search_unfiled(envelope);
    if (receive)
        match_unpost(receive);
    return receive;
}

void match_keep(struct unexpected *message, struct envelope envelope, uint32_t serial)
{
    message->envelope = envelope;
    message->serial = serial;
    list_append(&arrivals, &message->arrival);
    for (unsigned shapes = shapes_in_use; shapes; shapes &= shapes - 1)
        file_message(message, __builtin_ctz(shapes));
}

void match_drop(struct unexpected *message)
{
    list_remove(&message->arrival);
    for (unsigned shapes = shapes_in_use; shapes; shapes &= shapes - 1)
        table_remove(&unexpected_queue, &message->entries[__builtin_ctz(shapes)]);
}

static struct unexpected *oldest_message(int shape, struct key key)
{
    struct entry *entry = table_oldest(&unexpected_queue, key);

    return entry ? CONTAINER(entry - shape, struct unexpected, entries) : NULL;
}

struct unexpected *match_find_message(struct envelope wanted)
{
    if (list_is_empty(&arrivals))
        return NULL;

    int shape = shape_of(wanted);
    return oldest_message(shape, key_of(wanted, shape));
}

struct unexpected *match_find_serial(struct envelope envelope, uint32_t serial)
{
    return oldest_message(use_shape(SERIAL_SHAPE), serial_key(envelope, serial));
}

void match_visit_posted(void (*visit)(struct entry *, void *), void *argument)
{
    table_visit(&filed, visit, argument);
    LIST_FOR_EACH(link, &unfiled)
        visit(CONTAINER(link, struct entry, link), argument);
}

struct link *match_unexpected_queue(void)
{
    return &arrivals;
}

size_t match_posted_count(void)
{
    return posted_count;
}

size_t match_unexpected_count(void)
{
    return unexpected_queue.count / __builtin_popcount(shapes_in_use);
}
