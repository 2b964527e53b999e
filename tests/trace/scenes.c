/* Small programs whose traces are known in advance. The first argument names one, and the second
 * is its number, if it takes one. The tests find a call's line by the comment beside it. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LARGE = 1 << 20, PAUSE_MICROSECONDS = 200 * 1000 };

static int rank, size, number;
static const char *word;
static char data[LARGE];

static void put(int bytes, int to, int tag)
{
    MPI_Send(data, bytes, MPI_BYTE, to, tag, MPI_COMM_WORLD); /* put */
}

static void get(int from, int tag)
{
    MPI_Recv(data, LARGE, MPI_BYTE, from, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* get */
}

/* Tag 1 is unexpected, tag 2 is large, tag 3 is synchronous, and tag 4 finds its receive posted. */
static void protocols(void)
{
    MPI_Request request;

    if (rank == 0) {
        put(8, 1, 1);
        put(LARGE, 1, 2);
        MPI_Ssend(data, 4, MPI_BYTE, 1, 3, MPI_COMM_WORLD);
        put(16, 1, 4);
    } else {
        get(0, 2);
        get(0, 1);
        MPI_Irecv(data + 4, 16, MPI_BYTE, 0, 4, MPI_COMM_WORLD, &request);
        MPI_Recv(data, 4, MPI_BYTE, 0, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

/* Rank 1 sends late with tag 1, and receives late with tag 2. Each pause begins only once rank 0 is
 * known to be waiting. */
static void late(void)
{
    if (rank == 0) {
        MPI_Sendrecv(NULL, 0, MPI_BYTE, 1, 0, data, 8, MPI_BYTE, 1, 1, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        put(LARGE, 1, 2);
    } else {
        get(0, 0);
        usleep(PAUSE_MICROSECONDS);
        put(8, 0, 1);
        MPI_Probe(0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        usleep(PAUSE_MICROSECONDS);
        get(0, 2);
    }
}

static void broadcast(void)
{
    MPI_Bcast(data, 100, MPI_BYTE, number, MPI_COMM_WORLD); /* broadcast */
}

/* The two halves reduce at once, with the same tags, and one of them does not block. */
static void halves(void)
{
    MPI_Comm half;
    MPI_Request request;
    int sum;

    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
    MPI_Comm_set_name(half, rank % 2 ? "odd" : "even");
    if (rank % 2) {
        MPI_Ireduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, half, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
        MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, half);
    }
    MPI_Comm_free(&half);
}

static void ring(void)
{
    for (int lap = 0; lap < number; lap++)
        MPI_Sendrecv(data, 8, MPI_BYTE, (rank + 1) % size, lap, data + 8, 8, MPI_BYTE,
                     (rank + size - 1) % size, lap, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static long peak_kibibytes(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* Prints how much more memory a second run of the ring takes. */
static void growth(void)
{
    ring();

    long before = peak_kibibytes();
    ring();
    printf("%ld\n", peak_kibibytes() - before);
}

static void endless(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    puts("running");
    fflush(stdout);
    pause();
}

/* All of the messages wait in the unexpected queue until the last has come. */
static void pile(void)
{
    if (rank == 1)
        MPI_Probe(0, number - 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int tag = 0; tag < number; tag++)
        if (rank == 0)
            put(8, 1, tag);
        else
            get(0, number - 1 - tag);
}

/* A message that lies in the transport, unseen, until its receive is started. */
static void early(void)
{
    if (rank == 0) {
        put(8, 1, 0);
    } else {
        usleep(4 * PAUSE_MICROSECONDS);
        get(0, 0);
    }
}

/* Enough eager data to be repaid, and then a message that the repayment comes before. */
static void credit(void)
{
    for (int tag = 0; tag < number; tag++)
        if (rank == 0)
            put(16000, 1, tag);
        else
            get(0, tag);
    MPI_Sendrecv(NULL, 0, MPI_BYTE, 1 - rank, number, NULL, 0, MPI_BYTE, 1 - rank, number,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The other ways out of a queue: a receive and a send are cancelled, and a message is claimed. */
static void rarities(void)
{
    MPI_Request request;
    MPI_Message message;

    if (rank == 0)
        MPI_Issend(data, 8, MPI_BYTE, 1, 1, MPI_COMM_WORLD, &request);
    else
        MPI_Irecv(data, 8, MPI_BYTE, MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (rank == 0) {
        put(8, 1, 2);
    } else {
        MPI_Mprobe(0, 2, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(data, 8, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    }
}

static void window(void)
{
    MPI_Win shared;

    MPI_Win_create(data, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared);
    MPI_Win_fence(0, shared);
    MPI_Put(data + 8, 8, MPI_BYTE, 1 - rank, 0, 8, MPI_BYTE, shared);
    MPI_Win_fence(0, shared);
    MPI_Win_free(&shared);
}

static void deadlock(void)
{
    if (rank == 0)
        put(8, 1, 1);
    get(1 - rank, 0);
}

/* Rank 1 dies of the signal with that number, or aborts if it is 0. */
static void crash(void)
{
    if (rank == 0) {
        put(8, 1, 1);
        get(1, 2);
    } else {
        get(0, 1);
        if (number == 0)
            MPI_Abort(MPI_COMM_WORLD, 3);
        raise(number);
    }
}

/* Of the tags 1 to 3, only 2 is sent while recording is off. */
static void pcontrol(void)
{
    for (int tag = 1; tag <= 3; tag++) {
        MPI_Pcontrol(tag != 2);
        MPI_Barrier(MPI_COMM_WORLD); /* so that no message arrives before both have switched */
        MPI_Ssend(data, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
        if (rank == 0)
            MPI_Ssend(data, 8, MPI_BYTE, 1, tag, MPI_COMM_WORLD);
        else
            get(0, tag);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Pcontrol(7); /* mark */
}

static void polling(void)
{
    int found;

    for (int i = 0; i < number; i++)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void named(void)
{
    MPI_Comm_set_name(MPI_COMM_WORLD, word);
    if (rank == 0)
        put(8, 1, 5);
    else if (rank == 1)
        get(0, 5);
    MPI_Barrier(MPI_COMM_WORLD);
}

static void *exchange(void *tag)
{
    int sent = 0, received;

    for (int i = 0; i < number; i++)
        MPI_Sendrecv(&sent, 1, MPI_INT, 1 - rank, *(int *)tag, &received, 1, MPI_INT, 1 - rank,
                     *(int *)tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

static void threads(void)
{
    int tags[] = {1, 2};
    pthread_t other;

    pthread_create(&other, NULL, exchange, &tags[0]);
    exchange(&tags[1]);
    pthread_join(other, NULL);
}

static void *get_from_rank_1(void *unused)
{
    MPI_Recv(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return unused;
}

/* Two threads of rank 0 wait, and only one of them can be polling. */
static void late_threads(void)
{
    pthread_t other;

    if (rank == 1) {
        usleep(PAUSE_MICROSECONDS);
        put(0, 0, 0);
        put(0, 0, 0);
        return;
    }
    pthread_create(&other, NULL, get_from_rank_1, NULL);
    get_from_rank_1(NULL);
    pthread_join(other, NULL);
}

/* The rank with that number comes late to every allreduce. */
static void slow(void)
{
    for (int lap = 0; lap < 2; lap++) {
        if (rank == number)
            usleep(PAUSE_MICROSECONDS);
        MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    }
}

/* Rank 3 probes and rank 9 enters another collective, so the barrier never ends. */
static void stuck(void)
{
    if (rank == 3)
        MPI_Probe(0, 42, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else if (rank == 9)
        MPI_Bcast(data, 1, MPI_BYTE, 3, MPI_COMM_WORLD);
    else
        MPI_Barrier(MPI_COMM_WORLD);
}

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {
    {"protocols", protocols}, {"late", late},         {"broadcast", broadcast},
    {"halves", halves},       {"ring", ring},         {"pile", pile},
    {"deadlock", deadlock},   {"crash", crash},       {"pcontrol", pcontrol},
    {"polling", polling},     {"named", named},       {"threads", threads},
    {"growth", growth},       {"endless", endless},   {"late_threads", late_threads},
    {"slow", slow},           {"stuck", stuck},       {"early", early},
    {"credit", credit},       {"rarities", rarities}, {"window", window},
};

int main(int argc, char **argv)
{
    size_t scene = 0;
    int provided;

    while (strcmp(argv[1], scenes[scene].name) != 0)
        if (++scene == sizeof scenes / sizeof *scenes)
            return 2;
    word = argc > 2 ? argv[2] : "";
    number = (int)strtol(word, NULL, 10);
    MPI_Init_thread(&argc, &argv,
                    strstr(argv[1], "threads") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                    &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    scenes[scene].play();
    MPI_Finalize();
    return 0;
}
