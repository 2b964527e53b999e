/* Every way to send and to receive, at sizes on both sides of each protocol boundary. */
#include "common.h"

#include <string.h>
#include <unistd.h>

static const int lengths[] = {0, 1, 24, 25, 1024, 1025, 8192, 8193, 65536, 65537, 300001};

enum { LENGTH_COUNT = sizeof lengths / sizeof *lengths, LONGEST = 300001, MODES = 4 };

typedef int blocking(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int blocking_c(const void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm);
typedef int requesting(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);
typedef int requesting_c(const void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

enum form { BLOCKING, BLOCKING_C, IMMEDIATE, IMMEDIATE_C, PERSISTENT, PERSISTENT_C, FORMS };

static void send_by(enum form form, int mode, const void *data, int length)
{
    static blocking *const plain[] = {MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend};
    static blocking_c *const plain_c[] = {MPI_Send_c, MPI_Ssend_c, MPI_Bsend_c, MPI_Rsend_c};
    static requesting *const later[][MODES] = {
        {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend},
        {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init, MPI_Rsend_init}};
    static requesting_c *const later_c[][MODES] = {
        {MPI_Isend_c, MPI_Issend_c, MPI_Ibsend_c, MPI_Irsend_c},
        {MPI_Send_init_c, MPI_Ssend_init_c, MPI_Bsend_init_c, MPI_Rsend_init_c}};
    MPI_Request request = MPI_REQUEST_NULL;
    bool persistent = form >= PERSISTENT;

    if (form == BLOCKING)
        plain[mode](data, length, MPI_BYTE, right(), mode, WORLD);
    else if (form == BLOCKING_C)
        plain_c[mode](data, length, MPI_BYTE, right(), mode, WORLD);
    else if (form == IMMEDIATE || form == PERSISTENT)
        later[persistent][mode](data, length, MPI_BYTE, right(), mode, WORLD, &request);
    else
        later_c[persistent][mode](data, length, MPI_BYTE, right(), mode, WORLD, &request);
    if (persistent)
        MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_EQUAL(request != MPI_REQUEST_NULL, persistent);
    if (persistent)
        MPI_Request_free(&request);
}

static void every_mode_form_and_size(void)
{
    unsigned char *out = filled(LONGEST, rank), *in = scratch(LONGEST + 1);
    void *attached = scratch(LONGEST + MPI_BSEND_OVERHEAD), *returned;
    int attached_size;

    for (int i = 0; i < LENGTH_COUNT * MODES; i++) {
        int length = lengths[i / MODES], mode = i % MODES;
        MPI_Request receive;
        MPI_Status status;

        memset(in, 0, length + 1);
        MPI_Buffer_attach(attached, length + MPI_BSEND_OVERHEAD);
        MPI_Irecv(in, LONGEST, MPI_BYTE, left(), MPI_ANY_TAG, WORLD, &receive);
        MPI_Barrier(WORLD);
        send_by(i / MODES % FORMS, mode, out, length);
        MPI_Wait(&receive, &status);
        MPI_Buffer_detach(&returned, &attached_size);

        EXPECT(holds(in, length, left()) && in[length] == 0);
        EXPECT(status.MPI_SOURCE == left() && status.MPI_TAG == mode);
        EXPECT_EQUAL(count_of(&status, MPI_BYTE), length);
        EXPECT(returned == attached && attached_size == length + MPI_BSEND_OVERHEAD);
    }
}

static void unexpected_messages_of_every_size(void)
{
    unsigned char *out = filled(LONGEST, rank), *in = scratch(LONGEST);
    MPI_Request sends[LENGTH_COUNT];
    MPI_Status status;

    for (int i = 0; i < LENGTH_COUNT; i++)
        MPI_Isend(out, lengths[i], MPI_BYTE, right(), i, WORLD, &sends[i]);
    for (int i = LENGTH_COUNT - 1; i >= 0; i--) {
        MPI_Probe(left(), i, WORLD, &status);
        EXPECT_EQUAL(count_of(&status, MPI_BYTE), lengths[i]);
        memset(in, 0, LONGEST);
        MPI_Recv_c(in, lengths[i], MPI_BYTE, MPI_ANY_SOURCE, i, WORLD, MPI_STATUS_IGNORE);
        EXPECT(holds(in, lengths[i], left()));
    }
    MPI_Waitall(LENGTH_COUNT, sends, MPI_STATUSES_IGNORE);
}

static void synchronous_send_waits_for_its_receive(void)
{
    MPI_Request send;
    int done, got;

    MPI_Issend(&rank, 1, MPI_INT, right(), 0, WORLD, &send);
    MPI_Probe(left(), 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Test(&send, &done, MPI_STATUS_IGNORE);
    EXPECT(!done);
    MPI_Barrier(WORLD);
    MPI_Recv(&got, 1, MPI_INT, left(), 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    EXPECT_EQUAL(got, left());
}

static void buffered_sends_need_no_receive(void)
{
    enum { MESSAGES = 3, ROOM = MESSAGES * (LONGEST + MPI_BSEND_OVERHEAD) };
    void *attached[] = {scratch(ROOM), MPI_BUFFER_AUTOMATIC}, *returned;
    unsigned char *in = scratch(LONGEST);
    MPI_Count room;

    for (int kind = 0; kind < 2; kind++) {
        MPI_Buffer_attach_c(attached[kind], ROOM);
        for (int i = 0; i < MESSAGES; i++) {
            unsigned char *out = filled(LONGEST, i);
            MPI_Bsend(out, LONGEST, MPI_BYTE, right(), 0, WORLD);
            memset(out, 0, LONGEST);
        }
        for (int i = 0; i < MESSAGES; i++) {
            MPI_Recv(in, LONGEST, MPI_BYTE, left(), 0, WORLD, MPI_STATUS_IGNORE);
            EXPECT(holds(in, LONGEST, i));
        }
        MPI_Buffer_detach_c(&returned, &room);
        EXPECT(returned == attached[kind]);
    }
}

static void strided_data_meets_contiguous(void)
{
    enum { ROWS = 20000 };
    double(*grid)[3] = scratch(ROWS * sizeof *grid), *row = scratch(ROWS * sizeof *row);
    MPI_Datatype column;

    for (int i = 0; i < ROWS; i++)
        grid[i][0] = i + rank;
    MPI_Type_vector(ROWS, 1, 3, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(grid, 1, column, right(), 0, row, ROWS, MPI_DOUBLE, left(), 0, WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv_c(row, ROWS, MPI_DOUBLE, left(), 0, &grid[0][2], 1, column, right(), 0, WORLD,
                   MPI_STATUS_IGNORE);
    MPI_Type_free(&column);
    for (int i = 0; i < ROWS; i++)
        EXPECT(row[i] == i + left() && grid[i][1] == 0 && grid[i][2] == i + rank);
}

static void replacing_shifts_round_the_ring(void)
{
    for (int i = 0; i < LENGTH_COUNT; i++) {
        int n = lengths[i];
        unsigned char *data = filled(n, rank), *other = scratch(n);
        MPI_Request request;
        MPI_Status status;

        MPI_Sendrecv_replace(data, n, MPI_BYTE, right(), 1, left(), 1, WORLD, &status);
        EXPECT(holds(data, n, left()) && status.MPI_SOURCE == left());
        MPI_Isendrecv_replace(data, n, MPI_BYTE, left(), 2, right(), 2, WORLD, &request);
        MPI_Wait(&request, &status);
        EXPECT(holds(data, n, rank) && status.MPI_TAG == 2);
        MPI_Isendrecv(data, n, MPI_BYTE, right(), 3, other, n, MPI_BYTE, left(), 3, WORLD,
                      &request);
        MPI_Wait(&request, &status);
        MPI_Sendrecv_replace_c(other, n, MPI_BYTE, left(), 4, right(), 4, WORLD, &status);
        MPI_Isendrecv_c(other, n, MPI_BYTE, right(), 5, data, n, MPI_BYTE, left(), 5, WORLD,
                        &request);
        MPI_Wait(&request, &status);
        MPI_Isendrecv_replace_c(data, n, MPI_BYTE, left(), 6, right(), 6, WORLD, &request);
        MPI_Wait(&request, &status);
        EXPECT(holds(data, n, rank) && holds(other, n, rank));
    }
}

static void null_process_gives_an_empty_message(void)
{
    MPI_Status statuses[3];
    MPI_Message message;
    int value = 7;

    MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Ssend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Bsend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &statuses[0]);
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &statuses[1]);
    EXPECT(message == MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&value, 1, MPI_INT, &message, &statuses[2]);
    EXPECT(value == 7 && message == MPI_MESSAGE_NULL);
    for (int i = 0; i < 3; i++) {
        EXPECT(statuses[i].MPI_SOURCE == MPI_PROC_NULL && statuses[i].MPI_TAG == MPI_ANY_TAG);
        EXPECT_EQUAL(count_of(&statuses[i], MPI_INT), 0);
    }
}

/* A probe may find its message still in the transport, whole or not, or behind another. */
static void probed_message_is_the_one_received(void)
{
    static const int lengths[] = {0, 8, 3000, 40000, 200000};
    unsigned char *out = filled(200000, rank), *in = scratch(200000);

    for (int i = 0; i < 2 * 5; i++) {
        int length = lengths[i / 2], tag = i % 2 ? 2 : MPI_ANY_TAG, found;
        MPI_Request sends[2];
        MPI_Status seen, again;

        MPI_Isend(out, length, MPI_BYTE, right(), 1, WORLD, &sends[0]);
        MPI_Issend(out, length / 2, MPI_BYTE, right(), 2, WORLD, &sends[1]);
        MPI_Probe(MPI_ANY_SOURCE, tag, WORLD, &seen);
        MPI_Iprobe(MPI_ANY_SOURCE, tag, WORLD, &found, &again);
        EXPECT(found && again.MPI_TAG == seen.MPI_TAG);
        EXPECT_EQUAL(seen.MPI_SOURCE, left());
        EXPECT_EQUAL(seen.MPI_TAG, 1 + i % 2);
        EXPECT_EQUAL(count_of(&seen, MPI_BYTE), length / seen.MPI_TAG);
        MPI_Recv(in, length / seen.MPI_TAG, MPI_BYTE, MPI_ANY_SOURCE, tag, WORLD, &again);
        EXPECT(again.MPI_TAG == seen.MPI_TAG && holds(in, length / seen.MPI_TAG, left()));
        MPI_Recv(in, length, MPI_BYTE, left(), 3 - seen.MPI_TAG, WORLD, MPI_STATUS_IGNORE);
        MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
        MPI_Barrier(WORLD);
    }
}

static void matched_probe_reserves_its_message(void)
{
    enum { MESSAGES = 4, LENGTH = 70000 };
    unsigned char *in = scratch(LENGTH);
    MPI_Request sends[MESSAGES], receive = MPI_REQUEST_NULL;
    MPI_Message messages[MESSAGES];
    int found = false;

    for (int i = 0; i < MESSAGES; i++)
        MPI_Isend(filled(LENGTH, i), LENGTH >> i, MPI_BYTE, right(), 0, WORLD, &sends[i]);
    while (!found)
        MPI_Improbe(left(), 0, WORLD, &found, &messages[0], MPI_STATUS_IGNORE);
    for (int i = 1; i < MESSAGES; i++)
        MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &messages[i], MPI_STATUS_IGNORE);
    MPI_Iprobe(left(), 0, WORLD, &found, MPI_STATUS_IGNORE);
    EXPECT(!found);

    for (int i = MESSAGES - 1; i >= 0; i--) {
        if (i == 3)
            MPI_Mrecv(in, LENGTH, MPI_BYTE, &messages[i], MPI_STATUS_IGNORE);
        else if (i == 2)
            MPI_Mrecv_c(in, LENGTH, MPI_BYTE, &messages[i], MPI_STATUS_IGNORE);
        else if (i == 1)
            MPI_Imrecv(in, LENGTH, MPI_BYTE, &messages[i], &receive);
        else
            MPI_Imrecv_c(in, LENGTH, MPI_BYTE, &messages[i], &receive);
        MPI_Wait(&receive, MPI_STATUS_IGNORE);
        EXPECT(holds(in, LENGTH >> i, i));
    }
    MPI_Waitall(MESSAGES, sends, MPI_STATUSES_IGNORE);
}

/* The senders fill the transport and fall asleep, and then the receiver sleeps in its turn. */
static void sleepers_are_woken(void)
{
    enum { MESSAGES = 3000, LENGTH = 1500 };
    unsigned char *data = filled(LENGTH, 0);

    if (rank == 0)
        usleep(20000);
    for (int i = 0; i < MESSAGES && rank == 1; i++) {
        if (i == MESSAGES - 1)
            usleep(20000);
        MPI_Send(data, LENGTH, MPI_BYTE, 0, 0, WORLD);
    }
    for (int i = 0; i < MESSAGES && rank == 0 && size > 1; i++) {
        data[LENGTH - 1] = 0;
        MPI_Recv(data, LENGTH, MPI_BYTE, 1, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT_EQUAL(data[LENGTH - 1], pattern(0, LENGTH - 1));
    }
}

/* More than the sender has credit for, received last first. */
static void sends_beyond_credit_keep_their_order(void)
{
    enum { MESSAGES = 150000 };
    int *values = scratch(MESSAGES * sizeof *values), got;
    MPI_Request *sends = scratch(MESSAGES * sizeof *sends);

    for (int i = 0; i < MESSAGES && rank == 0; i++) {
        values[i] = i;
        MPI_Isend(&values[i], 1, MPI_INT, size - 1, i == MESSAGES - 1, WORLD, &sends[i]);
    }
    for (int i = -1; i < MESSAGES - 1 && rank == size - 1; i++) {
        MPI_Recv(&got, 1, MPI_INT, 0, i < 0 ? 1 : MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
        EXPECT_EQUAL(got, i < 0 ? MESSAGES - 1 : i);
    }
    MPI_Waitall(rank == 0 ? MESSAGES : 0, sends, MPI_STATUSES_IGNORE);
}

const struct test tests[] = {
    TEST(every_mode_form_and_size),
    TEST(unexpected_messages_of_every_size),
    TEST(synchronous_send_waits_for_its_receive),
    TEST(buffered_sends_need_no_receive),
    TEST(strided_data_meets_contiguous),
    TEST(replacing_shifts_round_the_ring),
    TEST(null_process_gives_an_empty_message),
    TEST(probed_message_is_the_one_received),
    TEST(matched_probe_reserves_its_message),
    TEST(sleepers_are_woken),
    TEST(sends_beyond_credit_keep_their_order),
    {0},
};
