/* Asking about a communicator. None of these calls communicates. */
#include "api/api.h"

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    BEGIN_CALL();
    struct comm *c = check_comm(comm);
    check_pointer("rank", rank);
    if (call_ok())
        *rank = c->rank;
    return end_call();
}

int MPI_Comm_size(MPI_Comm comm, int *size)
{
    BEGIN_CALL();
    struct comm *c = check_comm(comm);
    check_pointer("size", size);
    if (call_ok())
        *size = c->size;
    return end_call();
}
