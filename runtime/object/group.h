/* A group is an ordered set of processes, each known by its rank in MPI_COMM_WORLD. */
#pragma once

#include "object/object.h"

struct group {
    struct object object;
    int size;
    int rank; /* of this process, or MPI_UNDEFINED */
    int *world_ranks;
};
