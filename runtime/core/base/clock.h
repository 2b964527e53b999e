/* The real clock, behind MPI_Wtime and every time-out. All processes of a host share it. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t nanoseconds_on(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline int64_t clock_nanoseconds(void)
{
    return nanoseconds_on(CLOCK_MONOTONIC);
}
