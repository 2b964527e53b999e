/* What the tests of this folder ask again and again. */
#pragma once

#include "../communicator/checks.h"

static inline MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

static inline MPI_Count size_of_type(MPI_Datatype type)
{
    MPI_Count bytes = -1;

    MPI_Type_size_c(type, &bytes);
    return bytes;
}

static inline MPI_Count extent_of_type(MPI_Datatype type)
{
    MPI_Count lb, extent = -1;

    MPI_Type_get_extent_c(type, &lb, &extent);
    return extent;
}
