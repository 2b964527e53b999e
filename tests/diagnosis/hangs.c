/* Programs that deadlock, stay busy until they are interrupted, or fail. */
#include "scene.h"

#include <time.h>

static int data[1 << 20], result;

static void receive_first(void)
{
    MPI_Recv(data, 1, MPI_INT, previous, 0, WORLD, IGNORE);
}

static void send_first(void)
{
    MPI_Send(data, 1 << 20, MPI_INT, next, 0, WORLD);
}

static void synchronous_first(void)
{
    MPI_Ssend(data, 1, MPI_INT, next, 0, WORLD);
}

static void wrong_tag(void)
{
    if (rank == 1)
        MPI_Send(data, 1, MPI_INT, 0, 1, WORLD);
    else
        MPI_Recv(data, 1, MPI_INT, 1, 0, WORLD, IGNORE);
}

static void wrong_source(void)
{
    if (rank == 1)
        MPI_Send(data, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 0)
        MPI_Probe(2, 0, WORLD, IGNORE);
}

static void wrong_communicator(void)
{
    MPI_Comm copy;

    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_set_name(copy, "rows\n\033[2J");
    if (rank == 1)
        MPI_Send(data, 1, MPI_INT, 0, 0, WORLD);
    else
        MPI_Recv(data, 1, MPI_INT, 1, 0, copy, IGNORE);
}

static void no_wrap_around(void)
{
    if (rank < size - 1)
        MPI_Send(data, 1, MPI_INT, rank + 1, 0, WORLD);
    MPI_Recv(data, 1, MPI_INT, rank - 1, 0, WORLD, IGNORE);
}

static void waits_for_requests(void)
{
    MPI_Request requests[2];
    int index;

    MPI_Irecv(&data[0], 1, MPI_INT, next, 1, WORLD, &requests[0]);
    if (rank == 0) {
        MPI_Wait(&requests[0], IGNORE);
    } else {
        MPI_Issend(&data[1], 1, MPI_INT, rank, 2, WORLD, &requests[1]);
        MPI_Waitany(2, requests, &index, IGNORE);
    }
}

static void different_collectives(void)
{
    if (rank == 0)
        MPI_Barrier(WORLD);
    else
        MPI_Allreduce(data, &result, 1, MPI_INT, MPI_SUM, WORLD);
}

static void skipped_collective(void)
{
    if (rank != 0)
        MPI_Bcast(data, 1, MPI_INT, 0, WORLD);
}

static void broadcast_received(void)
{
    if (rank == 0)
        MPI_Bcast(data, 1, MPI_INT, 0, WORLD);
    else
        MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

static void prints_first(void)
{
    printf("unfinished line");
    MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

static void say_ready(void)
{
    puts("ready");
    fflush(stdout);
}

/* Rank 0 waits in MPI, rank 1 computes, and rank 2 sleeps. */
static void busy(void)
{
    MPI_Barrier(WORLD);
    say_ready();
    if (rank == 0)
        MPI_Recv(data, 1, MPI_INT, 1, 0, WORLD, IGNORE);
    else if (rank == 2)
        sleep(600);
    for (volatile int forever = 1; forever;)
        continue;
}

static void polls(void)
{
    MPI_Request request;

    MPI_Irecv(data, 1, MPI_INT, next, 0, WORLD, &request);
    say_ready();
    for (int done = 0; !done;)
        MPI_Test(&request, &done, IGNORE);
}

/* Rank 0 has something in each queue until its input ends. */
static void full_queues(void)
{
    MPI_Request requests[2];

    if (rank == 0) {
        MPI_Irecv(&data[0], 1, MPI_INT, 1, 1, WORLD, &requests[0]);
        MPI_Issend(&data[1], 1, MPI_INT, 1, 2, WORLD, &requests[1]);
        MPI_Probe(1, 3, WORLD, IGNORE);
        say_ready();
        if (getchar() != EOF || ferror(stdin))
            abort();
        MPI_Sendrecv(NULL, 0, MPI_INT, 1, 4, &data[2], 1, MPI_INT, 1, 3, WORLD, IGNORE);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    } else {
        MPI_Send(data, 1, MPI_INT, 0, 3, WORLD);
        MPI_Recv(NULL, 0, MPI_INT, 0, 4, WORLD, IGNORE);
        MPI_Sendrecv(&data[0], 1, MPI_INT, 0, 1, &data[1], 1, MPI_INT, 0, 2, WORLD, IGNORE);
    }
}

static void sleeps(void)
{
    double began = MPI_Wtime();

    say_ready();
    int cut_short = rank == 0   ? (int)sleep(2)
                    : rank == 1 ? usleep(2000000)
                                : nanosleep(&(struct timespec){2, 0}, NULL);
    puts(cut_short || MPI_Wtime() - began < 2 ? "woken" : "slept");
}

static void bad_rank(void)
{
    MPI_Send(data, 1, MPI_INT, size, 0, WORLD);
}

static void aborts(void)
{
    MPI_Abort(WORLD, 7);
}

static void forgets_finalize(void)
{
    MPI_Barrier(WORLD);
    exit(0);
}

static void crashes(void)
{
    int *volatile wild = (int *)8;

    *wild = 1;
}

static void crashes_inside(void)
{
    MPI_Sendrecv((int *)8, 1, MPI_INT, 0, 0, data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

static void overflows_stack(void)
{
    if (data[0] == 0)
        overflows_stack();
    result++;
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {SCENE(receive_first),
                                          SCENE(send_first),
                                          SCENE(synchronous_first),
                                          SCENE(wrong_tag),
                                          SCENE(wrong_source),
                                          SCENE(wrong_communicator),
                                          SCENE(no_wrap_around),
                                          SCENE(waits_for_requests),
                                          SCENE(different_collectives),
                                          SCENE(skipped_collective),
                                          SCENE(broadcast_received),
                                          SCENE(prints_first),
                                          SCENE(busy),
                                          SCENE(polls),
                                          SCENE(full_queues),
                                          SCENE(sleeps),
                                          SCENE(bad_rank),
                                          SCENE(aborts),
                                          SCENE(forgets_finalize),
                                          SCENE(crashes),
                                          SCENE(crashes_inside),
                                          SCENE(overflows_stack),
                                          {0}};

    return play_scene(scenes, argc, argv);
}
