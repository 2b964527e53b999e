/* What the tests of this folder ask again and again. */
#pragma once

#include "../harness.h"

#include <string.h>

static inline int rank_in(MPI_Comm comm)
{
    int result = -1;

    MPI_Comm_rank(comm, &result);
    return result;
}

static inline int size_of(MPI_Comm comm)
{
    int result = -1;

    MPI_Comm_size(comm, &result);
    return result;
}

static inline int sum_over(MPI_Comm comm, int value)
{
    int sum = -1;

    MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, comm);
    return sum;
}

/* Whether MPI_Error_string has these words for the code. */
static inline bool says(int code, const char *words)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;

    MPI_Error_string(code, text, &length);
    return length == (int)strlen(text) && strstr(text, words);
}

#define EXPECT_ERROR(call, error_class, words)                                                     \
    (EXPECT_EQUAL(call, error_class), EXPECT(says(error_class, words)))
