/* What the point-to-point tests share: a ring of ranks, and data that can be checked anywhere. */
#pragma once

#include "../harness.h"

#define WORLD MPI_COMM_WORLD

static inline int right(void)
{
    return (rank + 1) % size;
}

static inline int left(void)
{
    return (rank + size - 1) % size;
}

static inline unsigned char pattern(int id, size_t position)
{
    return (uint32_t)((id * 7919 + position + 1) * 2654435761U) >> 24;
}

static inline unsigned char *filled(size_t length, int id)
{
    unsigned char *bytes = scratch(length);

    for (size_t i = 0; i < length; i++)
        bytes[i] = pattern(id, i);
    return bytes;
}

static inline bool holds(const unsigned char *bytes, size_t length, int id)
{
    for (size_t i = 0; i < length; i++)
        if (bytes[i] != pattern(id, i))
            return false;
    return true;
}

static inline int count_of(const MPI_Status *status, MPI_Datatype type)
{
    int count;

    MPI_Get_count(status, type, &count);
    return count;
}
