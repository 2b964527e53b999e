/* Contexts neither run out nor collide, however many there are and however many threads ask. */
#include "checks.h"

#include <pthread.h>

const int thread_level = MPI_THREAD_MULTIPLE;

static void ten_thousand_live_at_once(void)
{
    enum { COUNT = 10000 };
    MPI_Comm *comms = scratch(COUNT * sizeof *comms);
    MPI_Request *sends = scratch(COUNT * sizeof *sends);
    int *numbers = scratch(COUNT * sizeof *numbers), got;

    for (int i = 0; i < COUNT; i++) {
        numbers[i] = i;
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
        MPI_Isend(&numbers[i], 1, MPI_INT, (rank + 1) % size, 0, comms[i], &sends[i]);
    }
    for (int i = COUNT - 1; i >= 0; i--) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, comms[i], MPI_STATUS_IGNORE);
        EXPECT_EQUAL(got, i);
        MPI_Comm_free(&comms[i]);
    }
    MPI_Waitall(COUNT, sends, MPI_STATUSES_IGNORE);
}

static void fifty_thousand_one_after_another(void)
{
    MPI_Comm comm;

    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    for (int i = 0; i < 50000; i++) {
        MPI_Comm_free(&comm);
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    }
    EXPECT_EQUAL(sum_over(comm, 1), size);
    MPI_Comm_free(&comm);
}

struct worker {
    pthread_t thread;
    int number;
    MPI_Comm parent;
};

static void *make_communicators(void *argument)
{
    struct worker *worker = argument;
    MPI_Group all;
    MPI_Comm made[3];

    MPI_Comm_group(MPI_COMM_WORLD, &all);
    for (int round = 0; round < 30; round++) {
        MPI_Comm_dup(worker->parent, &made[0]);
        MPI_Comm_split(worker->parent, 0, -rank, &made[1]);
        MPI_Comm_create_group(MPI_COMM_WORLD, all, worker->number, &made[2]);
        for (int i = 0; i < 3; i++) {
            EXPECT_EQUAL(sum_over(made[i], worker->number), size * worker->number);
            MPI_Comm_free(&made[i]);
        }
    }
    MPI_Group_free(&all);
    return NULL;
}

static void threads_make_them_at_the_same_time(void)
{
    enum { THREADS = 4 };
    struct worker workers[THREADS];

    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].parent);
        pthread_create(&workers[i].thread, NULL, make_communicators, &workers[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        MPI_Comm_free(&workers[i].parent);
    }
}

const struct test tests[] = {
    TEST(ten_thousand_live_at_once),
    TEST(fifty_thousand_one_after_another),
    TEST(threads_make_them_at_the_same_time),
    {0},
};
