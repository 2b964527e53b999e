/* The collectives in which every rank sends to every rank. */
#include "api/collective/collective.h"
#include "base/speed.h"

static struct coll_call check_exchange(enum collective collective, struct side send,
                                       struct side recv, MPI_Comm comm)
{
    struct coll_call call = {collective, .comm = check_comm(comm)};
    int rank = call.comm->rank, size = call.comm->peers->size;
    bool one_for_all = collective == COLL_ALLGATHER;

    call.in_place = is_in_place(call.comm, send.buf);
    if (!call.in_place)
        call.send = check_blocks("send", send, one_for_all ? 1 : size);
    call.recv = check_blocks("recv", recv, size);
    if (!call.in_place && !call.comm->local && call_ok())
        check_distinct(block_at(call.send, one_for_all ? 0 : rank), block_at(call.recv, rank),
                       "send");
    return call;
}

FAST_PATH int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                            void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_exchange(COLL_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                              plain(recvbuf, recvcount, recvtype), comm));
}

int MPI_Iallgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                   int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_exchange(COLL_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                plain(recvbuf, recvcount, recvtype), comm),
                 request);
}

int MPI_Allgather_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                       int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                       MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_exchange(COLL_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                  plain(recvbuf, recvcount, recvtype), comm),
                   info, request);
}

int MPI_Allgatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                   const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_exchange(COLL_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                              VARYING(recvbuf, recvcounts, displs, recvtype), comm));
}

int MPI_Iallgatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                    const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                    MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_exchange(COLL_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                VARYING(recvbuf, recvcounts, displs, recvtype), comm),
                 request);
}

int MPI_Allgatherv_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                        const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                        MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_exchange(COLL_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                  VARYING(recvbuf, recvcounts, displs, recvtype), comm),
                   info, request);
}

FAST_PATH int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_exchange(COLL_ALLTOALL, plain(sendbuf, sendcount, sendtype),
                              plain(recvbuf, recvcount, recvtype), comm));
}

int MPI_Ialltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_exchange(COLL_ALLTOALL, plain(sendbuf, sendcount, sendtype),
                                plain(recvbuf, recvcount, recvtype), comm),
                 request);
}

int MPI_Alltoall_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                      int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                      MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_exchange(COLL_ALLTOALL, plain(sendbuf, sendcount, sendtype),
                                  plain(recvbuf, recvcount, recvtype), comm),
                   info, request);
}

FAST_PATH int MPI_Alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                            MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                            const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_exchange(COLL_ALLTOALL, VARYING(sendbuf, sendcounts, sdispls, sendtype),
                              VARYING(recvbuf, recvcounts, rdispls, recvtype), comm));
}

int MPI_Ialltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                   MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                   const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_exchange(COLL_ALLTOALL, VARYING(sendbuf, sendcounts, sdispls, sendtype),
                                VARYING(recvbuf, recvcounts, rdispls, recvtype), comm),
                 request);
}

int MPI_Alltoallv_init(const void *sendbuf, const int sendcounts[], const int sdispls[],
                       MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                       const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                       MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_exchange(COLL_ALLTOALL, VARYING(sendbuf, sendcounts, sdispls, sendtype),
                                  VARYING(recvbuf, recvcounts, rdispls, recvtype), comm),
                   info, request);
}

int MPI_Alltoallw(const void *sendbuf, const int sendcounts[], const int sdispls[],
                  const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
                  const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_exchange(COLL_ALLTOALL, TYPED(sendbuf, sendcounts, sdispls, sendtypes),
                              TYPED(recvbuf, recvcounts, rdispls, recvtypes), comm));
}

int MPI_Ialltoallw(const void *sendbuf, const int sendcounts[], const int sdispls[],
                   const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
                   const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                   MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_exchange(COLL_ALLTOALL, TYPED(sendbuf, sendcounts, sdispls, sendtypes),
                                TYPED(recvbuf, recvcounts, rdispls, recvtypes), comm),
                 request);
}

int MPI_Alltoallw_init(const void *sendbuf, const int sendcounts[], const int sdispls[],
                       const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
                       const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                       MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_exchange(COLL_ALLTOALL, TYPED(sendbuf, sendcounts, sdispls, sendtypes),
                                  TYPED(recvbuf, recvcounts, rdispls, recvtypes), comm),
                   info, request);
}
