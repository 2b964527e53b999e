/* Rank 0 sends, and rank 1 receives. */
#include "checking.h"

#include "p2p/peer.h"

#include <stdio.h>

enum { DATA, SIGNAL, OTHER_DATA };
enum { EAGER_LIMIT = 64 << 10, SEVERAL_PACKETS = 60000, LONG = 500000, TWO_WINDOWS = 1200 };
enum { CREDIT_WINDOW = 32 << 20 };

static bool allows_buffering = true;

bool __wrap_may_buffer_send(const struct peer *peer);
bool __wrap_may_buffer_send(const struct peer *peer)
{
    (void)peer;
    return allows_buffering;
}

/* When this returns, each rank has handled all that the other sent before it. */
static void catch_up(void)
{
    for (int i = 0; i < 2; i++)
        MPI_Sendrecv(NULL, 0, MPI_BYTE, 1 - job.rank, SIGNAL, NULL, 0, MPI_BYTE, 1 - job.rank,
                     SIGNAL, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

struct transfer {
    MPI_Request request;
    unsigned char *bytes;
    int length, tag;
};

static struct transfer begin(int length, int tag, bool is_synchronous)
{
    struct transfer t = {MPI_REQUEST_NULL, patterned(length, tag + 50 * job.rank), length, tag};

    if (job.rank == 1)
        MPI_Irecv(t.bytes, length, MPI_BYTE, 0, tag, MPI_COMM_WORLD, &t.request);
    else
        (is_synchronous ? MPI_Issend : MPI_Isend)(t.bytes, length, MPI_BYTE, 1, tag, MPI_COMM_WORLD,
                                                  &t.request);
    return t;
}

static bool is_complete(const struct transfer *t)
{
    int flag;

    MPI_Request_get_status(t->request, &flag, MPI_STATUS_IGNORE);
    return flag;
}

static void finish(struct transfer *t)
{
    MPI_Status status;
    int count;

    MPI_Wait(&t->request, &status);
    MPI_Get_count(&status, MPI_BYTE, &count);
    REQUIRE(job.rank == 0 ||
                (count == t->length && status.MPI_SOURCE == 0 && status.MPI_TAG == t->tag),
            "the status says %d bytes from rank %d with tag %d, not %d from 0 with tag %d", count,
            status.MPI_SOURCE, status.MPI_TAG, t->length, t->tag);
    require_pattern(t->bytes, t->length, t->tag, "the buffer of a finished message");
    free(t->bytes);
}

static void receive_first(int length)
{
    struct transfer t = {.request = MPI_REQUEST_NULL};

    if (job.rank == 1)
        t = begin(length, DATA, false);
    catch_up();
    if (job.rank == 0)
        t = begin(length, DATA, false);
    finish(&t);
}

/* `reason` says why the send should, or should not, finish with no receive. */
static void send_first(int length, bool is_synchronous, bool should_finish, const char *reason)
{
    struct transfer t = {.request = MPI_REQUEST_NULL};

    if (job.rank == 0)
        t = begin(length, DATA, is_synchronous);
    catch_up();
    REQUIRE(job.rank == 1 || is_complete(&t) == should_finish, "a send of %d bytes %s, but %s",
            length, should_finish ? "waits for its receive" : "finished with no receive", reason);
    catch_up();
    if (job.rank == 1)
        t = begin(length, DATA, false);
    finish(&t);
}

static void one_packet(void)
{
    start_mpi();
    for (int length = 0; length < 2000; length = 10 * length + 1) {
        receive_first(length);
        send_first(length, false, true, "it is within the eager limit");
    }
}

static void several_packets(void)
{
    start_mpi();
    receive_first(SEVERAL_PACKETS);
    send_first(EAGER_LIMIT, false, true, "it is within the eager limit");
}

static void rendezvous(void)
{
    start_mpi();
    receive_first(LONG);
    send_first(EAGER_LIMIT + 1, false, false, "it is over the eager limit");
    send_first(LONG, false, false, "it is over the eager limit");

    if (job.rank == 0)
        puts("long messages work; next, short and empty ones go by rendezvous");
    allows_buffering = false;
    send_first(8, false, false, "may_buffer_send is false");
    allows_buffering = true;
    peer_at(1 - job.rank)->eager_limit = 0;
    send_first(0, false, false, "with an eager_limit of 0, not even an empty message is eager");
    receive_first(0);
}

static void synchronous(void)
{
    start_mpi();
    send_first(0, true, false, "it is synchronous");
    send_first(8, true, false, "it is synchronous");
    send_first(SEVERAL_PACKETS, true, false, "it is synchronous");
}

static void interleaved(void)
{
    struct transfer first, second;

    start_mpi();
    if (job.rank == 0)
        catch_up();
    first = begin(LONG, DATA, false);
    second = begin(SEVERAL_PACKETS, OTHER_DATA, false);
    if (job.rank == 1)
        catch_up();
    finish(&second);
    finish(&first);

    /* Two offers, accepted in the other order. */
    if (job.rank == 1)
        catch_up();
    first = begin(LONG, job.rank == 0 ? DATA : OTHER_DATA, false);
    second = begin(LONG, job.rank == 0 ? OTHER_DATA : DATA, false);
    if (job.rank == 0)
        catch_up();
    finish(&first);
    finish(&second);
}

static void truncation(void)
{
    start_mpi();
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int length = 50; length <= LONG; length *= 100) {
        unsigned char *bytes = patterned(length, job.rank);
        int class = MPI_ERR_TRUNCATE;

        if (job.rank == 0)
            MPI_Send(bytes, length, MPI_BYTE, 1, DATA, MPI_COMM_WORLD);
        else
            MPI_Error_class(MPI_Recv(bytes + length - 9, 9, MPI_BYTE, 0, DATA, MPI_COMM_WORLD,
                                     MPI_STATUS_IGNORE),
                            &class);
        REQUIRE(class == MPI_ERR_TRUNCATE, "%d bytes into room for 9 gave no MPI_ERR_TRUNCATE",
                length);
        free(bytes);
    }
    receive_first(LONG);
}

static void credit_runs_out(void)
{
    static struct transfer transfers[TWO_WINDOWS];
    int finished = 0;

    start_mpi();
    for (int i = 0; i < TWO_WINDOWS && job.rank == 0; i++)
        transfers[i] = begin(SEVERAL_PACKETS, DATA, false);
    catch_up();
    for (int i = 0; i < TWO_WINDOWS && job.rank == 0; i++)
        finished += is_complete(&transfers[i]);
    REQUIRE(
        finished * SEVERAL_PACKETS <= CREDIT_WINDOW,
        "%d sends of %d bytes finished with no receive, which is more than the credit of 32 MiB",
        finished, SEVERAL_PACKETS);
    catch_up();
    for (int i = 0; i < TWO_WINDOWS && job.rank == 1; i++)
        transfers[i] = begin(SEVERAL_PACKETS, DATA, false);
    for (int i = 0; i < TWO_WINDOWS; i++)
        finish(&transfers[i]);
}

static void credit_returns(void)
{
    start_mpi();
    for (int i = 0; i < TWO_WINDOWS; i++) {
        struct transfer t = begin(SEVERAL_PACKETS, DATA, false);
        finish(&t);
    }
    catch_up();
    REQUIRE(peer_at(1 - job.rank)->credit <= CREDIT_WINDOW,
            "the credit has grown to %lld, from %d: more was repaid than was paid. Is credit_owed "
            "cleared once it is sent?",
            (long long)peer_at(1 - job.rank)->credit, CREDIT_WINDOW);
    send_first(EAGER_LIMIT, false, true,
               "all earlier ones are received, so its credit is due back");
}

const struct check checks[] = {
    CHECK(one_packet),      CHECK(several_packets), CHECK(rendezvous),
    CHECK(synchronous),     CHECK(interleaved),     CHECK(truncation),
    CHECK(credit_runs_out), CHECK(credit_returns),  {0},
};
