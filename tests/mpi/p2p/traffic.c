/* Random traffic against a model. Every rank draws the same plan, so a receiver knows all that was
 * sent to it, and the model is one rule: of a sender's messages that a receive accepts, it gets the
 * earliest not yet taken.
 *
 * $SEED picks the traffic, $ROUNDS its amount, and $PAUSE_MS the longest random pause (default 0).
 */
#include "common.h"

#include <unistd.h>

enum { MESSAGES = 96, TAGS = 3, LONGEST = 1 << 18 };

static struct planned {
    int source, dest, tag, length, pause;
    bool synchronous, any_source, any_tag, taken;
} plan[MESSAGES];

static unsigned char out[MESSAGES][LONGEST], in[MESSAGES][LONGEST];

static int number_in(const char *variable, int if_unset)
{
    const char *value = getenv(variable);

    return value ? (int)strtol(value, NULL, 10) : if_unset;
}

/* Receives that are posted together must be alike, or a wildcard could take another's message. */
static void draw_plan(bool alike)
{
    bool any_source = draw(2), any_tag = draw(2);

    for (struct planned *message = plan; message < plan + MESSAGES; message++) {
        *message = (struct planned){.source = draw(size)};
        message->dest = draw(size);
        message->tag = draw(TAGS);
        message->length = draw(1U << draw(19));
        message->pause = draw(MESSAGES) == 0 ? draw(number_in("PAUSE_MS", 0) + 1) : 0;
        message->synchronous = draw(4) == 0;
        message->any_source = alike ? any_source : draw(2);
        message->any_tag = alike ? any_tag : draw(2);
    }
}

static void start_sends(MPI_Request sends[])
{
    for (int i = 0; i < MESSAGES; i++) {
        sends[i] = MPI_REQUEST_NULL;
        if (plan[i].source != rank)
            continue;
        if (plan[i].pause)
            usleep(1000 * plan[i].pause);
        for (int position = 0; position < plan[i].length; position++)
            out[i][position] = pattern(i, position);
        (plan[i].synchronous ? MPI_Issend : MPI_Isend)(out[i], plan[i].length, MPI_BYTE,
                                                       plan[i].dest, plan[i].tag, WORLD, &sends[i]);
    }
}

static MPI_Request start_receive(int i)
{
    MPI_Request request;

    MPI_Irecv(in[i], LONGEST, MPI_BYTE, plan[i].any_source ? MPI_ANY_SOURCE : plan[i].source,
              plan[i].any_tag ? MPI_ANY_TAG : plan[i].tag, WORLD, &request);
    return request;
}

static void finish_receive(int i, MPI_Request request)
{
    MPI_Status status;
    int due = 0;

    MPI_Wait(&request, &status);
    EXPECT(plan[i].any_source || status.MPI_SOURCE == plan[i].source);
    while (due < MESSAGES &&
           (plan[due].taken || plan[due].dest != rank || plan[due].source != status.MPI_SOURCE ||
            (!plan[i].any_tag && plan[due].tag != plan[i].tag)))
        due++;
    EXPECT(due < MESSAGES);
    EXPECT_EQUAL(status.MPI_TAG, plan[due].tag);
    EXPECT_EQUAL(count_of(&status, MPI_BYTE), plan[due].length);
    EXPECT(holds(in[i], plan[due].length, due));
    plan[due].taken = true;
}

static void receives_come_first(void)
{
    MPI_Request sends[MESSAGES], receives[MESSAGES];

    for (int round = number_in("ROUNDS", 20); round > 0; round--) {
        draw_plan(true);
        for (int i = 0; i < MESSAGES; i++)
            receives[i] = plan[i].dest == rank ? start_receive(i) : MPI_REQUEST_NULL;
        start_sends(sends);
        for (int i = 0; i < MESSAGES; i++)
            if (plan[i].dest == rank)
                finish_receive(i, receives[i]);
        MPI_Waitall(MESSAGES, sends, MPI_STATUSES_IGNORE);
        MPI_Barrier(WORLD);
    }
}

static void sends_come_first(void)
{
    MPI_Request sends[MESSAGES];

    for (int round = number_in("ROUNDS", 20); round > 0; round--) {
        draw_plan(false);
        start_sends(sends);
        for (int i = MESSAGES - 1; i >= 0; i--)
            while (plan[i].dest == rank && !plan[i].taken)
                finish_receive(i, start_receive(i));
        MPI_Waitall(MESSAGES, sends, MPI_STATUSES_IGNORE);
        MPI_Barrier(WORLD);
    }
}

const struct test tests[] = {TEST(receives_come_first), TEST(sends_come_first), {0}};
