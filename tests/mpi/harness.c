#include "harness.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

struct block {
    struct block *next;
    max_align_t bytes[];
};

int rank, size;

static const char *running = "start-up";
static uint64_t seed = 1, random_state;
static struct block *blocks;

_Noreturn void fail(const char *what, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s failed on rank %d of %d with SEED=%" PRIu64 ": %s\n", file, line,
            running, rank, size, seed, what);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

void expect_equal(int64_t actual, int64_t expected, const char *what, const char *file, int line)
{
    char text[512];

    if (actual == expected)
        return;
    snprintf(text, sizeof text, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
    fail(text, file, line);
}

static void set_errhandlers(MPI_Errhandler handler)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
}

void let_errors_return(void)
{
    set_errhandlers(MPI_ERRORS_RETURN);
}

unsigned draw(unsigned limit)
{
    random_state = random_state * 6364136223846793005 + 1442695040888963407; /* Knuth's */
    return (unsigned)(random_state >> 33) % limit;
}

void *scratch(size_t bytes)
{
    struct block *block = calloc(1, sizeof *block + bytes);

    EXPECT(block != NULL);
    block->next = blocks;
    blocks = block;
    return block->bytes;
}

static void run(const struct test *test)
{
    running = test->name;
    random_state = seed;
    test->run();
    set_errhandlers(MPI_ERRORS_ARE_FATAL);
    MPI_Barrier(MPI_COMM_WORLD);
    while (blocks) {
        struct block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static const struct test *find(const char *name)
{
    const struct test *test = tests;

    while (test->name && strcmp(test->name, name) != 0)
        test++;
    EXPECT(test->name != NULL);
    return test;
}

/* Weak, so that it is simply absent from a program that does not define it. */
#pragma weak thread_level

int main(int argc, char **argv)
{
    int wanted = &thread_level ? thread_level : MPI_THREAD_SINGLE, provided;
    const char *chosen_seed = getenv("SEED");

    MPI_Init_thread(&argc, &argv, wanted, &provided);
    EXPECT_EQUAL(provided, wanted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (chosen_seed)
        seed = strtoull(chosen_seed, NULL, 10);

    for (int i = 1; i < argc; i++)
        run(find(argv[i]));
    for (const struct test *test = tests; argc == 1 && test->name; test++)
        run(test);
    return MPI_Finalize();
}
