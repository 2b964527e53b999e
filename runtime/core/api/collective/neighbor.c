/* The neighbourhood collectives, in which a rank has a block for each neighbour in the topology. */
#include "api/collective/collective.h"
#include "base/speed.h"

static struct coll_call check_neighbor(enum collective collective, struct side send,
                                       struct side recv, MPI_Comm comm)
{
    struct coll_call call = {collective, .comm = check_intracomm(comm)};
    const struct topology *topology = call.comm->topology;

    if (!topology) {
        error_set(MPI_ERR_TOPOLOGY,
                  "%s has no topology, and so no neighbours; make one that has with "
                  "MPI_Cart_create or MPI_Dist_graph_create",
                  comm_label(call.comm));
        return call;
    }
    call.send = check_blocks("send", send, topology->out_degree);
    call.recv = check_blocks("recv", recv, topology->in_degree);
    return call;
}

int MPI_Neighbor_allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_neighbor(COLL_NEIGHBOR_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                              plain(recvbuf, recvcount, recvtype), comm));
}

int MPI_Ineighbor_allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                            void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                            MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_neighbor(COLL_NEIGHBOR_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                plain(recvbuf, recvcount, recvtype), comm),
                 request);
}

int MPI_Neighbor_allgather_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                                MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_neighbor(COLL_NEIGHBOR_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                  plain(recvbuf, recvcount, recvtype), comm),
                   info, request);
}

int MPI_Neighbor_allgatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                            void *recvbuf, const int recvcounts[], const int displs[],
                            MPI_Datatype recvtype, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_neighbor(COLL_NEIGHBOR_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                              VARYING(recvbuf, recvcounts, displs, recvtype), comm));
}

int MPI_Ineighbor_allgatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                             void *recvbuf, const int recvcounts[], const int displs[],
                             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_neighbor(COLL_NEIGHBOR_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                VARYING(recvbuf, recvcounts, displs, recvtype), comm),
                 request);
}

int MPI_Neighbor_allgatherv_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                 void *recvbuf, const int recvcounts[], const int displs[],
                                 MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
                                 MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_neighbor(COLL_NEIGHBOR_ALLGATHER, plain(sendbuf, sendcount, sendtype),
                                  VARYING(recvbuf, recvcounts, displs, recvtype), comm),
                   info, request);
}

FAST_PATH int MPI_Neighbor_alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                    void *recvbuf, int recvcount, MPI_Datatype recvtype,
                                    MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_neighbor(COLL_NEIGHBOR_ALLTOALL, plain(sendbuf, sendcount, sendtype),
                              plain(recvbuf, recvcount, recvtype), comm));
}

int MPI_Ineighbor_alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                           int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                           MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_neighbor(COLL_NEIGHBOR_ALLTOALL, plain(sendbuf, sendcount, sendtype),
                                plain(recvbuf, recvcount, recvtype), comm),
                 request);
}

int MPI_Neighbor_alltoall_init(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                               void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm,
                               MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_neighbor(COLL_NEIGHBOR_ALLTOALL, plain(sendbuf, sendcount, sendtype),
                                  plain(recvbuf, recvcount, recvtype), comm),
                   info, request);
}

int MPI_Neighbor_alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                           MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                           const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_neighbor(COLL_NEIGHBOR_ALLTOALL,
                              VARYING(sendbuf, sendcounts, sdispls, sendtype),
                              VARYING(recvbuf, recvcounts, rdispls, recvtype), comm));
}

int MPI_Ineighbor_alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                            MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                            const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                            MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_neighbor(COLL_NEIGHBOR_ALLTOALL,
                                VARYING(sendbuf, sendcounts, sdispls, sendtype),
                                VARYING(recvbuf, recvcounts, rdispls, recvtype), comm),
                 request);
}

int MPI_Neighbor_alltoallv_init(const void *sendbuf, const int sendcounts[], const int sdispls[],
                                MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                                const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
                                MPI_Info info, MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_neighbor(COLL_NEIGHBOR_ALLTOALL,
                                  VARYING(sendbuf, sendcounts, sdispls, sendtype),
                                  VARYING(recvbuf, recvcounts, rdispls, recvtype), comm),
                   info, request);
}

int MPI_Neighbor_alltoallw(const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                           const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
                           const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm)
{
    BEGIN_CALL();
    return run(check_neighbor(COLL_NEIGHBOR_ALLTOALL,
                              TYPED(sendbuf, sendcounts, sdispls, sendtypes),
                              TYPED(recvbuf, recvcounts, rdispls, recvtypes), comm));
}

int MPI_Ineighbor_alltoallw(const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                            const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
                            const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
                            MPI_Request *request)
{
    BEGIN_CALL();
    return start(check_neighbor(COLL_NEIGHBOR_ALLTOALL,
                                TYPED(sendbuf, sendcounts, sdispls, sendtypes),
                                TYPED(recvbuf, recvcounts, rdispls, recvtypes), comm),
                 request);
}

int MPI_Neighbor_alltoallw_init(const void *sendbuf, const int sendcounts[],
                                const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
                                void *recvbuf, const int recvcounts[], const MPI_Aint rdispls[],
                                const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,
                                MPI_Request *request)
{
    BEGIN_CALL();
    return prepare(check_neighbor(COLL_NEIGHBOR_ALLTOALL,
                                  TYPED(sendbuf, sendcounts, sdispls, sendtypes),
                                  TYPED(recvbuf, recvcounts, rdispls, recvtypes), comm),
                   info, request);
}
