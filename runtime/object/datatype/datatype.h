/* A datatype says where the bytes of one element lie in memory. */
#pragma once

#include "object/object.h"

#include <mpi.h>

struct datatype {
    struct object object;
    int64_t size;                 /* bytes of data in one element */
    int64_t lb, extent;           /* elements follow each other `extent` apart */
    int64_t true_lb, true_extent; /* the span of the data itself */
    bool committed;

    /* Any number of elements is one run of bytes, in order, that begins at true_lb. */
    bool contiguous;

    /* The one predefined type (pair types too) that it is built from, or NULL if there are several
     * or none. A predefined type names itself. */
    struct datatype *basic;
    char name[MPI_MAX_OBJECT_NAME];
};

/* The object behind a predefined handle, such as MPI_BYTE. */
static inline struct datatype *datatype_predefined(MPI_Datatype handle)
{
    return handle_lookup(handle, KIND_DATATYPE);
}

/* For messages: its name, or a description if it has none. Valid until the next call. */
const char *datatype_label(const struct datatype *type);
