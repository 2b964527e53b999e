/* The frame of a multi-rank test program. The program lists its tests; harness.c starts MPI, runs
 * them all (or those named on the command line) on every rank, and ends the job at the first
 * expectation that fails. Each test must be right for any number of ranks. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct test {
    const char *name;
    void (*run)(void);
};

/* The program defines this, and ends it with {0}. */
extern const struct test tests[];
#define TEST(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }

/* MPI_THREAD_SINGLE, unless the program defines its own. */
extern const int thread_level;

extern int rank, size; /* in MPI_COMM_WORLD */

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)
#define EXPECT_EQUAL(actual, expected)                                                             \
    expect_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)

_Noreturn void fail(const char *what, const char *file, int line);
void expect_equal(int64_t actual, int64_t expected, const char *what, const char *file, int line);

static inline void expect(bool holds, const char *what, const char *file, int line)
{
    if (!holds)
        fail(what, file, line);
}

/* Makes errors on MPI_COMM_WORLD and MPI_COMM_SELF return, until the end of this test. */
void let_errors_return(void);

/* A number below `limit`. Every rank starts each test with the same sequence, set by $SEED. */
unsigned draw(unsigned limit);

/* Cleared memory that is freed at the end of this test. */
void *scratch(size_t bytes);
